"""The versions of files that git's commits have replaced or deleted."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rebank.errors import InputError
from rebank.store import git
from rebank.store.project import MAX_FILE_BYTES, is_plain_path

_ENTRY = re.compile(rb"\x01(\S+ \S+)\0|:(\d+) \d+ (\w+) \w+ [MD]\0([^\0]*)\0")
_AT_ONCE = 50  # Versions in memory.


class Replaced(NamedTuple):
    """A version of a file, and the commit and day that ended it."""

    path: str
    blob: str
    commit: str


def replaced_notes(root: str) -> list[Replaced]:
    """Of every Markdown file below a folder, newest first. Each content is listed once."""
    options = ("--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--no-show-signature")
    which = ("-m", "--full-history", "--diff-filter=MD", "--format=%x01%H %as")
    log = git.run(root, "log", *options, *which, "HEAD", "--", ":(icase)*.md") if root else None
    if log is None:
        raise InputError("--history: git has no commits of this project. Use --against instead.")
    found: dict[tuple[str, str], Replaced] = {}
    commit = ""
    for header, mode, blob, name in _ENTRY.findall(log):
        if header:
            commit = f"{header[:9].decode()} of {header.split()[1].decode()}"
        elif mode != b"120000" and is_plain_path(path := os.fsdecode(name)):
            found.setdefault((path, blob), Replaced(path, blob.decode(), commit))
    return list(found.values())


def contents(root: str, versions: Sequence[Replaced]) -> Iterator[tuple[Replaced, bytes]]:
    """Each version with its bytes."""
    for first in range(0, len(versions), _AT_ONCE):
        some = versions[first : first + _AT_ONCE]
        stdin = "".join(version.blob + "\n" for version in some).encode()
        output, start = git.run(root, "cat-file", "--batch", stdin=stdin) or b"", 0
        for version in some:
            header = output[start : output.find(b"\n", start) + 1]
            if b" blob " not in header or (size := int(header.split()[2])) > MAX_FILE_BYTES:
                raise InputError(f"{version.path}: unreadable as it was before {version.commit}.")
            start += len(header) + size + 1
            yield version, output[start - size - 1 : start - 1]
