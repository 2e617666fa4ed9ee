"""What an agent's hooks tell it. They run at every start and edit, so imports wait for a need."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import PurePath

from rebank.errors import RebankError
from rebank.operations import hook_input

_OWN_MARKS = (".ai", ".rebank.yaml")
_PROJECT_MARKS = (*_OWN_MARKS, ".git", "SOUL.md", "IDENTITY.md")


def at_start(data: bytes) -> list[str]:
    """A few lines on what is wrong with the bank. None if it is healthy, or there is no bank."""
    folder = hook_input.working_folder(hook_input.parse(data))
    if folder is None:
        return []
    from rebank.operations.diagnose import diagnose
    from rebank.operations.hook_messages import NOT_EXAMINED, summary

    for root in dict.fromkeys([folder, _marked_project(folder) or folder]):
        try:
            diagnosis = diagnose(root)
        except RebankError:
            return [NOT_EXAMINED] if _has_any(root, _OWN_MARKS) else []
        if diagnosis.format:
            return summary(diagnosis)
    return []


def after_edit(data: bytes) -> list[str]:
    """What an edit did wrong: it grew a file past its cap, or changed an old decision."""
    event = hook_input.parse(data)
    edit = hook_input.edit_of(event)
    if edit is None or not edit.path.lower().endswith((".md", ".markdown")):
        return []
    if not _may_be_watched(PurePath(edit.path)):
        return []
    from rebank.operations.hook_edits import review

    try:
        return review(edit, _project_of(PurePath(edit.path), hook_input.working_folder(event)))
    except RebankError:
        return []  # The hook at start reports a bank that cannot be read.


def _may_be_watched(path: PurePath) -> bool:
    """By its name alone: whether a file can have a cap or hold decisions in some format."""
    from rebank.formats import cline, openclaw, sectioned, v3

    return (
        v3.FOLDER in path.parts
        or path.name in (*openclaw.STARTUP, *sectioned.FILES)
        or path.name.lower() == "story.md"
        or cline.name_key(path.name) in cline.CORE
        or any(map(cline.is_dedicated, path.parent.parts))
    )


def _project_of(path: PurePath, working: str | None) -> str:
    """The folder from which discovery finds a file's bank. An agent also edits outside its own."""
    from rebank.formats import cline, sectioned
    from rebank.formats.location import MEMORY_FOLDERS

    folder = path.parent
    root = _marked_project(str(folder))
    if root is None and working and folder.is_relative_to(working):
        root = working
    if path.name in sectioned.FILES and folder.name in MEMORY_FOLDERS:
        # Such as Claude Code's own memory, which lies deep in a home folder.
        is_found = root and any(PurePath(root, place) == folder for place in MEMORY_FOLDERS)
        return root if root and is_found else str(folder)
    above = (bank.parent for bank in path.parents[:2] if cline.is_dedicated(bank.name))
    return root or str(next(above, folder))


def _marked_project(folder: str) -> str | None:
    return next((above for above in _upwards(folder) if _has_any(above, _PROJECT_MARKS)), None)


def _upwards(folder: str) -> Iterator[str]:
    """A folder and those above it. A home folder kept in git is not the project of all below."""
    yield folder
    home = PurePath(os.path.expanduser("~"))
    for parent in PurePath(folder).parents:
        if parent == home:
            return
        yield str(parent)


def _has_any(folder: str, names: tuple[str, ...]) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in names)
