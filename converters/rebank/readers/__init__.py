"""Readers turn a snapshot into a Bank. Joined again, a document's sections are its file."""

from __future__ import annotations

from collections.abc import Callable

from rebank.formats import cline as cline_layout
from rebank.formats import discovery, v3
from rebank.formats.location import Location
from rebank.model import Bank, Snapshot
from rebank.readers import by_role, cline

Reader = Callable[[Snapshot, Location], Bank]

READERS: dict[str, Reader] = {
    **dict.fromkeys((*v3.FORMATS, "story", *discovery.IN_PLACE), by_role.read),
    **dict.fromkeys(cline_layout.FORMATS, cline.read),
}
