"""What is particular to memory that an agent loads by itself, and that keeps its layout."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Resident:
    """The part of a format's record that only such memory has."""

    agent: str
