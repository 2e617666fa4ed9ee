"""Finds the phrases of `languages/*.txt` in text, in any script."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from rebank.text.patterns import regex

_SIGNS_AS_SPACES = "".join(c if c.isalnum() else " " for c in map(chr, range(128)))
_RUN = regex(r"[^\W_\x00-\u303f]+|(?:(?=[\x00-\u303f])[^\W_])+")  # Letters of one kind of script.
_LONGEST_TEXT = 600
_STEM = 3  # Letters. No stem is shorter.

Extra = tuple[tuple[str, tuple[str, ...]], ...]


class Hit(NamedTuple):
    """A phrase of one list, found at these offsets of the folded text."""

    key: str
    start: int
    end: int


def is_unspaced(char: str) -> bool:
    """Whether a letter is Chinese, Japanese or Korean, where a phrase may start anywhere."""
    return char >= "\u3040"


def ascii_words(text: str) -> list[str]:
    """The runs of letters and digits in ASCII text. A pattern would take three times as long."""
    return text.translate(_SIGNS_AS_SPACES).split()


def fold(text: str) -> str:
    """Lower-case words with one space between them, and none between unspaced letters."""
    if text.isascii():
        return " ".join(ascii_words(text.lower()))
    pieces: list[str] = []
    for run in _RUN.findall(_lowered(text)):
        if pieces and not (is_unspaced(run[0]) and is_unspaced(pieces[-1][-1])):
            pieces.append(" ")
        pieces.append(run)
    return "".join(pieces)


def _lowered(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("\u0307", "").replace("ı", "i")


class Vocabulary:
    """Named lists of phrases. A phrase that ends in `*` may go on to the end of its word."""

    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        self._lists = lists
        # By a phrase's first word; a stem and an unspaced phrase by their first letters.
        self._by_start: dict[str, list[tuple[str, bool, str]]] = {}
        for key, phrases in lists.items():
            for phrase in filter(None, phrases):
                folded = phrase.rstrip("*")
                start = folded.partition(" ")[0]
                if is_unspaced(start[0]):
                    start = start[0]
                elif start == folded != phrase:
                    start = start[:_STEM] + "*"
                is_open = folded != phrase or is_unspaced(folded[-1])
                self._by_start.setdefault(start, []).append((folded, is_open, key))
        self._scan = lru_cache(maxsize=1024)(self._all_hits)
        self._keys = lru_cache(maxsize=2048)(lambda text: {hit.key for hit in self._scan(text)})
        self._openings = lru_cache(maxsize=4096)(self._all_openings)
        self._share = lru_cache(maxsize=1024)(self.share)
        self._parts = cache(self._all_parts)

    def may_have(self, text: str, *keys: str) -> bool:
        """A quick test for a text of any length: if it fails, no line of it `has` a phrase."""
        lowered = text.lower() if text.isascii() else _lowered(text).replace(" ", "")
        parts = self._parts(keys, text.isascii())
        return any(first in lowered and last in lowered for first, last in parts)

    def hits(self, text: str, *keys: str) -> list[Hit]:
        """The phrases of these lists in a text, but for those inside a longer one."""
        found = [hit for hit in self._scan(text[:_LONGEST_TEXT]) if hit.key in keys]
        if len(found) < 2:
            return found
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
        return not self._keys(text[:_LONGEST_TEXT]).isdisjoint(keys)

    def share(self, text: str, *keys: str) -> float:
        """The part of a text's letters that phrases of these lists cover."""
        hits = self.hits(text, *keys)
        if not hits:
            return 0.0
        folded = fold(text[:_LONGEST_TEXT])
        covered = {n for hit in hits for n in range(hit.start, hit.end) if folded[n].isalpha()}
        return len(covered) / max(1, sum(map(str.isalpha, folded)))

    def is_only(self, text: str, *keys: str) -> bool:
        """Whether the text says nothing but phrases of these lists."""
        return len(text) < 80 and self.has(text, *keys) and self._share(text, *keys) > 0.85

    def _all_parts(self, keys: tuple[str, ...], is_ascii: bool) -> list[tuple[str, str]]:
        phrases = (p.rstrip("*") for key in keys for p in self._lists.get(key, ()))
        return [
            (p.split()[0], p.split()[-1]) for p in phrases if p and (p.isascii() or not is_ascii)
        ]

    def _all_hits(self, text: str) -> tuple[Hit, ...]:
        folded, hits, start = fold(text) + " ", [], 0
        for word in folded.split():
            for offset, phrase, is_open, key in self._openings(word):
                at = start + offset
                end = at + len(phrase)
                if folded.startswith(phrase, at) and (is_open or folded[end] == " "):
                    is_stem = not is_unspaced(phrase[-1])
                    hits.append(Hit(key, at, folded.index(" ", end) if is_stem else end))
            start += len(word) + 1
        return tuple(hits)

    def _all_openings(self, word: str) -> list[tuple[int, str, bool, str]]:
        """The phrases that may begin in a word, and where."""
        starts = enumerate(word) if is_unspaced(word[0]) else ((0, word), (0, word[:_STEM] + "*"))
        return [
            (at, phrase, is_open, key)
            for at, start in starts
            for phrase, is_open, key in self._by_start.get(start, ())
            if not start.endswith("*") or word.startswith(phrase)
        ]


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


def vocabulary(extra: Extra = ()) -> Vocabulary:
    """The built-in phrases, and those of a project's configuration."""
    return _vocabulary(extra)


@cache
def _vocabulary(extra: Extra) -> Vocabulary:
    lists = {key: list(phrases) for key, phrases in word_lists().items() if key != "months"}
    for key, phrases in extra:
        lists.setdefault(key, []).extend(fold(phrase) for phrase in phrases)
    return Vocabulary(lists)
