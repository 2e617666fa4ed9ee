"""Files of which an agent silently loads only a part."""

from __future__ import annotations

from collections.abc import Iterator

from rebank.checks.findings import Finding
from rebank.checks.subject import Subject
from rebank.formats import indexed, openclaw

_FIXES = {
    openclaw.FORMAT: "Run `rebank compact`, or move detail into files that are read on demand.",
    indexed.FORMAT: "Run `rebank tidy` to shorten the index.",
}
_FIX = "Move what is not needed for every task into a file that is read on demand."


def check(subject: Subject) -> Iterator[Finding]:
    for start in subject.starts:
        for file in (*start.files, *start.nested):
            if file.cut:
                fix = (
                    _FIXES.get(subject.bank.format, _FIX)
                    if file.path.endswith("MEMORY.md")
                    else _FIX
                )
                line = file.text.count("\n") + 1
                yield Finding("truncated", f"{start.agent} {file.cut}", fix, file.path, line)
