"""The conservation check: is every line of one state in another?

It works on text alone and shares no code with readers, passes or writers, so that a bug of theirs
cannot hide itself. docs/guarantees.md lists the rewrites that it accepts.
"""

from __future__ import annotations

import codecs
import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from rebank.model import MissingLine

Tree = Mapping[str, bytes]

_HEADING = re.compile(r"#{1,6}(?=\s|$)")
_BULLET = re.compile(r"^[*+](?=\s|$)")
_RULE = re.compile(r"(?:[-*_] ?){3,}")
_TABLE_RULE = re.compile(r"(?=.*\|)[-|: ]+")
_LOCAL = r"(?![a-zA-Z][a-zA-Z0-9+-]+:(?!\d)|//)"
_TARGET = re.compile(rf"\]\(\s?{_LOCAL}(?:<[^<>]{{0,999}}>|(?:[^()\s]|\([^()\s]*\)){{0,999}})")
_DEFINITION = re.compile(rf"^(\[[^\]^]{{1,999}}\]: ){_LOCAL}(?:<[^<>]*>|\S+)(?=$| [\"'(])")
_ATTRIBUTE = re.compile(rf"\b(src|href)=\"{_LOCAL}[^\"]{{0,999}}\"")
_ESCAPE = re.compile(r"\\(?=[^\w\s]|_)")
_TOKEN = re.compile(r"\d+|(?<=\d)[年月日년월일]|[^\W\d_]+|[^\w\s\-–—:：|,./()\[\]（）【】*]")
_DECISION = re.compile(r"# (.+?)( \(part \d+\))?\n\nDate: (\d{4})-(\d\d)-(\d\d)")
_LOGGED = re.compile(r"<!-- rebank: decision -->\n(### (\d{4}-\d\d-\d\d) - (.+))")
_DATE_UNITS = set("年月日년월일")


def missing_lines(
    before: Tree, after: Tree, encoding: str | None = None, repeats: Collection[str] = ()
) -> list[MissingLine]:
    """The lines of `before` that `after` holds fewer times than they stood.

    `repeats` are sources that `before` may also hold elsewhere. They are counted on their own.
    """
    groups = [{path: data for path, data in before.items() if path not in repeats}]
    if repeats:
        groups.append({path: before[path] for path in repeats if path in before})
    return [line for group in groups for line in _missing(group, after, encoding)]


def count_lines(tree: Tree, encoding: str | None = None) -> int:
    """How many lines the check looks for."""
    texts = (_text(path, data, encoding) for path, data in tree.items())
    return sum(1 for text in texts for line in text.split("\n") if line.strip())


def receivers(sources: Tree, before: Tree, after: Tree, encoding: str | None = None) -> set[str]:
    """The files of `after` that gained text from `sources`, which is a part of `before`."""
    lines = _wording(sources, encoding)
    lines -= _wording({p: data for p, data in before.items() if p not in sources}, encoding)
    text = "\n".join(_text(path, data, encoding) for path, data in sources.items())
    found = set()
    for path, data in after.items():
        if before.get(path) == data:
            continue
        old = _wording({path: before[path]}, encoding) if path in before else set()
        decision = _DECISION.match(_text(path, data, encoding))
        if (_wording({path: data}, encoding) - old) & lines or (decision and decision[1] in text):
            found.add(path)
    return found


def _wording(tree: Tree, encoding: str | None) -> set[str]:
    """Lines that can be traced to their file: headings and rules stand everywhere."""
    texts = (_text(path, data, encoding) for path, data in tree.items())
    lines = (line.strip() for text in texts for line in text.split("\n"))
    return {_key(x) for x in lines if x[:1] not in "#`" and re.search(r"[^\W_]", x)}


def _missing(before: Tree, after: Tree, encoding: str | None) -> Iterator[MissingLine]:
    old = {p: _text(p, data, encoding) for p, data in before.items() if after.get(p) != data}
    new = {p: _text(p, data, encoding) for p, data in after.items() if before.get(p) != data}
    spare = Counter(line.strip() for text in new.values() for line in text.split("\n"))
    unmatched = list(_match_exactly(old, new, spare))
    if not unmatched:
        return
    keys: Counter[str] = Counter()
    for line, count in spare.items():
        if count > 0:
            keys[_key(line)] += count
    dates = _index_decisions(new, keys)
    for candidate in unmatched:
        key = _key(candidate.text)
        if keys[key] > 0:
            keys[key] -= 1
        elif not (_HEADING.match(candidate.text) and _take_decision(key, dates, keys)):
            yield candidate


def _match_exactly(
    old: Mapping[str, str], new: Mapping[str, str], spare: Counter[str]
) -> Iterator[MissingLine]:
    """Use up `spare`. A file's own lines go first, so that a loss is blamed on the right file."""
    moved = []
    for path, text in old.items():
        own = Counter(line.strip() for line in new.get(path, "").split("\n"))
        for number, raw in enumerate(text.split("\n"), 1):
            if not (line := raw.strip()):
                continue
            if own.get(line):
                own[line] -= 1
                spare[line] -= 1
            else:
                moved.append((path, number, line))
    for path, number, line in moved:
        if spare.get(line):
            spare[line] -= 1
        else:
            yield MissingLine(path, number, line)


def _key(line: str) -> str:
    """A line without the differences that are accepted."""
    line = " ".join(line.split())
    if heading := _HEADING.match(line):
        line = re.sub(r" #+$", "", line[heading.end() :]).replace("**", "").strip() or "#"
    elif _RULE.fullmatch(line):
        return "---"
    elif _TABLE_RULE.fullmatch(line):
        return "|-|"
    elif line.startswith("|"):
        line = re.sub(r" ?\| ?", "|", line)
    line = _DEFINITION.sub(r"\1", _TARGET.sub("](", _ATTRIBUTE.sub(r"\1=", line)))
    return _ESCAPE.sub("", _BULLET.sub("-", line))


_Dates = dict[tuple[str, ...], dict[tuple[int, ...], list[str]]]


def _index_decisions(texts: Mapping[str, str], keys: Counter[str]) -> _Dates:
    """The keys of decision titles, by their words and their date."""
    dates: _Dates = defaultdict(lambda: defaultdict(list))
    for text in texts.values():
        for heading, day, title in _LOGGED.findall(text):
            if keys[_key(heading)] > 0:  # The other way round: a decision written into a log.
                keys.update([_key("# " + title), f"Date: {day}"])
        found = _DECISION.match(text)
        if not found or found[2] not in (None, " (part 1)"):
            continue
        key, part = _key("# " + found[1]), _key("# " + found[1] + (found[2] or ""))
        if found[2] and keys[part] > 0:
            keys[part] -= 1
            keys[key] += 1
        dates[tuple(_TOKEN.findall(key))][tuple(map(int, found.group(3, 4, 5)))].append(key)
    return dates


def _take_decision(heading: str, dates: _Dates, keys: Counter[str]) -> bool:
    """Use up a decision whose title and date are all that the heading said."""
    words = tuple(_TOKEN.findall(heading))
    for size in (3, 6):
        for title, date in ((words[size:], words[:size]), (words[:-size], words[-size:])):
            for day in _readings(date) if title in dates else ():
                titles = dates[title].get(day)
                if titles and keys[titles[-1]] > 0:
                    keys[titles.pop()] -= 1
                    return True
    return False


def _readings(words: tuple[str, ...]) -> list[tuple[int, ...]]:
    """The days that some words could mean. Month names are not known here: any may be meant."""
    words = tuple(word for word in words if word not in _DATE_UNITS)
    numbers = [int(word) for word in words if word.isdecimal() and len(word) <= 4]
    if len(words) != 3 or len(numbers) < 2:
        return []
    if len(numbers) == 2:
        return [(max(numbers), month, min(numbers)) for month in range(1, 13)]
    first, second, third = numbers
    return [(first, second, third), (third, second, first), (third, first, second)]


def _text(path: str, data: bytes, encoding: str | None) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode(encoding or "utf-8", "backslashreplace")
    if path.endswith(".json"):
        text = _export_text(text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _export_text(text: str) -> str:
    """The decoded strings of a JSON export. Any other JSON file counts by its lines."""
    try:
        export = json.loads(text)
    except (ValueError, RecursionError):
        return text
    if not isinstance(export, dict) or export.get("schema") != "rebank.bank":
        return text
    return "\n".join(_strings(export))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("title"), str):
            yield f"# {value['title']}"
            yield f"Date: {value.get('date') or '0000-00-00'}"
        for name, item in value.items():
            if name in ("heading", "text") and isinstance(item, str):
                yield item
            else:
                yield from _strings(item)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
