"""Leaves out what an earlier import has brought already, so that importing twice adds nothing."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from rebank.context import Context
from rebank.edits import rewritten
from rebank.formats import decision_file
from rebank.model import Bank, Decision, Document, Role, Section
from rebank.text.encoding import split_lines
from rebank.text.links import rewrite_links

_PART = re.compile(r" \(part 1\)$")


def drop_known(bank: Bank, context: Context, home: Bank) -> Bank:
    """Drop each incoming decision, section and stock line that `home` holds in full."""
    held: Counter[str] = Counter()
    for document in home.documents:
        if document.path not in context.moves:
            held.update(_keys(document.text))
    for old in home.decisions:
        held.update(_keys(decision_file.render(replace(old, title=_PART.sub("", old.title)))))

    def take(text: str) -> bool:
        wanted = Counter(_keys(text))
        is_held = all(held[key] >= count for key, count in wanted.items())
        if is_held:
            held.subtract(wanted)
        return is_held

    def is_new(decision: Decision) -> bool:
        day = "" if decision.date_source.is_inferred else f"Date: {decision_file.day_of(decision)}"
        return bool(decision.path) or not take(f"{decision.title}\n{day}\n{decision.text}")

    def rest_of(section: Section) -> str:
        below = "".join(rest_of(child) for child in section.children)
        if below:
            return section.heading + ("\n" if take(section.text) else section.text) + below
        return "" if take(section.heading + section.text) else section.heading + section.text

    def change(document: Document) -> Document | None:
        if document.path not in context.moves:
            return document
        if document.role is Role.RETIRED:
            text = "".join(line for line in split_lines(document.text) if not take(line))
        else:
            text = rest_of(document.root)
        return rewritten(document, text)[0] if text.strip() else None

    decisions = tuple(filter(is_new, bank.decisions))
    documents = tuple(filter(None, map(change, bank.documents)))
    return replace(bank, documents=documents, decisions=decisions)


def _keys(text: str) -> list[str]:
    lines = rewrite_links(text, lambda link: "").split("\n")
    bare = (line.strip().lstrip("#").replace("**", "").split() for line in lines)
    return [" ".join(words) for words in bare if words]
