"""Sectioned memory: a few resident files of entries, as Hermes, pi and ALICE keep them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from rebank.formats.location import MEMORY_FOLDERS, Location
from rebank.formats.record import Format
from rebank.formats.resident import Resident
from rebank.model import Files, Role
from rebank.text.caps import Cap
from rebank.text.paths import is_markdown, relative_to

FORMATS = ("hermes", "pi", "alice")
SEPARATOR = "\n§\n"
ARCHIVE = "archive"  # A folder beside the resident files.
# Each file's name, and the name of its cap.
FILES = {"MEMORY.md": "memory", "USER.md": "user", "failures.md": "failures"}
CAPS = {
    "hermes": {"memory": Cap(2_200, "chars"), "user": Cap(1_375, "chars")},
    "pi": {"memory": Cap(5_000), "user": Cap(5_000), "failures": Cap(10_000)},
    "alice": {"memory": Cap(3_500, "chars"), "user": Cap(3_500, "chars")},
}
PI_STAMP = re.compile(r"<!-- created=([\d-]+), last=([\d-]+) -->")


def is_separator(line: str) -> bool:
    """Whether a line stands between two entries."""
    return line.rstrip() == SEPARATOR.strip()


def find(files: Files) -> Iterator[Location]:
    """A folder with resident files. Its system is told by how entries are marked."""
    for folder in MEMORY_FOLDERS:
        resident = [p for name in FILES if (p := posixpath.join(folder, name)) in files.paths]
        texts = [files.read(p).replace(b"\0", b"").decode(errors="replace") for p in resident]
        text = "\n".join(texts).replace("\r", "\n")
        has_separator = bool(re.search(r"^\ufffd?[§\ufffd]$", text, re.M))
        if posixpath.join(folder, "MEMORY.md") not in resident and not has_separator:
            continue
        if PI_STAMP.search(text) or any(path.endswith("failures.md") for path in resident):
            name = "pi"
        else:
            name = "hermes" if has_separator or not re.search(r"^#+ ", text, re.M) else "alice"
        archive = posixpath.join(folder, ARCHIVE)
        old = (p for p in sorted(files.paths) if is_markdown(p) and relative_to(archive, p))
        roles = dict.fromkeys(resident, Role.MEMORY) | dict.fromkeys(old, Role.ARCHIVE)
        yield Location(name, folder, roles)


RECORDS = tuple(
    Format(agent.lower(), f"sectioned memory ({agent})", find, resident=Resident(agent))
    for agent in ("Hermes", "pi", "ALICE")
)
