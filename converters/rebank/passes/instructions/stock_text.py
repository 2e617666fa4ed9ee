"""Takes another tool's stock text out of a file, and leaves every line that its owner wrote."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from rebank.model import Section
from rebank.passes.instructions.prompt_shapes import (
    FILE_NAME,
    STRATEGY,
    block_end,
    core_names,
    file_list,
    indent,
    is_diagram,
    is_drawing,
    letters,
    reading_lists,
    renumbered,
    strategy_blocks,
    update_lists,
    with_debris,
    with_whole_lists,
)
from rebank.text.encoding import split_lines
from rebank.text.fences import find_fences
from rebank.text.outline import front_matter
from rebank.text.patterns import regex
from rebank.text.sentences import MARKER, RULE, sentences, wrapped_runs
from rebank.text.stock import fingerprint, is_stock
from rebank.text.words import Vocabulary, fold

_ORDER_SIGNS = ("MUST", "MANDATORY", "ust read all", "emory reset")
_BLANK = regex(r"\[[^\]]{4,}\]\s*$")
_CLAUSE = regex(r"[,;，；、]| (?:and|then|y|e|et|und|ve|và|и) |并|然后|하고|한 후|して")
_DISTINCT = 30  # Letters. A shorter stock line could be anyone's, unless it has stock company.
_NEAR = 32  # Characters.
_PROOFS = 3  # Stock lines that make a file a copy of a prompt.
_EDGE = 40  # In a bank file, a banner stands within this many lines of its section's ends.


@dataclass(frozen=True, eq=False, repr=False)
class StockRules:
    """What counts as stock.

    In a `prompt`, stock sentences are also cut out of the owner's lines. With `paraphrases`, a
    reworded or translated order about a Cline-family bank is recognised by what it says.
    """

    known: frozenset[str]
    words: Vocabulary
    prompt: bool = False
    paraphrases: bool = False
    keeps_cline: bool = False  # Such a bank stays in the project, and so do the orders about it.
    held: frozenset[int] = frozenset()  # The numbers of the file's lines that must stay.
    is_on_bank: bool = False  # The text stands under a heading that names the memory bank.
    keeps_shapes: bool = False  # A list or a chart that its owner changed stays whole.


class Removal(NamedTuple):
    """Words that left a file, and that no fingerprint knows."""

    line: int
    text: str
    is_order: bool


class Stripped(NamedTuple):
    """The text that stays, the old form of each line that left or changed, and what was unknown."""

    text: str
    removed: str
    unknown: tuple[Removal, ...] = ()
    is_ragged: bool = False  # A section lost most of its lines, and kept some.


def strip_stock(root: Section, rules: StockRules) -> Stripped:
    """A file without its stock text."""
    stripper = _Stripper(root, rules)
    if not stripper.is_stocked:
        return Stripped(root.source, "")
    keeps_title = not rules.prompt
    text = stripper.strip(root, keeps_title)[0]
    removed = "".join(line.rstrip("\n") + "\n" for line in stripper.removed)
    text = text.strip("\n") + "\n" if removed and text.strip() else text
    return Stripped(text, removed, tuple(sorted(stripper.unknown)), stripper.is_ragged)


def may_hold_order(text: str) -> bool:
    """A quick test for the bank's own files, where an order is rare."""
    return any(sign in text for sign in _ORDER_SIGNS)


def is_order(sentence: str, rules: StockRules) -> bool:
    """Whether a sentence tells an agent to read or update everything."""
    words = rules.words
    if (rules.prompt or may_hold_order(sentence)) and words.has(sentence, "order"):
        return not (rules.keeps_cline and words.has(sentence, "bank"))
    names = ("bank", "the_bank") if rules.is_on_bank else ("bank",)
    if not rules.paraphrases or not (words.has(sentence, *names) or ".ai/" in sentence):
        return False
    if not (words.has(sentence, "read_or_update") and _means_all_of_it(sentence, names, words)):
        return False
    if any(words.has(x, "chore") and not words.has(x, "bank") for x in _CLAUSE.split(sentence)):
        return False  # It also asks for something else, so it stays and is reported.
    # An order about one or two files is the owner's own rule. It is re-pointed instead.
    return not words.has(sentence, "negation") and len(FILE_NAME.findall(sentence)) not in (1, 2)


def _means_all_of_it(sentence: str, names: tuple[str, ...], words: Vocabulary) -> bool:
    """In "record all API changes in the memory bank", "all" is not about the bank."""
    banks, folded = words.hits(sentence, *names), fold(sentence)
    return any(
        " " in folded[hit.start : hit.end]
        or not banks
        or any(max(hit.start - bank.end, bank.start - hit.end) <= _NEAR for bank in banks)
        for hit in words.hits(sentence, "everything")
    )


class _Stripper:
    def __init__(self, root: Section, rules: StockRules) -> None:
        self._rules = rules
        self.removed: list[str] = []
        self.unknown: list[Removal] = []
        self.is_ragged = False
        self._stock: set[int] = set()  # By line number in the file, as are the orders.
        self._orders: dict[int, str] = {}
        self._is_copy = rules.paraphrases and _is_copied_prompt(root.source, rules)
        self._edits = {id(section): self._sure_edits(section) for section in root.walk()}
        self.is_stocked = any(edits for _, edits, _ in self._edits.values()) or any(
            self._is_stock_heading(section) for section in root.walk()
        )

    def strip(self, section: Section, keeps_title: bool) -> tuple[str, bool]:
        """What stays of a section, and whether anything left it."""
        lines, edits, short = self._edits[id(section)]
        filled = [n for n, line in enumerate(lines) if any(char.isalnum() for char in line)]
        if len({*short, *edits}) >= len(filled) * (0.6 if edits else 1):
            edits = dict.fromkeys(short, "") | edits
            if not filled and (self._rules.prompt or not "".join(lines).strip("\n -*+.[]")):
                is_bare = not self._rules.prompt or self._is_stock_heading(section)
                edits = {n: "" for n, line in enumerate(lines) if line.strip() and is_bare}
        position = len(self.removed)
        text = self._edited(lines, edits, section.text_line) if edits else section.text
        has_lost = text != section.text
        self.is_ragged |= 0 < 2 * letters(text) < letters(section.text) and bool(section.level)
        children = [
            self.strip(child, keeps_title and not section.level) for child in section.children
        ]
        below = "".join(child for child, _ in children)
        has_lost = has_lost or any(lost for _, lost in children)
        is_title = keeps_title and section.level == 1
        is_emptied = has_lost and not below.strip() and (not text.strip() or bool(RULE.match(text)))
        is_free = section.level and section.line not in self._rules.held
        if is_free and (self._is_stock_heading(section) or (is_emptied and not is_title)):
            is_bare = is_emptied or not text.strip() or bool(RULE.match(text))
            self.removed.insert(position, section.heading + (text.strip() if is_bare else ""))
            return below if is_bare else text.lstrip("\n") + below, True
        if edits and section.heading and not text.strip():
            text = "\n"
        return section.heading + text + below, has_lost

    def _is_stock_heading(self, section: Section) -> bool:
        title = section.title
        if not re.search("[A-Z]{4}", title):
            return False
        return is_stock(title, self._rules.known) or self._rules.words.has(title, "order")

    def _sure_edits(self, section: Section) -> tuple[list[str], dict[int, str], set[int]]:
        """A section's lines, what becomes of those that are surely stock, and the doubtful ones."""
        text, rules, top = section.text, self._rules, section.text_line
        if rules.paraphrases and rules.words.has(section.title, "bank"):
            rules = replace(rules, is_on_bank=True)
        is_entry = not rules.prompt and re.search(r"(?:19|20)\d\d", section.heading)
        if is_entry and not may_hold_order(text):
            return [text], {}, set()
        lines = split_lines(text)
        first = front_matter(text).count("\n") if not section.level else 0
        numbers = [
            n
            for n in range(first, len(lines))
            if rules.prompt or n < _EDGE or n > len(lines) - _EDGE or may_hold_order(lines[n])
        ]
        stock = {n for n in numbers if is_stock(lines[n], rules.known)}
        wrapped = list(wrapped_runs(lines, first)) if rules.prompt else []
        stock.update(n for run, whole in wrapped if is_stock(whole, rules.known) for n in run)
        edits = dict.fromkeys(_distinct_runs(lines, stock), "")
        for run, whole in wrapped:
            if run[0] not in edits and (rest := self._rest_of(whole, top + run[0], rules)) != whole:
                edits |= dict.fromkeys(run, "") | {run[0]: rest}
                self._stock.update(top + n for n in run[1:])
        for n in numbers:
            is_suspect = n not in edits and (rules.prompt or may_hold_order(lines[n]))
            if is_suspect and (rest := self._rest_of(lines[n], top + n, rules)) != lines[n]:
                edits[n] = rest
        if rules.paraphrases:
            strategy = strategy_blocks(lines)
            self._stock.update(top + n for n in strategy if not STRATEGY.match(lines[n]))
            self._orders |= {top + n: f"the block {lines[n].strip()}" for n in strategy}
            orders = reading_lists(lines, edits, rules.words)
            self._orders |= {top + n: lines[n] for n in orders}
            blocks = file_list(lines, stock, rules.words) if self._is_copy else []
            blocks += [] if stock else update_lists(lines, edits, rules.words)
            edits |= dict.fromkeys([*strategy, *orders, *blocks], "")
        self._stock.update(top + n for n in self._settle_fences(text, lines, edits, stock))
        self._stock.update(top + n for n in stock)
        return lines, edits, stock - edits.keys()

    def _rest_of(self, line: str, number: int, rules: StockRules) -> str:
        """A line without its stock sentences."""
        marker = MARKER.match(line)
        start = marker.end() if marker else 0
        parts = sentences(line[start:].rstrip("\n")) if len(line) < 4000 else []
        is_telling = (
            ".ai/" in line or rules.is_on_bank or rules.words.may_have(line, "bank", "order")
        )
        if len(parts) < 2 and not is_telling:
            return line
        is_opener = is_telling and rules.paraphrases and rules.words.has(line, "bank")
        said = [
            is_telling and (is_order(p, rules) or (is_opener and rules.words.has(p, "amnesia")))
            for p in parts
        ]
        known = [
            rules.prompt and letters(part) >= _DISTINCT and fingerprint(part) in rules.known
            for part in parts
        ]
        if not any(said) and not any(known):
            return line
        # In a translation no fingerprint helps, and what stands between two orders is stock too.
        is_translation = not any(known) and sum(said) > 1
        last = max((n for n, flag in enumerate(said) if flag), default=-1)
        kept = [
            part
            for n, part in enumerate(parts)
            if not (said[n] or known[n] or fingerprint(part) in rules.known)
            and not (is_translation and said.index(True) < n < last)
            and not (
                is_opener and rules.words.has(line, "amnesia") and rules.words.has(part, "bank")
            )
        ]
        if "".join(kept).count('"') % 2 > line.count('"') % 2:
            return line  # The cut would fall inside a quotation.
        lost = (p for p in parts if p not in kept and fingerprint(p) not in rules.known)
        self._orders[number] = "".join(lost)
        rest = "".join(kept).strip()
        rest = rest.replace("**", "") if rest.count("**") % 2 else rest
        return f"{line[:start]}{rest}\n" if letters(rest) else ""

    def _settle_fences(
        self, text: str, lines: list[str], edits: dict[int, str], stock: set[int]
    ) -> list[int]:
        """A fence leaves whole or keeps its markers. Returns the lines of those that leave."""
        leaving: list[int] = []
        first = done = 0
        for fence in find_fences(text.replace("\\```", " ```")):  # Pasted prompts have those.
            first += text.count("\n", done, fence.start)
            done = fence.start
            source = text[fence.start : fence.end]
            span = range(first, first + len(split_lines(source)))
            inside = [n for n in span[1:-1] if letters(lines[n])]
            hits = sum(n in stock or n in edits for n in inside)
            is_map = self._is_copy and is_diagram(source)
            is_sure = any(n in edits for n in inside) or hits == len(inside) > 0
            least = (
                len(inside)
                if self._rules.keeps_shapes and is_drawing(source)
                else 0.6 * len(inside)
            )
            if is_map or (is_sure and hits >= least):
                edits.update(dict.fromkeys(span, ""))
                leaving += span if hits else ()
            else:
                stock.difference_update(span)
                for number in span:
                    is_edge = number in (span[0], span[-1])
                    if is_edge or (self._rules.keeps_shapes and is_drawing(source)):
                        edits.pop(number, None)
        return leaving

    def _edited(self, lines: list[str], edits: dict[int, str], top: int) -> str:
        held = self._rules.held
        edits = with_debris(lines, {n: new for n, new in edits.items() if top + n not in held})
        edits = {n: new for n, new in edits.items() if top + n not in held}
        edits = (
            with_whole_lists(lines, edits, self._rules.words) if self._rules.keeps_shapes else edits
        )
        for number in [n for n in edits if core_names(lines[n]) == 1 and letters(lines[n]) < 80]:
            below = range(number + 1, block_end(lines, number))
            if any(lines[n].strip() and n not in edits for n in below):
                del edits[number]  # It says which file the owner's lines below it are about.
        numbers = {n: new for n, new in renumbered(lines, edits).items() if top + n not in held}
        self._stock.update(top + n for n in numbers.keys() - edits.keys())
        edits |= numbers
        kept: list[str] = []
        orphans_end = shift = 0
        for number, line in enumerate(lines):
            if number in edits:
                self.removed.append(line)
                said = self._orders.get(top + number, line).strip()
                if top + number not in self._stock and letters(said):
                    self.unknown.append(Removal(top + number, said, top + number in self._orders))
                if not edits[number] and number >= orphans_end:
                    orphans_end, shift = block_end(lines, number), 0
                line = edits[number]
            elif not line.strip():
                line = "" if number - 1 in edits and kept and not kept[-1].strip() else line
            elif number < orphans_end:
                shift = shift or indent(line)
                line = line[min(shift, indent(line)) :]
            if line:
                kept.append(line)
        return "".join(kept)


def _is_copied_prompt(text: str, rules: StockRules) -> bool:
    """Whether a file holds another tool's prompt, as it is or reworded."""
    words, lines = rules.words, text.split("\n")
    if words.may_have(text, "amnesia") and any(words.has(x, "amnesia") for x in lines):
        return True
    known = (x for x in lines if letters(x) >= _DISTINCT and is_stock(x, rules.known))
    return len(list(islice(known, _PROOFS))) == _PROOFS


def _distinct_runs(lines: list[str], stock: set[int]) -> list[int]:
    """The stock lines whose run, blank lines aside, is too long to be a coincidence."""
    found: list[int] = []
    run: list[int] = []
    for number, line in enumerate([*lines, "end"] if stock else ()):
        if number in stock:
            run.append(number)
        elif run and any(char.isalnum() for char in line):
            # A blank to fill in, such as `[Your stack]`, is distinct at half the length.
            if (
                sum(letters(lines[n]) * (2 if _BLANK.search(lines[n]) else 1) for n in run)
                >= _DISTINCT
            ):
                found += run
            run = []
    return found
