"""Finds the banks among a project's files."""

from __future__ import annotations

import posixpath
from contextlib import suppress

from rebank.errors import InputError, NoBankError
from rebank.formats import cline, indexed, openclaw, sectioned, v3
from rebank.formats.location import Location
from rebank.model import Files, Role
from rebank.text.paths import relative_to

# Formats that keep their layout: `migrate` does not replace them.
IN_PLACE = (openclaw.FORMAT, indexed.FORMAT, *sectioned.FORMATS)
_EXTRAS = (Role.REFERENCE, Role.TASKS, Role.ARCHIVE)
FORMAT_NAMES = {
    "v1": "Context Bank v1",
    "v2": "Context Bank v2",
    "v3": "Context Bank v3",
    "story": "story.md",
    "cline": "Cline memory bank",
    "roo": "Roo memory bank",
    "kilo": "Kilo memory bank",
    "cursor": "Cursor memory bank",
    "copilot": "Copilot memory bank",
    "json": "JSON export",
    "openclaw": "OpenClaw workspace",
    "indexed": "indexed memory",
    "hermes": "sectioned memory (Hermes)",
    "pi": "sectioned memory (pi)",
    "alice": "sectioned memory (ALICE)",
}


def find_banks(files: Files) -> list[Location]:
    """Every bank in a project. A `story.md` outside `.ai/` counts only where there is no other."""
    banks = [*v3.find(files), *cline.find(files), *_resident_memory(files)]
    return [b for b in banks if b.format != "story" or is_home(b)] or banks


def _resident_memory(files: Files) -> list[Location]:
    """These all have a `MEMORY.md`, so the first format that fits has it."""
    found: list[Location] = []
    for find in (openclaw.find, indexed.find, sectioned.find):
        with suppress(InputError):  # A file that cannot be read must not hide the other banks.
            found = list(find(files))
        if found:
            break
    return found


def is_home(bank: Location) -> bool:
    """Whether a bank is the project's `.ai/`."""
    return bank.folder == v3.FOLDER and bank.format in (*v3.FORMATS, "story")


def bank_at(source: str, files: Files) -> Location:
    """The bank in a folder or a file that the user named."""
    if source in files.paths:
        if cline.core_name(source) in cline.CORE.keys() - {"decisionlog"}:
            return bank_at(posixpath.dirname(source), files)
        return v3.lone_story(source)
    whole = cline.is_dedicated(source) or cline.is_kilo(source, files.paths)
    bank = cline.locate(source, files.paths, whole)
    if any(role not in _EXTRAS for role in bank.files.values()):
        return bank
    for path in files.paths:
        if (relative_to(source, path) or "").lower() == "story.md":
            return v3.lone_story(path)
    raise NoBankError(f"{source or '.'}: no memory bank is there. Check the path of --source.")


def choose(banks: list[Location], instructions: str) -> Location:
    """The bank that the instruction files name, else the most complete, else the highest."""

    def merit(bank: Location) -> tuple[bool, int, int]:
        core = sum(role not in _EXTRAS for role in bank.files.values())
        return _is_named(bank, banks, instructions), core, -bank.folder.count("/")

    return max(banks, key=merit)


def _is_named(bank: Location, banks: list[Location], text: str) -> bool:
    for other in banks:  # `docs/memory-bank/` does not name `memory-bank/`.
        if other.folder.endswith("/" + bank.folder):
            text = text.replace(other.folder, "")
    names = [bank.folder + "/", f"`{bank.folder}`"] if cline.is_dedicated(bank.folder) else []
    return any(name in text for name in (*names, *(path for path in bank.files if "/" in path)))
