"""The memory banks of Cline, Roo, Kilo, Cursor and Copilot."""

from __future__ import annotations

from rebank.formats import cline
from rebank.formats.location import Location
from rebank.model import Bank, Role, Snapshot, Tier
from rebank.readers.files import read_document


def read(snapshot: Snapshot, location: Location) -> Bank:
    """The bank, core files first. These agents are told to read every core file for each task."""
    order = {name: index for index, name in enumerate(cline.CORE)}
    documents = []
    for path in sorted(location.files, key=lambda p: (order.get(cline.core_name(p), 99), p)):
        role = location.files[path]
        is_extra = role in (Role.REFERENCE, Role.TASKS, Role.ARCHIVE)
        documents.append(read_document(snapshot, path, role, None if is_extra else Tier.HOT))
    return Bank(location.format, tuple(documents), folder=location.folder)
