"""Banks other than `.ai/`: `cline-bank`, `cline-leftover` and `second-bank`."""

from __future__ import annotations

from collections.abc import Iterator

from rebank.checks.findings import Finding
from rebank.checks.subject import Subject
from rebank.formats import cline, discovery
from rebank.formats.location import Location
from rebank.model import Role


def check(subject: Subject) -> Iterator[Finding]:
    main = subject.location
    if main is None:
        return
    if main.format in cline.FORMATS:
        fix = "Run `rebank migrate --compact` to convert it."
        yield Finding("cline-bank", f"{_name(main)} is not migrated yet.", fix, _first_file(main))
    for other in subject.others:
        path = _first_file(other)
        if other.format in discovery.IN_PLACE:
            message = f"{_name(other)} is here too. Only its credentials were checked."
            fix = "Keep each fact in one of the two."
            yield Finding("second-bank", message, fix, path, severity="info")
            continue
        fix = f"Import it with `rebank migrate --source {other.folder or '.'}`, or remove it."
        if other.format in cline.FORMATS and discovery.is_home(main):
            yield Finding("cline-leftover", f"{_name(other)} stands beside .ai/.", fix, path)
        else:
            message = f"{_name(other)} is a second bank, so agents may follow either."
            yield Finding("second-bank", message, fix, path)


def _name(bank: Location) -> str:
    return f"The {discovery.FORMAT_NAMES[bank.format]} in {bank.folder or '.'}/"


def _first_file(bank: Location) -> str:
    main_roles = (Role.ACTIVE, Role.MEMORY)
    return min(bank.files, key=lambda p: (bank.files[p] not in main_roles, p), default=bank.folder)
