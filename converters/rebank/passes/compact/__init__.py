"""Brings the active context and the roadmap within their caps. docs/rules.md has the rules."""

from __future__ import annotations

from rebank.context import Context
from rebank.edits import (
    appended,
    map_documents,
    rewritten,
    with_decisions,
    with_document,
    with_notes,
    with_placements,
)
from rebank.formats import v3, wording
from rebank.model import Bank, Document, Note, Role, SectionPlacement
from rebank.passes.compact.split import Split
from rebank.passes.relink import relink_decisions
from rebank.passes.repair import repair_fences
from rebank.text.encoding import join_blocks
from rebank.text.outline import outline, with_text, with_top_level

COMPACTED = (Role.ACTIVE, Role.ROADMAP)  # In this order: the first overflows into the second.


def over_cap(bank: Bank, context: Context) -> list[str]:
    """The paths of the files that compaction would work on."""
    documents = (bank.document(v3.PATHS[role]) for role in COMPACTED)
    return [d.path for d in documents if d and not v3.fits(d, context.config)]


def compact(bank: Bank, context: Context, has_story: bool = True) -> Bank:
    """A file within its caps is left as it is."""
    for role in COMPACTED:
        path = v3.PATHS[role]
        if path in over_cap(bank, context):
            bank = _compact_file(repair_fences(bank, [path]), path, context, has_story)
        elif bank.document(path):
            fits = SectionPlacement(path, "(whole file)", "any", (path,), "within its caps")
            bank = with_placements(bank, [fits])
    return bank


def _compact_file(bank: Bank, path: str, context: Context, has_story: bool) -> Bank:
    document = bank.document(path)
    if document is None:
        return bank
    split = Split(document, context, has_story, bank.document(v3.BACKLOG) is not None)
    if split.moves_nothing and not v3.fits(with_text(document, split.live), context.config):
        return bank
    bank = with_document(bank, with_text(document, split.live))
    for target, text in split.moved():
        if target == split.archive:
            title = f"# Archived from `{path}`"
            bank = appended(bank, target, Role.ARCHIVE, title, text)
            continue
        if outline(text).text.strip():
            text = join_blocks(f"## From `{path}`", with_top_level(text, 3))
        role = Role.ROADMAP if target == v3.ROADMAP else Role.REFERENCE
        title = wording.TITLES.get(role, "# Backlog")
        bank = appended(_without_prompt(bank, target), target, role, title, with_top_level(text, 2))
        if target == v3.BACKLOG and not any(note.code == "backlog" for note in bank.notes):
            message = "Holds open work that did not fit, or that newer notes seem to replace."
            bank = with_notes(bank, [Note("backlog", message, target)])
    standing = relink_decisions(Bank(bank.format, decisions=tuple(split.decisions())), context)
    if wording.ALL_FINISHED in split.live:
        message = "No current focus was found, so the newest entry's opening stays. Write one."
        bank = with_notes(bank, [Note("no-focus", message, path)])
    return with_placements(with_decisions(bank, standing.decisions), split.placements())


def _without_prompt(bank: Bank, path: str) -> Bank:
    """A roadmap that gains work must stop saying that it has none."""
    prompt = wording.PROMPTS[Role.ROADMAP] + "\n"

    def change(document: Document) -> list[Document]:
        if document.path != path or "\n" + prompt not in document.text:
            return [document]
        was_on_disk = bool(document.origin)
        return rewritten(document, document.text.replace(prompt, "", 1), prompt * was_on_disk)

    return map_documents(bank, change)
