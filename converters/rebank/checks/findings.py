"""What a rule reports, and every code that it may use."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")

CODES = {
    "missing-rules": "There is no .ai/rules.md.",
    "missing-agents": "There is no AGENTS.md.",
    "missing-story-dir": "There is no .ai/story/ folder.",
    "legacy-contract": "A file orders an update of the bank after each task.",
    "legacy-story": "Decisions are still in one file.",
    "cline-bank": "A Cline-family bank has not been migrated.",
    "cline-leftover": "A Cline-family bank stands beside .ai/.",
    "cline-contract": "A file orders the whole bank to be read.",
    "second-bank": "The project has more than one bank.",
    "over-cap": "A file is larger than its cap.",
    "over-line-cap": "A file has more lines than its cap.",
    "decision-over-cap": "A decision is larger than its cap.",
    "tier-over-cap": "A tier, or a file in it, is larger than the configuration allows.",
    "truncated": "An agent loads only a part of a file.",
    "bank-unreached": "Nothing that an agent loads leads to the bank.",
    "empty-active": "The active file says nothing.",
    "standing-still": "Many commits have passed the active file by.",
    "stale-uncommitted-marker": "A note calls work uncommitted, and git does not bear it out.",
    "broken-link": "A link or an import leads to no file.",
    "duplicate-decision": "Two decisions say the same.",
    "undated-decision": "A decision has no date.",
    "credential": "A string looks like a credential.",
    "unreadable": "A file cannot be read.",
    "interrupted-run": "A run that writes did not finish.",
    "broken-index-link": "An entry of the index leads to no file.",
    "orphan": "A topic file is not in the index.",
    "finished-entry": "MEMORY.md holds finished work.",
    "repeated-in-log": "Text stands both in MEMORY.md and in a log.",
    "old-log": "A log is past the retention period.",
    "large-log": "A log is larger than its cap.",
    "one-word-heading": "A log's heading does not say what happened.",
    "no-lesson-index": "The lessons have no index.",
    "stale-lesson-index": "The index of lessons does not match their files.",
    "long-topic": "A topic has outgrown general.md.",
    "stale-context": "A log notes a policy change that is newer than context/.",
    "no-retention-rule": "AGENTS.md does not say how long logs are kept.",
    "no-reading-order": "AGENTS.md does not say what to read at start.",
    "exposed-memory": "AGENTS.md orders the private MEMORY.md to be read in every chat.",
}


@dataclass(frozen=True, slots=True)
class Finding:
    """Something wrong with a bank, and what to do. One about a whole file is on line 1."""

    code: str
    message: str
    fix: str
    path: str
    line: int = 1
    severity: Severity = "warning"
