"""Runs the conservation check between an earlier state of a project and now."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

from rebank import verify
from rebank.errors import InputError, NoBankError
from rebank.model import MissingLine, Note, Role
from rebank.operations.load import Project, Source, open_project
from rebank.store import journal, recovery
from rebank.store.git import Revision
from rebank.store.snapshot import take_snapshot


@dataclass(frozen=True, slots=True)
class Verification:
    """The result of a conservation check."""

    against: str
    lines_checked: int
    missing: tuple[MissingLine, ...]
    notes: tuple[Note, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.missing


def verify_project(
    project: Source,
    *,
    against: Source | None = None,
    decisions_only: bool = False,
    encoding: str | None = None,
) -> Verification:
    """Look for every line of an earlier state in the project as it is now.

    `against` is a folder, a git revision or files in memory. Without it, the earlier state is the
    one before the last run. With `decisions_only`, live files may have changed in any way.
    """
    now = open_project(project, encoding)
    notes = tuple(recovery.interruptions(now.root)) if now.root else ()
    repeats: tuple[str, ...] = ()
    if against is None:
        record = _last_journal(now)
        encoding, repeats = encoding or record.encoding, record.repeats
        changes = [change for change in record.changes if not change.is_link]
        after = _read(now, [change.path for change in changes])
        before = {c.path: c.old for c in changes if c.old is not None}
        label = f"the state before the last `{record.command}`"
    else:
        earlier = open_project(_earlier_files(now, against), encoding)
        label = os.fspath(against) if isinstance(against, (str, os.PathLike)) else "files in memory"
        if not earlier.banks and not decisions_only:
            raise NoBankError(f"{label}: no memory bank is there, so nothing can be checked.")
        before = _read(earlier, ())
        if decisions_only:
            roles = {path: role for bank in earlier.banks for path, role in bank.files.items()}
            before = {
                p: d for p, d in before.items() if roles.get(p) in (Role.DECISION, Role.STORY)
            }
        after = _read(now, before)
    missing = verify.missing_lines(before, after, encoding, repeats)
    return Verification(label, verify.count_lines(before, encoding), tuple(missing), notes)


def _last_journal(project: Project) -> journal.Journal:
    runs = journal.list_runs(project.root) if project.root else []
    if not runs:
        raise InputError("No run is recorded in .rebank/. Name an earlier state with --against.")
    return journal.load(runs[-1])


def _earlier_files(now: Project, against: Source) -> Source | Revision:
    if isinstance(against, str) and not os.path.isdir(against) and now.root:
        return Revision(now.root, against)
    return against


def _read(project: Project, also: Iterable[str]) -> dict[str, bytes]:
    """Every bank's files, the instruction files, and those of `also` that exist."""
    needed = {path for bank in project.banks for path in bank.files}
    wanted = {*project.instruction_files, *(path for path in also if path in project.files.paths)}
    return dict(take_snapshot(project.files, needed, wanted, project.encoding)[0].files)
