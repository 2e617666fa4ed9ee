"""A Cline memory bank, with Roo's `decisionLog.md` for the decisions."""

from __future__ import annotations

from rebank.formats import cline, v3
from rebank.model import Bank, Document, Role
from rebank.text.links import relink, with_folders
from rebank.writers.log import write_log


def write(bank: Bank) -> dict[str, bytes]:
    """The bank's files, in `memory-bank/`."""
    log = f"{cline.FOLDER}/{cline.NAMES[Role.STORY]}"
    moves, taken = {v3.STORY.rstrip("/"): log}, {cline.name_key(n) for n in cline.NAMES.values()}
    for document in bank.documents:
        moves[document.path] = f"{cline.FOLDER}/{_name(document, taken)}"
    for folder in with_folders(list(moves)) - moves.keys():
        if folder.startswith(v3.DOCS):
            moves[folder] = f"{cline.FOLDER}/{folder.removeprefix(v3.DOCS)}/"
    texts = {
        moves[d.path]: relink(d.text, d.path, moves[d.path], moves, moves) for d in bank.documents
    }
    if bank.decisions:
        texts[log] = write_log(bank, log, "# Decision log", moves)
    return {path: text.encode() for path, text in texts.items()}


def _name(document: Document, taken: set[str]) -> str:
    """A file of `.ai/docs/` goes to the top, unless its name is in use there."""
    if document.role in v3.PATHS:
        return cline.NAMES[document.role]
    name = document.path.removeprefix(v3.DOCS).removeprefix(v3.FOLDER + "/")
    key = name.casefold() if "/" in name else cline.name_key(name)
    if key in taken:
        return "more/" + document.path.removeprefix(v3.FOLDER + "/")
    taken.add(key)
    return name
