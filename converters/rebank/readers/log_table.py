"""A table whose rows are decisions."""

from __future__ import annotations

import re

from rebank.context import Context
from rebank.readers.log_entry import Entry
from rebank.text.dates import Opener, stamps
from rebank.text.encoding import split_lines
from rebank.text.patterns import regex

# Agents append rows after a blank line, too.
_TABLE = regex(r"(\|[^\n]*\n\|[-|: \t]*+\n)((?:\n?\|(?![^\n]*\n\|[ :]*--)[^\n]*\n?)+)")
_CELL_END = regex(r"(?<!\\)\|")
_NONE = -1


def read_table(
    text: str, start: int, line: int, context: Context
) -> tuple[list[Entry], int] | None:
    """An entry for each row, which keeps the column names; and the table's length."""
    table = _TABLE.match(text, start)
    if not table:
        return None
    names = _cells(table[1].partition("\n")[0])
    date_column = _column(names, context, "date")
    title_column = _column(names, context, "decision", "decisions")
    if title_column == date_column == _NONE:
        return None
    entries = []
    for number, row in enumerate(split_lines(table[2]), line + 2):
        if cells := dict(enumerate(_cells(row))):
            stamp = next(stamps(cells.pop(date_column, ""), context.date_order), None)
            wordy = (cell for cell in cells.values() if re.search(r"[^\W\d_]{2}(?![\w-]*\d)", cell))
            title = cells.get(title_column) or next(wordy, "")
            body = [table[1], row.rstrip("\n") + "\n"]
            entries.append(Entry(number, Opener(stamp, title), body=body, last_line=number))
    return entries, len(table[0])


def _cells(row: str) -> list[str]:
    row = row.strip().removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in _CELL_END.split(row)] if row else []


def _column(names: list[str], context: Context, *keys: str) -> int:
    return next((n for n, name in enumerate(names) if context.words.is_only(name, *keys)), _NONE)
