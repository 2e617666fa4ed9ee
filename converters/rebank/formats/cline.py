"""Cline's memory bank, and those of Roo, Kilo, Cursor and Copilot."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from rebank.formats import ledgers
from rebank.formats.location import Location
from rebank.formats.record import Format
from rebank.model import Files, Role
from rebank.text.paths import is_markdown, relative_to

FORMATS = ("cline", "roo", "kilo", "cursor", "copilot")
FOLDER = "memory-bank"
# In the order in which merged files follow each other.
CORE = {
    "projectbrief": Role.ARCHITECTURE,
    "productcontext": Role.ARCHITECTURE,
    "systempatterns": Role.ARCHITECTURE,
    "techcontext": Role.RULES,
    "activecontext": Role.ACTIVE,
    "progress": Role.ROADMAP,
    "decisionlog": Role.STORY,
}
# Plain words, so they count only in a folder that is a bank, and in place of the Cline name.
KILO = {
    "brief": "projectbrief",
    "product": "productcontext",
    "architecture": "systempatterns",
    "tech": "techcontext",
    "context": "activecontext",
}
NAMES = {
    Role.ARCHITECTURE: "systemPatterns.md",
    Role.RULES: "techContext.md",
    Role.ACTIVE: "activeContext.md",
    Role.ROADMAP: "progress.md",
    Role.STORY: "decisionLog.md",
}
_LOGS = ("decisions", "decisionslog", "decisionlogs")
_TASKS = ("tasks", "task", "todo", "todos", "backlog", "currenttask")
_DEDICATED = re.compile(r"memorybank|^(?:cline|roo|hai)docs$|^memory$|^clinememory$")
_NOT_OURS = re.compile(
    r"(?i)(?:^|/)(?:\.ai/(?:docs|archive|story)|templates?|examples?|samples?|fixtures|tests?)(?:/|$)"
)


def name_key(path: str) -> str:
    """A name without its case, separators, numbering and ending."""
    stem = re.sub(r"\.(?:md|markdown)$", "", posixpath.basename(path).lower())
    return re.sub(r"[-_ .]", "", re.sub(r"^\d\d?[-_ .]", "", stem))


def core_name(path: str) -> str:
    """The Cline name of a file, also where it has Kilo's."""
    key = name_key(path)
    return KILO.get(key, key)


def is_dedicated(folder: str) -> bool:
    """Whether a folder's name says that all of it is a memory bank."""
    return bool(_DEDICATED.search(name_key(folder)))


def is_sample(path: str) -> bool:
    """Whether a path is among samples, or belongs to something else."""
    return bool(_NOT_OURS.search(path))


def is_kilo(folder: str, paths: Collection[str]) -> bool:
    """Whether the files of a folder have Kilo's names."""
    keys = {name_key(p) for p in paths if is_markdown(p) and posixpath.dirname(p) == folder}
    return "activecontext" not in keys and len(keys & KILO.keys()) > 1


def find(files: Files) -> Iterator[Location]:
    """Every bank of this family, found by its files."""
    folders: dict[str, set[str]] = defaultdict(set)
    for path in files.paths:
        if is_markdown(path) and ((key := name_key(path)) in CORE or key in KILO):
            folders[posixpath.dirname(path)].add(key)
    roots: dict[str, set[str]] = defaultdict(set)
    for folder, keys in folders.items():
        parent = posixpath.dirname(folder)
        # Some banks sort their files into `core/`, `status/` and the like.
        is_part = is_dedicated(parent) and not is_dedicated(folder)
        if folder != ".ai" or len(keys & CORE.keys() - {"activecontext"}) > 1:
            roots[parent if is_part else folder] |= keys
    for folder, keys in sorted(roots.items()):
        if not is_sample(folder) and _is_bank(folder, keys):
            yield locate(folder, files.paths, is_dedicated(folder))


def locate(folder: str, paths: Collection[str], whole: bool) -> Location:
    """The bank in a folder. With `whole`, every Markdown file below it belongs to the bank."""
    below = {p: rest for p in paths if is_markdown(p) and (rest := relative_to(folder, p))}
    top = {name_key(path) for path, rest in below.items() if "/" not in rest}
    kilo = whole and is_kilo(folder, below)
    roles: dict[str, Role] = {}
    taken: set[str] = set()
    for path in sorted(below, key=lambda path: (path.count("/"), path)):
        rest, key = below[path], name_key(path)
        if not whole and ("/" in rest or key not in CORE or (folder == ".ai" and "-" in rest)):
            continue
        if key in KILO and "/" not in rest and KILO[key] not in top and (kilo or key == "brief"):
            key = KILO[key]
        is_near = "/" not in rest or (rest.count("/") == 1 and len(top & CORE.keys()) < 2)
        if key in CORE and key not in taken and is_near:
            taken.add(key)
            roles[path] = CORE[key]
        elif key == "context" and "/" not in rest:
            roles[path] = Role.ACTIVE  # Kilo's name beside Cline's: both describe the present.
        else:
            roles[path] = _extra_role(rest, kilo)
    archive = ledgers.folder_of(folder)
    roles |= {path: Role.ARCHIVE for path in sorted(paths) if ledgers.is_ledger(path, archive)}
    return Location(_flavour(folder, below.values(), roles, kilo), folder, roles)


def _is_bank(folder: str, keys: set[str]) -> bool:
    core = keys & CORE.keys()
    if is_dedicated(folder) and name_key(folder) != "memory":
        return bool(core) or len(keys) > 1
    # Ordinary docs have a `progress.md` or a `decision-log.md` too.
    return len(core) > 1 and bool(core - {"progress", "decisionlog"})


def _extra_role(rest: str, kilo: bool) -> Role:
    first = name_key(rest.partition("/")[0])
    if first in _LOGS and "/" not in rest:
        return Role.STORY
    # Kilo's `tasks.md` holds procedures.
    return Role.TASKS if first in _TASKS and not kilo else Role.REFERENCE


def _flavour(folder: str, names: Collection[str], roles: dict[str, Role], kilo: bool) -> str:
    firsts = {name.partition("/")[0].lower() for name in names}
    if kilo:
        return "kilo"
    if folder.startswith(".cursor") or firsts & {"creative", "reflection"}:
        return "cursor"
    if Role.STORY in roles.values():
        return "roo"
    return "copilot" if "tasks" in firsts else "cline"


RECORDS = tuple(Format(name, f"{name.title()} memory bank", find) for name in FORMATS)
