"""Parts a document into what stays and what goes to another file."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from rebank.context import Context
from rebank.model import Document, Link
from rebank.passes.compact.classify import Classifier
from rebank.passes.compact.render import render, with_parents
from rebank.passes.compact.tree import Node, section_node
from rebank.text.encoding import join_blocks
from rebank.text.fences import find_fences, repair
from rebank.text.kinds import Kind, State, classify
from rebank.text.links import definitions, href, needed_definitions, relink, rewrite_links
from rebank.text.outline import front_matter, outline
from rebank.text.slugs import anchor

Chooser = Callable[[Node], set[Node]]
# These belong to the file, not to the section that they happen to end.
_LOOSE = ("pointer", "definition", "footer")
_OPEN_LABELS = (Kind.NEXT, Kind.BLOCKERS)


class Parting(NamedTuple):
    """Both texts have the headings and parent items that their lines stood under."""

    live: str
    moved: str
    sections: list[tuple[str, bool, bool]]  # Each title, whether text stays, and whether any goes.


def part(document: Document, context: Context, choose: Chooser, keeps_outline: bool) -> Parting:
    """`choose` picks the nodes that go. It is asked until it picks none, as a later run would."""
    live, wrapper = repair(document.text)
    moved: list[str] = []
    sections: list[tuple[str, bool, bool]] = []
    while True:
        root = _tree(live, context)
        nodes = list(root.walk())
        going = {node for node in choose(root) if is_content(node) and not _splits_fence(node)}
        staying = {node for node in nodes if is_content(node) and node not in going}
        staying |= {node for node in nodes if _is_fixed(node, keeps_outline)}
        staying, going = with_parents(staying), with_parents(going)
        if not moved:
            headings = (node for node in nodes if node.level)
            sections = [(node.title, node in staying, node in going) for node in headings]
        for node in nodes:
            if node.shape == "rule":
                (staying if node.parent in staying else going).add(node)
            elif node.shape in _LOOSE:
                staying.add(node)
        if not any(is_content(node) and node not in staying for node in going):
            break
        live = render(nodes, staying)
        moved.append(render(nodes, going))
    if not moved:
        return Parting(document.text, "", sections)
    return Parting(live, join_blocks(*moved, wrapper), sections)


def is_content(node: Node) -> bool:
    """Whether a node says something by itself."""
    is_text = node.shape not in ("rule", "root", *_LOOSE)
    return is_text and not node.is_frame and bool(node.text.strip())


def is_open(node: Node, context: Context) -> bool:
    """Whether an item, a label or a heading is marked as work to do."""
    reading = classify(node.title, context.words)
    # A quote or `<details>` is one block, whatever it lists.
    has_box = node.shape != "fence" and "[ ] " in node.text
    return has_box or node.state is State.OPEN or (reading.is_sure and reading.kind in _OPEN_LABELS)


def carried(text: str, source: Document, target: str, context: Context) -> str:
    """Text that leaves `source`, with links that hold in the file at `target`."""
    own = {anchor(section.title) for section in outline(text).walk()}

    def back_to_source(link: Link) -> str | None:
        is_left_behind = not link.target and unquote(link.suffix[1:]) not in own
        return href(target, source.path) + link.suffix if is_left_behind and link.suffix else None

    text = join_blocks(text, "\n".join(needed_definitions(text, definitions(source.text))))
    return rewrite_links(relink(text, source.path, target, context.known), back_to_source)


def with_pointer(text: str, pointer: str) -> str:
    """A text with one line, near its top, that says where the rest is."""
    if pointer in text:
        return text
    root = outline(text, is_file=True)
    has_title = root.children and root.children[0].level == 1
    cut = len(root.text + root.children[0].heading) if has_title else len(front_matter(text))
    return join_blocks(text[:cut], pointer, text[cut:])


def _tree(text: str, context: Context) -> Node:
    root = section_node(outline(text, is_file=True))
    classifier = Classifier(root, context, is_roadmap=True)
    for node in root.walk():
        classifier.open_up(node)
        if node.level and node.children and node.children[0].text.startswith("\n"):
            node.text += "\n"  # The gap below a heading must not leave with the first block.
    last = root
    while last.children and (last.level or last is root):
        last = last.children[-1]
    if last.shape in ("paragraph", "label") and context.words.has(last.first_line[:30], "footer"):
        last.shape = "footer"
    return root


def _splits_fence(node: Node) -> bool:
    """An HTML block can end inside a fence. Half a fence would swallow what follows it."""
    return any(fence.closer for fence in find_fences(node.text))


def _is_fixed(node: Node, keeps_outline: bool) -> bool:
    """The title stays, other headings where asked, and one that has no text to follow."""
    if node.shape in ("root", "title") or (node.level and keeps_outline):
        return True
    return node.is_frame and not any(map(is_content, node.walk()))
