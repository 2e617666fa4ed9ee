"""Ranks texts against a query, in scripts with and without spaces."""

from __future__ import annotations

import math
import re
import unicodedata

from rebank.text.sentences import has_letters
from rebank.text.words import is_unspaced

_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_UNSPACED_GAP = re.compile(r"(?<=[\u3040-\ud7af]) (?=[\u3040-\ud7af])")
_TITLE_WEIGHT = 3
_SHARED_PAIRS = 0.6
_EXCERPT = 240


def searchable(text: str) -> str:
    """Text without case, Latin accents, and the spaces that Korean writers disagree on."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold().replace("ı", "i").replace("đ", "d")
    return _UNSPACED_GAP.sub("", unicodedata.normalize("NFC", _ACCENT.sub("", decomposed)))


def rank(query: str, texts: list[tuple[str, str]]) -> list[float | None]:
    """A BM25 score for each title and text, or None if a word of the query is missing."""
    terms = [searchable(word) for word in query.split()]
    if not terms:
        return [0.0] * len(texts)
    folded = [(searchable(title), searchable(text)) for title, text in texts]
    counts = [
        [_TITLE_WEIGHT * _count(t, title) + _count(t, text) for t in terms]
        for title, text in folded
    ]
    rarity = [
        math.log(1 + len(texts) / (1 + sum(map(bool, column))))
        for column in zip(*counts, strict=True)
    ]
    average = sum(len(text) for _, text in folded) / max(1, len(folded)) or 1
    phrase = searchable(" ".join(query.split()))
    scores: list[float | None] = []
    for (title, text), row in zip(folded, counts, strict=True):
        damping = 0.3 + 0.9 * len(text) / average
        score = sum(weight * n / (n + damping) for weight, n in zip(rarity, row, strict=True))
        bonus = 2 if phrase in title else 1.3 if phrase in text else 1
        scores.append(score * bonus if all(row) else None)
    return scores


def excerpt(query: str, text: str) -> tuple[int, str]:
    """The offset of the line that matches best, and the part of it around the match."""
    terms = [searchable(word) for word in query.split()]
    if not terms:
        return 0, ""
    lines = text.split("\n")

    def merit(number: int) -> tuple[int, bool]:
        line = searchable(lines[number])
        is_prose = has_letters(line) and not line.startswith(("#", "date: "))
        return sum(_count(term, line) > 0 for term in terms) * is_prose, is_prose

    best = max(range(len(lines)), key=merit)
    line = " ".join(lines[best].split())
    start = max(0, searchable(line).find(terms[0]) - _EXCERPT // 4) if len(line) > _EXCERPT else 0
    return best, "…" * bool(start) + line[start : start + _EXCERPT] + "…" * (
        len(line) > start + _EXCERPT
    )


def _count(term: str, text: str) -> float:
    """A long unspaced term may be several words, so most of its letter pairs will do."""
    if (exact := text.count(term)) or len(term) < 4 or not is_unspaced(term[0]):
        return exact
    share = sum(term[n : n + 2] in text for n in range(len(term) - 1)) / (len(term) - 1)
    return share / 2 if share >= _SHARED_PAIRS else 0
