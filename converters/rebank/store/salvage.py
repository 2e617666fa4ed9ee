"""Keeps what another program wrote to a file while a run was moving it."""

from __future__ import annotations

import os

from rebank.model import Note
from rebank.store import disk
from rebank.store.journal import Change

EDITED = "edited-meanwhile"


def carry_over(full: str, change: Change, found: bytes | None) -> list[Note]:
    """Save the new text in `found`, a version of the file that is about to be dropped.

    What was appended is appended to the file. After any other edit the whole version is put
    beside it. It can be repeated.
    """
    if not found or found in (change.old, change.new):
        return []
    os.makedirs(os.path.dirname(full), exist_ok=True)
    starts = [len(v) for v in (change.old or b"", change.new or b"") if found.startswith(v)]
    if starts and not change.is_link:
        added, current = found[max(starts) :], disk.read(full)
        if current is None:
            disk.create(full, added, mode=change.old_mode, sync=True)
        elif not current.endswith(added):
            begun = current.removeprefix(change.old or b"")  # By a rollback that was cut off.
            disk.append(full, added.removeprefix(begun))
        return [Note(EDITED, "Written to during the run; that text is at its end.", change.path)]
    suffix = ".edited"
    while disk.read(full + suffix) not in (None, found):
        suffix += "~"
    if not os.path.lexists(full + suffix):
        disk.create(full + suffix, found, mode=change.old_mode, sync=True)
    message = f"Edited during the run. That version is in {change.path}{suffix}."
    return [Note(EDITED, message, change.path)]


def take_back(full: str, change: Change, draft: str) -> list[Note]:
    """Remove a file that a run made. Text that someone has added to it stays."""
    ours, found = change.new or b"", disk.read(full)
    if found is None or is_remnant(found, ours):
        disk.remove(full)
        return []
    if ours and found.startswith(ours):
        disk.remove(draft)
        disk.create(draft, found[len(ours) :], mode=change.new_mode, sync=True)
        disk.replace(draft, full)
    return [Note(EDITED, "Written to during the run; that text stays.", change.path)]


def is_remnant(found: bytes, whole: bytes) -> bool:
    """Whether a file holds nothing but bytes of `whole`. Blocks never written read as zeros."""
    if b"\0" not in found:
        return whole.startswith(found)
    found = found.rstrip(b"\0")
    return len(found) <= len(whole) and all(a in (0, b) for a, b in zip(found, whole, strict=False))
