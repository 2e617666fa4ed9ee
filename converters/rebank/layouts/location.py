"""Where a bank is."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rebank.model import Role

# Where a `MEMORY.md` may stand.
MEMORY_FOLDERS = ("", "memory", "memories", ".memory", ".claude/memory", ".hermes/memories")


class Location(NamedTuple):
    """A bank's format, its folder, and the role of each of its files."""

    format: str
    folder: str
    files: Mapping[str, Role]


def is_markdown(path: str) -> bool:
    """Whether a file's name says that it is Markdown. `._x.md` is macOS's data about a file."""
    return path.lower().endswith((".md", ".markdown")) and "/._" not in "/" + path


def relative_to(folder: str, path: str) -> str | None:
    """The rest of a path below a folder, or None if it is elsewhere. The root is ``""``."""
    if not folder:
        return path
    return path[len(folder) + 1 :] if path.startswith(folder + "/") else None
