"""What the passes are told, and the small edits that they all make to a bank."""

from __future__ import annotations

import datetime
import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from rebank.layouts import v3
from rebank.layouts.config import Config
from rebank.model import Bank, Decision, Document, Note, Placement, Role
from rebank.text.encoding import join_blocks
from rebank.text.outline import make_document, with_text
from rebank.text.words import Vocabulary

# Added to the path of a log, it names the open questions that were taken out of that log.
OPEN_WORK = "#open"


@dataclass(frozen=True, slots=True)
class Job:
    """The facts of one run."""

    config: Config
    today: datetime.date
    date_order: str | None = None
    known: Collection[str] = ()  # Every path of the project before and after, folders too.
    untouchable: Collection[str] = ()  # Files that exist and were not read.
    moves: Mapping[str, str] = field(default_factory=dict)  # Folders' new paths end in a slash.
    was_v3: bool = False

    @property
    def words(self) -> Vocabulary:
        return self.config.words


def retired(path: str, text: str) -> list[Document]:
    """Lines taken out of a file, as the document that carries them to the archive."""
    return [make_document(path, Role.RETIRED, text)] if text.strip() else []


def rewritten(document: Document, text: str, removed: str = "") -> list[Document]:
    """A document with new text, and the lines that it gave up."""
    edited = document if text == document.text else with_text(document, text)
    return [edited, *retired(document.path, removed)]


def map_documents(bank: Bank, change: Callable[[Document], Iterable[Document]]) -> Bank:
    """A bank with each live document replaced by what `change` makes of it."""
    groups = ([doc] if doc.role is Role.RETIRED else change(doc) for doc in bank.documents)
    return replace(bank, documents=tuple(doc for group in groups for doc in group))


def with_document(bank: Bank, document: Document) -> Bank:
    """A bank with this document in place of the one at its path."""
    old = bank.document(document.path)
    if old is None:
        return replace(bank, documents=(*bank.documents, document))
    return replace(bank, documents=tuple(document if d is old else d for d in bank.documents))


def appended(bank: Bank, path: str, role: Role, title: str, text: str) -> Bank:
    """A bank with text at the end of a document, which is begun with `title` if it is new."""
    if not text.strip():
        return bank
    if old := bank.document(path):
        return with_document(bank, with_text(old, join_blocks(old.text, text)))
    return with_document(bank, make_document(path, role, join_blocks(title, text)))


def with_notes(bank: Bank, notes: Iterable[Note]) -> Bank:
    """A bank with more notes."""
    return replace(bank, notes=(*bank.notes, *notes))


def with_placements(bank: Bank, placements: Iterable[Placement]) -> Bank:
    """A bank with more for `--explain` to tell."""
    return replace(bank, placements=(*bank.placements, *placements))


def with_decisions(bank: Bank, decisions: Iterable[Decision]) -> Bank:
    """A bank with more decisions."""
    return replace(bank, decisions=(*bank.decisions, *decisions))


def archive_path(role: Role, job: Job) -> str:
    """Today's archive file for a role."""
    return FreeNames(job.untouchable).take(v3.ARCHIVE_NAMES[role].format(job.today))


class FreeNames:
    """Hands out paths that clash with no other, also where case is ignored."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {path.casefold() for path in taken}
        self._last: dict[str, int] = {}

    def take(self, wanted: str) -> str:
        stem, ending = posixpath.splitext(wanted)
        path, number = wanted, self._last.get(wanted, 1)
        while path.casefold() in self._taken:
            number += 1
            path = f"{stem}-{number}{ending}"
        self._last[wanted] = number
        self._taken.add(path.casefold())
        return path
