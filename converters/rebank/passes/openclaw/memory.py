"""Archives the finished entries of an oversized MEMORY.md. What is in doubt stays."""

from __future__ import annotations

from rebank.context import Context
from rebank.edits import appended, with_document, with_notes, with_placements
from rebank.formats import openclaw, openclaw_wording, v3
from rebank.model import Bank, Document, Note, Role, SectionPlacement
from rebank.passes.compact.tree import Node
from rebank.passes.openclaw.parting import carried, is_open, part, with_pointer
from rebank.text.caps import Cap
from rebank.text.encoding import join_blocks
from rebank.text.kinds import (
    OPEN_KINDS,
    OPEN_MARK,
    Kind,
    State,
    classify,
    is_partial,
    names_history,
    stated_status,
)
from rebank.text.links import link_to
from rebank.text.outline import with_text, with_top_level
from rebank.text.paths import FreeNames
from rebank.text.sentences import without_marker
from rebank.text.words import fold, is_unspaced

_TITLE = "# Finished entries of `MEMORY.md`"
_LONGEST_REPORT = 600
_ENDINGS = ("done", "done_last", "work_done")
_REASONS = {
    (True, False): ("kept", "open, standing, or not clearly finished"),
    (True, True): ("mixed", "only its finished entries leave"),
    (False, True): ("history", "finished"),
}


def archive_finished(bank: Bank, context: Context) -> Bank:
    """A file within its caps is left as it is."""
    path = openclaw.MEMORY
    document = bank.document(path)
    if document is None:
        return bank
    if _cap(context).fits(document.text, v3.newline_size(document)):
        fits = SectionPlacement(path, "(whole file)", "any", (path,), "within its caps")
        return with_placements(bank, [fits])
    archive = FreeNames(context.untouchable).take(
        openclaw.finished_memory(context.config.log_archive)
    )
    parting = part(document, context, _Finished(context).choose, keeps_outline=False)
    if parting.moved:
        moved = with_top_level(carried(parting.moved, document, archive, context), 3)
        moved = join_blocks(f"## Archived on {context.today}", moved)
        bank = appended(bank, archive, Role.ARCHIVE, _TITLE, moved)
        pointer = openclaw_wording.pointer("finished entries", link_to(path, archive))
        bank = with_document(bank, with_text(document, with_pointer(parting.live, pointer)))
    placements = (
        SectionPlacement(path, title, kind, (path,) * stays + (archive,) * goes, reason)
        for title, stays, goes in parting.sections
        for kind, reason in [_REASONS[stays, goes]]
    )
    return with_placements(bank, placements)


def report_size(bank: Bank, context: Context) -> Bank:
    """Say so if MEMORY.md is still too big."""
    document, cap = bank.document(openclaw.MEMORY), _cap(context)
    if document is None or cap.fits(document.text, v3.newline_size(document)):
        return bank
    lines = document.text.rstrip("\n").count("\n") + 1
    if cap._replace(lines=None).fits(document.text, v3.newline_size(document)):
        problem = f"Still {lines:,} lines; the aim is {(cap.lines or 1) - 1:,}."
    else:
        problem = (
            f"Still {cap.size(document.text):,} characters in {lines:,} lines. "
            f"Past {cap.limit:,}, OpenClaw drops its middle."
        )
    advice = "What is left is open, standing or not clearly finished, so shorten it by hand."
    message = f"{problem} {advice}{_largest(document)}"
    return with_notes(bank, [Note("over-cap", message, document.path)])


def _cap(context: Context) -> Cap:
    return context.config.cap("memory", openclaw.CAPS["memory"])


def _largest(document: Document) -> str:
    sections = (section for section in document.root.walk() if section.level)
    largest = max(sections, key=lambda section: len(section.text), default=None)
    if largest is None:
        return ""
    return f' The largest section is "{largest.title[:60]}", at line {largest.line}.'


class _Finished:
    """An entry is an item with all below it, a paragraph or a row. It goes or stays whole."""

    def __init__(self, context: Context) -> None:
        self._context, self._words = context, context.words

    def choose(self, root: Node) -> set[Node]:
        return {node for entry in self._entries(root, Kind.UNKNOWN, "") for node in entry.walk()}

    def _entries(self, node: Node, kind: Kind, day: str) -> list[Node]:
        """`kind` is what the headings above say for sure, and `day` is their date."""
        day = node.moment[:10] or day
        if node.is_pinned:
            return []
        if node.is_frame or node.level or node.shape == "root":
            kind = self._heads(node, kind)
            return [entry for child in node.children for entry in self._entries(child, kind, day)]
        if not self._is_finished(node, kind, day):
            return []
        return [] if self._must_stay(node) else [node]

    def _heads(self, node: Node, above: Kind) -> Kind:
        if node.shape in ("root", "title", "table"):
            return above
        reading = classify(node.title, self._words)
        own = "".join(child.text for child in node.children[:4] if not child.level)
        status = stated_status(own, self._words)
        if status is State.OPEN or OPEN_MARK.search(node.title):
            return Kind.NEXT
        if reading.kind is Kind.STANDING or self._words.has(node.title, "lasting"):
            return Kind.STANDING
        if reading.kind in OPEN_KINDS and reading.phrase:
            return reading.kind
        if status is State.DONE or names_history(node.title, self._words):
            return Kind.HISTORY
        return above

    def _is_finished(self, node: Node, kind: Kind, day: str) -> bool:
        if kind is Kind.HISTORY or (node.state is State.DONE and kind is not Kind.STANDING):
            return True
        if kind is not Kind.UNKNOWN:
            # A bare tick among facts means "good"; in a list of tasks it means "done".
            return node.state is State.TICKED and kind in (Kind.NEXT, Kind.BLOCKERS)
        line = node.first_line
        if self._words.has(line, "next", "open") or day > self._context.today.isoformat():
            return False
        return bool(day and node.state is State.TICKED) or self._is_report(line, bool(day))

    def _is_report(self, line: str, is_dated: bool) -> bool:
        """Whether a line tells of work that was done, and not of how things are."""
        words = self._words
        if words.has(line, "present") or not words.has(line, "done", "done_last", "reported"):
            return False
        if is_partial(line, words) and not is_dated:
            return False
        if is_dated:
            return True
        text = without_marker(line)[:_LONGEST_REPORT]
        folded = fold(text)
        if folded and is_unspaced(folded[-1]):  # These languages end a report with its verb.
            is_ending = any(hit.end == len(folded) for hit in words.hits(text, *_ENDINGS))
            is_listing = text.count(",") > 1  # The last of several states.
            return is_ending and not is_listing and not words.has(text, "deadline", "focus_hint")
        # "Fixed the form" is a report; "Fixed price" and "Closed on Sundays" are not.
        objects = {hit.start for hit in words.hits(text, "article")}
        return any(hit.start == 0 and hit.end + 1 in objects for hit in words.hits(text, "done"))

    def _must_stay(self, entry: Node) -> bool:
        """Whether anything in an entry is open or pinned, or it states a rule or a lesson."""
        if any(node.is_pinned or is_open(node, self._context) for node in entry.walk()):
            return True
        is_crossed_off = entry.first_line.lstrip("-*+ ").startswith(("[x]", "[X]", "~~"))
        reading = classify(entry.title, self._words)
        is_standing = reading.is_sure and reading.kind in (Kind.STANDING, Kind.FOCUS)
        lines = (x for node in entry.walk() for x in node.text.split("\n"))
        is_rule = any(self._words.has(line, "lasting") for line in lines)
        return not is_crossed_off and (is_standing or is_rule)
