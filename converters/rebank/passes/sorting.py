"""Takes out of an incoming file the sections that v3 keeps in another: rules, and a roadmap.

The old bank was read whole for each task, so a rule held wherever it stood. Now only one file is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from rebank.context import Context
from rebank.edits import with_placements
from rebank.formats import v3
from rebank.judge.choices import STAY_MARK, chosen_place
from rebank.model import Bank, Block, Document, Place, Placement, Role, Section, SectionPlacement
from rebank.text.compose import joined, with_top
from rebank.text.kinds import KEEP, Kind, classify, has_open_mark
from rebank.text.links import definitions
from rebank.text.tree import Above, map_sections, walk
from rebank.text.words import Vocabulary

_SHARE = 0.6  # Of a file's cap. The rest is for the file that it is made from.
_MOSTLY = 0.4  # Of a title's letters.
_PLACES = {Role.RULES: Place.RULES, Role.ROADMAP: Place.ROADMAP}
_REASONS = {Role.RULES: "its heading names rules or the stack", Role.ROADMAP: "it is a roadmap"}

Test = Callable[[Section], bool]


def sorted_out(
    bank: Bank, incoming: list[Document], context: Context
) -> tuple[Bank, list[Document]]:
    """The documents, and after each what it gave up, under the same path and another role."""
    roles, words = {document.role for document in incoming}, context.words
    lists = ("binding",) if Role.RULES in roles else ("binding", "conventions")
    tests: dict[Role, Test] = {Role.RULES: lambda s: _sets_rules(s, lists, words)}
    if Role.ROADMAP not in roles:
        tests[Role.ROADMAP] = lambda s: words.share(s.title, "roadmap") >= _MOSTLY
    for role, test in tests.items():
        if not bank.document(path := v3.PATHS[role]) and path not in context.untouchable:
            bank, incoming = _taken(bank, incoming, role, test, context)
    return bank, incoming


def names_rules(section: Section, words: Vocabulary) -> bool:
    """Whether a section is one that every task should see."""
    return _sets_rules(section, ("binding",), words)


def _sets_rules(section: Section, lists: tuple[str, ...], words: Vocabulary) -> bool:
    title = section.title
    if not words.has(title, *lists) or classify(title, words).kind not in (
        Kind.STANDING,
        Kind.UNKNOWN,
    ):
        return False
    return words.share(title, *lists, "binding_filler") >= _MOSTLY and not has_open_mark(
        section.source
    )


def _taken(
    bank: Bank, incoming: list[Document], role: Role, test: Test, context: Context
) -> tuple[Bank, list[Document]]:
    room = v3.cap(role, context.config).limit * _SHARE
    documents: list[Document] = []
    for document in incoming:
        found: list[Section] = []
        for section, above in _candidates(document, role, test, context):
            if len(section.source) <= room and _is_free(section, above, role, context):
                room -= len(section.source)
                found.append(section)
                bank = _recorded(bank, document, section, above, role)
        if found:
            root = joined(*(with_top(Section(children=(section,)), 2) for section in found))
            documents += [_without(document, found), replace(document, role=role, root=root)]
        else:
            documents.append(document)
    return bank, documents


def _candidates(
    document: Document, role: Role, test: Test, context: Context
) -> Iterator[tuple[Section, Above]]:
    """An active context that fits stays whole, and one that does not keeps what is in hand."""
    is_active = document.role is Role.ACTIVE
    is_cut = is_active and role is Role.RULES and document.path in context.overlong

    def is_wanted(section: Section) -> bool:
        is_bare = bool(section.children) and not section.text.strip()
        return section.level > 1 and (
            test(section) or (is_bare and all(map(test, section.children)))
        )

    def search(section: Section, above: Above) -> Iterator[tuple[Section, Above]]:
        if is_wanted(section):
            yield section, above
        elif section.level < 2 or (section.level < 3 and is_open_to_search(section)):
            for child in section.children:
                yield from search(child, (*above, section))

    def is_open_to_search(section: Section) -> bool:
        return not is_active or classify(section.title, context.words).kind is Kind.STANDING

    if (is_cut or document.role is Role.ARCHITECTURE) and not definitions(document.text):
        yield from search(document.root, ())


def _is_free(section: Section, above: Above, role: Role, context: Context) -> bool:
    """Neither a mark nor a reviewer wants it elsewhere."""
    own = (s.heading + s.text for s in (*above[1:], *section.walk()) if isinstance(s, Section))
    if any(KEEP.search(text) or STAY_MARK in text for text in own):
        return False
    places = (chosen_place(*pair, context) for pair in walk(section, above) if context.choices)
    return all(place in (None, _PLACES[role]) for place in places)


def _recorded(bank: Bank, source: Document, section: Section, above: Above, role: Role) -> Bank:
    """For `--explain`, and for a reviewer of the active context."""
    place, reason = _PLACES[role], _REASONS[role]
    if source.role is Role.ACTIVE:
        blocks = (pair for pair in walk(section, above) if isinstance(pair[0], Block))
        judged = (Placement(*pair, place, reason, kind=Kind.STANDING.value) for pair in blocks)
        bank = replace(bank, judged=(*bank.judged, *judged))
    kind = "rule" if role is Role.RULES else Kind.NEXT.value
    titles = (each.title for each in section.walk())
    placed = (SectionPlacement(source.path, t, kind, (v3.PATHS[role],), reason) for t in titles)
    return with_placements(bank, placed)


def _without(document: Document, sections: list[Section]) -> Document:
    leaving = set(map(id, sections))
    return map_sections(document, lambda section: None if id(section) in leaving else section)
