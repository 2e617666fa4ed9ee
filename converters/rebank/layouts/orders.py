"""What an instruction file makes an agent read: its imports, and its orders in words."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rebank.text.scan import lines_with, phrases, prose_lines_with, stems

_LONGEST_LINE = 4_000
_CLAUSE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。；])")
_ITEM = re.compile(r"[\s>]*(?:[-*+]|\d+[.)]) ")
_QUOTES = str.maketrans(dict.fromkeys("`*\"'()[]<>,:;|@（）「」，：、", " "))
_LISTS = ("read_verb", "follow_verb", "conditional", "not_now", "at_start")
_LONGEST_LIST = 30  # Lines between an item and the sentence that introduces it.


def imports(text: str) -> Iterator[tuple[int, str]]:
    """The line and the target of each `@path` outside code."""
    for number, line in prose_lines_with(text, ["@"]):
        for word in " ".join(line.split("`")[::2]).split():
            if word.startswith("@") and (target := word[1:].rstrip(".,;:)*")):
                yield number, target


def ordered_files(text: str) -> Iterator[str]:
    """The Markdown files, as they are written, that a text says to read whatever the task."""
    lines = text.split("\n")
    for number, line in prose_lines_with(text, [".md"]):
        introduction = _introduction(lines, number - 1)
        for names, said in _statements(line[:_LONGEST_LINE]):
            # "See X.md" is an offer, unless X is another agent's instructions.
            keys = {hit.key for hit in phrases(*_LISTS).hits(f"{introduction} {said}", *_LISTS)}
            if keys.isdisjoint(("conditional", "not_now")):
                for name in names:
                    is_guide = name.endswith(("AGENTS.md", "CLAUDE.md", "-instructions.md"))
                    if "read_verb" in keys or (is_guide and "follow_verb" in keys):
                        yield name


def whole_bank_order(text: str) -> int | None:
    """The line that tells an agent to read all of a Cline-family bank, in any language."""
    for number, line in lines_with(text, stems("bank_word")):
        words = phrases("bank", "everything", "read_verb", "not_now")
        for clause in _CLAUSE_END.split(line[:_LONGEST_LINE]):
            is_order = all(words.has(clause, key) for key in ("bank", "read_verb", "everything"))
            if is_order and not words.has(clause, "not_now") and len(_names(clause)) not in (1, 2):
                return number
    return None


def names_a_bank(text: str) -> bool:
    """Whether a text speaks of a memory bank, in any language."""
    return any(
        phrases("bank").has(line, "bank") for _, line in lines_with(text, stems("bank_word"))
    )


def _statements(line: str) -> list[tuple[list[str], str]]:
    """Each clause's file names and its other words. A clause without names goes on the last."""
    found: list[tuple[list[str], str]] = []
    for clause in _CLAUSE_END.split(line):
        names = _names(clause)
        for name in names:
            clause = clause.replace(name, " ")
        if names:
            found.append((names, clause))
        elif found:
            found[-1] = (found[-1][0], f"{found[-1][1]} {clause}")
    return found


def _names(clause: str) -> list[str]:
    words = clause.translate(_QUOTES).split()
    return [word[: word.rindex(".md") + 3] for word in words if ".md" in word[1:]]


def _introduction(lines: list[str], index: int) -> str:
    """The sentence, such as "Read these first:", that a list item continues."""
    if not _ITEM.match(lines[index]):
        return ""
    for line in reversed(lines[max(0, index - _LONGEST_LIST) : index]):
        is_opener = line.rstrip("* ").endswith((":", "：")) or line.startswith("#")
        if is_opener and (not _ITEM.match(line) or lines[index][0].isspace()):
            return _CLAUSE_END.split(line[-300:].rstrip())[-1]
        if line.strip() and not _ITEM.match(line) and not line[0].isspace():
            break
    return ""
