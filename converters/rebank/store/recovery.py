"""What the next command does about a run that was killed, or cut short by a power failure."""

from __future__ import annotations

import os

from rebank.errors import WriteError
from rebank.model import Note
from rebank.store import disk, journal
from rebank.store.journal import APPLIED, DONE, PENDING, Change, Journal, Run
from rebank.store.project import Folder
from rebank.store.transaction import Transaction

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
            short = _short_files(run, journal.load(run))
            notes += [Note("interrupted-run", message, change.path) for change in short]
    return notes


def _recover(run: Run, record: Journal) -> list[Note]:
    transaction = Transaction(run.root, record)
    if run.state == PENDING:
        code = ROLLED_BACK if record.undoes is None else "undo-rolled-back"
        message = f"An interrupted `{record.command}` was rolled back."
        return [Note(code, message), *transaction.roll_back(run)]
    transaction.finish(run)
    if record.undoes is not None:
        return [Note(UNDO_FINISHED, "An interrupted `undo` was finished.")]
    notes = []
    for change in _short_files(run, record):
        draft = os.path.join(journal.private_folder(run.root, "held"), "repair")
        disk.create(draft, change.new or b"", mode=change.new_mode, sync=True)
        os.replace(draft, os.path.join(run.root, change.path))
        notes.append(Note("repaired", "It was cut short, and is whole again.", change.path))
    for change in record.changes:
        full = os.path.join(run.root, change.path)
        if change.old is None and os.path.isfile(full) and not os.path.islink(full):
            disk.sync_path(full)
    run.become(DONE)
    return notes


def _short_files(run: Run, record: Journal) -> list[Change]:
    """The run's files that hold only a start of their bytes, and not because of an edit."""
    project, short = Folder(run.root), []
    for change in record.changes:
        if not change.new or change.is_link:
            continue
        full = os.path.join(run.root, project.entry(change.path))
        found = disk.read(full) if os.path.isfile(full) and not os.path.islink(full) else None
        if found is None or found == change.new:
            continue
        start = found.rstrip(b"\0")
        if not change.new.startswith(start):
            continue
        # People delete whole lines, and afterwards; a power cut knows nothing of lines.
        ends_a_line = start.endswith(b"\n") or change.new[len(start) :][:1] in (b"\r", b"\n")
        is_later = os.stat(full).st_mtime_ns > os.stat(run.file).st_ctime_ns
        if not (start == found != b"" and ends_a_line and is_later):
            short.append(change)
    return short
