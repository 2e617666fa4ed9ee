"""Doctor's rules, one a file. Each has `check(subject)`, which yields findings."""

from __future__ import annotations

from importlib import import_module

from rebank.checks.findings import Finding
from rebank.checks.subject import Subject
from rebank.formats import indexed, openclaw, sectioned

_EVERY_FORMAT = (
    *("over_cap", "tier_over_cap", "truncated", "second_bank"),
    *("uncommitted_marker", "broken_link", "credential"),
)
_CODING = (
    *("missing_files", "legacy_contract", "legacy_story", "cline_contract", "bank_unreached"),
    *("empty_active", "duplicate_decision", "undated_decision"),
)
_BY_FORMAT: dict[str, tuple[str, ...]] = {
    openclaw.FORMAT: (
        *("finished_entry", "repeated_in_log", "old_log", "one_word_heading"),
        *("lesson_index", "long_topic", "stale_context", "workspace_guide"),
    ),
    indexed.FORMAT: ("orphan",),
    **dict.fromkeys(sectioned.FORMATS, ()),
}


def run_checks(subject: Subject) -> list[Finding]:
    """The findings of the rules for this format. The others are not even imported."""
    names = (*_BY_FORMAT.get(subject.bank.format, _CODING), *_EVERY_FORMAT)
    rules = (import_module(f"rebank.checks.{name}") for name in names)
    return [finding for rule in rules for finding in rule.check(subject)]
