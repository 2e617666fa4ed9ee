"""Blocks outside the tree, for the passes that do not use `Section.blocks`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from rebank.text.encoding import split_lines

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_KINDS = {
    "list_item_open": "item",
    "paragraph_open": "paragraph",
    "heading_open": "heading",
    "table_open": "table",
    "blockquote_open": "quote",
    "html_block": "html",
    "fence": "fence",
    "hr": "rule",
}
_DEEPEST = 24  # Token levels. Deeper items stay in the text of their parent.
_FLAT_ITEM = re.compile(r"- (?:\[[ xX]\] )?(?!\d+[.)])[^\W_]")

_Start = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class Block:
    """A piece of text and its syntax."""

    kind: str
    text: str
    line: int
    children: tuple[Block, ...] = ()

    @property
    def source(self) -> str:
        return self.text + "".join(child.source for child in self.children)


def parse_blocks(text: str, line: int = 1) -> tuple[Block, ...]:
    """The blocks of a text that starts at `line`. Each line belongs to exactly one of them."""
    if not text.strip():
        return ()
    lines = split_lines(text)
    starts = _flat_list(lines) or _parsed(text) or [(0, 0, "paragraph")]
    starts[0] = (0, *starts[0][1:])
    ends = [start for start, _, _ in starts[1:]] + [len(lines)]
    # Built from the end, so that a block's children exist before it does.
    stack: list[tuple[int, Block]] = []
    for (start, depth, kind), end in zip(reversed(starts), reversed(ends), strict=True):
        children = []
        while kind == "item" and stack and stack[-1][0] > depth:
            children.append(stack.pop()[1])
        stack.append((depth, Block(kind, "".join(lines[start:end]), line + start, tuple(children))))
    return tuple(block for _, block in reversed(stack))


def _flat_list(lines: list[str]) -> list[_Start] | None:
    """The commonest text, a list of one-line items, needs no parser."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    is_flat = all(_FLAT_ITEM.match(lines[number]) for number in filled)
    return [(number, 0, "item") for number in filled] if is_flat else None


def _parsed(text: str) -> list[_Start]:
    starts: list[_Start] = []
    depth = opaque_end = 0
    for token in _parser().parse(text.replace("\u00a0", " ")):
        if token.type == "list_item_close":
            depth -= 1
        kind = _KINDS.get(token.type)
        if kind and token.map and token.level < _DEEPEST:
            first, end = token.map
            if first >= opaque_end and (not starts or first > starts[-1][0]):
                starts.append((first, depth, kind))
            if kind == "quote":
                opaque_end = max(opaque_end, end)
        if token.type == "list_item_open":
            depth += 1
    return starts


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # The outline has settled setext headings, and link definitions would yield no token.
    off = ["inline", "text_join", "lheading", "reference", "code"]
    return MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable(off)
