"""Runs the conservation check between an earlier state of a project and now."""

from __future__ import annotations

import os
from dataclasses import dataclass

from rebank import conservation
from rebank.conservation import Tree
from rebank.errors import InputError, NoBankError
from rebank.model import MissingLine, Note, Role
from rebank.operations.load import Project, Source, open_project
from rebank.store import journal, recovery
from rebank.store.git import Revision
from rebank.store.snapshot import take_snapshot

_DECIDED = (Role.DECISION, Role.STORY)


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


def verify(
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
        before, after = _around_run(now, record)
        label = f"the state before the last `{record.command}`"
        checked = before
    else:
        earlier = open_project(_earlier_files(now, against), encoding)
        label = os.fspath(against) if isinstance(against, (str, os.PathLike)) else "files in memory"
        if not earlier.banks and not decisions_only:
            raise NoBankError(f"{label}: no memory bank is there, so nothing can be checked.")
        checked = before = memory_of(earlier)
        if decisions_only:
            roles = {path: role for bank in earlier.banks for path, role in bank.files.items()}
            checked = {p: d for p, d in before.items() if roles.get(p) in _DECIDED}
            # The live files are counted too, or their lines could stand in for a decision's.
            before = {**checked, **before}
        after = _read(now, _outside(earlier, now, {*_memory_files(now), *before}))
    found = conservation.missing_lines(before, after, encoding, repeats)
    missing = tuple(line for line in found if line.path in checked)
    return Verification(label, conservation.count_lines(checked, encoding), missing, notes)


def memory_of(project: Project) -> Tree:
    """The files of a project's banks, and its agents' files."""
    return _read(project, _memory_files(project))


def _around_run(now: Project, record: journal.Journal) -> tuple[Tree, Tree]:
    """The files that a run read, and what has become of them. Other banks are left out."""
    changes = [change for change in record.changes if not change.is_link]
    before = {c.path: c.old for c in changes if c.old is not None} | dict(record.untouched)
    known = {*before, *(change.path for change in changes)}
    paths = set(known)
    for bank in now.banks:
        files = {now.files.real(path) for path in bank.files}
        if files & known:
            paths |= files
    there = [path for path in paths if os.path.isfile(os.path.join(now.root, path))]
    return before, take_snapshot(now.files, there, (), now.encoding)[0].files


def _outside(earlier: Project, now: Project, paths: set[str]) -> set[str]:
    """A backup kept in the project must not be compared with itself."""
    if not now.root or not earlier.root.startswith(os.path.join(now.root, "")):
        return paths
    backup = os.path.relpath(earlier.root, now.root).replace(os.sep, "/") + "/"
    return {path for path in paths if not path.startswith(backup)}


def _last_journal(project: Project) -> journal.Journal:
    runs = journal.list_runs(project.root) if project.root else []
    if not runs:
        raise InputError("No run is recorded in .rebank/. Name an earlier state with --against.")
    return journal.load(runs[-1])


def _earlier_files(now: Project, against: Source) -> Source:
    if isinstance(against, str) and not os.path.isdir(against) and now.root:
        return Revision(now.root, against)
    return against


def _memory_files(project: Project) -> set[str]:
    return {*project.instruction_files, *(path for bank in project.banks for path in bank.files)}


def _read(project: Project, paths: set[str]) -> Tree:
    """Those of the paths that exist. A bank's own files must be readable."""
    needed = {path for bank in project.banks for path in bank.files} & paths
    wanted = {path for path in paths if path in project.files.paths}
    return take_snapshot(project.files, needed, wanted, project.encoding)[0].files
