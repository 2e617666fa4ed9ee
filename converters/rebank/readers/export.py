"""A JSON export, read back into the AST."""

from __future__ import annotations

import datetime
import json
from typing import Any

from rebank.errors import InputError
from rebank.formats.discovery import FORMAT_NAMES
from rebank.model import Bank, DateSource, Decision, Document, Role, Span, Tier
from rebank.text.encoding import decode
from rebank.text.outline import make_document


def read(path: str, data: bytes) -> Bank:
    """The bank in an export. Sections are found again from their text."""
    try:
        export = json.loads(decode(path, data)[0])
        if export["schema"] != "rebank.bank":
            raise ValueError("its schema is not rebank.bank")
        if export["version"] != 1:
            raise InputError(
                f"{path}: export version {export['version']!r} is unknown. Upgrade rebank."
            )
        if export["format"] not in FORMAT_NAMES:
            raise ValueError(f"the format {export['format']!r} is unknown")
        documents = tuple(map(_document, export["documents"]))
        decisions = tuple(map(_decision, export["decisions"]))
        return Bank(export["format"], documents, decisions, _string(export["folder"]))
    except KeyError as error:
        raise InputError(f"{path}: not a rebank export: the field {error} is missing.") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a rebank export: {error}.") from None


def _document(item: dict[str, Any]) -> Document:
    text = _source(item["root"])
    return make_document(_string(item["path"]), Role(item["role"]), text, Tier(item["tier"]))


def _source(section: dict[str, Any]) -> str:
    below = "".join(map(_source, section["children"]))
    return _string(section["heading"]) + _string(section["text"]) + below


def _decision(item: dict[str, Any]) -> Decision:
    span = item["span"]
    return Decision(
        _string(item["title"]),
        _string(item["text"]),
        datetime.date.fromisoformat(item["date"]) if item["date"] else None,
        DateSource(item["date_source"]),
        _string(item["path"]) if item["path"] else None,
        Span(_string(span["path"]), int(span["start"]), int(span["end"])) if span else None,
    )


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.40} stands where text belongs")
    value.encode()  # A lone surrogate could never be written.
    return value
