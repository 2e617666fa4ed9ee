"""The formats whose layout says all that a reader needs: each file's role."""

from __future__ import annotations

from rebank.formats import decision_file
from rebank.formats.location import Location
from rebank.model import Bank, Role, Snapshot
from rebank.readers.files import read_document, read_text


def read(snapshot: Snapshot, location: Location) -> Bank:
    """The bank. A story stays one document until a pass cuts it."""
    documents, decisions = [], []
    for path, role in location.files.items():
        if role is Role.DECISION:
            decisions.append(decision_file.parse(path, *read_text(snapshot, path)))
        else:
            documents.append(read_document(snapshot, path, role))
    return Bank(location.format, tuple(documents), tuple(decisions), location.folder)
