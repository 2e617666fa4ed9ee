"""The AST that every format is read into, and the plan that changes files.

Paths are relative to the project and use forward slashes. Text uses `\\n` line ends. Line numbers
start at 1.
"""

from __future__ import annotations

import datetime
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol


class Role(StrEnum):
    """What a document is for."""

    RULES = "rules"
    ACTIVE = "active"
    ROADMAP = "roadmap"
    ARCHITECTURE = "architecture"
    REFERENCE = "reference"
    TASKS = "tasks"
    STORY = "story"  # Many decisions in one file.
    DECISION = "decision"  # One decision. It is read as a Decision, not as a Document.
    MEMORY = "memory"  # Resident facts, or their index.
    LOG = "log"  # A diary.
    LESSON = "lesson"
    ARCHIVE = "archive"
    INSTRUCTIONS = "instructions"
    SETTINGS = "settings"  # An agent's or git's file that is not Markdown.
    OUTSIDE = "outside"  # Not part of the bank, but it refers to the bank.
    RETIRED = "retired"  # Lines taken out of the file at this path, bound for the archive.


class Tier(StrEnum):
    """When an agent reads a document."""

    HOT = "hot"
    WARM = "warm"
    COLD = "cold"


class DateSource(StrEnum):
    """Where a decision's date came from."""

    ENTRY = "entry"
    HEADING = "heading"
    PARTIAL = "partial"  # The entry gives no day, or no year.
    GIT = "git"
    NEIGHBOUR = "neighbour"
    UNKNOWN = "unknown"

    @property
    def is_inferred(self) -> bool:
        return self in (DateSource.PARTIAL, DateSource.GIT, DateSource.NEIGHBOUR)


@dataclass(frozen=True, slots=True)
class Span:
    """The lines of a file that something was read from, both ends included."""

    path: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Origin:
    """A file as it was read, so that unchanged text is written back byte for byte."""

    data: bytes = field(repr=False)
    encoding: str


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, list item, table, fence, quote or rule. Its own text precedes its children."""

    kind: str
    text: str
    line: int
    children: tuple[Block, ...] = ()

    @property
    def source(self) -> str:
        return self.text + "".join(child.source for child in self.children)


@dataclass(frozen=True, slots=True)
class Section:
    """A heading as it was written, its own text, and its sub-sections. The root has level 0."""

    heading: str = ""
    text: str = ""
    children: tuple[Section, ...] = ()
    level: int = 0
    line: int = 1

    @property
    def title(self) -> str:
        first = self.heading.partition("\n")[0].strip().lstrip("#")
        bare = first.rstrip("#")
        return " ".join((bare if bare[-1:].isspace() else first).split())

    @property
    def text_line(self) -> int:
        return self.line + self.heading.count("\n")

    @property
    def source(self) -> str:
        return "".join([part for s in self.walk() for part in (s.heading, s.text)])

    def walk(self) -> Iterator[Section]:
        """This section and all below it, in the order of the file."""
        stack = [self]
        while stack:
            yield (section := stack.pop())
            stack += section.children[::-1]


@dataclass(frozen=True, slots=True)
class Document:
    """One file of a bank."""

    path: str
    role: Role
    tier: Tier
    root: Section
    origin: Origin | None = field(default=None, compare=False, repr=False)

    @property
    def text(self) -> str:
        return self.root.source


@dataclass(frozen=True, slots=True)
class Decision:
    """One decision. `path` is its own file, if it has one; `span` is where it was read."""

    title: str
    text: str
    date: datetime.date | None = None
    date_source: DateSource = DateSource.ENTRY
    path: str | None = None
    span: Span | None = None
    origin: Origin | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Note:
    """Something that the user should look at."""

    code: str
    message: str
    path: str | None = None
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a section went, and why."""

    path: str
    title: str
    kind: str
    destinations: tuple[str, ...]
    reason: str


@dataclass(frozen=True, slots=True)
class Bank:
    """Documents and decisions, with what the passes have to say about them."""

    format: str
    documents: tuple[Document, ...] = ()
    decisions: tuple[Decision, ...] = ()
    folder: str = ""
    notes: tuple[Note, ...] = ()
    placements: tuple[Placement, ...] = ()

    def document(self, path: str) -> Document | None:
        """The document at a path, if there is one."""
        found = (d for d in self.documents if d.path == path and d.role is not Role.RETIRED)
        return next(found, None)


class Files(Protocol):
    """A project's files: a folder, a git revision, or a mapping in memory."""

    @property
    def paths(self) -> Collection[str]: ...

    def read(self, path: str) -> bytes: ...

    def real(self, path: str) -> str:
        """The path with symlinks resolved. Raises InputError if it leaves the project."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The files that were read, and the names of the others."""

    files: Mapping[str, bytes]
    paths: Collection[str] = ()
    aliases: Collection[str] = ()  # Links, and unreadable files: they exist and are left alone.
    encoding: str | None = None


@dataclass(frozen=True, slots=True)
class MissingLine:
    """A line of an earlier state that a later one lacks."""

    path: str
    line: int
    text: str


@dataclass(frozen=True, slots=True)
class Plan:
    """The files that a command would write and delete. Making one changes nothing."""

    root: str
    command: str
    format: str
    before: Mapping[str, bytes] = field(repr=False)
    writes: Mapping[str, bytes] = field(repr=False)
    deletes: tuple[str, ...] = ()
    repeats: tuple[str, ...] = ()  # Sources whose text the bank may hold already.
    encoding: str | None = None
    notes: tuple[Note, ...] = ()
    placements: tuple[Placement, ...] = ()
    decisions: tuple[Decision, ...] = field(default=(), repr=False)
    tokens_before: int = 0
    tokens_after: int = 0
    lines_checked: int = 0
    masks: Mapping[str, int] = field(default_factory=dict)  # For private text from elsewhere.

    @property
    def is_empty(self) -> bool:
        return not self.writes and not self.deletes
