"""The AST as JSON, in the shape of `schemas/bank.v1.schema.json`."""

from __future__ import annotations

import json
from dataclasses import asdict

from rebank.formats import decision_file
from rebank.model import Bank, Decision, Section

NAME = "bank.json"


def write(bank: Bank) -> dict[str, bytes]:
    """The bank as it was read. A decision without a path also stands in one of the documents."""
    export = {
        "schema": "rebank.bank",
        "version": 1,
        "format": bank.format,
        "folder": bank.folder,
        "documents": [
            {"path": d.path, "role": d.role, "tier": d.tier, "root": _section(d.root)}
            for d in bank.documents
        ],
        "decisions": [_decision(decision) for decision in bank.decisions],
    }
    return {NAME: (json.dumps(export, ensure_ascii=False, indent=1) + "\n").encode()}


def _section(section: Section) -> dict[str, object]:
    return {
        "heading": section.heading,
        "text": section.text,
        "children": [_section(child) for child in section.children],
        "level": section.level,
        "line": section.line,
    }


def _decision(decision: Decision) -> dict[str, object]:
    return {
        "title": decision.title,
        "date": decision.date.isoformat() if decision.date else None,
        "date_source": decision.date_source,
        "date_note": decision_file.date_note(decision),
        "path": decision.path,
        "span": asdict(decision.span) if decision.span else None,
        "text": decision.text,
    }
