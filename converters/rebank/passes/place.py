"""Decides where each incoming file goes in the v3 layout, and puts it there."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterable
from dataclasses import replace

from rebank.context import Context
from rebank.edits import OPEN_WORK, appended, retired, with_document, with_notes, with_placements
from rebank.formats import cline, v3, wording
from rebank.model import Bank, Document, Note, Role, Section, SectionPlacement
from rebank.text.caps import Cap
from rebank.text.encoding import join_blocks
from rebank.text.kinds import KEEP
from rebank.text.links import definitions, link_to, needed_definitions, relink
from rebank.text.outline import make_document, outline, with_text, with_top_level
from rebank.text.paths import FreeNames, relative_to

_ROOM_FOR_LINKS = 200  # For each file that overflows.
_MOST_LINKS = 30


def destinations(bank: Bank, source: Collection[str]) -> dict[str, str]:
    """The new path of every file that moves, and of the folders that hold the source's files."""
    moves = {}
    for document in bank.documents:
        path, role = document.path, document.role
        if role is Role.STORY:
            moves[path], moves[path + OPEN_WORK] = v3.STORY, v3.ROADMAP
        elif role in v3.PATHS and path != v3.PATHS[role]:
            moves[path] = v3.PATHS[role]
        elif path in source and role is Role.ARCHIVE:
            moves[path] = v3.ARCHIVE + "imported/" + (relative_to(bank.folder, path) or path)
        elif path in source and role not in v3.PATHS:
            moves[path] = _docs_path(bank.folder, path)
            while (path := posixpath.dirname(path)) != bank.folder:
                moves[path] = _docs_path(bank.folder, path) + "/"
    if source and cline.is_dedicated(bank.folder) and bank.format in cline.FORMATS:
        moves[bank.folder] = v3.FOLDER + "/"
    return moves


def place(bank: Bank, context: Context) -> Bank:
    """Merge the core files by role and move the others to `.ai/docs/`."""
    incoming = [d for d in bank.documents if d.path in context.moves and d.role is not Role.RETIRED]
    paths = {document.path for document in incoming}
    staying = (d for d in bank.documents if d.path not in paths or d.role is Role.RETIRED)
    bank = replace(bank, documents=tuple(staying))
    links: dict[Role, list[str]] = {role: [] for role in v3.PATHS}
    for document in incoming:
        if document.role not in v3.PATHS:
            bank, path = _move_extra(bank, document, context)
            if document.role is Role.ARCHIVE:
                continue
            top, slash, _ = path.removeprefix(v3.DOCS).partition("/")
            role = Role.ROADMAP if document.role is Role.TASKS else Role.ARCHITECTURE
            links[role].append(v3.DOCS + top + slash)
    for role in v3.PATHS:
        bank = _merge(
            bank,
            role,
            sorted(
                (d for d in incoming if d.role is role), key=lambda d: d.path.endswith(OPEN_WORK)
            ),
            links,
            context,
        )
    return bank


def _docs_path(folder: str, path: str) -> str:
    rest = relative_to(folder, path) or posixpath.basename(path)
    return v3.DOCS + rest


def _move_extra(bank: Bank, document: Document, context: Context) -> tuple[Bank, str]:
    path = context.moves[document.path]
    if bank.document(path):
        return appended(bank, path, Role.REFERENCE, "", document.text), path
    path = FreeNames(context.untouchable).take(path)
    # Agents read UTF-8 only.
    is_utf8 = document.origin and document.origin.encoding.startswith("utf-8")
    moved = replace(
        document, path=path, role=Role.REFERENCE, origin=document.origin if is_utf8 else None
    )
    return replace(bank, documents=(*bank.documents, moved)), path


def _merge(
    bank: Bank, role: Role, sources: list[Document], links: dict[Role, list[str]], context: Context
) -> Bank:
    path = v3.PATHS[role]
    if path in context.untouchable:
        return bank
    old = bank.document(path)
    own = old.text if old else ""
    if old and not sources and not links[role] and (context.was_v3 or _has_text(old.root)):
        return bank
    sources = [source for source in sources if source.text.strip()]
    leftovers: list[Document] = []
    if old and not _has_text(old.root):
        own, leftovers = "", retired(path, own)
    if len(sources) == 1 and not own and role in (Role.ACTIVE, Role.ROADMAP):
        own, title = _retitled(sources[0], role)
        texts, leftovers = [], leftovers + retired(sources[0].path, title)
    else:
        own = own or wording.TITLES[role]
        texts = [_as_section(source) for source in sources]
    if role in (Role.RULES, Role.ARCHITECTURE):
        cap = v3.cap(role, context.config)
        room = (
            cap.limit - cap.size(own + _link_list(path, links[role])) - _ROOM_FOR_LINKS * len(texts)
        )
        if old and v3.newline_size(old) > 1:
            room -= sum(text.count("\n") for text in (own, *texts))
        for index, share in enumerate(_shares([cap.size(text) + 1 for text in texts], room)):
            bank, texts[index], overflow = _fit(
                bank, sources[index], texts[index], share, cap, context
            )
            if overflow:
                links[role].append(overflow)
                links[Role.ARCHITECTURE].append(overflow)
    text = join_blocks(own, *texts)
    if not _has_text(outline(text, is_file=True)):
        text = join_blocks(text, wording.PROMPTS[role])
    text = _with_links(text, role, [link for link in links[role] if f"`{link}`" not in text])
    bank = replace(bank, documents=(*bank.documents, *leftovers))
    return with_document(bank, with_text(old, text) if old else make_document(path, role, text))


def _has_text(root: Section) -> bool:
    ours = wording.PROMPTS.values()
    return any(section.text.strip() not in ("", *ours) for section in root.walk())


def _retitled(source: Document, role: Role) -> tuple[str, str]:
    """A file's text under its new title, unless the old one said more than the file's name."""
    root = source.root
    first = root.children[0] if root.children else Section()
    if first.level != 1:
        is_bare = not source.text.startswith("---")
        return join_blocks(wording.TITLES[role] * is_bare, source.text), ""
    if cline.name_key(first.title) != cline.name_key(source.path):
        return source.text, ""
    rest = source.text[len(root.text + first.heading) :]
    return join_blocks(root.text, wording.TITLES[role], rest), first.heading


def _as_section(source: Document) -> str:
    """A file as one level-2 section of the file that it joins."""
    root = source.root
    if len(root.children) == 1 and root.children[0].level == 1 and not root.text.strip():
        return with_top_level(source.text, 2)
    name = posixpath.splitext(posixpath.basename(source.path))[0]
    return join_blocks(f"## From {name}", with_top_level(source.text, 3))


def _shares(sizes: list[int], room: int) -> list[int]:
    """Equal shares of the room, where a small file leaves its rest to the larger ones."""
    shares = [0] * len(sizes)
    for rank, index in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[index] = min(sizes[index], max(room, 0) // (len(sizes) - rank))
        room -= shares[index]
    return shares


def _fit(
    bank: Bank, source: Document, text: str, room: int, cap: Cap, context: Context
) -> tuple[Bank, str, str]:
    """Keep the sections that fit, in order. Returns the kept text and the path of the rest."""
    if cap.size(text) < room:
        return bank, text, ""
    available = definitions(text)
    room -= sum(cap.size(line) + 2 for line in available.values())
    top = outline(text).children[0] if len(outline(text).children) == 1 else outline(text)
    pieces = [Section(text=top.text), *top.children]
    pinned = [bool(KEEP.search(piece.source)) for piece in pieces]
    room -= cap.size(top.heading) + sum(
        cap.size(p.source) for p, pin in zip(pieces, pinned, strict=True) if pin
    )
    kept, moved = [], []
    for piece, is_pinned in zip(pieces, pinned, strict=True):
        if is_pinned or cap.size(piece.source) <= room:
            room -= cap.size(piece.source) * (not is_pinned)
            kept.append(piece.source)
        else:
            moved.append(piece)
    live, path = (
        context.moves[source.path],
        FreeNames(context.untouchable).take(_docs_path(bank.folder, source.path)),
    )
    stays = top.heading + "".join(kept) if "".join(kept).strip() else ""
    rest = top.heading + "\n" + "".join(piece.source for piece in moved)
    rest = relink(
        join_blocks(rest, *needed_definitions(rest, available)), live, path, context.known
    )
    bank = appended(bank, path, Role.REFERENCE, "", with_top_level(rest, 1))
    reason = f"past the cap of {live}"
    placed = (
        SectionPlacement(source.path, p.title, "reference", (path,), reason)
        for p in moved
        if p.title
    )
    note = Note("moved-to-docs", f"Holds the sections that are past the cap of {live}.", path)
    bank = with_placements(with_notes(bank, [note]), placed)
    return bank, join_blocks(stays, *needed_definitions(stays, available)), path


def _link_list(path: str, targets: Iterable[str]) -> str:
    unique = list(dict.fromkeys(targets))
    return "".join(
        f"- {link_to(path, t)}\n" for t in (unique if len(unique) <= _MOST_LINKS else [v3.DOCS])
    )


def _with_links(text: str, role: Role, targets: list[str]) -> str:
    if not targets:
        return text
    path = v3.PATHS[role]
    if role is not Role.ROADMAP:
        return join_blocks(text, "## Read on demand", _link_list(path, targets))
    # Under the title, where compaction leaves it.
    root = outline(text, is_file=True)
    cut = len(root.text + root.children[0].heading) if text.startswith("# ") else 0
    line = "Task lists: " + ", ".join(link_to(path, target) for target in dict.fromkeys(targets))
    return join_blocks(text[:cut], line, text[cut:])
