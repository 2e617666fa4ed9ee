"""Where no focus is left, the opening of the newest entry stays, so that a reader has a start."""

from __future__ import annotations

from rebank.passes.compact.classify import Classifier
from rebank.passes.compact.recency import SUPERSEDED, moment_of, newest, starts_kind
from rebank.passes.compact.tree import Node
from rebank.text.kinds import OPEN_KINDS, Kind
from rebank.text.sentences import without_marker
from rebank.text.words import vocabulary

_LINES = 7
_CHARACTERS = 1_500
_SKIPPED = ("rule", "pointer", "definition", "fence", "front matter")


def find_opening(root: Node, classifier: Classifier, downwards: bool) -> tuple[list[Node], bool]:
    """The nodes to keep, and whether they stand in for a focus that the file lacks."""
    nodes = list(root.walk())
    live = [node for node in nodes if node.kind in OPEN_KINDS and _has_words(node)]
    live = [node for node in live if not vocabulary().is_only(node.text, "nothing")]
    focus = [node for node in live if node.kind is Kind.FOCUS]
    guessed = [node for node in nodes if node.is_guessed]
    if focus:
        # A note that was appended after the focus was written is newer than that focus.
        written = max(moment_of(node) for node in focus)
        later = [node for node in guessed if written and node.moment > written]
        if not any(above.shape == "heading" for node in focus for above in node.ancestors()):
            # A "Current phase:" line above a diary does not say what is being done.
            later = later if written else guessed
        return _opening(newest(later, downwards), classifier) if later else [], False
    history = [n for n in nodes if n.kind is Kind.HISTORY and n.shape not in _SKIPPED]
    finished = [
        node
        for node in history
        if node.parent and node.parent.kind is Kind.FOCUS and node.reason != SUPERSEDED
        if not (live and without_marker(node.first_line).lower().startswith("[x]"))
    ]
    candidates = finished or guessed
    if not candidates and not live:
        candidates = [n for n in history if n.moment] or [n for n in history if starts_kind(n)]
    candidates = [node for node in candidates if node.children or not node.level]
    opening = _opening(newest(candidates, downwards), classifier) if candidates else []
    return opening, bool(opening)


def _opening(entry: Node, classifier: Classifier) -> list[Node]:
    if entry.shape == "unread" and entry.parent:
        entry = entry.parent
    classifier.open_up(entry)
    dated = [child for child in entry.children if child.moment and child.kind is Kind.HISTORY]
    if dated and not entry.moment:
        return _opening(newest(dated, downwards=False), classifier)
    kept: list[Node] = []
    lines = size = 0
    for node in entry.walk():
        classifier.open_up(node)
        if kept and (node.level or node.is_frame):
            break
        if _has_words(node):
            lines += node.text.strip().count("\n") + 1
            size += len(node.text)
            if kept and (lines > _LINES or size > _CHARACTERS):
                break
            kept.append(node)
    return kept


def _has_words(node: Node) -> bool:
    is_text = not node.is_frame and not node.level and node.shape not in _SKIPPED
    return is_text and any(char.isalnum() for char in node.text)
