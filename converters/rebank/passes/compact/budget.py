"""Chooses what stays live: a share for focus, blockers and next steps each, then the rest."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from rebank.passes.compact.recency import LIKELY_SUPERSEDED, moment_of
from rebank.passes.compact.render import with_parents
from rebank.passes.compact.tree import Node
from rebank.text.caps import Cap
from rebank.text.kinds import OPEN_KINDS, Kind

Unit = list[Node]  # What stays or goes together: an item and its children.

_SHARES = {Kind.FOCUS: 3.0, Kind.NEXT: 4.0, Kind.BLOCKERS: 3.0}
_NESTED = 0.5  # The weight of open work inside a section of another kind.
_INTRODUCTION_LINES = 5
_LARGEST_ITEM = 0.35  # Of the cap. A larger item may be cut between its children.


@dataclass(slots=True)
class _Queue:
    units: deque[Unit] = field(default_factory=deque)
    weight: float = 1.0
    spent: float = 0.0


class Budget:
    """`chosen` lists the units that stay, the most needed first."""

    def __init__(self, cap: Cap, newline: int, reserved: str) -> None:
        self._cap, self._newline = cap, newline
        self._size = cap.limit - cap.size(reserved) - reserved.count("\n") * (newline - 1)
        self._lines = (cap.lines or cap.limit) - 1 - reserved.count("\n")
        self._taken: set[Node] = set()
        self.chosen: list[Unit] = []

    def take(self, unit: Unit) -> float | None:
        """Keep a unit if it fits. Returns the part of the cap that it took."""
        new = with_parents(unit) - self._taken
        size, lines = self._cost(new)
        if size > self._size or lines > self._lines:
            return None
        self._size, self._lines = self._size - size, self._lines - lines
        self._taken |= new
        self.chosen.append(unit)
        return self._share(size, lines)

    def take_introduction(self, root: Node) -> None:
        """The few lines between a title and the first section."""
        heads = [root, *(child for child in root.children[:2] if child.shape == "title")]
        if any(child.level for child in heads[-1].children):
            nodes = [n for head in heads for n in head.children if not n.level and not n.is_pinned]
            units = [[n] for n in nodes if n.kind is Kind.UNKNOWN and not n.children]
            spent = 0.0
            for unit in units[:_INTRODUCTION_LINES]:
                if spent + self._share(*self._cost(set(unit))) < 0.12:
                    spent += self.take(unit) or 0

    def take_open_work(self, root: Node, downwards: bool, strays_too: bool) -> None:
        """Each section takes turns by its weight, so none starves and nothing is left unspent."""
        for is_urgent in (True, False):
            queues = self._queues(root, downwards, strays_too, is_urgent)
            while queues:
                queue = min(queues, key=lambda queue: queue.spent / queue.weight)
                unit = queue.units.popleft()
                share = self.take(unit)
                queue.spent += share or 0
                is_outsized = self._share(*self._cost(set(unit))) > _LARGEST_ITEM
                if not queue.units or (share is None and not is_outsized):
                    queues.remove(queue)

    def take_rest(self, root: Node, by_item: bool) -> None:
        """Stray open items, standing choices, then unknown sections. History never pads."""
        for node in root.walk():
            is_recent = not moment_of(node) and node.reason != LIKELY_SUPERSEDED
            if node.is_stray and is_recent and node not in self._taken:
                self.take(self._unit(node))
        for kind in (Kind.STANDING, Kind.UNKNOWN):
            for section in _sections(root, kind):
                whole = [n for n in _own_nodes(section) if n.kind is kind and n not in self._taken]
                whole = [node for node in whole if not node.is_frame and not node.level]
                if whole and self.take(whole) is None and (by_item or not self.chosen):
                    for unit in self._units(section, kind, downwards=False):
                        if unit[0] not in self._taken and self.take(unit) is None:
                            break

    def _queues(self, root: Node, downwards: bool, strays_too: bool, urgent: bool) -> list[_Queue]:
        """The urgent work, or else the long-term plans and the sections known only by a hint."""
        by_kind: dict[Kind, dict[Node, _Queue]] = defaultdict(dict)
        for kind in OPEN_KINDS:
            for unit in self._units(root, kind, downwards):
                node = unit[0]
                if (node.is_stray or node.reason == LIKELY_SUPERSEDED) and not strays_too:
                    continue
                path = [n for n in (node, *node.ancestors()) if n.shape not in ("root", "title")]
                top = path[-1] if path[-1].level else root
                is_named = any(n.kind is kind and n.reading.phrase for n in path)
                is_urgent = is_named or strays_too or kind is Kind.FOCUS
                if urgent == (is_urgent and not any(n.is_for_later for n in path)):
                    weight = 1.0 if top is root or top.kind is kind else _NESTED
                    by_kind[kind].setdefault(top, _Queue(weight=weight)).units.append(unit)
        for kind, queues in by_kind.items():
            total = max(1.0, sum(queue.weight for queue in queues.values()))
            for queue in queues.values():
                queue.weight *= _SHARES[kind] / total
                if kind is Kind.FOCUS:  # Code is detail.
                    queue.units = deque(sorted(queue.units, key=lambda u: u[0].shape == "fence"))
        return [queue for queues in by_kind.values() for queue in list(queues.values())[:100]]

    def _units(self, node: Node, kind: Kind, downwards: bool) -> Iterator[Unit]:
        is_own = node.kind is kind and not node.is_frame and not node.level and node.parent
        if node.is_pinned and node in self._taken:
            return
        if is_own:
            unit = self._unit(node)
            yield unit
            if len(unit) > 1:
                members = set(unit)
                for child in (c for member in unit for c in member.children if c not in members):
                    yield from self._units(child, kind, downwards)
                return
        for child in _newest_first(node, downwards):
            yield from self._units(child, kind, downwards)

    def _unit(self, node: Node) -> Unit:
        unit = [node]
        for member in unit:
            unit += [child for child in member.children if child.kind is node.kind]
        is_large = len(unit) > 1 and self._share(*self._cost(set(unit))) > _LARGEST_ITEM
        return [node] if is_large else unit

    def _cost(self, nodes: set[Node]) -> tuple[int, int]:
        size = lines = 0
        for node in nodes:
            if text := node.text.strip("\n"):
                has_gap = node.level == 2 or (not node.level and node.shape not in ("item", "row"))
                is_first = bool(node.parent and node.parent.level and node.parent in nodes)
                count = text.count("\n") + 1 + (has_gap and not (is_first and not node.level))
                lines += count
                size += self._cap.size(text) - text.count("\n") + count * self._newline
        return size, lines

    def _share(self, size: int, lines: int) -> float:
        return max(size / self._cap.limit, lines / (self._cap.lines or self._cap.limit))


def _newest_first(node: Node, downwards: bool) -> list[Node]:
    """A focus section's entries, newest first. Other lists are in the order of their priority."""
    if node.kind is not Kind.FOCUS:
        return node.children
    plain = [child for child in node.children if not child.moment and not child.level]
    entries = [child for child in node.children if child.moment or child.level]
    entries = entries[::-1] if downwards else entries
    return plain + sorted(entries, key=lambda child: child.moment, reverse=True)


def _sections(root: Node, kind: Kind) -> Iterator[Node]:
    for node in root.walk():
        is_top = node.parent is None or node.level or node.parent.kind is not kind
        if node.kind is kind and is_top:
            yield node


def _own_nodes(section: Node) -> list[Node]:
    own = [node for child in section.children if not child.level for node in child.walk()]
    return [section, *own] if section.parent else own
