"""Every format. A new one is a module and a line here."""

from __future__ import annotations

from rebank.formats import cline, indexed, openclaw, sectioned, v3
from rebank.formats.record import Format

FORMATS: dict[str, Format] = {
    record.name: record
    for record in (
        *v3.RECORDS,
        *cline.RECORDS,
        Format("json", "JSON export"),
        openclaw.RECORD,
        indexed.RECORD,
        *sectioned.RECORDS,
    )
}
