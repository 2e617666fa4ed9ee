"""Splits one file that is over its cap into what stays and what goes where."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from rebank.context import Context
from rebank.formats import v3, wording
from rebank.formats.v3 import archive_path
from rebank.model import DateSource, Decision, Document, Role, SectionPlacement, Span
from rebank.passes.compact.budget import Budget
from rebank.passes.compact.classify import Classifier
from rebank.passes.compact.opening import find_opening
from rebank.passes.compact.recency import grows_downwards, supersede
from rebank.passes.compact.render import broken_folds, render, with_parents
from rebank.passes.compact.tree import Node, section_node
from rebank.text.encoding import join_blocks
from rebank.text.kinds import OPEN_KINDS, Kind, State
from rebank.text.links import definitions, link_to, needed_definitions, relink
from rebank.text.sentences import plain_title

_EXCERPT = 600
_WHAT_GOES = {v3.ROADMAP: "open work", v3.BACKLOG: "more open work", v3.STORY: "standing choices"}


class Split:
    """`live` is the file's new text. With `has_story`, standing choices may become decisions."""

    def __init__(
        self, document: Document, context: Context, has_story: bool, has_backlog: bool
    ) -> None:
        self._document, self._context = document, context
        self._has_story, self._has_backlog = has_story, has_backlog
        self._is_roadmap = document.role is Role.ROADMAP
        self._cap, self._newline = v3.cap(document.role, context.config), v3.newline_size(document)
        self._definitions = definitions(document.text)
        self.archive = archive_path(document.role, context)
        self._root = section_node(document.root)
        classifier = Classifier(self._root, context, self._is_roadmap)
        downwards = grows_downwards(self._root)
        opening: list[Node] = []
        self._lacks_focus = False
        supersede(self._root, downwards, self._is_roadmap)
        if not self._is_roadmap:
            opening, self._lacks_focus = find_opening(self._root, classifier, downwards)
        self._nodes = list(self._root.walk())
        self._excerpt = ""
        self.live = self._choose(opening, downwards)

    @property
    def moves_nothing(self) -> bool:
        """Whether only sections marked to keep, and our own pointer, make the file too long."""
        path = self._document.path
        return all(node.fate in (None, path) or node.shape == "pointer" for node in self._nodes)

    def moved(self) -> Iterator[tuple[str, str]]:
        """Each other file, and the text for it."""
        fates = dict.fromkeys(node.fate for node in self._nodes)
        for fate in fates:
            if fate and fate not in (self._document.path, v3.STORY):
                wanted = with_parents([node for node in self._nodes if node.fate == fate])
                wanted = {n for n in wanted if n.shape != "title" or n.fate == fate}
                text = self._with_definitions(render(self._nodes, wanted))
                yield fate, relink(text, self._document.path, fate, self._context.known)

    def decisions(self) -> Iterator[Decision]:
        """One decision for each list of standing choices that the cap forced out."""
        groups: dict[Node, list[Node]] = defaultdict(list)
        for node in self._nodes:
            if node.fate == v3.STORY and (top := self._list_of_choices(node)):
                groups[top].append(node)
        for top, members in groups.items():
            inside = [node for node in top.walk() if node is not top or not top.level]
            text = self._with_definitions(render(inside, with_parents(members))).rstrip()
            title = top.title.replace("**", "") if top.level else plain_title(top.title)
            span = Span(self._document.path, 1, 1)
            yield Decision(title, text, None, DateSource.UNKNOWN, span=span)

    def placements(self) -> Iterator[SectionPlacement]:
        """For each section, where its own text went and why."""
        path = self._document.path
        for section in self._nodes:
            own = [node for child in section.children if not child.level for node in child.walk()]
            placed = [node for node in (section, *own) if node.fate]
            if section.level and placed:
                fates = sorted(dict.fromkeys(n.fate or "" for n in placed), key=path.__ne__)
                reasons = dict.fromkeys(
                    n.reason for n in placed if n.shape not in ("rule", "pointer")
                )
                reason = "; ".join(filter(None, reasons))
                yield SectionPlacement(path, section.title, section.kind, tuple(fates), reason)

    def _choose(self, opening: list[Node], downwards: bool) -> str:
        root, path = self._root, self._document.path
        titles = [node for node in root.children if node.shape == "title"][:1]
        pinned = [n for n in self._nodes if n.is_pinned and n.shape != "pointer"]
        fates = {self.archive, v3.BACKLOG} | (set() if self._is_roadmap else set(_WHAT_GOES))
        budget = Budget(self._cap, self._newline, "\n" * self._lacks_focus + self._footer(fates))
        budget.take(titles)
        # Marked sections that cannot fit stay anyway, and must not push the focus out as well.
        is_possible = budget.take(pinned) is not None
        budget.take_introduction(root)
        if opening and budget.take(opening) is None:
            self._excerpt = opening[0].text.strip()[:_EXCERPT]
        budget.take_open_work(root, downwards, strays_too=self._is_roadmap)
        self._add_excerpt(budget)
        budget.take_rest(root, by_item=self._is_roadmap)
        chosen = budget.chosen[1 + is_possible :]
        while True:
            kept = {*titles, *pinned, *(node for unit in chosen for node in unit)}
            self._assign(with_parents(kept), set(opening), path)
            texts = [self._live_text(tight) for tight in (False, True)]
            fitting = [text for text in texts if self._cap.fits(text, self._newline)]
            if fitting or not chosen or not is_possible:
                return (fitting or texts)[0]
            del chosen[-1 - len(chosen) // 50 :]

    def _add_excerpt(self, budget: Budget) -> None:
        """A focus that is one enormous line leaves its start behind."""
        focus = [n for n in self._nodes if n.kind is Kind.FOCUS and not n.is_frame and not n.level]
        kept = {node for unit in budget.chosen for node in unit}
        if focus and kept.isdisjoint(focus) and len(focus[0].text) > _EXCERPT * 2:
            self._excerpt = focus[0].text.strip()[:_EXCERPT]

    def _assign(self, live: set[Node], opening: set[Node], path: str) -> None:
        for node in self._nodes:
            if node in live:
                node.fate = None if node.is_frame and node.shape != "title" else path
                if node.is_pinned or node in opening:
                    node.reason = (
                        "marked to keep" if node.is_pinned else "the newest entry's opening"
                    )
            elif node.parent and not (node.is_frame and node.shape != "title"):
                node.fate = self._fate_of(node)
        for tags in broken_folds(self._nodes):
            for tag in tags:
                tag.fate, tag.reason = self.archive, "a fold that was cut"

    def _fate_of(self, node: Node) -> str:
        is_empty = bool(node.level) or not node.text.strip("\n -*+[]")
        if node.kind is Kind.HISTORY or is_empty:
            is_task = node.level and node.shape != "title" and node.kind is not Kind.HISTORY
            if (
                is_task
                and not node.reading.phrase
                and (self._is_roadmap or node.kind in OPEN_KINDS)
            ):
                return v3.BACKLOG  # A heading with nothing under it may be a task.
            node.reason = node.reason if node.kind is Kind.HISTORY else "empty"
            return self.archive
        if "no room" not in node.reason:
            node.reason = f"{node.reason or 'unknown kind'}, but no room"
        if self._is_roadmap:
            return v3.BACKLOG
        if node.kind in OPEN_KINDS:
            is_task = any(n.kind in OPEN_KINDS[1:] for n in (node, *node.ancestors()))
            is_detail = not is_task and node.state is not State.OPEN
            is_stale = any(n.is_stray for n in (node, *node.ancestors()))
            return v3.BACKLOG if is_detail or is_stale else v3.ROADMAP
        is_choice = self._has_story and node.kind is Kind.STANDING and self._list_of_choices(node)
        return v3.STORY if is_choice else self.archive

    def _list_of_choices(self, node: Node) -> Node | None:
        for above in node.ancestors():
            if self._context.words.has(above.title, "decisions"):
                return above
            if above.level:
                break
        return None

    def _live_text(self, tight: bool) -> str:
        path = self._document.path
        kept = with_parents([node for node in self._nodes if node.fate == path])
        text = self._with_definitions(render(self._nodes, kept, tight))
        if not any(node.level == 1 for node in kept) and not text.startswith("---"):
            text = join_blocks(wording.TITLES[self._document.role], text)
        excerpt = self._excerpt and " ".join(self._excerpt.replace("`", "").split()) + "…"
        fates = {node.fate for node in self._nodes if node.fate and node.fate != path}
        return join_blocks(text, excerpt, self._footer(fates))

    def _footer(self, fates: set[str]) -> str:
        fates = fates | ({v3.BACKLOG} if self._has_backlog else set())
        what = {self.archive: "finished and older notes"} | _WHAT_GOES
        parts = [f"{what[f]} in {link_to(self._document.path, f)}" for f in what if f in fates]
        notice = wording.ALL_FINISHED + "\n" if self._lacks_focus else ""
        return f"\n{notice}{wording.MOVED_OUT} {'; '.join(parts)}.\n" if parts else ""

    def _with_definitions(self, text: str) -> str:
        return join_blocks(text, "\n".join(needed_definitions(text, self._definitions)))
