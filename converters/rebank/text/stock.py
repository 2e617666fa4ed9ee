"""Recognises the stock text of other tools by fingerprints, so that none of it is shipped."""

from __future__ import annotations

import os
import zlib
from functools import cache

from rebank.text.patterns import regex
from rebank.text.sentences import sentences, without_marker

_IGNORED = regex(
    r"\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::\d\d)?)?|yyyy-mm-dd(?: hh:mm:ss)?"
    r"|(?<![\w.-])[\w.-]*/(?=[\w.])"
)
_WORD = regex(r"[^\W_]+")
# People swap the agent's name and the person of a prompt, and little else.
_SWAPPED = frozenset(
    ["i", "me", "my", "you", "your", "am", "are", "cline", "cursor", "roo", "copilot", "claude"]
)
_LONGEST_LINE = 900


def fingerprint(sentence: str) -> str:
    """A hash of a sentence's words, without dates, folders, pronouns and agents' names."""
    text = sentence.lower()
    words = _WORD.findall(_IGNORED.sub(" ", text) if "/" in text or "-" in text else text)
    data = "".join([word for word in words if word not in _SWAPPED]).encode()
    return f"{zlib.crc32(data):08x}{len(data) % 256:02x}" if data else ""


def line_fingerprints(line: str) -> list[str]:
    """The fingerprints of a line's sentences."""
    prints = (fingerprint(sentence) for sentence in sentences(without_marker(line)))
    return [found for found in prints if found]


def is_stock(line: str, known: frozenset[str]) -> bool:
    """Whether a line has words, and every sentence of it is known."""
    prints = line_fingerprints(line) if len(line) <= _LONGEST_LINE else []
    return bool(prints) and known.issuperset(prints)


@cache
def stock(*names: str) -> frozenset[str]:
    """The fingerprints in these files of `fingerprints/`."""
    found: set[str] = set()
    for name in names:
        path = os.path.join(os.path.dirname(__file__), "fingerprints", f"{name}.txt")
        with open(path, encoding="ascii") as file:
            found.update(word for line in file if line[0] != "#" for word in line.split())
    return frozenset(found)
