"""Where each path of the old bank leads now, in a line, a script or a drawn tree."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from rebank.agents.orders import names_a_bank
from rebank.context import Context
from rebank.formats import cline, v3
from rebank.model import Bank, Role
from rebank.text.paths import is_markdown
from rebank.text.patterns import regex
from rebank.text.slugs import anchor

NEW_PATH = regex(r"[`*@]*(?:\.\./)*\.ai/[\w./#-]*\w/?[`*]*")
_PATH = regex(r"(?<![\w./\\-])(\.{0,2}/)?([\w.][\w./\\-]{0,300})", re.A)
_ESCAPES = regex(r"\\+(?=_)")
_WIKI = regex(r"(?<=\[\[)[^\[\]|#\n]{1,200}(?=[|#]|\]\])|\bmem:[\w/-]{1,200}")
_BETWEEN = regex(r"\s*[,/、，+&]?\s*(?:and |or )?")
_BRANCH = regex(r"[\s│|├└─`+-]*(\S*)")
_AROUND = 16  # Characters on either side of a name that say what it is.


class NewPaths:
    """It never gives a path at which there is no file."""

    def __init__(self, bank: Bank, context: Context) -> None:
        self._context, self._names = context, _names(context)
        self._folder = bank.folder if bank.folder in context.moves else ""
        self._short = posixpath.basename(self._folder)
        # Every old path holds one of these.
        self.signs = (".md", "[[", "mem:", *((self._short, "\\_") if self._short else ()))
        # Rules that name core files which this bank lacks may mean another folder of its name.
        texts = (d.text for d in bank.documents if d.role is Role.INSTRUCTIONS)
        self._is_alone = self._short not in context.known and (
            any(map(_is_distinct, self._names)) or not any("activeContext.md" in t for t in texts)
        )
        self._stems = {
            key.rpartition(".")[0].casefold(): new
            for path, new in context.moves.items()
            if is_markdown(path)
            for key in (path, posixpath.basename(path), path.removeprefix(bank.folder + "/"))
        }
        self._merged = Counter(new for path, new in context.moves.items() if is_markdown(path))
        self._anchors = {
            section.path: "#" + anchor(section.title)
            for document in bank.documents
            if self._merged[document.path] > 1
            for section in reversed(list(document.root.walk()))
            if section.level == 2 and section.path in context.moves
        }
        self._anchors |= {posixpath.basename(path): a for path, a in self._anchors.items()}

    def may_be_in(self, text: str) -> bool:
        return any(map(text.__contains__, self.signs))

    def is_spoken_of(self, text: str) -> bool:
        """Whether a text is about this bank, so that `progress.md` in it means the bank's."""
        telling = (name for name in self._names if _is_distinct(name))
        is_named = any(name in text for name in (*telling, self._short or "\0"))
        return is_named or names_a_bank(text)

    def in_line(self, line: str, package: str = "", names: bool = True, parts: bool = False) -> str:
        """With `names`, a bare file name counts too. With `parts`, a merged file names its part."""
        if not self.may_be_in(line):
            return line
        new = _PATH.sub(partial(self._for_path, package, names, parts), line)
        new = _WIKI.sub(self._for_wiki, new) if "[[" in new or "mem:" in new else new
        return line if new == line else _without_repeats(new)

    def in_script(self, lines: Sequence[str], package: str = "") -> list[str]:
        """All of its paths or none: it may write to them, so each must have just a new name."""
        written = (match[2].rstrip(".") for line in lines for match in _PATH.finditer(line))
        old = [path for path in written if path == self._folder or self._is_in_old_folder(path)]
        if any(self._merged[self._context.moves.get(path, "")] != 1 for path in old):
            return list(lines)
        new = [self.in_line(line, package, names=False) for line in lines]
        return list(lines) if any(v3.STORY in line for line in new) else new

    def in_tree(self, lines: Sequence[str]) -> list[str]:
        """A drawn tree, in which the files below the old folder are named from that folder."""
        new, top, depth = [], None, 0
        for line in lines:
            branch = _BRANCH.match(line)
            assert branch
            name, column = branch[1], branch.start(1)
            if top is not None and column > top:
                depth = depth or column
                old = f"{self._folder}/{name}"
                if column == depth and (path := self._moved(old)):
                    path = path.removeprefix(v3.FOLDER + "/") + self._anchors.get(old, "")
                    line = line[:column] + path + line[branch.end() :]
            elif name:
                is_bank = bool(self._folder) and name.strip("/") == self._folder
                top, depth = column if is_bank else None, 0
                line = line.replace(name, v3.FOLDER + "/", 1) if is_bank else line
            new.append(line)
        return new

    def _for_path(self, package: str, names: bool, parts: bool, match: re.Match[str]) -> str:
        written, before = match[2].rstrip("."), match.string[: match.start()][-2:]
        path = _ESCAPES.sub("", written).replace("\\", "/") if "\\" in written else written
        if before == "](" and not self._is_in_old_folder(path):
            return match[0]  # Links were re-pointed when their files moved.
        is_path = "/" in path or (names and self._is_bare_path(path, match))
        if new := (names and self._names.get(path)) or (is_path and self._moved(package + path)):
            new = "../" * package.count("/") + new
        elif is_path:
            new = (package and self._moved(path)) or self._by_short_name(path, match.string)
        if not new:
            return match[0]
        if parts and not match.string.startswith(("#", '"'), match.end()):
            new += self._anchors.get(path, "")
        is_rooted = match[1] == "/" and before != "]("
        return match[0][is_rooted:].replace(written, new, 1)

    def _is_bare_path(self, name: str, match: re.Match[str]) -> bool:
        """A bare `memory-bank` may as well be a skill, a command or the idea."""
        line, start, end = match.string, match.start(), match.end()
        is_code = line[start - 1 : start] == "`"
        if name != self._short:
            return is_code and is_markdown(name)
        around = f"{line[max(0, start - _AROUND) : start]} {line[end : end + _AROUND]}"
        words = self._context.words
        return words.has(around, "folder") or (is_code and not words.has(around, "tool"))

    def _by_short_name(self, path: str, line: str) -> str | None:
        """People leave out the folders above a bank, but not in a line that also has them."""
        is_short = (
            self._is_alone and path.partition("/")[0] == self._short and self._folder not in line
        )
        return self._moved(self._folder + path[len(self._short) :]) if is_short else None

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
        return bool(self._folder) and path.startswith(self._folder + "/")


def _without_repeats(line: str) -> str:
    """Files that were merged are named once in a row of names."""
    pieces, done = [], 0
    row: set[str] = set()
    for match in NEW_PATH.finditer(line):
        gap = line[done : match.start()]
        row = row if _BETWEEN.fullmatch(gap) else set()
        pieces += [] if match[0] in row else [gap, match[0]]
        row.add(match[0])
        done = match.end()
    return "".join(pieces) + line[done:]


def _is_distinct(name: str) -> bool:
    return cline.name_key(name) in cline.CORE.keys() - {"progress"}


def _names(context: Context) -> dict[str, str]:
    """The bare file names that can only mean a file that moves."""
    counts = Counter(posixpath.basename(path) for path in context.known)
    counts.subtract(posixpath.basename(path) for path in v3.PATHS.values())
    names = {}
    for path, new in context.moves.items():
        name = posixpath.basename(path)
        is_core = cline.name_key(name) in cline.CORE and name not in context.known
        is_sure = _is_distinct(name) or is_core or counts[name] <= 1
        if is_markdown(name) and not new.startswith(v3.DOCS) and is_sure:
            names[name] = new
    return names
