"""What a format is. Code outside a format's module asks this record, and never its name."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rebank.formats.location import Location
from rebank.formats.resident import Resident
from rebank.model import Files


@dataclass(frozen=True, slots=True)
class Format:
    """One layout of memory."""

    name: str
    title: str
    find: Callable[[Files], Iterable[Location]] | None = None
    resident: Resident | None = None  # Set if its agent needs this layout, so that it stays.
