"""Every format. A new one is a module and a line here."""

from __future__ import annotations

from typing import Protocol

from rebank.formats import adr, cline, export, indexed, openclaw, sectioned, serena, story, v3
from rebank.formats.record import Format

# Where several formats fit a named folder, the earlier one has it.
FORMATS: dict[str, Format] = {
    record.name: record
    for record in (
        *v3.RECORDS,
        *cline.RECORDS,
        serena.RECORD,
        adr.RECORD,
        story.RECORD,
        export.RECORD,
        openclaw.RECORD,
        indexed.RECORD,
        *sectioned.RECORDS,
    )
}
_NONE = Format("", "no memory bank")


class _HasFormat(Protocol):
    @property
    def format(self) -> str | None: ...


def format_of(bank: _HasFormat | None) -> Format:
    """The record of a bank, a location or a result. A project without a bank has an empty one."""
    return FORMATS.get(bank.format or "", _NONE) if bank else _NONE
