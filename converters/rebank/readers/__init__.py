"""Readers turn a snapshot into a Bank. Joined again, a document's sections are its file."""

from __future__ import annotations

from collections.abc import Callable

from rebank.layouts import cline as cline_layout
from rebank.layouts import v3
from rebank.layouts.location import Location
from rebank.model import Bank, Snapshot
from rebank.readers import cline, context_bank

Reader = Callable[[Snapshot, Location], Bank]

READERS: dict[str, Reader] = {
    **dict.fromkeys((*v3.FORMATS, "story"), context_bank.read),
    **dict.fromkeys(cline_layout.FORMATS, cline.read),
}
