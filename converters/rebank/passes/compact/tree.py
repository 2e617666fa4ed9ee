"""A live file as a tree of headings, labels and items, each with the kind of text that it holds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from rebank.formats import wording
from rebank.model import Section
from rebank.text.encoding import split_lines
from rebank.text.fences import outside_fences
from rebank.text.kinds import Kind, Reading, State
from rebank.text.links import is_definition
from rebank.text.outline import front_matter
from rebank.text.plain_blocks import Block, parse_blocks
from rebank.text.sentences import split_label

# CommonMark would join such a line to the paragraph or the item above it.
LABEL_LINE = re.compile(
    r"^(?:[^\w\s*+>|#`-]{0,3} ?\*\*[^*\n]{1,120}(?:[:：] ?\*\*|\*\* ?(?:[:：]|[^\w\n]*$))"
    r"|\[?\*{0,2}\d{4}[-/.]\d\d?[-/.]\d\d?[\]T :*]|[^\W\d][^\n:：.。]{0,40}[:：][ \t]*$"
    rf"|{re.escape(wording.MOVED_OUT)}|{re.escape(wording.ALL_FINISHED)})",
    re.M,
)
_OUR_LINE = (wording.MOVED_OUT, wording.ALL_FINISHED, *wording.PROMPTS.values())
_LONG_PARAGRAPH = 2_000  # Characters. A longer one may be cut between its lines.


@dataclass(eq=False, slots=True)
class Node:
    """A heading or a block. `fate` is the path or the role of the file that it goes to."""

    shape: str
    text: str
    title: str = ""
    level: int = 0
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    kind: Kind = Kind.UNKNOWN
    reading: Reading = field(default=Reading(Kind.UNKNOWN))
    state: State = State.SILENT
    moment: str = ""
    day_of_year: int = 0  # Of a heading whose date has no year.
    subject: str = ""  # What a heading says beyond its date and its kind: "Next steps: API".
    reason: str = ""
    fate: str | None = None
    is_pinned: bool = False
    is_stray: bool = False  # An open item in a section that is not about open work.
    is_for_later: bool = False
    is_guessed: bool = False  # History only because it is dated.

    def add(self, child: Node) -> Node:
        child.parent = self
        self.children.append(child)
        return child

    def walk(self) -> Iterator[Node]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.children[::-1]

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    @property
    def is_frame(self) -> bool:
        """Whether it says nothing by itself, and goes wherever its children go."""
        if self.shape == "label":
            return bool(self.children) and not split_label(self.text)[1]
        return self.shape in ("root", "title", "heading", "table") and bool(self.children)

    @property
    def first_line(self) -> str:
        return self.text.lstrip("\n")[:2000].partition("\n")[0]


def section_node(section: Section) -> Node:
    """A section with its own text still in one piece, as a child of the shape `unread`."""
    node = Node(
        "heading" if section.level else "root", section.heading, section.title, section.level
    )
    head = "" if section.level else front_matter(section.text)
    if head:
        node.add(Node("front matter", head, is_pinned=True))
    if section.text[len(head) :].strip():
        node.text += "\n" * section.text.startswith("\n")
        node.add(Node("unread", section.text[len(head) :]))
    elif node.children:
        node.children[0].text = section.text
    else:
        node.text += section.text
    for child in section.children:
        node.add(section_node(child))
    return node


def read_blocks(text: str) -> list[Node]:
    """A text's blocks, side by side. Labels have not taken their children yet."""
    starts = [0, *(match.start() for match in outside_fences(LABEL_LINE, text)), len(text)]
    nodes: list[Node] = []
    for index, (start, end) in enumerate(pairwise(starts)):
        chunk = text[start:end]
        if index and chunk.startswith(_OUR_LINE):
            ours, _, chunk = chunk.partition("\n")
            nodes.append(Node("pointer", ours + "\n\n"))
            index = 0
        blocks = [node for block in parse_blocks(chunk) for node in _block_nodes(block)]
        if index and blocks and blocks[0].shape == "paragraph":
            blocks[0].shape = "label"
        nodes += blocks
    return nodes


def _block_nodes(block: Block) -> list[Node]:
    text = block.text
    if block.kind == "table":
        lines = split_lines(text.lstrip("\n"))
        table = Node("table", text[: len(text) - len("".join(lines[2:]))])
        for line in lines[2:]:
            if line.strip():
                table.add(Node("row", line))
            else:
                (table.children or [table])[-1].text += line
        return [table]
    if block.kind == "paragraph":
        if is_definition(text):
            return [Node("definition", text)]
        if text.strip() in _OUR_LINE:
            return [Node("pointer", text)]
        if len(text) > _LONG_PARAGRAPH or text.count("\n") > 20:
            lines = re.findall(r"\s*[^\n]+\n*", text)
            return [Node("paragraph", line) for line in lines]
    node = Node("paragraph" if block.kind == "heading" else block.kind, text)
    for child in block.children:
        for descendant in _block_nodes(child):
            node.add(descendant)
    return [node]
