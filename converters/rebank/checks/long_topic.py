"""Topics that have outgrown the lessons' catch-all file."""

from __future__ import annotations

from collections.abc import Iterator

from rebank.checks.findings import Finding
from rebank.checks.subject import Subject
from rebank.layouts.openclaw import TOPIC_LINES
from rebank.model import Role


def check(subject: Subject) -> Iterator[Finding]:
    for lesson in subject.documents(Role.LESSON):
        if lesson.path.partition("/")[2].lower() != "general.md":
            continue
        topics = lesson.root.children
        if len(topics) == 1 and topics[0].level == 1:
            topics = topics[0].children
        for topic in topics:
            if (lines := topic.source.rstrip().count("\n") + 1) > TOPIC_LINES:
                message = f"This topic has {lines:,} lines; the most that fit is {TOPIC_LINES}."
                fix = "Run `rebank compact` to give it a file of its own."
                yield Finding("long-topic", message, fix, lesson.path, topic.line)
