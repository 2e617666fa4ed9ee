"""Turns a plan into a journal and commits it, and takes the last run back."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Mapping

from rebank.errors import ConflictError, InputError, WriteError
from rebank.model import Plan
from rebank.store import disk, journal
from rebank.store.journal import Change, Journal, Run
from rebank.store.project import Folder
from rebank.store.transaction import Transaction, changed_meanwhile


def commit(plan: Plan, masks: Mapping[str, int]) -> None:
    """Write a plan. `masks` narrow the modes of files that receive private text."""
    project = Folder(plan.root)
    try:
        changes = _changes(project, plan, masks)
        made = {
            f: None for f in _folders(c for c in changes if c.old is None) if _absent(project, f)
        }
        emptied = {f: mode_of(project, f) for f in _folders(c for c in changes if c.new is None)}
    except OSError as error:
        raise WriteError(f"{error.filename}: {error.strerror}. Nothing was changed.") from error
    record = Journal(plan.command, tuple(changes), made, emptied, plan.repeats, plan.encoding)
    Transaction(project.root, record).commit()


def reversal(run: Run) -> Journal:
    """The journal that takes a run back. Refuses if its files were edited since."""
    record, project = journal.load(run), Folder(run.root)
    try:
        found = {
            change.path: disk.read(os.path.join(run.root, project.entry(change.path)))
            for change in record.changes
        }
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}.") from None
    edited = [c.path for c in record.changes if found[c.path] not in (c.new, c.old)]
    if edited:
        raise ConflictError(
            f"Nothing was undone, because these files were edited after `{record.command}` ran:\n"
            + "".join(f"  {path}\n" for path in edited)
            + "Put them back as that run left them, then undo again."
        )
    changes = [
        Change(c.path, c.new, c.old, c.new_mode, c.old_mode, c.is_link)
        for c in reversed(record.changes)
        if found[c.path] != c.old
    ]
    made = {f: mode for f, mode in record.emptied_folders.items() if _absent(project, f)}
    made |= {f: made.get(f) for f in _folders(changes) if _absent(project, f)}
    return Journal("undo", tuple(changes), made, record.made_folders, undoes=run.number)


def mode_of(project: Folder, path: str) -> int:
    """The permission bits of a file or a folder."""
    return stat.S_IMODE(os.stat(project.absolute(path)).st_mode) & 0o777


def _changes(project: Folder, plan: Plan, masks: Mapping[str, int]) -> list[Change]:
    """New files first, then replacements. Sources go last."""
    stale = [
        path for path, data in plan.before.items() if disk.read(project.absolute(path)) != data
    ]
    if stale:
        raise changed_meanwhile(stale)
    created, replaced, deleted = [], [], []
    for path, data in plan.writes.items():
        real, mask = project.real(path), masks.get(path)
        if path in plan.before:
            mode = mode_of(project, path)
            replaced.append(Change(real, plan.before[path], data, mode, mode & (mask or 0o777)))
        elif _absent(project, real):
            created.append(Change(real, None, data, None, mask and mask & 0o666))
        else:
            raise changed_meanwhile([path])
    for path in plan.deletes:
        entry = project.entry(path)
        full = os.path.join(project.root, entry)
        mode = mode_of(project, path)
        deleted.append(Change(entry, disk.read(full), None, mode, None, os.path.islink(full)))
    return created + replaced + deleted


def _folders(changes: Iterable[Change]) -> set[str]:
    found = set()
    for folder in {change.path.rpartition("/")[0] for change in changes}:
        while folder:
            found.add(folder)
            folder = folder.rpartition("/")[0]
    return found


def _absent(project: Folder, path: str) -> bool:
    return not os.path.lexists(os.path.join(project.root, path))
