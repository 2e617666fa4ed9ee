"""Whether two texts say the same. Where words alone cannot tell, they do not."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import pairwise

from rebank.text.fences import find_fences
from rebank.text.sentences import sentences, without_marker
from rebank.text.terms import NOT, Term, keys, stems, terms
from rebank.text.words import is_unspaced

_LEAST_SHARED = 0.65  # Of the words of both texts.
_RELATED = 0.5  # Two sentences that share this much are about one thing.
_CONTAINED = 0.4  # The least that a short entry shares with a long one that repeats it.
_LONGEST = 12_000
_FEWEST_WORDS = 3
# Swapping the words around one of these reverses the meaning.
_DIRECTED = ("=before", "=after", "=instead")
_OPPOSITES = ({"from", "to"}, {"over", "under"}, {"over", "inside"}, {"by", "to"})
_ARTICLES = ("the", "a", "an")
_PAST = ("was", "were", "had")

Words = list[Term]


@lru_cache(maxsize=16_384)
def statements(text: str) -> tuple[str, ...]:
    """The sentences of a text, also where they are wrapped over lines."""
    lines = re.sub(r"(?<=[^\s.!?:。|`])\n[ \t]*(?=[a-z])", " ", text).split("\n")
    return tuple(part.strip() for line in lines for part in sentences(without_marker(line)))


def shared(first: str, second: str) -> float:
    """The part of their words that two texts have in common."""
    one, other = keys(first), keys(second)
    return 2 * len(one & other) / max(1, len(one) + len(other))


@lru_cache(maxsize=16_384)
def says_the_same(first: str, second: str) -> bool:
    """Whether one text is the other, or the other in other words."""
    if first.split() == second.split():
        return True
    if max(len(first), len(second)) > _LONGEST or shared(first, second) < _RELATED:
        return False
    one, other = _joined(terms(first), terms(second)), _joined(terms(second), terms(first))
    ours, theirs = _keys(one), _keys(other)
    common = ours & theirs
    if len(common) < _FEWEST_WORDS or 2 * len(common) < _LEAST_SHARED * (len(ours) + len(theirs)):
        return False
    if any(term.is_fact and term.key not in common for term in (*one, *other)):
        return False
    return not any(
        differs(a, b, common)
        for differs in (_negates, _replaces, _narrows, _swaps, _turns, _mirrors, _is_over)
        for a, b in ((one, other), (other, one))
    )


def is_duplicate(first: str, second: str) -> bool:
    """Whether two entries state the same things, though one may add sentences of its own."""
    if first.split() == second.split():
        return True
    if max(len(first), len(second)) > _LONGEST or shared(first, second) < _CONTAINED:
        return False
    if says_the_same(first, second):
        return not contradicts(first, second)
    short, long = sorted((first, second), key=lambda text: len(keys(text)))
    said = [s for s in statements(short) if any(says_the_same(s, t) for t in statements(long))]
    enough = max(_FEWEST_WORDS + 1, 0.6 * len(keys(short)), 0.3 * len(keys(long)))
    return len(keys("\n".join(said))) >= enough and not contradicts(first, second)


def contradicts(first: str, second: str) -> bool:
    """Whether a sentence of one text looks like one of the other, and says something else."""
    if _code(first) and _code(second) and _code(first) != _code(second):
        return True
    ours, theirs = statements(first[:_LONGEST]), statements(second[:_LONGEST])
    own = [s for s in ours if not any(says_the_same(s, t) for t in theirs)]
    other = [t for t in theirs if not any(says_the_same(s, t) for s in ours)]
    if not own or not other:
        return False
    if len(own) != len(other) and says_the_same(" ".join(own), " ".join(other)):
        return False  # The same words, cut into other sentences.
    if _numbers(own) - keys(second) and _numbers(other) - keys(first):
        return True
    return any(shared(s, t) >= _RELATED for s in own for t in other)


def new_statements(text: str, known: str) -> list[str]:
    """The sentences of a text that `known` does not state."""
    if says_the_same(text, known) and keys(text) <= keys(known):
        return []
    stated = statements(known)
    return [s for s in statements(text) if s and not any(says_the_same(s, t) for t in stated)]


def _code(text: str) -> list[list[str]]:
    return [text[fence.start : fence.end].split() for fence in find_fences(text)]


def _numbers(texts: list[str]) -> set[str]:
    return {key for text in texts for key in keys(text) if key[1:2].isdigit()}


def _keys(words: Words) -> set[str]:
    return {term.key for term in words if term.key}


def _content(words: Words) -> list[str]:
    return [term.key for term in words if term.key]


def _joined(words: tuple[Term, ...], other: tuple[Term, ...]) -> Words:
    """The words, with two made one where the other text writes them as one."""
    spelled = {term.key: term for term in other if len(term.key) > 2}
    result: Words = []
    for term in words:
        joined = result[-1].written.lower() + "".join(stems(term.written)) if result else ""
        if whole := spelled.get(joined):
            result[-1] = whole._replace(clause=term.clause)
        else:
            result.append(term)
    return result


def _negates(one: Words, other: Words, common: set[str]) -> bool:
    """A "not" stands in another clause, or a word is the other's with "un" or the like."""

    def denied(words: Words) -> tuple[int, set[str]]:
        clauses = [term.clause for term in words if term.key == NOT]
        return len(clauses), {t.key for t in words if t.clause in clauses} & common - {NOT}

    (count, ours), (other_count, theirs) = denied(one), denied(other)
    if count != other_count or not (ours <= theirs or theirs <= ours):
        return True
    own = [t.written.lower() for t in one if t.key and t.key not in common]
    spelled = [root for term in other for root in stems(term.written)]
    roots = [root for root in spelled if len(root) > (3 if root.isascii() else 1)]
    return any(0 < word.find(root) <= 3 for word in own for root in roots)


def _replaces(one: Words, other: Words, common: set[str]) -> bool:
    """Each text has a word of its own in the same place. It may be a synonym, or another thing."""

    def places(words: Words) -> set[str]:
        pairs = list(pairwise(["^", *_content(words), "$"]))
        known = common | {"^", "$"}
        return {a if a in known else b for a, b in pairs if (a in known) != (b in known)}

    ours, theirs = _keys(one) - common, _keys(other) - common
    if not ours or not theirs or _is_other_verb(one, other, common):
        return False
    return min(len(ours), len(theirs)) * 5 > len(common) or bool(places(one) & places(other))


def _is_other_verb(one: Words, other: Words, common: set[str]) -> bool:
    """A sentence was built anew around another verb, and that is not known to mean otherwise."""
    own = [[t for t in words if t.key and t.key not in common] for words in (one, other)]
    if len(common) <= _FEWEST_WORDS or all(any(t.key[0] == "~" for t in side) for side in own):
        return False
    frames = [[t.written.lower() for t in w if not t.key or t.key in common] for w in (one, other)]
    is_verb = (any(t.is_verb or t.written.endswith("ed") for t in side) for side in own)
    nouns = [[t for t in side if not t.is_verb and not t.written.endswith("ed")] for side in own]
    is_sure = any(term.is_verb for side in own for term in side)
    return frames[0] != frames[1] and is_sure and all(is_verb) and not all(nouns)


def _narrows(one: Words, other: Words, common: set[str]) -> bool:
    """A word or two are put into a sentence that is otherwise the same, as in "unit tests"."""
    kept = [term.key for term in one if not term.key or term.key in common]
    clauses = {term.clause for term in one if term.key in common}
    added = [term for term in one if term.key and term.key not in common]
    if [t.written.lower() for t in one if t not in added] != [t.written.lower() for t in other]:
        added = [t for t in added if t.key != "~prefer" and (t.written.isascii() or not t.is_verb)]
    is_same = [key for key in kept if key] == _content(other)
    return is_same and any(term.clause in clauses for term in added)


def _swaps(one: Words, other: Words, common: set[str]) -> bool:
    """The same words in other parts: A calls B, and B calls A."""
    if len(one) == len(other):
        moved = [at for at, term in enumerate(one) if term.key != other[at].key]
        pair = [one[at].key for at in moved]
        if len(pair) == 2 and all(pair) and pair == [other[at].key for at in reversed(moved)]:
            # Beside its verb, a word may change sides: 민수가 담당한다, 담당자는 민수다.
            return moved[1] - moved[0] > 1 or sum(key[0] == "~" for key in pair) != 1
    ours, theirs = _partners(one), _partners(other)
    return any(
        near[0] not in theirs[key] and theirs[key][0] not in near and near[0] in common
        for key, near in ours.items()
        if key in theirs
    )


def _turns(one: Words, other: Words, common: set[str]) -> bool:
    """What comes from a place in one text goes to it in the other, or to another party."""
    ours, theirs = (
        {(t.key, t.mark) for t in w if t.mark and t.key in common} for w in (one, other)
    )
    for key, mark in ours - theirs:
        for other_key, other_mark in theirs - ours:
            if key == other_key and {mark, other_mark} in _OPPOSITES:
                return True
            if key != other_key and mark == other_mark and _is_reversed(one, other, key, other_key):
                return True
    return False


def _is_reversed(one: Words, other: Words, first: str, second: str) -> bool:
    """Whether two words, which are no neighbours, change their order in an English text."""
    gaps = [order.index(first) - order.index(second) for order in map(_content, (one, other))]
    return gaps[0] * gaps[1] < -1 and all(term.written.isascii() for term in one)


def _mirrors(one: Words, other: Words, common: set[str]) -> bool:
    """Subject and object change places, wherever the rest of the sentence goes."""

    def triples(words: Words) -> set[tuple[str, ...]]:
        kept = [t.key or t.written.lower() for t in words if t.written.lower() not in _ARTICLES]
        found = zip(kept, kept[1:], kept[2:], strict=False)
        return {row for row in found if common.issuperset(row) and "".join(row).isascii()}

    ours, theirs = triples(one), triples(other)
    return any(row[::-1] in theirs for row in ours - theirs)


def _partners(words: Words) -> dict[str, list[str]]:
    """The word that each number counts, and the words that each "before" or "instead" is about."""
    content = [term for term in words if term.key]
    has_numbers = sum(term.key[1:2].isdigit() for term in content) > 1
    found = {}
    for at, term in enumerate(content):
        if term.key not in _DIRECTED:
            beside = content[at + 1 : at + 2] if has_numbers and term.key[1:2].isdigit() else []
        elif is_unspaced(term.written[0]):
            beside = content[max(0, at - 1) : at]
        else:
            beside = content[at + 1 : at + 3]
        if near := [word.key for word in beside if word.clause == term.clause]:
            found[term.key] = near
    return found


def _is_over(one: Words, other: Words, common: set[str]) -> bool:
    """One text reports what the other only states or asks for."""
    ours, theirs = ([term.written.lower() for term in words] for words in (one, other))
    is_past = ours[0].endswith("ed") or any(word in _PAST for word in ours)
    return is_past and not any(word in _PAST or word.endswith("ed") for word in theirs)
