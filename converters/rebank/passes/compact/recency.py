"""Where a kind of section repeats, the newest wins: by date, else by the way the file grows."""

from __future__ import annotations

import datetime
import re
from collections import defaultdict
from itertools import pairwise

from rebank.passes.compact.tree import Node
from rebank.text.kinds import OPEN_KINDS, Kind, State
from rebank.text.sentences import title_key

SUPERSEDED = "superseded by a newer section"
LIKELY_SUPERSEDED = "likely superseded, but no date proves it"
_FOCUS_ENTRIES = 3
_FOCUS_DAYS = datetime.timedelta(days=7)
_COUNTER = re.compile(r"\W*([^\W\d]+) ?#?(\d{1,4})\b")
_COUNTED_AHEAD = (Kind.NEXT, Kind.BLOCKERS, Kind.STANDING)


def grows_downwards(root: Node) -> bool:
    """Whether new text is added at the bottom. Most files put the newest first."""
    by_date = by_number = 0
    for node in root.walk():
        entries = [child for child in node.children if child.kind not in _COUNTED_AHEAD]
        moments = [child.moment for child in entries if child.moment]
        by_date += sum((b > a) - (b < a) for a, b in pairwise(moments))
        days = [child.day_of_year for child in entries if child.day_of_year]
        by_date += sum(1 if (b - a) % 366 < 183 else -1 for a, b in pairwise(days) if a != b)
        counters = [m for child in entries if child.level and (m := _COUNTER.match(child.title))]
        steps = (int(b[2]) - int(a[2]) for a, b in pairwise(counters) if a[1] == b[1])
        by_number += sum((step > 0) - (step < 0) for step in steps)
    return (by_date or by_number) > 0


def starts_kind(node: Node) -> bool:
    """Whether a node is the top of a stretch of its kind."""
    return node.parent is not None and node.kind is not node.parent.kind


def newest(nodes: list[Node], downwards: bool) -> Node:
    """The newest of some nodes that are given in the order of the file."""
    return max(reversed(nodes) if downwards else nodes, key=moment_of)


def moment_of(node: Node) -> str:
    """A node's own date, else that of the entry it is in, else that of its newest focus line."""
    own = next((n.moment for n in (node, *node.ancestors()) if n.moment), "")
    if own or node.kind is not Kind.FOCUS:
        return own
    return max((child.moment for child in node.children), default="")


def supersede(root: Node, downwards: bool, is_roadmap: bool) -> None:
    """Turn each section that a newer one replaces into history."""
    tops = [node for node in root.walk() if starts_kind(node) and not node.is_stray]
    latest = max((n.moment for n in root.walk() if n.kind not in _COUNTED_AHEAD), default="")
    for kind in (Kind.FOCUS,) if is_roadmap else OPEN_KINDS:
        rivals = [node for node in tops if node.kind is kind and _competes(node)]
        dated = [node for node in rivals if moment_of(node)]
        undated = [node for node in rivals if not moment_of(node)]
        _by_date(dated, downwards)
        _by_place(undated, downwards)
        has_current = any(not _is_in_entry(node) for node in rivals if node.kind is kind)
        for node in rivals if has_current else ():
            is_in_latest = bool(latest) and moment_of(node)[:10] == latest[:10]
            if node.kind is kind and _is_in_entry(node) and not is_in_latest:
                _retire(node, proven=bool(moment_of(node)))
    for node in root.walk():
        if node.kind is Kind.FOCUS:
            _trim_diary(node, downwards, is_roadmap)


def _is_in_entry(node: Node) -> bool:
    return any(above.kind is Kind.HISTORY for above in node.ancestors())


def _competes(node: Node) -> bool:
    """The next steps of the backend do not replace those of the frontend."""
    is_on_top = node.parent is not None and node.parent.shape in ("root", "title")
    return (is_on_top and node.shape != "item") or bool(moment_of(node)) or _is_in_entry(node)


def _by_date(nodes: list[Node], downwards: bool) -> None:
    named = [node for node in nodes if node.reading.phrase and not node.is_for_later]
    last_day = max((moment_of(node)[:10] for node in named), default="")
    for group in _by_phrase(nodes):
        winner = newest(group, downwards)
        own_lists = _newest_by_subject(group, downwards)
        for node in group:
            # Older known issues are not replaced by newer open questions.
            is_older = node.kind is not Kind.BLOCKERS and moment_of(node)[:10] < last_day
            if node in own_lists:
                if _days_between(moment_of(node), last_day) > _FOCUS_DAYS:
                    _retire(node, proven=False)
            elif (is_older and not node.is_for_later) or (
                node is not winner and node.reading.phrase
            ):
                is_proven = is_older or moment_of(node) < moment_of(winner)
                is_sibling = node.parent is winner.parent and bool(
                    node.parent and node.parent.moment
                )
                if is_proven or not is_sibling:
                    _retire(node, is_proven)


def _newest_by_subject(group: list[Node], downwards: bool) -> set[Node]:
    """The newest next steps of each subject, such as the backend. No other's replace them."""
    lists = defaultdict(list)
    for node in group:
        if node.kind is Kind.NEXT and not node.is_for_later and (subject := _subject(node)):
            lists[subject].append(node)
    return {newest(nodes, downwards) for nodes in lists.values()}


def _subject(node: Node) -> tuple[str, ...]:
    """A dated entry or a session above a node is an occasion, not a subject."""
    above = [n for n in node.ancestors() if n.shape == "heading"]
    if any(n.moment or n.kind is Kind.HISTORY or _COUNTER.match(n.title) for n in above):
        return ()
    return tuple(n.subject for n in (node, *above) if n.subject)


def _days_between(earlier: str, later: str) -> datetime.timedelta:
    first, last = (datetime.date.fromisoformat(day[:10]) for day in (earlier, later or earlier))
    return last - first


def _by_place(nodes: list[Node], downwards: bool) -> None:
    for group in _by_phrase([node for node in nodes if node.reading.phrase]):
        # "Next steps: API" and "Next steps: UI" are two lists, not one written twice.
        titles = defaultdict(list)
        for node in group:
            titles[title_key(node.title) * (node.kind is not Kind.FOCUS)].append(node)
        for repeats in titles.values():
            filled = [node for node in repeats if _has_own_text(node)] or repeats
            winner = newest([n for n in filled if not _is_in_entry(n)] or filled, downwards)
            for node in repeats:
                if node is not winner:
                    _retire(node, proven=False)


def _has_own_text(node: Node) -> bool:
    return bool(node.children) or not node.level


def _by_phrase(nodes: list[Node]) -> list[list[Node]]:
    groups = defaultdict(list)
    for node in nodes:
        groups[node.reading.phrase].append(node)
    return list(groups.values())


def _trim_diary(section: Node, downwards: bool, is_roadmap: bool) -> None:
    """A focus section that is kept as a diary is current in its last few entries only."""
    entries = [child for child in section.children if child.moment and child.kind is Kind.FOCUS]
    entries = sorted(entries[::-1] if downwards else entries, key=lambda n: n.moment, reverse=True)
    days = [datetime.date.fromisoformat(entry.moment[:10]) for entry in entries]
    for rank, (entry, day) in enumerate(zip(entries, days, strict=True)):
        is_task = is_roadmap and not entry.level  # An old task is still a task.
        if (rank >= _FOCUS_ENTRIES or days[0] - day > _FOCUS_DAYS) and not is_task:
            _retire(entry, proven=True)


def _retire(top: Node, proven: bool) -> None:
    """Open work is archived only where a date proves that it was replaced."""
    kind, stack = top.kind, [top]
    while stack:
        node = stack.pop()
        # A newer list of problems does not show that the older ones were solved.
        is_open_work = node.kind is Kind.BLOCKERS or (node.kind is Kind.NEXT and not proven)
        if node.state is State.OPEN or is_open_work:
            for below in node.walk():
                if below.kind is not Kind.HISTORY:
                    below.kind, below.is_stray, below.reason = Kind.NEXT, True, LIKELY_SUPERSEDED
            continue
        if node.kind is not Kind.HISTORY:
            node.kind, node.reason = Kind.HISTORY, SUPERSEDED
        stack += [
            c
            for c in node.children
            if c.kind in (kind, Kind.HISTORY) or c.is_stray or not _competes(c)
        ]
