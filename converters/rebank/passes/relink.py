"""Keeps links working when files move, and when the sections that they name move."""

from __future__ import annotations

import re
from dataclasses import replace
from urllib.parse import unquote

from rebank.layouts import decision_file, v3
from rebank.model import Bank, Decision, Document, Role
from rebank.passes.job import Job, map_documents, retired, rewritten
from rebank.text.links import Link, href, relink, resolve, rewrite_links
from rebank.text.outline import with_text
from rebank.text.slugs import anchor

_BARE_TARGET = re.compile(r'\]: |\b(?:src|href)="')


def relink_moved(bank: Bank, job: Job) -> Bank:
    """Afterwards each text's links hold from where that text is going."""

    def change(document: Document) -> list[Document]:
        if document.role is Role.SETTINGS:
            return [document]
        new = job.moves.get(document.path, document.path)
        return rewritten(document, relink(document.text, document.path, new, job.known, job.moves))

    return relink_decisions(map_documents(bank, change), job)


def with_old_targets(before: Bank, after: Bank) -> Bank:
    """Retire the old form of each re-pointed definition or HTML tag: its path is all it says."""
    documents = zip(before.documents, after.documents, strict=True)
    decisions = zip(before.decisions, after.decisions, strict=True)
    changes = [(old.path, old.text, new.text) for old, new in documents if old is not new]
    changes += [(old.span.path, old.text, new.text) for old, new in decisions if old.span]
    earlier = (d for path, old, new in changes for d in retired(path, _bare_targets(old, new)))
    return replace(after, documents=(*after.documents, *earlier))


def _bare_targets(old: str, new: str) -> str:
    pairs = zip(old.split("\n"), new.split("\n"), strict=True) if old != new else ()
    return "".join(was + "\n" for was, now in pairs if was != now and _BARE_TARGET.search(was))


def relink_decisions(bank: Bank, job: Job) -> Bank:
    """New decisions go to the story folder. Old ones are never edited."""

    def moved(decision: Decision) -> Decision:
        if decision.path or not decision.span:
            return decision
        text = relink(decision.text, decision.span.path, v3.STORY + "_", job.known, job.moves)
        return decision if text == decision.text else replace(decision, text=text)

    return replace(bank, decisions=tuple(map(moved, bank.decisions)))


def follow_anchors(bank: Bank, job: Job) -> Bank:
    """Re-point `file.md#section` where that section has left the file."""
    went = {
        (job.moves.get(place.path, place.path), anchor(place.title)): place.destinations[0]
        for place in bank.placements
        if place.destinations and place.kind != "decision"
    }
    for decision in reversed(bank.decisions):
        if decision.span and decision.path and decision.origin is None:
            source = job.moves.get(decision.span.path, decision.span.path)
            for title in (decision.title, f"{decision_file.day_of(decision)} - {decision.title}"):
                went[source.rstrip("/"), anchor(title)] = decision.path

    def change(document: Document) -> list[Document]:
        def follow(link: Link) -> str | None:
            target = resolve(document.path, link.target)
            new = went.get((target, unquote(link.suffix[1:]))) if link.suffix[:1] == "#" else None
            if new is None or new == target or new.endswith("/"):
                return None
            return href(document.path, new) + link.suffix * (not new.startswith(v3.STORY))

        if document.role is Role.SETTINGS or "#" not in document.text:
            return [document]
        text = rewrite_links(document.text, follow)
        edited = document if text == document.text else with_text(document, text)
        # The cap comes first; the link still leads to the file that says where the rest went.
        is_pushed_over = edited is not document and document.role in v3.PATHS
        return [document if is_pushed_over and not v3.fits(edited, job.config) else edited]

    return map_documents(bank, change) if went else bank
