"""Takes settled decisions out of a document that is not a log."""

from __future__ import annotations

import re
from dataclasses import replace
from textwrap import dedent

from rebank.context import Context
from rebank.model import Section, Stamp
from rebank.passes.decisions.entry import (
    Entry,
    announces_decision,
    date_field,
    is_field,
    is_generic,
)
from rebank.passes.decisions.table import read_table
from rebank.text.dates import read_opener
from rebank.text.kinds import (
    KEEP,
    OPEN_KINDS,
    Kind,
    State,
    classify,
    item_state,
    raises_doubt,
    stated_status,
)
from rebank.text.plain_blocks import parse_blocks
from rebank.text.sentences import RULE, labels, without_marker

_YEAR = re.compile(r"(?:19|20)\d\d")
_LONGEST_OPENER = 160  # A date further into an item is one that it mentions.


class SectionLifter:
    """Afterwards each line is in `root`, in one of `entries`, or in `leftover`."""

    def __init__(self, root: Section, context: Context) -> None:
        self._context, self._words = context, context.words
        self.entries: list[Entry] = []
        self.leftover: list[str] = []
        self.root = self._visit(root, False, None) or Section()

    def _visit(self, section: Section, is_inside: bool, stamp: Stamp | None) -> Section | None:
        title = section.title
        if KEEP.search(section.heading + section.text):
            return section
        is_list = section.level > 1 and self._heads_decisions(title)
        is_announced = section.level > 1 and announces_decision(
            title.replace("**", ""), self._words
        )
        if is_inside or is_list or is_announced:
            if self._is_open(section, is_list):
                return section
            if not is_list and (is_announced or not self._groups(section)):
                return self._lift(section, stamp)
        if section.level > 1 and (section.children or is_list):
            stamp = read_opener(title, self._context.date_order).stamp or stamp
        is_inside = is_inside or is_list
        text = self._lift_items(section, stamp) if is_inside else section.text
        visited = (self._visit(child, is_inside, stamp) for child in section.children)
        children = tuple(child for child in visited if child)
        if text == section.text and len(children) == len(section.children):
            return replace(section, children=children)
        if section.level > 1 and not children and (not text.strip() or RULE.match(text)):
            self.leftover.append(section.heading + text)
            return None
        return replace(section, text=text, children=children)

    def _heads_decisions(self, title: str) -> bool:
        if len(title) > 80 or announces_decision(title.replace("**", ""), self._words):
            return False
        keys = {hit.key for hit in self._words.hits(title, "decisions", "not_decisions")}
        return keys == {"decisions"} and self._words.share(title, "decisions") >= 0.2

    def _is_open(self, section: Section, is_list: bool) -> bool:
        """An open question is open work, not a decision."""
        words, title = self._words, section.title
        reading = classify(title, words)
        if title.rstrip("* ").endswith(("?", "？")) or words.has(title, "open"):
            return not self._is_settled(section)
        if is_list:
            return (
                reading.kind in (Kind.BLOCKERS, Kind.NEXT)
                and words.share(title, "blockers", "next") > 0.6
            )
        if self._is_settled(section):
            return False
        if reading.kind in OPEN_KINDS and reading.is_sure:
            return True
        if stated_status(section.text, words) is State.OPEN or "[ ]" in section.text:
            return True
        is_doubt = words.has(title, "blockers", "status") or (
            words.has(title, "standing") and words.is_only(title, "standing", "filler")
        )
        return is_doubt or raises_doubt(section.text, words)

    def _is_settled(self, section: Section) -> bool:
        if stated_status(section.text, self._words) is State.OPEN:
            return False
        names = labels(section.text) + [child.title for child in section.children]
        return any(self._words.is_only(name, "settled") for name in names)

    def _groups(self, section: Section) -> bool:
        """Whether a section is a topic with decisions below it."""
        names = [child.title for child in section.children]
        parts = [is_field(name, self._words) or is_generic(name, self._words) for name in names]
        if not names or any(parts) or self._is_settled(section):
            return False
        return len(section.text.strip()) < 200 and not date_field(section.text, self._context)

    def _lift(self, section: Section, enclosing: Stamp | None) -> Section | None:
        body = section.source[len(section.heading) :]
        if not body.strip():
            return section
        opener = read_opener(section.title, self._context.date_order)
        headings = [(child.level, child.title) for child in section.children]
        last = section.line + section.source.rstrip().count("\n")
        self.entries.append(
            Entry(section.line, opener, section.heading, 0, enclosing, [body], headings, last)
        )
        return None

    def _lift_items(self, section: Section, enclosing: Stamp | None) -> str:
        """Lift the items and rows that have a date of their own. Returns the other text."""
        if not _YEAR.search(section.text):
            return section.text
        kept = []
        for block in parse_blocks(section.text, section.text_line):
            source, first = block.source, block.text.strip().partition("\n")[0]
            table = read_table(source.strip() + "\n", 0, block.line, self._context)
            if table and table[1] > len(source.strip()) and all(e.opener.stamp for e in table[0]):
                self.entries += table[0]
            elif block.kind == "item" and self._is_dated_decision(first):
                opener = read_opener(without_marker(first), self._context.date_order)
                last = block.line + source.rstrip().count("\n")
                body = [dedent(source)]
                self.entries.append(Entry(block.line, opener, "", 0, enclosing, body, [], last))
            else:
                kept.append(source)
        if len("".join(kept)) == len(section.text):
            return section.text
        return "".join(kept).rstrip() + "\n\n"

    def _is_dated_decision(self, line: str) -> bool:
        stamp = read_opener(without_marker(line), self._context.date_order).stamp
        if not stamp or stamp.precision == "placeholder" or stamp.start > _LONGEST_OPENER:
            return False
        is_question = line.rstrip().endswith(("?", "？"))
        is_open = item_state(line, self._words) is State.OPEN
        return not is_question and not is_open and not self._words.has(line, "undecided")
