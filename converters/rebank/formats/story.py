"""A whole bank in one `story.md`: its decisions, then its other files between marks."""

from __future__ import annotations

import re

from rebank.text.encoding import join_blocks, trim

_START = re.compile(r"^<!-- rebank: file (\.ai/[^\n]+\.(?:md|markdown)) -->\n", re.M | re.I)
_END = "<!-- rebank: end of file -->"


def pack(path: str, text: str) -> str:
    """One file as a part of the story."""
    return join_blocks(f"<!-- rebank: file {path} -->", text, _END)


def unpack(text: str) -> tuple[list[tuple[str, str]], str, str]:
    """The packed files; the story with blank lines in their place; and their marks."""
    files, rest, marks, done = [], [], [], 0
    for start in _START.finditer(text) if _END in text else ():
        end = text.find(_END, start.end()) if start.start() >= done else -1
        if end < 0 or ".." in start[1].split("/"):
            continue
        files.append((start[1], trim(text[start.end() : end]) + "\n"))
        rest += [text[done : start.start()], "\n" * text.count("\n", start.start(), end)]
        marks += [start[0], _END + "\n"]
        done = end + len(_END)
    return files, "".join(rest) + text[done:], "".join(marks)
