"""Writes out the nodes that go to one file, under their parents and in their order."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from rebank.passes.compact.tree import Node
from rebank.text.encoding import trim

_INTERRUPTS = re.compile(r"\s*(?:[-*+]|1[.)]) ")
_FOLD_START = re.compile(r"<details(?: open)?>\s*(?:<summary>[^\n]*</summary>)?")


def render(nodes: list[Node], wanted: Collection[Node], tight: bool = False) -> str:
    """`nodes` is the whole file in order. `tight` drops the blank lines that Markdown can spare."""
    pieces: list[str] = []
    previous: Node | None = None
    is_adjacent = True
    for node in nodes:
        if not node.text.strip():
            continue
        if node not in wanted:
            is_adjacent = False
            continue
        if previous:
            had_gap = _ends_blank(previous.text) or not node.text.partition("\n")[0].strip()
            needed = _needs_gap(previous, node, had_gap or not is_adjacent)
            is_wanted = had_gap if is_adjacent or node.shape != "row" else False
            is_wanted = is_wanted and (
                is_adjacent or previous.shape != "item" or node.shape != "item"
            )
            pieces.append("\n\n" if needed or (not tight and (is_wanted or node.level)) else "\n")
        pieces.append(_body(node.text))
        previous, is_adjacent = node, True
    return "".join(pieces) + "\n" if pieces else ""


def with_parents(nodes: Collection[Node]) -> set[Node]:
    """The nodes and all that they stand under."""
    found = set(nodes)
    for node in nodes:
        parent = node.parent
        while parent and parent not in found:
            found.add(parent)
            parent = parent.parent
    return found


def broken_folds(nodes: list[Node]) -> Iterator[tuple[Node, Node]]:
    """The pairs of `<details>` tags that are parted, or have nothing left between them.

    An opening tag alone would hide the rest of its file.
    """
    starts: list[int] = []
    for index, node in enumerate(nodes):
        if node.shape != "html" or node.is_pinned:
            continue
        if _FOLD_START.fullmatch(node.text.strip()):
            starts.append(index)
        elif starts and node.text.strip() == "</details>":
            first, *inside = nodes[starts.pop() : index]
            if first.fate != node.fate or all(other.fate != node.fate for other in inside):
                yield first, node


def _body(text: str) -> str:
    """Text without blank lines around it. Two spaces at its end may be a line break."""
    body = trim(text)
    return body + "  " * text.rstrip("\n").endswith(body[-1] + "  ")


def _ends_blank(text: str) -> bool:
    return text[len(text.rstrip()) :].count("\n") > 1


def _needs_gap(previous: Node, node: Node, is_apart: bool) -> bool:
    if not is_apart or node.shape == "row":
        return False
    if previous.shape in ("html", "row", "table") or (
        node.level and node.text.count("\n") > 1 and not node.text.lstrip().startswith("#")
    ):
        return True
    if node.level:
        return node.level <= 2 and previous.level < 2
    if previous.level:
        return False
    if node.shape == "item":
        return previous.shape != "item" and not _INTERRUPTS.match(node.text)
    return True
