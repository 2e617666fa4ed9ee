"""Writes each document and decision at the path that it has."""

from __future__ import annotations

from rebank.formats import decision_file
from rebank.model import Bank, Decision
from rebank.text.encoding import encode, original_text


def write(bank: Bank) -> dict[str, bytes]:
    """The bank's files. Whatever is unchanged keeps its bytes."""
    files = {doc.path: encode(doc.text, doc.origin) for doc in bank.documents}
    return files | {d.path: _decision_bytes(d.path, d) for d in bank.decisions if d.path}


def _decision_bytes(path: str, decision: Decision) -> bytes:
    origin = decision.origin
    if origin and decision_file.parse(path, original_text(origin)) == decision:
        return origin.data
    return encode(decision_file.render(decision), origin)
