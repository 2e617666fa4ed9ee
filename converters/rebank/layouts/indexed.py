"""Indexed memory: `MEMORY.md` lists one topic file a line, as in Claude Code's auto memory."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from rebank.layouts.caps import Cap
from rebank.layouts.location import MEMORY_FOLDERS, Location, is_markdown, relative_to
from rebank.model import Files, Role
from rebank.text.fences import outside_fences

FORMAT = "indexed"
INDEX = "MEMORY.md"
ARCHIVE = "archive"  # A folder beside the index.
CAPS = {"memory": Cap(25_000, "bytes", lines=201)}  # Only 200 lines load.

_ENTRY = re.compile(
    r"^[ \t]*[-*+] +\*{0,2}\[([^\n]{1,300}?)\]\(<?(?!\w+://)([^()<>\n#]{1,300}\.md)>?\)\*{0,2}"
    r"[ \t]*[-—–:]*[ \t]*([^\n]*)",
    re.M,
)


class IndexLine(NamedTuple):
    """One `- [Title](file.md) — description`. `path` is from the project's folder."""

    line: int
    title: str
    path: str
    description: str


def index_lines(index_path: str, text: str) -> list[IndexLine]:
    """The entries of an index. Prose between them is no entry."""
    found, line, done = [], 1, 0
    for match in outside_fences(_ENTRY, text):
        line, done = line + text.count("\n", done, match.start()), match.start()
        path = posixpath.normpath(posixpath.join(posixpath.dirname(index_path), unquote(match[2])))
        found.append(IndexLine(line, match[1], path, match[3].strip()))
    return found


def find(files: Files) -> Iterator[Location]:
    """A folder whose `MEMORY.md` is mostly an index, or stands beside typed topic files."""
    for folder in MEMORY_FOLDERS:
        index = posixpath.join(folder, INDEX)
        if index not in files.paths:
            continue
        roles = _roles(folder, files)
        text = files.read(index).replace(b"\0", b"").decode(errors="replace").replace("\r", "\n")
        entries = [e for e in index_lines(index, text) if e.path.count("/") == index.count("/")]
        lines = sum(bool(line.strip()) and line[0] != "#" for line in text.split("\n"))
        topics = [path for path, role in roles.items() if role is Role.REFERENCE]
        if (entries and len(entries) * 2 >= lines) or any(_is_topic(files, p) for p in topics[:20]):
            yield Location(FORMAT, folder, roles)


def _roles(folder: str, files: Files) -> dict[str, Role]:
    roles = {}
    for path in sorted(files.paths):
        rest = relative_to(folder, path) if is_markdown(path) else None
        if rest == INDEX:
            roles[path] = Role.MEMORY
        elif rest and rest.startswith(ARCHIVE + "/"):
            roles[path] = Role.ARCHIVE
        elif rest and "/" not in rest and not rest.removesuffix(".md").isupper():
            roles[path] = Role.REFERENCE  # Upper-case names are AGENTS.md, README.md and the like.
    return roles


def _is_topic(files: Files, path: str) -> bool:
    head = files.read(path)[:1500].replace(b"\0", b"")
    return b"---" in head[:8] and bool(
        re.search(rb"type: *(user|feedback|project|reference)", head)
    )
