"""Takes another tool's stock text out of a file, and leaves every line that its owner wrote."""

import re
from typing import NamedTuple

from rebank.model import Section
from rebank.passes.instructions.figures import find_figures
from rebank.passes.instructions.prompt_shapes import (
    STRATEGY,
    block_end,
    file_list,
    indent,
    is_diagram,
    letters,
    names_own_file,
    opens_a_list,
    renumbered,
    strategy_blocks,
    update_lists,
    with_debris,
    with_whole_keys,
    with_whole_lists,
)
from rebank.passes.instructions.reading_orders import ReadingLists
from rebank.passes.instructions.stock_rules import (
    DISTINCT,
    StockRules,
    demands_everything,
    is_copied_prompt,
    is_order,
    is_sure_order,
    may_hold_order,
)
from rebank.text.encoding import split_lines
from rebank.text.outline import front_matter
from rebank.text.patterns import regex
from rebank.text.sentences import MARKER, RULE, sentences, wrapped_runs
from rebank.text.stock import fingerprint, is_stock

_BLANK = regex(r"\[[^\]]{4,}\]\s*$")
_EDGE = 40  # In a bank file, a banner stands within this many lines of its section's ends.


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


def strip_stock(root: Section, rules: StockRules) -> Stripped | None:
    """A file without its stock text, if it has any."""
    stripper = _Stripper(root, rules)
    if not stripper.is_stocked:
        return None
    keeps_title = not rules.prompt
    text = stripper.strip(root, keeps_title)[0]
    removed = "".join(line.rstrip("\n") + "\n" for line in stripper.removed)
    text = text.strip("\n") + "\n" if removed and text.strip() else text
    return Stripped(text, removed, tuple(sorted(stripper.unknown)), stripper.is_ragged)


class _Stripper:
    def __init__(self, root: Section, rules: StockRules) -> None:
        self._rules = rules
        self.removed: list[str] = []
        self.unknown: list[Removal] = []
        self.is_ragged = False
        self._stock: set[int] = set()  # By line number in the file, as are the orders.
        self._orders: dict[int, str] = {}
        self._is_copy = rules.paraphrases and is_copied_prompt(root.source, rules)
        self._reading = ReadingLists(rules.words, rules.moved)
        self._gaps: dict[int, int] = {}
        self._edits = {id(section): self._sure_edits(section) for section in root.walk()}
        self.is_stocked = any(edits for _, edits, _ in self._edits.values()) or any(
            self._is_stock_heading(section) for section in root.walk()
        )

    def strip(self, section: Section, keeps_title: bool) -> tuple[str, bool]:
        """What stays of a section, and whether anything left it."""
        if self._rules.keeps_shapes and self._is_adopted(section):
            for each in section.walk():
                lines, edits, _ = self._edits[id(each)]
                due = {n: new for n, new in edits.items() if self._is_on_bank(lines[n])}
                self._edits[id(each)] = lines, due, set()
        lines, edits, short = self._edits[id(section)]
        filled = [n for n, line in enumerate(lines) if any(map(str.isalnum, line))]
        if len({*short, *edits}) >= len(filled) * (0.6 if edits else 1):
            edits = dict.fromkeys(short, "") | edits
            if not filled and (self._rules.prompt or not "".join(lines).strip("\n -*+.[]")):
                is_bare = not self._rules.prompt or self._is_stock_heading(section)
                edits = {n: "" for n, line in enumerate(lines) if line.strip() and is_bare}
        position = len(self.removed)
        is_edited = edits or (self._rules.prompt and any(self._gaps.values()))
        text = self._edited(lines, edits, section.text_line) if is_edited else section.text
        has_lost = text != section.text
        if has_lost and section.level:
            self.is_ragged |= 0 < 2 * letters(text) < letters(section.text)
        children = [
            self.strip(child, keeps_title and not section.level) for child in section.children
        ]
        below = "".join(child for child, _ in children)
        if self._is_copy and children and not children[0][0] and self._is_lead_in(text, section):
            self.removed.append(text.strip())
            self.unknown.append(
                Removal(section.text_line + len(text) - len(text.lstrip("\n")), text.strip(), False)
            )
            text, has_lost = "\n", True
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

    def _is_lead_in(self, text: str, section: Section) -> bool:
        """Whether all that a section says is one line that announces the bank's files."""
        is_one_line = "\n" not in text.strip() and opens_a_list(text) and text == section.text
        return is_one_line and self._is_on_bank(text) and not self._rules.held

    def _is_adopted(self, section: Section) -> bool:
        """Whether the owner reworded the opening of a stock section on some other subject."""
        lines, edits, _ = self._edits[id(section)]
        first = next((n for n, line in enumerate(lines) if line.strip()), None)
        if first is None or section.level < 2 or not (rest := edits.get(first, "").strip()):
            return False
        return lines[first].startswith(rest) and not self._is_on_bank(section.title + lines[first])

    def _is_on_bank(self, line: str) -> bool:
        return ".ai/" in line or self._rules.words.has(line, "bank", "order", "amnesia")

    def _is_stock_heading(self, section: Section) -> bool:
        title = section.title
        if not re.search("[A-Z]{4}", title):
            return False
        return is_stock(title, self._rules.known) or self._rules.words.has(title, "order")

    def _sure_edits(self, section: Section) -> tuple[list[str], dict[int, str], set[int]]:
        """A section's lines, what becomes of those that are surely stock, and the doubtful ones."""
        text, rules, top = section.text, self._rules, section.text_line
        if rules.paraphrases and rules.words.has(section.title, "bank"):
            rules = rules._replace(is_on_bank=True)
        is_entry = not rules.prompt and re.search(r"(?:19|20)\d\d", section.heading)
        if is_entry and not may_hold_order(text):
            return [text], {}, set()
        lines = split_lines(text)
        first = front_matter(text).count("\n") if not section.level else 0
        numbers = [
            n
            for n in range(first, len(lines))
            if lines[n] != "\n"
            and (rules.prompt or n < _EDGE or n > len(lines) - _EDGE or may_hold_order(lines[n]))
        ]
        stock = {n for n in numbers if is_stock(lines[n], rules.known)} if rules.known else set()
        if rules.keeps_shapes:  # A fingerprint does not see the folder.
            stock = {n for n in stock if not self._reading.names_other_file(lines[n])}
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
            strategy = strategy_blocks(lines, rules.keeps_command)
            self._stock.update(top + n for n in strategy if not STRATEGY.match(lines[n]))
            self._orders |= {top + n: f"the block {lines[n].strip()}" for n in strategy}
            orders = self._reading.in_section(section.title, lines, edits)
            self._orders |= {top + n: lines[n] for n in orders}
            blocks = file_list(lines, stock, rules.words) if self._is_copy else []
            blocks += [] if stock else update_lists(lines, edits, rules.words)
            edits |= dict.fromkeys([*strategy, *orders, *blocks], "")
        self._stock.update(top + n for n in self._settle_figures(lines, edits, stock))
        self._stock.update(top + n for n in stock)
        return lines, edits, stock - edits.keys()

    def _rest_of(self, line: str, number: int, rules: StockRules) -> str:
        """A line without its stock sentences."""
        if not line.strip():
            return line
        is_telling = (
            ".ai/" in line or rules.is_on_bank or rules.words.may_have(line, "bank", "order")
        )
        if not is_telling and not rules.known:
            return line
        marker = MARKER.match(line)
        start = marker.end() if marker else 0
        parts = sentences(line[start:].rstrip("\n")) if len(line) < 4000 else []
        if not is_telling and len(parts) < 2:
            return line
        is_opener = is_telling and rules.paraphrases and rules.words.has(line, "bank")
        said = [
            is_telling and (is_order(p, rules) or (is_opener and rules.words.has(p, "amnesia")))
            for p in parts
        ]
        known = [
            rules.prompt and fingerprint(part) in rules.known and letters(part) >= DISTINCT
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
        if is_opener and self._is_copy and rules.words.has(line, "amnesia"):
            kept = [part for part in kept if not rules.words.has(part, "reliance")]
        if "".join(kept).count('"') % 2 > line.count('"') % 2:
            return line  # The cut would fall inside a quotation.
        lost = (p for p in parts if p not in kept and fingerprint(p) not in rules.known)
        self._orders[number] = "".join(lost)
        rest = "".join(kept).strip()
        rest = rest.replace("**", "") if rest.count("**") % 2 else rest
        return f"{line[:start]}{rest}\n" if letters(rest) else ""

    def _settle_figures(
        self, lines: list[str], edits: dict[int, str], stock: set[int]
    ) -> list[int]:
        """A figure leaves whole or stays whole. Returns the stock lines of those that leave."""
        leaving: list[int] = []
        rules = self._rules
        may_leave = edits or stock or self._is_copy
        may_leave = may_leave or (rules.paraphrases and any("memory-bank" in x for x in lines))
        for figure in find_figures(lines) if may_leave else ():
            if fingerprint("".join(lines[n] for n in figure.inside)) in rules.known:
                stock.update(figure.inside)
            inside = [n for n in figure.inside if letters(lines[n]) and lines[n][0] != "#"]
            own = [n for n in inside if n not in stock and n not in edits]
            source = "".join(lines[n] for n in figure.span)
            is_sure = any(n in edits for n in inside) or (bool(inside) and not own)
            if figure.is_drawing and self._is_copy:
                is_stock_chart = is_sure and 2 * len(own) <= len(inside)
                has_own_step = any(names_own_file(lines[n]) for n in own)
                leaves = is_diagram(source) or (is_stock_chart and not has_own_step)
            else:
                leaves = is_sure and len(own) <= (0 if rules.keeps_shapes else 0.4 * len(inside))
            if leaves:
                edits.update(dict.fromkeys(figure.span, ""))
                leaving += (n for n in figure.span if n not in own and len(own) < len(inside))
                continue
            stock.difference_update(figure.span)
            # A fence around a whole prompt holds no figure, but text.
            is_text = not rules.keeps_shapes or any(is_sure_order(lines[n], rules) for n in inside)
            for number in figure.span:
                if not is_text or number not in figure.inside:
                    edits.pop(number, None)
        return leaving

    def _edited(self, lines: list[str], edits: dict[int, str], top: int) -> str:
        held, words = self._rules.held, self._rules.words
        edits = {n: new for n, new in edits.items() if top + n not in held}
        edits = with_debris(lines, edits, lambda line: self._is_copy and words.has(line, "bank"))
        edits = {n: new for n, new in edits.items() if top + n not in held}
        if self._rules.keeps_shapes:
            orders = {
                n for n in edits if top + n in self._orders or demands_everything(lines[n], words)
            }
            edits = with_whole_keys(lines, with_whole_lists(lines, edits, orders))
        numbers = {
            n: new for n, new in renumbered(lines, edits, self._gaps).items() if top + n not in held
        }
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
                >= DISTINCT
            ):
                found += run
            run = []
    return found
