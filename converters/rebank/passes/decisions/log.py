"""Cuts a log into entries, whatever opens them: a heading, a timestamp, a field or a table row."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rebank.model import Section
from rebank.passes.decisions.entry import (
    Entry,
    announces_decision,
    date_field,
    is_field,
    is_generic,
    is_named,
)
from rebank.passes.decisions.table import read_table
from rebank.passes.job import Job
from rebank.text.dates import Opener, Stamp, read_opener
from rebank.text.encoding import split_lines
from rebank.text.fences import outside_fences
from rebank.text.sentences import RULE, labels, split_label, without_marker
from rebank.text.stock import is_stock, stock

# The only lines of a body that can open an entry, or be no part of one. Others are never read.
_TELLING = re.compile(
    r"^(?:(?:[-*+][ \t\u00a0]+|\d{1,4}\.[ \t]+)?[^\w\n]{0,6}"
    r"(?:\d|YYYY|Date\]|[^\W\d_]{3,10}\.? \d|(?<=\*\*)[^*\n]{1,30}[:：*])"
    r"|[>|(]|\*\(|Date:|Decision:)[^\n]*\n?",
    re.M,
)
_BULLET = re.compile(r"[-*+]\s|\d{1,4}\.\s")
_NUMBERED = re.compile(r"\W{0,3}\d{1,4}[.)]\s")
_LONG_INTRODUCTION = 300


class LogCutter:
    """Walks a log once. Afterwards each line is in one of `entries`, or in `leftover`."""

    def __init__(self, root: Section, job: Job) -> None:
        self._job, self._words = job, job.words
        self._stock = stock("context-bank", "templates")
        self.entries: list[Entry] = []
        self.leftover: list[str] = []
        self._current: Entry | None = None
        self._loose: list[Entry] = []  # Text under a heading that only groups entries.
        self._group: list[Entry] = []  # Entries that share one run of field headings.
        self._enclosing: Stamp | None = None
        self._field = ""  # The heading above the text at hand, if it is a field's.
        sections = list(root.walk())
        dates: list[tuple[int, Stamp]] = []
        for index, section in enumerate(sections):
            while dates and dates[-1][0] >= section.level:
                dates.pop()
            self._enclosing = dates[-1][1] if dates else None
            following = sections[index + 1] if index + 1 < len(sections) else Section()
            stamp = self._read_heading(section, following, is_first=index < 2)
            if stamp:
                self._enclosing = stamp
                dates.append((section.level, stamp))
            self._read_text(section)
        self._settle_loose_text()

    def _read_heading(self, section: Section, following: Section, is_first: bool) -> Stamp | None:
        """Place a heading. Returns its date if it only groups the entries below it."""
        opener = read_opener(section.title, self._job.date_order)
        self._field = ""
        if self._current and self._continues(self._current, section, opener, following):
            self._current.body.append(section.heading)
            self._current.headings.append((section.level, section.title))
            self._field = section.heading if is_field(section.title, self._words) else ""
            return None
        if not section.level or self._groups(section, opener, is_first):
            self._current = None
            self._loose.append(Entry(section.line, opener, section.heading, section.level))
            return opener.stamp
        self._open(Entry(section.line, opener, section.heading, section.level))
        return None

    def _continues(
        self, entry: Entry, section: Section, opener: Opener, following: Section
    ) -> bool:
        """Whether a heading is a part of the entry at hand."""
        words, title = self._words, section.title
        is_titled = self._is_titled(entry)
        if opener.stamp and opener.leads and opener.title and not is_field(opener.title, words):
            return False
        if is_titled and section.level > entry.level:
            return True
        if is_generic(opener.title, words):
            return not opener.stamp and self._awaits_decision(entry)
        if is_field(title, words):
            return not (entry.heading and entry.opener.title == title)
        if announces_decision(title, words):
            return self._awaits_decision(entry) and not entry.heading
        if is_titled:
            return False
        levels = [level for level, _ in entry.headings] + [entry.level] * bool(entry.heading)
        if levels and section.level > min(levels):
            return True
        leads_in = not section.text.strip() and is_generic(following.title, words)
        is_outer = not levels or section.level < min(levels)
        starts_another = opener.stamp or leads_in or self._is_entry(section)
        return not starts_another and not (is_outer and self._groups(section, opener, False))

    def _awaits_decision(self, entry: Entry) -> bool:
        """Whether an entry has had only its title and its background so far."""
        titles = [title for _, title in entry.headings] + [entry.opener.title] * bool(entry.heading)
        if any(is_generic(title, self._words) for title in titles):
            return False
        if entry.headings or is_field(entry.opener.title, self._words):
            return not any(self._words.has(title, "settled") for title in titles)
        lines = "".join(entry.body).strip().split("\n")[0 if entry.heading else 1 :]
        fields = (split_label(line)[0] for line in lines if line.strip())
        return all(self._words.is_only(label, "date", "status") for label in fields)

    def _is_titled(self, entry: Entry) -> bool:
        """Whether an entry opens with a heading of its own, which holds all that is below it."""
        opener = entry.opener
        return bool(entry.heading) and (is_named(opener) or not self._is_part_name(opener.title))

    def _is_part_name(self, title: str) -> bool:
        return is_generic(title, self._words) or is_field(title, self._words)

    def _is_entry(self, section: Section) -> bool:
        """Whether a section with an undated heading shows by itself that it is an entry."""
        if announces_decision(section.title, self._words) or date_field(section.text, self._job):
            return True
        names = labels(section.text) + [child.title for child in section.children]
        return any(self._words.is_only(name, "settled") for name in names)

    def _groups(self, section: Section, opener: Opener, is_first: bool) -> bool:
        """Whether a heading is a file's title, a month or a topic, and not an entry."""
        words, title = self._words, opener.title
        if self._is_part_name(title) or announces_decision(title, words):
            return False
        if words.is_only(title, "template"):
            return False
        is_log = words.has(title, "log", "decisions") and words.is_only(
            title, "log", "decisions", "filler", "past", "history_hint"
        )
        if not opener.stamp and (is_log or (is_first and section.level == 1)):
            return is_log or not date_field(section.text, self._job) or bool(section.children)
        children = [child for child in section.children if not is_field(child.title, words)]
        if not any(char.isalpha() for char in title) or is_log:
            is_one = len(children) == 1 and is_generic(children[0].title, words)
            has_entries = bool(children) and not is_one and not section.text.strip()
            return has_entries or self._lists_entries(section)
        if opener.stamp:
            return sum(announces_decision(child.title, words) for child in children) > 1
        if len(section.text.strip()) > _LONG_INTRODUCTION or self._is_entry(section):
            many = sum(is_generic(child.title, words) for child in children) > 1
            return many or self._lists_entries(section)
        return self._lists_entries(section) or any(
            read_opener(child.title).stamp or self._is_entry(child) or _NUMBERED.match(child.title)
            for child in children
        )

    def _lists_entries(self, section: Section) -> bool:
        """Whether a section's text is a run of dated lines."""
        lines = [x for x in section.text[:20_000].split("\n") if x.strip() and not x[0].isspace()]
        dated = [self._dated(line) is not None for line in lines[:20]]
        return bool(dated) and dated[0] and (sum(dated) > 1 or not read_opener(section.title).stamp)

    def _dated(self, line: str) -> Opener | None:
        opener = read_opener(without_marker(line[:2000]), self._job.date_order)
        stamp = opener.stamp
        if not stamp or not opener.leads or line.startswith((">", "|")):
            return None
        # "2026-01-01 was the launch." is a sentence, where a line break may leave it.
        rest = " ".join(without_marker(line[:2000]).replace("**", "").split())[stamp.end :]
        is_apart = not rest[:1].isspace() or not rest.lstrip()[:1].islower() or stamp.time
        return opener if is_apart else None

    def _read_text(self, section: Section) -> None:
        text, done, line = section.text, 0, section.text_line
        if self._current is None or self._is_part_name(self._current.opener.title):
            self._group = self._group if self._field else []
        for match in outside_fences(_TELLING, text):
            if match.start() < done:
                continue
            self._add(text[done : match.start()], line)
            line += text.count("\n", done, match.start())
            done = match.start() + self._read_line(match[0], text, match.start(), line)
            line += text.count("\n", match.start(), done)
        self._add(text[done:], line)

    def _read_line(self, line: str, text: str, start: int, number: int) -> int:
        """Place a line that may open an entry. Returns how much of the text that used up."""
        if line[0] in ">(*" and self._is_stock(line):
            self.leftover.append(line)
            return len(line)
        if line[0] == "|":
            if not self._is_in_written_entry() and (
                table := read_table(text, start, number, self._job)
            ):
                rows, size = table
                for row in rows:
                    self._open(row)
                self._current = None
                return size
        elif opener := self._dated(line):
            self._read_stamp(line, opener, number)
        elif self._opens_with_label(line):
            self._open(Entry(number, Opener(None, "")))
        self._add(line, number)
        return len(line)

    def _is_stock(self, line: str) -> bool:
        if line.strip() == ">":
            return (
                bool(self.leftover) and self.leftover[-1].startswith(">") and not self._has_quote()
            )
        return line[:2] != "* " and is_stock(line, self._stock)

    def _has_quote(self) -> bool:
        body = (self._current or self._loose[-1]).body
        return bool(body) and body[-1].startswith(">")

    def _is_in_written_entry(self) -> bool:
        """A table under an entry's own date or text is a part of that entry."""
        entry = self._current
        return entry is not None and bool(entry.opener.stamp or "".join(entry.body).strip(" \n*-"))

    def _read_stamp(self, line: str, opener: Opener, number: int) -> None:
        entry, stamp = self._current, opener.stamp
        if entry is None or stamp is None:
            self._open(Entry(number, opener))
            return
        is_bullet = bool(_BULLET.match(line))
        own = entry.opener.stamp
        if self._is_titled(entry):
            # A dated bullet under a titled heading is a detail of that entry.
            is_bracketed = without_marker(line).lstrip("*").startswith("[")
            is_other_day = is_bracketed and stamp.time and (not own or own.date != stamp.date)
            is_opener = is_other_day if is_bullet else stamp.time or (is_bracketed and opener.title)
            if is_opener and any(part.strip() for part in entry.body):
                self._open(Entry(number, opener))
        elif not self._joins_group(entry, opener, is_bullet):
            self._open(Entry(number, opener), self._group)

    def _joins_group(self, entry: Entry, opener: Opener, is_bullet: bool) -> bool:
        """Under `Decision` and `Rationale` headings, the lines of one entry share a timestamp."""
        moment = opener.stamp.moment if opener.stamp else ""
        has_text = any(without_marker(x) for part in entry.body for x in part.split("\n")[:50])
        if entry.heading and not self._group and not has_text:
            self._group = [entry]
            entry.enclosing = entry.opener.stamp or opener.stamp
            return True
        for member in self._group[-50:] if entry.heading or self._field else ():
            own = member.opener.stamp or member.enclosing
            is_same = own is not None and own.moment == moment
            if is_same and self._field and member is not entry:
                member.body += ["\n", self._field]
                self._current = member
            if is_same and (is_bullet or (self._field and not self._has_field_text(member))):
                return True
        return False

    def _has_field_text(self, entry: Entry) -> bool:
        return "".join(entry.body).rpartition(self._field)[2].strip() != ""

    def _opens_with_label(self, line: str) -> bool:
        """With no headings, a log's entries each start with the same `Decision:` or `Date:`."""
        label = split_label(line)[0]
        if not label or not self._words.is_only(label, "decision", "date"):
            return False
        entry = self._current
        if entry is None:
            return True
        first = split_label(entry.body[0])[0] if entry.body and not entry.heading else ""
        return re.sub(r"\d", "", first) == re.sub(r"\d", "", label)

    def _open(self, entry: Entry, group: list[Entry] | None = None) -> None:
        entry.enclosing = self._enclosing
        self._group = group or []
        if self._group:
            self._group.append(entry)
        self.entries.append(entry)
        self._current = entry

    def _add(self, text: str, line: int) -> None:
        if text:
            entry = self._current or self._loose[-1]
            entry.body.append(text if text.endswith("\n") else text + "\n")
            if text.strip():
                entry.last_line = line + text.rstrip().count("\n")

    def _settle_loose_text(self) -> None:
        """Text that no entry opens is an entry itself, unless it only introduces the log."""
        has_entries = bool(self.entries)
        for entry in self._loose:
            own = list(self._owners_lines(entry))
            text = "".join(own).strip()
            is_list = any(_BULLET.match(line) for line in own)
            if text and (is_list or len(text) > _LONG_INTRODUCTION or not has_entries):
                entry.body = own
                self.entries.append(entry)
            else:
                self.leftover += [entry.heading, *own]
        self.entries.sort(key=lambda entry: entry.line)

    def _owners_lines(self, entry: Entry) -> Iterator[str]:
        for line in split_lines("".join(entry.body)):
            is_empty = line.strip() and (RULE.match(line) or not without_marker(line))
            if is_empty or is_stock(line, self._stock):
                self.leftover.append(line)
            else:
                yield line
