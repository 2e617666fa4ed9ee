"""What the next command does about a run that was killed, or cut short by a power failure."""

from __future__ import annotations

import os
from collections.abc import Iterator

from rebank.errors import InputError, WriteError
from rebank.model import Note
from rebank.store import disk, journal
from rebank.store.journal import APPLIED, DONE, PENDING, Change, Journal, Run
from rebank.store.project import Folder
from rebank.store.salvage import is_remnant
from rebank.store.transaction import Transaction
from rebank.store.windows import full_path

ROLLED_BACK = "rolled-back"
UNDO_FINISHED = "undo-finished"


def recover(root: str) -> list[Note]:
    """Bring the project to a whole state. The caller holds the lock."""
    notes: list[Note] = []
    try:
        for run in reversed(journal.list_runs(root)):
            if run.state != DONE and os.path.lexists(run.file):
                notes += _recover(run, journal.load(run))
    except OSError as error:
        raise WriteError(
            f"{error.filename or root}: {error.strerror}, while recovering an interrupted run. "
            "Mend the cause and run the command again."
        ) from error
    return notes


def interruptions(root: str) -> list[Note]:
    """What a command that only reads should say of an unfinished run."""
    notes = []
    for run in journal.list_runs(root):
        if run.state == PENDING:
            message = (
                "A run was interrupted, or is still at work, so the bank may be half written. "
                "`rebank undo` rolls it back, and so does any command that writes."
            )
            notes.append(Note("interrupted-run", message, run.name))
        elif run.state == APPLIED:
            message = "Cut short, as by a power failure. The next command that writes repairs it."
            try:
                short = _short_files(run, journal.load(run))
            except (OSError, InputError):
                continue  # The bank can be read all the same. A command that writes says why not.
            notes += [Note("interrupted-run", message, change.path) for change in short]
    return notes


def _recover(run: Run, record: Journal) -> list[Note]:
    transaction = Transaction(run.root, record)
    if run.state == PENDING:
        code = ROLLED_BACK if record.undoes is None else "undo-rolled-back"
        message = f"An interrupted `{record.command}` was rolled back."
        return [Note(code, message), *transaction.roll_back(run)]
    notes = transaction.finish(run)
    if record.undoes is not None:
        return [Note(UNDO_FINISHED, "An interrupted `undo` was finished."), *notes]
    for change in _short_files(run, record):
        draft = os.path.join(journal.private_folder(run.root, "held"), "repair")
        disk.create(draft, change.new or b"", mode=change.new_mode, sync=True)
        disk.replace(draft, full_path(run.root, change.path))
        notes.append(Note("repaired", "It was cut short, and is whole again.", change.path))
        disk.sync_path(os.path.dirname(full_path(run.root, change.path)))
    for change, full in _written_files(run, record):
        if change.old is None:
            disk.sync_path(full)
    run.become(DONE)
    return notes


def _written_files(run: Run, record: Journal) -> Iterator[tuple[Change, str]]:
    """The files that a run wrote and that are still in their place."""
    project = Folder(run.root)
    for change in record.changes:
        full = full_path(run.root, change.path)
        is_wanted = change.new and not change.is_link and project.is_direct(change.path)
        if is_wanted and os.path.isfile(full) and not os.path.islink(full):
            yield change, full


def _short_files(run: Run, record: Journal) -> list[Change]:
    """The run's files that hold only a part of their bytes, and not because of an edit."""
    short = []
    for change, full in _written_files(run, record):
        found, whole = disk.read(full) or b"", change.new or b""
        if found == whole or not is_remnant(found, whole):
            continue
        # People delete whole lines, and afterwards; a power cut knows nothing of lines.
        ends_a_line = found.endswith(b"\n") or whole[len(found) :][:1] in (b"\r", b"\n")
        is_later = os.stat(full).st_mtime_ns > os.stat(run.file).st_ctime_ns
        if not (found and whole.startswith(found) and ends_a_line and is_later):
            short.append(change)
    return short
