"""Finds the phrases of `languages/*.txt` in text, in any script."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+")
_SCRIPT_RUN = re.compile(r"[^\x00-\u10ff\u1200-\u303f]+|[\x00-\u10ff\u1200-\u303f]+")
_LONGEST_TEXT = 600

Extra = tuple[tuple[str, tuple[str, ...]], ...]


class Hit(NamedTuple):
    """A phrase of one list, found at these offsets of the folded text."""

    key: str
    start: int
    end: int


def is_unspaced(char: str) -> bool:
    """Whether a letter is Chinese, Japanese or Korean, where a phrase may start anywhere."""
    return char >= "\u3040" or "\u1100" <= char <= "\u11ff"


def fold(text: str) -> str:
    """Lower-case words with one space between them, and none between unspaced letters."""
    if text.isascii():
        return " ".join(_WORD.findall(text.lower()))
    text = unicodedata.normalize("NFKC", text).casefold().replace("\u0307", "").replace("ı", "i")
    pieces: list[str] = []
    for word in _WORD.findall(text):
        for run in _SCRIPT_RUN.findall(word):
            if pieces and not (is_unspaced(run[0]) and is_unspaced(pieces[-1][-1])):
                pieces.append(" ")
            pieces.append(run)
    return "".join(pieces)


class Vocabulary:
    """Named lists of phrases. A phrase that ends in `*` may go on to the end of its word."""

    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        self._by_start: dict[str, list[tuple[str, bool, str]]] = {}
        for key, phrases in lists.items():
            for phrase in phrases:
                if folded := phrase.rstrip("*"):
                    is_open = phrase.endswith("*") or is_unspaced(folded[-1])
                    self._by_start.setdefault(_prefix(folded, 0), []).append((folded, is_open, key))
        self._scan = lru_cache(maxsize=4096)(self._all_hits)

    def hits(self, text: str, *keys: str) -> list[Hit]:
        """The phrases of these lists in a text, but for those inside a longer one."""
        found = [hit for hit in self._scan(text[:_LONGEST_TEXT]) if hit.key in keys]
        return [
            hit
            for hit in found
            if not any(
                other.start <= hit.start and hit.end <= other.end and other[1:] != hit[1:]
                for other in found
            )
        ]

    def has(self, text: str, *keys: str) -> bool:
        """Whether the text holds a phrase of any of these lists."""
        return any(hit.key in keys for hit in self._scan(text[:_LONGEST_TEXT]))

    def share(self, text: str, *keys: str) -> float:
        """The part of a text's letters that phrases of these lists cover."""
        hits = self.hits(text, *keys)
        if not hits:
            return 0.0
        letters = [n for n, char in enumerate(fold(text[:_LONGEST_TEXT])) if char.isalpha()]
        covered = sum(any(hit.start <= n < hit.end for hit in hits) for n in letters)
        return covered / max(1, len(letters))

    def is_only(self, text: str, *keys: str) -> bool:
        """Whether the text says nothing but phrases of these lists."""
        return len(text) < 80 and self.share(text, *keys) > 0.85

    def _all_hits(self, text: str) -> tuple[Hit, ...]:
        return tuple(self._find(fold(text) + " "))

    def _find(self, folded: str) -> Iterator[Hit]:
        for start, char in enumerate(folded):
            if start and folded[start - 1] != " " and not is_unspaced(char):
                continue
            for phrase, is_open, key in self._by_start.get(_prefix(folded, start), ()):
                if folded.startswith(phrase, start):
                    end = start + len(phrase)
                    if is_open and not is_unspaced(phrase[-1]):
                        end = folded.index(" ", end)
                    if is_open or folded[end] == " ":
                        yield Hit(key, start, end)


def _prefix(folded: str, start: int) -> str:
    return folded[start] if is_unspaced(folded[start]) else folded[start : start + 2].rstrip()


@cache
def word_lists() -> dict[str, list[str]]:
    """Every language's lists, joined. The files hold folded phrases, so loading is cheap."""
    folder = os.path.join(os.path.dirname(__file__), "languages")
    lists: dict[str, list[str]] = {}
    for name in sorted(os.listdir(folder)):
        with open(os.path.join(folder, name), encoding="utf-8") as file:
            for line in file:
                key, colon, phrases = line.partition(": ")
                if colon and not key.startswith("#"):
                    lists.setdefault(key, []).extend(phrases.strip().split(", "))
    return lists


@cache
def vocabulary(extra: Extra = ()) -> Vocabulary:
    """The built-in phrases, and those of a project's configuration."""
    lists = {key: list(phrases) for key, phrases in word_lists().items() if key != "months"}
    for key, phrases in extra:
        lists.setdefault(key, []).extend(fold(phrase) for phrase in phrases)
    return Vocabulary(lists)
