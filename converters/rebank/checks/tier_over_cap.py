"""The caps that the configuration puts on the hot, warm and cold tiers."""

from __future__ import annotations

from collections.abc import Iterator

from rebank.checks.findings import Finding
from rebank.checks.sizes import excess, system_unit
from rebank.checks.subject import Subject
from rebank.layouts import openclaw, v3
from rebank.layouts.caps import UNITS
from rebank.model import Document, Role

_FIX = "Run `rebank tidy` to choose entries to merge or archive."


def check(subject: Subject) -> Iterator[Finding]:
    bank = subject.bank
    # Only a workspace counts its instruction files as memory.
    is_workspace = bank.format == openclaw.FORMAT
    own = [d for d in bank.documents if is_workspace or d.role is not Role.INSTRUCTIONS]
    for tier, cap in subject.config.tiers.items():
        unit = cap.unit or system_unit(bank.format, subject.config)
        sizes = {d.path: _size(d, unit) for d in own if d.tier == tier}
        for path, size in sizes.items():
            if cap.file and size > cap.file:
                message = f"A file of the {tier} tier with {excess(size, cap.file, unit)}"
                yield Finding("tier-over-cap", message, _FIX, path)
        if cap.total and (total := sum(sizes.values())) > cap.total:
            message = f"The {tier} tier holds {excess(total, cap.total, unit)}"
            largest = max(sizes, key=sizes.__getitem__)
            yield Finding("tier-over-cap", f"{message} This is its largest file.", _FIX, largest)


def _size(document: Document, unit: str) -> int:
    text = document.text
    return UNITS[unit](text) + text.count("\n") * (v3.newline_size(document) - 1)
