"""Decisions as the entries of one log."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from rebank.formats import decision_file, v3
from rebank.model import Bank
from rebank.text.encoding import join_blocks
from rebank.text.links import relink, with_folders


def write_log(bank: Bank, path: str, title: str, moves: Mapping[str, str]) -> str:
    """The log at `path`, oldest entry first."""
    known: Collection[str] = with_folders([document.path for document in bank.documents])
    entries = []
    for decision in sorted(bank.decisions, key=decision_file.day_of):
        text = relink(decision.text, decision.path or v3.STORY + "_", path, known, moves)
        entries.append(decision_file.render_entry(replace(decision, text=text)))
    return join_blocks(title, *entries)
