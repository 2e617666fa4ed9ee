"""Gives each block of a live file that is over its cap a claim on the room."""

from __future__ import annotations

from rebank.context import Context
from rebank.judge.budget import PINNED, Claim
from rebank.judge.choices import chosen_place
from rebank.judge.units import read_units
from rebank.model import Document, Place, Role
from rebank.text.kinds import OPEN_KINDS, Kind


def assess(document: Document, context: Context) -> list[Claim]:
    """The claims of every block that is no frame and of every empty heading, in their order."""
    claims = []
    for unit in read_units(document, context).walk():
        if unit.is_frame:
            continue
        is_old = unit.kind is Kind.HISTORY or unit.is_noise
        worth = 0.0 if is_old else 1.0 if unit.kind in OPEN_KINDS else 0.1
        place = Place.ROADMAP if unit.kind in OPEN_KINDS else Place.ARCHIVE
        place = Place.REFERENCE if document.role is Role.ROADMAP else place
        claims.append(
            Claim(
                unit.node,
                unit.above,
                PINNED if unit.is_pinned and not unit.is_noise else worth,
                Place.ARCHIVE if is_old else place,
                unit.reason or "unknown kind",
                "noise" if unit.is_noise else unit.kind.value,
                chosen=chosen_place(unit.node, unit.above, context),
            )
        )
    return claims
