"""The caps that the configuration puts on the hot, warm and cold tiers."""

from __future__ import annotations

from collections.abc import Iterator

from rebank.checks.findings import Finding
from rebank.checks.sizes import excess, system_unit
from rebank.checks.subject import Subject
from rebank.layouts.caps import UNITS
from rebank.model import Role, Tier

_FIX = "Run `rebank tidy` to choose entries to merge or archive."


def check(subject: Subject) -> Iterator[Finding]:
    bank = subject.bank
    for tier, cap in subject.config.tiers.items():
        unit = cap.unit or system_unit(bank.format, subject.config)
        paths = [d.path for d in bank.documents if d.tier == tier and d.role != Role.INSTRUCTIONS]
        paths += [d.path for d in bank.decisions if d.path and tier == Tier.WARM]
        sizes = {path: UNITS[unit](subject.texts[path]) for path in paths}
        for path, size in sizes.items():
            if cap.file and size > cap.file:
                message = f"A file of the {tier} tier with {excess(size, cap.file, unit)}"
                yield Finding("tier-over-cap", message, _FIX, path)
        if cap.total and (total := sum(sizes.values())) > cap.total:
            message = f"The {tier} tier holds {excess(total, cap.total, unit)}"
            largest = max(paths, key=sizes.__getitem__)
            yield Finding("tier-over-cap", f"{message} This is its largest file.", _FIX, largest)
