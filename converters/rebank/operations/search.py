"""Lists and searches a bank's decisions, and its archive."""

from __future__ import annotations

import datetime
import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from rebank.formats import decision_file, openclaw, sectioned
from rebank.formats.table import format_of
from rebank.model import Bank, Decision, Document, Role
from rebank.operations.load import Source
from rebank.operations.read import read
from rebank.operations.reports import Report
from rebank.text.dates import as_day, read_opener
from rebank.text.encoding import original_text
from rebank.text.ranking import excerpt, rank

DEFAULT_BYTES = 16_000
_REPORT_BYTES = 120  # The fields around the results.
_DATE_LABEL = re.compile(r"(?<=\n)Date: (?=\d{4}-)")
_ARCHIVED = 0.5  # An archived match ranks below an equal live one.


@dataclass(frozen=True, slots=True)
class Match:
    """A decision or a passage that a search found."""

    title: str
    date: datetime.date | None
    path: str
    line: int
    excerpt: str
    score: float
    archived: bool


@dataclass(frozen=True, slots=True)
class _Passage:
    title: str
    text: str
    date: datetime.date | None
    path: str
    line: int
    archived: bool = False


def list_decisions(
    source: Source,
    *,
    since: datetime.date | None = None,
    until: datetime.date | None = None,
    encoding: str | None = None,
) -> list[Decision]:
    """A bank's decisions, newest first. With a date range, undated ones are left out."""
    decisions = (
        d for d in read(source, encoding=encoding).decisions if _within(d.date, since, until)
    )
    return sorted(decisions, key=decision_file.day_of, reverse=True)


def search(
    source: Source,
    query: str,
    *,
    archive: bool = False,
    since: datetime.date | None = None,
    until: datetime.date | None = None,
    max_bytes: int | None = DEFAULT_BYTES,
    encoding: str | None = None,
) -> list[Match]:
    """The decisions that hold every word of a query, best first, within a budget of JSON bytes.

    In OpenClaw, indexed and sectioned memory, every file is searched, the archive too.
    """
    matches = find_matches(read(source, encoding=encoding), query, archive, since, until)
    return within_budget(matches, query, max_bytes)


def find_matches(
    bank: Bank, query: str, archive: bool, since: datetime.date | None, until: datetime.date | None
) -> list[Match]:
    """Every match. An empty query matches every decision."""
    is_listing = not query.strip()
    passages = [p for p in _passages(bank, archive, is_listing) if _within(p.date, since, until)]
    scores = rank(query, [(passage.title, passage.text) for passage in passages])
    matches = [
        Match(
            passage.title[:200],
            passage.date,
            passage.path,
            passage.line + (0 if is_listing else offset),
            "" if is_listing else text,
            round(score * (_ARCHIVED if passage.archived else 1), 3),
            passage.archived,
        )
        for passage, score in zip(passages, scores, strict=True)
        if score is not None
        for offset, text in [excerpt(query, passage.text)]
    ]
    return sorted(matches, key=lambda m: (m.score, m.date or datetime.date.min), reverse=True)


def within_budget(matches: list[Match], query: str, max_bytes: int | None) -> list[Match]:
    """The best matches whose report is no larger than the budget."""
    if max_bytes is None:
        return matches
    spent = _REPORT_BYTES + len(json.dumps(query))
    for index, match in enumerate(matches):
        spent += (
            len(json.dumps(match_report(match), ensure_ascii=False).encode(errors="replace")) + 2
        )
        if spent > max_bytes:
            return matches[:index]
    return matches


def match_report(match: Match) -> Report:
    """A match as plain data."""
    return asdict(match) | {"date": match.date.isoformat() if match.date else None}


def _within(
    date: datetime.date | None, since: datetime.date | None, until: datetime.date | None
) -> bool:
    if since is None and until is None:
        return True
    return date is not None and (as_day(since) or date) <= date <= (as_day(until) or date)


def _passages(bank: Bank, archive: bool, is_listing: bool) -> Iterator[_Passage]:
    is_whole = format_of(bank).resident and not is_listing
    lines = {d.path: d.text.split("\n") for d in bank.documents if d.role is not Role.ARCHIVE}
    for decision in () if is_whole else bank.decisions:
        if span := decision.span:
            # A file's own lines, so that the line of a match is right.
            own = "\n".join(lines.get(span.path, [])[span.start - 1 : span.end])
            own = original_text(decision.origin) if decision.origin else own
            own = _DATE_LABEL.sub("", own, count=1)  # Or "date" would match every decision.
            own = own.replace(decision_file.date_note(decision), "", 1)
            yield _Passage(
                decision.title, own or decision.text, decision.date, span.path, span.start
            )
    for document in () if is_listing else bank.documents:
        if is_whole or (archive and _is_archived(document)):
            yield from _sections(document)


def _is_archived(document: Document) -> bool:
    return document.role is Role.ARCHIVE or (
        "/archive/" in document.path and document.role is not Role.STORY
    )


def _sections(document: Document) -> Iterator[_Passage]:
    for section in document.root.walk():
        stamp = read_opener(section.title).stamp
        date = stamp.date if stamp and stamp.moment else openclaw.log_day(document.path)
        line = section.line
        for entry in (section.heading + section.text).split(sectioned.SEPARATOR):
            if entry.strip():
                title = section.title or posixpath.basename(document.path)
                yield _Passage(title, entry, date, document.path, line, _is_archived(document))
            line += entry.count("\n") + sectioned.SEPARATOR.count("\n")
