"""Re-points the old paths that rule files and the bank's own files name."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from rebank.agents import files as agents
from rebank.context import Context
from rebank.edits import map_documents, rewritten
from rebank.formats import cline, v3, wording
from rebank.model import Bank, Document, Role
from rebank.passes.instructions.held import held_lines
from rebank.passes.instructions.prompt_shapes import block_end, letters
from rebank.text.encoding import split_lines
from rebank.text.fences import find_fences
from rebank.text.paths import is_markdown
from rebank.text.patterns import regex
from rebank.text.sentences import without_marker
from rebank.text.slugs import anchor

_PATH = regex(r"(?<![\w./\\-])(\.{0,2}/)?([\w.][\w./\\-]{0,300})", re.A)
_NAME_AS_TITLE = regex(r"#+ [\w-]+\.md\s*$")  # It says where the text below came from.
_WIKI = regex(r"(?<=\[\[)[^\[\]|#\n]{1,200}(?=[|#]|\]\])|\bmem:[\w/-]{1,200}")
_NEW_PATH = regex(r"[`*@]*(?:\.\./)*\.ai/[\w./#-]*\w/?[`*]*")
_FOLDER_WORD = regex(r"` (?:folder|director)")
_BETWEEN = regex(r"\s*[,/、，+&]?\s*(?:and |or )?")


class _NewPaths:
    """Where each old path leads now. It never gives a path at which there is no file."""

    def __init__(self, bank: Bank, context: Context) -> None:
        self._context, self._names = context, _names(context)
        self._folder = bank.folder if bank.folder in context.moves else None
        self._stems = {
            key.rpartition(".")[0].casefold(): new
            for path, new in context.moves.items()
            if is_markdown(path)
            for key in (path, posixpath.basename(path), path.removeprefix(bank.folder + "/"))
        }
        merged = Counter(new for path, new in context.moves.items() if is_markdown(path))
        self._anchors = {
            section.path: "#" + anchor(section.title)
            for document in bank.documents
            if merged[document.path] > 1
            for section in reversed(list(document.root.walk()))
            if section.level == 2 and section.path in context.moves
        }
        self._anchors |= {posixpath.basename(path): a for path, a in self._anchors.items()}

    def may_be_in(self, text: str) -> bool:
        folder = posixpath.basename(self._folder or "")
        return bool(folder and folder in text) or any(x in text for x in (".md", "[[", "mem:"))

    def in_line(self, line: str, package: str = "", names: bool = True, parts: bool = False) -> str:
        """With `names`, a bare file name counts too. With `parts`, a merged file names its part."""
        if not self.may_be_in(line):
            return line
        new = _PATH.sub(partial(self._for_path, package, names, parts), line)
        new = _WIKI.sub(self._for_wiki, new) if "[[" in new or "mem:" in new else new
        return line if new == line else _without_repeats(new)

    def _for_path(self, package: str, names: bool, parts: bool, match: re.Match[str]) -> str:
        written, before = match[2].rstrip("."), match.string[: match.start()][-2:]
        path = written.replace("\\", "/")
        if before == "](" and not self._is_in_old_folder(path):
            return match[0]  # Links were re-pointed when their files moved.
        # A bare `memory-bank` may as well be a skill or a command.
        is_named = is_markdown(path) or _FOLDER_WORD.match(match.string, match.end())
        is_path = "/" in path or (names and before.endswith("`") and bool(is_named))
        if new := (names and self._names.get(path)) or (is_path and self._moved(package + path)):
            new = "../" * package.count("/") + new
        elif is_path and package:
            new = self._moved(path)
        if new and parts and not match.string.startswith(("#", '"'), match.end()):
            new += self._anchors.get(path, "")
        return match[0].replace(written, new, 1) if new else match[0]

    def _for_wiki(self, match: re.Match[str]) -> str:
        stem = match[0].strip().removeprefix("mem:").removesuffix(".md")
        new = self._stems.get(stem.casefold(), "").removesuffix(".md")
        is_found_by_name = "/" not in stem and new.endswith("/" + stem)
        is_wiki = match.string[: match.start()].endswith("[[")
        if not new or (is_wiki and is_found_by_name):
            return match[0]
        return new if is_wiki else new + ".md"

    def _moved(self, path: str) -> str | None:
        new = self._context.moves.get(path.rstrip("/"))
        if not new and self._is_in_old_folder(path) and path not in self._context.known:
            # A core file that this bank never had: its text would stand in the file of its role.
            role = cline.CORE.get(cline.name_key(path)) if is_markdown(path) else None
            return v3.STORY if role is Role.STORY else v3.PATHS.get(role) if role else None
        return new

    def _is_in_old_folder(self, path: str) -> bool:
        return self._folder is not None and path.startswith(self._folder + "/")


def repoint_rule_files(bank: Bank, context: Context) -> Bank:
    """The old form of each changed line goes to the archive."""
    paths = _NewPaths(bank, context)

    def change(document: Document) -> list[Document]:
        if document.role is not Role.INSTRUCTIONS or not paths.may_be_in(document.text):
            return [document]
        repoint = partial(paths.in_line, package=_package(document.path, bank.folder))
        lines = split_lines(document.text)
        held = held_lines(document) | _in_code(document.text)
        new = [line if n in held else repoint(line) for n, line in enumerate(lines, 1)]
        removed = "".join(x.rstrip("\n") + "\n" for x, y in zip(lines, new, strict=True) if x != y)
        for run in _runs([n for n, line in enumerate(lines) if new[n] != line], lines):
            named = Counter(path for n in run for path in _NEW_PATH.findall(new[n]))
            seen: set[str] = set()
            for number in run:
                said = without_marker(new[number])
                seen = seen if new[number - 1] != lines[number - 1] else set()
                is_bare = letters(_NEW_PATH.sub("", said)) < 4 and not _is_label(lines, number)
                # To import a bank file is to order that it always be read.
                if is_bare and (said in seen or said.startswith("@")):
                    new[number] = ""
                elif not is_bare and any(named[path] > 1 for path in _NEW_PATH.findall(said)):
                    new[number] = repoint(lines[number], parts=True)
                seen.add(said)
        return rewritten(document, "".join(new), removed)

    return map_documents(bank, change) if context.moves else bank


def repoint_bank(bank: Bank, context: Context) -> Bank:
    """In what stays in use, outside code. History keeps the paths of its day."""
    paths = _NewPaths(bank, context)

    def change(document: Document) -> list[Document]:
        is_live, text = document.role in v3.PATHS, document.text
        if not (is_live or document.role is Role.REFERENCE) or not paths.may_be_in(text):
            return [document]
        kept, removed = [], []
        code = _in_code(text)
        for number, line in enumerate(split_lines(text), 1):
            is_fixed = number in code or line.startswith(wording.MOVED_OUT) or "](docs/" in line
            is_fixed = is_fixed or bool(_NAME_AS_TITLE.match(line))
            new = line if is_fixed else paths.in_line(line, names=is_live)
            kept.append(new)
            removed += [line.rstrip("\n") + "\n"] if new != line else []
        edited = rewritten(document, "".join(kept), "".join(removed)) if removed else [document]
        fits = not is_live or v3.fits(edited[0], context.config)
        return edited if fits or not v3.fits(document, context.config) else [document]

    return map_documents(bank, change) if context.moves else bank


def _in_code(text: str) -> set[int]:
    """The numbers of the fenced lines. Only its owner knows what a script does with a path."""
    numbers: set[int] = set()
    line, done = 1, 0
    for fence in find_fences(text):
        first = line + text.count("\n", done, fence.start)
        line, done = first + text.count("\n", fence.start, fence.end), fence.end
        numbers.update(range(first, line))
    return numbers


def _is_label(lines: list[str], number: int) -> bool:
    """Whether a line is counted, or heads others, so that it cannot simply go."""
    return lines[number].lstrip()[:1].isdigit() or block_end(lines, number) > number + 1


def _runs(numbers: list[int], lines: list[str]) -> Iterator[list[int]]:
    """Line numbers in groups that no heading parts."""
    run: list[int] = []
    for number in numbers:
        if run and any(line.startswith("#") for line in lines[run[-1] + 1 : number]):
            yield run
            run = []
        run.append(number)
    yield run


def _without_repeats(line: str) -> str:
    """Files that were merged are named once in a row of names."""
    pieces, done = [], 0
    row: set[str] = set()
    for match in _NEW_PATH.finditer(line):
        gap = line[done : match.start()]
        row = row if _BETWEEN.fullmatch(gap) else set()
        pieces += [] if match[0] in row else [gap, match[0]]
        row.add(match[0])
        done = match.end()
    return "".join(pieces) + line[done:]


def _package(path: str, bank_folder: str) -> str:
    """In a monorepo, the folder that a package's instruction file gives its paths from."""
    shared = posixpath.commonpath([path, bank_folder])
    return shared + "/" if shared and agents.role_of(path) is None and path != v3.RULES else ""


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
