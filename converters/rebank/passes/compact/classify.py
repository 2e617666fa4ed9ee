"""Gives every node its kind. A section includes its children, and a child can reverse it."""

from __future__ import annotations

import re

from rebank.context import Context
from rebank.model import Stamp
from rebank.passes.compact.tree import LABEL_LINE, Node, read_blocks
from rebank.text.dates import read_opener, stamps
from rebank.text.kinds import (
    KEEP,
    OPEN_KINDS,
    OPEN_MARK,
    Kind,
    Reading,
    State,
    classify,
    has_open_mark,
    is_ticked,
    item_state,
    may_warn,
    raises_doubt,
    stated_status,
)
from rebank.text.sentences import split_label, title_key, without_marker

_YEAR = re.compile(r"(?:19|20)\d\d")
_LABELLED_ITEM = re.compile(r"\n[-*+] +(?:\[?\d{4}-[^\n]{0,24})?\*\*")
_NOT_A_BULLET = re.compile(r"\n[^-\s]")
_ALL_CHECKED = re.compile(r"(?:\s*[-*+] \[[xX]\] [^\n]*+)++\s*")


class Classifier:
    """In a roadmap, what may be open work is never taken for history on a hint."""

    def __init__(self, root: Node, context: Context, is_roadmap: bool) -> None:
        self._context, self._words, self._is_roadmap = context, context.words, is_roadmap
        self._last_heading = [node for node in root.walk() if node.level or node is root][-1]
        readings = ((n, classify(n.title, self._words)) for n in root.walk() if n.level)
        focus = [n for n, found in readings if found.kind is Kind.FOCUS and found.is_sure]
        self._names_focus = bool(focus)
        headings = [node for node in root.children if node.level]
        for index, node in enumerate(headings):
            is_named = self._words.is_only(node.title.partition(":")[0], "title")
            wraps_all = len(headings) == 1 and any(child.level for child in node.children)
            is_sure = classify(node.title, self._words).is_sure
            is_title = index == 0 and (not is_sure or (wraps_all and focus != [node]))
            if (node.level == 1 and (is_title or is_named)) or (index == 0 and is_named):
                node.shape = "title"
        self._visit(root)

    def open_up(self, node: Node) -> None:
        """Cut a section's own text into blocks, if that has not been done."""
        if self._read(node):
            self._visit_children(node, [child for child in node.children if not child.level])

    def _visit(self, node: Node) -> None:
        unread = next((child for child in node.children[:2] if child.shape == "unread"), None)
        text = unread.text if unread else ""
        if node.shape == "heading":
            self._judge_heading(node, text)
        if unread:
            _pass_mark_on(node, unread)
        if node.shape == "heading" and KEEP.search(node.text + (unread.text if unread else "")):
            node.is_pinned = True
        if unread and self._needs_reading(node, unread):
            self._read(node)
        self._visit_children(node, node.children)

    def _visit_children(self, node: Node, children: list[Node]) -> None:
        states = {child.state for child in children}
        for child in children:
            child.is_pinned = child.is_pinned or node.is_pinned
            if child.kind is Kind.UNKNOWN:
                child.kind, child.reason = node.kind, child.reason or node.reason
            if child.level:
                self._visit(child)
            elif child.shape != "unread":
                self._judge_block(child, has_open_sibling=State.OPEN in states)
                self._visit_children(child, child.children)

    def _needs_reading(self, node: Node, unread: Node) -> bool:
        """History with nothing open in it is only moved, so it is never parsed."""
        text = unread.text
        if node.kind is not Kind.FOCUS and _ALL_CHECKED.fullmatch(text):
            unread.kind, unread.reason = Kind.HISTORY, "finished"
            return False
        if node.kind is not Kind.HISTORY:
            return True
        if has_open_mark(text) or may_warn(text) or (self._is_roadmap and not node.moment):
            return True
        if "details>" in text:
            return True  # Its other tag may be in a section that stays.
        lines = "\n" + text
        has_prose = _NOT_A_BULLET.search(lines)
        return bool(_LABELLED_ITEM.search(lines) or (has_prose and LABEL_LINE.search(text)))

    def _read(self, node: Node) -> bool:
        index = next(
            (n for n, child in enumerate(node.children[:2]) if child.shape == "unread"), None
        )
        if index is None:
            return False
        blocks = read_blocks(node.children[index].text)
        before, after = node.children[:index], node.children[index + 1 :]
        node.children = before
        for block in (inner for top in blocks for inner in top.walk()):
            self._read_block(block)
        _nest(node, blocks)
        node.children += after
        return True

    def _read_block(self, node: Node) -> None:
        if node.shape not in ("item", "row", "label", "paragraph"):
            return
        line = without_marker(node.first_line)
        node.state = item_state(line, self._words)
        label = split_label(line)[0]
        is_field = self._words.is_only(label, "date", "status") or self._words.has(
            line[:40], "footer"
        )
        if node.shape != "row" and not is_field and _YEAR.search(line[:400]):
            opener = read_opener(line, self._context.date_order)
            if opener.stamp and (opener.leads or (node.shape == "label" and len(line) < 200)):
                node.moment = opener.stamp.moment
                if opener.leads:
                    label = split_label(opener.title)[0] or opener.title[:60]
                    node.shape = "label" if node.shape == "paragraph" else node.shape
        if is_field and node.state is not State.OPEN:
            node.state = State.SILENT
        node.title = label

    def _judge_heading(self, node: Node, text: str) -> None:
        inherited = node.kind
        opener = read_opener(node.title, self._context.date_order)
        self._date_heading(node, opener.stamp, text)
        reading = node.reading = classify(opener.title, self._words)
        is_hint = not reading.phrase
        if reading.kind in (Kind.NEXT, Kind.UNKNOWN):
            node.subject = self._subject_of(opener.title)
        node.is_for_later = self._words.has(opener.title, "later")
        if reading.kind is Kind.HISTORY and is_hint and self._is_roadmap:
            reading = Reading(Kind.UNKNOWN)
        elif reading.kind is Kind.FOCUS and is_hint and self._names_focus:
            reading = Reading(Kind.UNKNOWN)  # "Test status" is no focus where the file names one.
        elif node.moment and is_hint:
            reading = Reading(Kind.UNKNOWN)  # "Fix login issue (date)" is an entry of a diary.
        elif inherited is Kind.NEXT and self._names_deliverable(node, text):
            reading = Reading(Kind.UNKNOWN)
        elif inherited is Kind.STANDING and is_hint and raises_doubt(text, self._words):
            reading = node.reading = Reading(Kind.BLOCKERS, phrase="open question")
        is_settled_parent = inherited is Kind.STANDING and reading.kind in OPEN_KINDS[1:]
        if reading.is_sure or inherited is Kind.UNKNOWN or is_settled_parent:
            self._reverse(node, reading, "its heading")
        if (reading.is_sure and reading.kind is not Kind.HISTORY) or node.kind is Kind.STANDING:
            return
        status = stated_status(text, self._words)
        if status is State.OPEN or (
            OPEN_MARK.match(node.title.lstrip("* ")[:3]) and inherited is Kind.UNKNOWN
        ):
            node.kind = node.kind if node.kind in OPEN_KINDS else Kind.NEXT
            node.reason = "marked as open"
        elif status is State.DONE or (is_ticked(node.title) and node.kind is not Kind.FOCUS):
            node.kind, node.reason = Kind.HISTORY, "finished"
        elif node.kind is Kind.UNKNOWN:
            self._guess_history(node)

    def _date_heading(self, node: Node, stamp: Stamp | None, text: str) -> None:
        node.moment = stamp.moment if stamp else self._dated_by_field(text)
        if self._is_roadmap and stamp and stamp.is_range:
            # A sprint is over when its last day is.
            node.moment = max(each.moment for each in stamps(node.title, self._context.date_order))
        if stamp and stamp.date and stamp.precision == "no year":
            node.day_of_year = stamp.date.timetuple().tm_yday

    def _subject_of(self, title: str) -> str:
        is_plain = self._words.is_only(title, "next", "next_hint", "filler", "history_hint", "open")
        return "" if is_plain else title_key(title)

    def _names_deliverable(self, node: Node, text: str) -> bool:
        """Among next steps, a "Changelog" with no date in it is a thing to write."""
        is_dated = node.moment or _YEAR.search(text) or any(child.level for child in node.children)
        return not is_dated and self._words.is_only(node.title, "deliverable", "filler")

    def _dated_by_field(self, text: str) -> str:
        for line in text[:300].strip().split("\n")[:3] if _YEAR.search(text[:300]) else ():
            label, value = split_label(line)
            if label and (self._words.is_only(label, "date") or self._words.has(label, "footer")):
                return next((s.moment for s in stamps(value, self._context.date_order)), "")
        return ""

    def _judge_block(self, node: Node, has_open_sibling: bool) -> None:
        node.is_pinned = node.is_pinned or bool(KEEP.search(node.text))
        if node.shape in ("pointer", "rule", "definition"):
            node.kind, node.reason = Kind.HISTORY, "a separator or an old pointer"
            return
        reading = classify(node.title, self._words) if node.title else Reading(Kind.UNKNOWN)
        is_field = reading.kind is Kind.STANDING and node.kind is not Kind.UNKNOWN
        # "History: show past orders" is a task. "Completed:" and "Recent changes:" are not.
        is_subject = reading.kind is Kind.HISTORY and node.shape == "item" and not node.children
        if reading.is_sure and not is_field and not (is_subject and not node.moment):
            node.reading = reading
            self._reverse(node, reading, "its label")
        elif node.moment and (node.kind is Kind.UNKNOWN or self._is_appended_note(node)):
            self._guess_history(node)
        is_ticked_off = node.state is State.TICKED and (
            node.kind in (Kind.NEXT, Kind.BLOCKERS, Kind.UNKNOWN) or has_open_sibling
        )
        is_done = node.state is State.DONE and (
            node.kind is not Kind.STANDING or "[x]" in node.first_line
        )
        if node.kind is Kind.NEXT and self._words.is_only(node.title, "imperative"):
            is_done = is_done and "[x]" in node.first_line  # "Complete: the migration"
        if node.kind is Kind.STANDING and self._words.has(node.first_line, "undecided"):
            node.kind, node.reason = Kind.BLOCKERS, "an open question"
        elif node.state is State.OPEN and node.kind not in OPEN_KINDS:
            node.kind, node.is_stray, node.reason = Kind.NEXT, True, "an open item"
        elif (is_done or is_ticked_off) and node.kind is not Kind.HISTORY:
            node.kind, node.reason = Kind.HISTORY, "finished"

    def _is_appended_note(self, node: Node) -> bool:
        """Roo appends timestamped notes to a file, whatever its last heading says."""
        if node.parent is not self._last_heading or node.kind is not Kind.BLOCKERS:
            return False
        line = node.first_line
        is_question = "?" in line or "？" in line or self._words.has(line, "blockers", "open")
        return " " in node.moment and not is_question and not self._is_roadmap

    def _guess_history(self, node: Node) -> None:
        is_ahead = self._is_roadmap and node.moment[:10] > self._context.today.isoformat()
        if node.moment and not is_ahead:
            node.kind, node.is_guessed, node.reason = Kind.HISTORY, True, "a dated entry"

    def _reverse(self, node: Node, reading: Reading, why: str) -> None:
        is_inside_history = node.kind is Kind.HISTORY and reading.kind is Kind.STANDING
        if reading.kind is not Kind.UNKNOWN and not is_inside_history:
            node.kind = reading.kind
            node.reason = (
                "finished" if reading.phrase == "finished" else f"{why} says {reading.kind}"
            )


def _pass_mark_on(node: Node, unread: Node) -> None:
    """A keep mark directly above a heading belongs to that heading.

    With a blank line on both sides, as a formatter leaves it, it may mean either: both stay.
    """
    before, _, last = unread.text.rstrip("\n").rpartition("\n")
    if not KEEP.fullmatch(last.strip()) or (before.strip() and not before.endswith("\n")):
        return
    following = node.children[node.children.index(unread) + 1 :]
    for child in (node, *node.ancestors()):
        if child.parent and not following:
            following = child.parent.children[child.parent.children.index(child) + 1 :]
    if following and unread.text.endswith("\n\n"):
        following[0].is_pinned = following[0].is_pinned or bool(before.strip())
    elif following:
        following[0].text = f"{last}\n{following[0].text}"
        unread.text = before + "\n"


def _nest(section: Node, blocks: list[Node]) -> None:
    """A dated line heads all up to the next one; a label, or a lead-in, heads what it announces."""
    entry: Node | None = None
    label: Node | None = None
    lead: Node | None = None
    for node in blocks:
        if node.shape in ("rule", "pointer", "definition"):
            entry = label = lead = None
        elif node.shape == "label":
            is_bare = not split_label(node.text)[1]
            entry = None if node.moment else entry
            label = None if is_bare or node.moment or (label and label.children) else label
        elif node.shape == "item" and node.moment and not lead:
            entry, label = None, None if entry else label
        if node.shape not in ("item", "fence", "table"):
            lead = None
        (lead or label or entry or section).add(node)
        if node.shape == "label" and node.moment:
            entry = node
        elif node.shape == "label" and not split_label(node.text)[1]:
            label = node
        elif node.shape == "label" or (node.shape == "paragraph" and _leads_in(node)):
            lead = node


def _leads_in(node: Node) -> bool:
    return node.text.rstrip().endswith((":", "：")) or node.state is not State.SILENT
