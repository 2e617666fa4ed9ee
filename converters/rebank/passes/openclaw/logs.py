"""Cuts an oversized log down to its outline and its open items."""

from __future__ import annotations

from rebank.context import Context
from rebank.edits import appended, with_document, with_notes, with_placements
from rebank.formats import openclaw, openclaw_wording, v3
from rebank.model import Bank, Document, Note, Role, SectionPlacement
from rebank.passes.compact.tree import Node
from rebank.passes.openclaw.parting import carried, is_open, part, with_pointer
from rebank.text.kinds import Kind, State, classify
from rebank.text.links import link_to
from rebank.text.outline import with_text
from rebank.text.paths import FreeNames

_STILL_OVER = "Still over the cap of a log: what is left is its outline, open or marked to keep."
_UNDATED = "Over the cap of a log. With no date in its name it may be a state file, so it stays."


def cut_oversized(bank: Bank, context: Context) -> Bank:
    """The rest goes to the archive, under the same headings."""
    for document in bank.documents:
        if document.role is not Role.LOG or _fits(document, context):
            continue
        if openclaw.log_day(document.path):
            bank = _cut(bank, document, context)
        else:
            bank = with_notes(bank, [Note("over-cap", _UNDATED, document.path)])
    return bank


def _fits(log: Document, context: Context) -> bool:
    return context.config.cap("log", openclaw.CAPS["log"]).fits(log.text, v3.newline_size(log))


def _cut(bank: Bank, log: Document, context: Context) -> Bank:
    path = log.path
    parting = part(log, context, lambda root: _details(root, context, False), keeps_outline=True)
    if parting.moved:
        archive = FreeNames(context.untouchable).take(
            openclaw.log_details(context.config.log_archive, path)
        )
        bank = appended(
            bank, archive, Role.ARCHIVE, "", carried(parting.moved, log, archive, context)
        )
        pointer = openclaw_wording.pointer(
            "all but headings and open items", link_to(path, archive)
        )
        log = with_text(log, with_pointer(parting.live, pointer))
        reason = "the log is over its cap, so only headings and open items stay"
        placed = SectionPlacement(path, "(whole file)", "log", (path, archive), reason)
        bank = with_placements(with_document(bank, log), [placed])
    return bank if _fits(log, context) else with_notes(bank, [Note("over-cap", _STILL_OVER, path)])


def _details(node: Node, context: Context, is_to_do: bool) -> set[Node]:
    """`is_to_do` says that the node stands under a heading such as "Next steps"."""
    if node.is_pinned:
        return set()
    if node.is_frame or node.level:
        reading = classify(node.title, context.words)
        is_over = reading.is_sure and reading.kind is Kind.HISTORY
        is_to_do = node.shape != "title" and (is_open(node, context) or (is_to_do and not is_over))
    elif is_open(node, context) or (is_to_do and node.state is State.SILENT):
        return set()
    own = set() if node.level else {node}
    return own.union(*(_details(child, context, is_to_do) for child in node.children))
