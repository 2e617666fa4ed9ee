"""Makes the files that a rule keeps in the old bank, and that nobody has written yet."""

from __future__ import annotations

import re
from collections import Counter

from rebank.context import Context
from rebank.edits import with_document, with_notes
from rebank.formats import cline, v3
from rebank.model import Bank, Note, Role
from rebank.text.outline import make_document
from rebank.text.words import Vocabulary

_MENTIONS = 3  # A rule file that names a file so often is built around it.
_MOST = 10  # For one rule file.
_MADE = "A rule has agents write to this file, which the old bank lacked. It is empty."


def with_promised_files(bank: Bank, context: Context) -> tuple[Bank, Context]:
    """Without the file its path could not be re-pointed, and would bring the old folder back."""
    if context.moves.get(bank.folder) != v3.FOLDER + "/" or not context.edits_rules:
        return bank, context
    pattern = re.compile(rf"(?<![\w.-]){re.escape(bank.folder)}/([\w-]+\.md)\b", re.A)
    made: dict[str, str] = {}
    for text in (d.text for d in bank.documents if d.role is Role.INSTRUCTIONS):
        for name, count in Counter(
            pattern.findall(text) if bank.folder in text else ()
        ).most_common(_MOST):
            old, new = f"{bank.folder}/{name}", v3.DOCS + name
            is_new = old not in context.known and new not in context.known
            if count >= _MENTIONS and is_new and cline.core_name(name) not in cline.CORE:
                said = [line for line in text.split("\n") if name in line]
                made |= {old: new} if _is_written_blindly(said, context.words) else {}
    for new in made.values():
        title = new.removeprefix(v3.DOCS).removesuffix(".md").replace("_", " ").capitalize()
        bank = with_document(bank, make_document(new, Role.REFERENCE, f"# {title}\n"))
        bank = with_notes(bank, [Note("made-empty", _MADE, new)])
    return bank, context._replace(moves={**context.moves, **made})


def _is_written_blindly(lines: list[str], words: Vocabulary) -> bool:
    """A rule that asks whether the file exists would be misled by an empty one."""
    is_written = any(words.has(line, "write") for line in lines)
    return is_written and not any(words.has(line, "if_there") for line in lines)
