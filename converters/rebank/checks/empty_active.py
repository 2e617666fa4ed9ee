"""An active file that tells a resuming agent nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rebank.checks.findings import Finding
from rebank.checks.subject import Subject
from rebank.layouts import wording
from rebank.model import Document, Role
from rebank.text.outline import front_matter

# Context Bank's banner, and the pointers that compaction leaves.
_NOT_CONTENT = ("Current work only.", wording.MOVED_OUT, "<!--")


def check(subject: Subject) -> Iterator[Finding]:
    for document in subject.documents(Role.ACTIVE):
        if not any(map(_is_content, _lines(document))):
            yield Finding(
                "empty-active",
                "It does not say what is being worked on.",
                "Write down the focus and the next steps, or that no work is in hand.",
                document.path,
            )


def _lines(document: Document) -> Iterator[str]:
    for section in document.root.walk():
        yield from section.text[len(front_matter(section.text)) :].split("\n")


def _is_content(line: str) -> bool:
    line = line.strip()
    if not any(map(str.isalpha, line)) or line.startswith(_NOT_CONTENT):
        return False
    return ".ai/archive/" not in line or bool(re.match(r"[-*+\d]", line))
