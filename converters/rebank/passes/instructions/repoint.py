"""Re-points the paths that instruction files name, and reports the mentions that remain."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from functools import partial

from rebank.agents import files as agents
from rebank.context import Context
from rebank.edits import map_documents, rewritten, with_notes
from rebank.formats import cline, v3
from rebank.formats.table import format_of
from rebank.model import Bank, Document, Note, Role
from rebank.text.encoding import split_lines
from rebank.text.paths import is_markdown
from rebank.text.sentences import without_marker

_PATH = re.compile(r"(?<![\w./\\-])(\.{0,2}/)?([\w.][\w./\\-]{0,300})", re.A)
_OLD_ORDER = re.compile(
    r"memory_bank_strategy:|Context Bank: update|MUST read ALL|MANDATORY AI AGENT"
)
_BY_HAND = "Still has the old orders or paths, and cannot be edited safely. Change it by hand."
_MENTION = "Still speaks of the old bank. Check that it reads as you intend."


def repoint_paths(bank: Bank, context: Context) -> Bank:
    """The old form of each changed line goes to the archive."""
    names = _names(context)
    folder = bank.folder if bank.folder in context.moves else None

    def moved(path: str) -> str | None:
        new = context.moves.get(path.rstrip("/"))
        if not new and folder and path.startswith(folder + "/") and _leads_nowhere(path, context):
            return v3.DOCS + path.removeprefix(folder + "/")
        return new

    def repoint(package: str, match: re.Match[str]) -> str:
        written = match[2].rstrip(".")
        path = written.replace("\\", "/")
        is_path = "/" in path or match.string[match.start() - 1 : match.start()] == "`"
        if new := names.get(path) or (is_path and moved(package + path)):
            new = "../" * package.count("/") + new
        elif is_path and package:
            new = moved(path)
        return match[0].replace(written, new, 1) if new else match[0]

    def change(document: Document) -> list[Document]:
        if document.role is not Role.INSTRUCTIONS and document.path != v3.RULES:
            return [document]
        kept, removed = [], []
        from_package = partial(repoint, _package(document.path, bank.folder))
        for line in split_lines(document.text):
            may_name = ".md" in line.lower() or (folder and posixpath.basename(folder) in line)
            new = _PATH.sub(from_package, line) if may_name else line
            if new != line:
                removed.append(line.rstrip("\n") + "\n")
            # To import a bank file is to order that it always be read.
            if new == line or not re.fullmatch(r"@\S+", without_marker(line)):
                kept.append(new)
        return rewritten(document, "".join(kept), "".join(removed))

    return map_documents(bank, change) if context.moves else bank


def report_leftovers(bank: Bank, context: Context) -> Bank:
    """Name each file outside the bank that still holds an old path or an old order."""
    old = [
        path + "/" if new.endswith("/") and not is_markdown(path) else path
        for path, new in context.moves.items()
    ]
    paths = re.compile("|".join(re.escape(path) for path in old if "/" in path) or "(?!)")
    is_cline = format_of(bank).is_read_whole
    notes = []
    for document in bank.documents:
        if document.role not in (Role.INSTRUCTIONS, Role.SETTINGS, Role.OUTSIDE):
            continue
        is_prompt = is_cline and document.role is not Role.OUTSIDE
        text = document.text
        is_prompt = is_prompt and context.words.may_have(text, "bank")
        if not (is_prompt or paths.search(text) or _OLD_ORDER.search(text)):
            continue
        for number, line in enumerate(text.split("\n"), 1):
            order = _OLD_ORDER.search(line) if document.role is not Role.OUTSIDE else None
            is_stale = order and not (context.keeps_cline and "Context Bank" not in line)
            if is_stale or paths.search(line) or (is_prompt and _names_bank(line, context)):
                is_settings = document.role is Role.SETTINGS
                code, message = (
                    ("edit-by-hand", _BY_HAND) if is_settings else ("old-mention", _MENTION)
                )
                notes.append(Note(code, message, document.path, number))
                break
    return with_notes(bank, notes)


def _package(path: str, bank_folder: str) -> str:
    """In a monorepo, the folder that a package's instruction file gives its paths from."""
    shared = posixpath.commonpath([path, bank_folder])
    return shared + "/" if shared and agents.role_of(path) is None and path != v3.RULES else ""


def _names_bank(line: str, context: Context) -> bool:
    return context.words.may_have(line, "bank") and context.words.has(line, "bank")


def _names(context: Context) -> dict[str, str]:
    """The bare file names that can only mean a file that moves."""
    counts = Counter(posixpath.basename(path) for path in context.known)
    names = {}
    for path, new in context.moves.items():
        name = posixpath.basename(path)
        is_distinct = cline.name_key(name) in cline.CORE.keys() - {"progress"}
        if is_markdown(name) and not new.startswith(v3.DOCS) and (is_distinct or counts[name] == 1):
            names[name] = new
    return {name: new for name, new in names.items() if name != posixpath.basename(new)}


def _leads_nowhere(path: str, context: Context) -> bool:
    """Files that are not Markdown stay where they are."""
    return path.rstrip("/") not in context.known and (
        is_markdown(path) or "." not in posixpath.basename(path)
    )
