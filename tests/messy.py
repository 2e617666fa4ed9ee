"""Hypothesis strategies for messy banks.

In a template, `§` becomes a word that no other line has, and `¶` a phrase in the bank's script.
"""

import itertools
import re
from typing import NamedTuple

from hypothesis import strategies as st

MARK = re.compile(r"zq\d+x")
# A phrase, and an old encoding that can hold it.
SCRIPTS = [
    ("the cache keeps each answer", "cp1252"),
    ("캐시는 모든 응답을 보관한다", "cp949"),
    ("缓存保留每个答案。", "gbk"),
    ("キャッシュは答えを保持する。", "shift_jis"),
    ("кэш хранит каждый ответ", "cp1251"),
    ("İstek önbelleği ılık tutar", "cp1254"),
    ("🚀 cafe\u0301 𠮷 שלום", None),
    ("form\x0cfeed\u2028and\x85more\u00a0space", None),
]
TITLES = [
    *("§ ¶", "Current Focus", "Next Steps", "Recent Changes", "Known Issues", "Completed"),
    *("Active Decisions", "Decision", "Rationale", "Open Questions", "Decision: § ¶", "1. §"),
    *(
        "현재 작업 포커스",
        "최근 변경사항",
        "다음 단계",
        "当前状态",
        "最近变更",
        "Недавние изменения",
    ),
    *("2025-03-04 - § ¶", "2025-03-04 - Same title", "[2025-04-05 10:11:12] - §", "2025-02-30 §"),
    *("§ (2024-12-31)", "March 5, 2025: §", "2025年6月29日 §", "2025년 6월 3일 §", "03/04/2025 §"),
    *("2025-01-02", "2025-01-02 to 2025-01-09 §", "YYYY-MM-DD - Title", "ADR-007: §", "✅ §"),
    *("**2025-05-06** — **§**", "2025-05-07 - ../../§/.git", "2025-05-08 - § (part 1)", "§ ##", ""),
    *("2025-05-09 - [§](progress.md)", "2025-05-10 - C# §", "2025-05-11 - -5 §", "Previous focus"),
]
BLOCKS = [
    *("§ ¶", "§ ¶\n§ ¶  \n§", "The same line.", "- § ¶", "* §\n  * §\n\t+ §", "1. §\n2) §"),
    *("- [ ] § ¶", "- [x] § ¶", "- [x] §\n  - [ ] §", "- ✅ §\n- 🚧 §", "- 2025-02-03: § ¶"),
    *("[2025-04-05 10:11:12] - § ¶", "**Date:** 2025-03-09", "Date: 2025-03-04", "**§**: ¶"),
    *("- **Decision:** §\n- **Why:** §", "**Next steps:**\n- §", "Last updated: 2025-06-01 §"),
    *("---", "***", "§\n---", "§\n===", "> § ¶\n> ## §", "    § indented", "<!-- §\n## § -->"),
    *("```py\n# §\n\n### 2025-01-01 - §\n```", "~~~\n```\n§\n~~~", "```\n§ never closed"),
    *("````md\n```\n## §\n```\n````", "- §\n  ```\n  # §\n  ```", "<details>\n\n§\n\n</details>"),
    "| Date | Decision |\n|---|---|\n| 2025-01-05 | § ¶ |\n| 2025-01-06 | § |",
    *("| a | b |\n|:-|-:|\n| § | ¶ |", "§ [see](progress.md#next-steps)", "§ [r][ref]", "§ [[w]]"),
    *("[ref]: ../README.md", "§ ![i](<a b.png>) <https://example.com/§>", "§[^1]\n\n[^1]: §"),
    *("§ in `memory-bank/progress.md`", "§ in .ai/story.md", "\x1b[31m§\x07", "§ \\* \\_ &amp;"),
    "\n".join("  " * depth + "- §" for depth in range(12)),
]
# Each is long enough to pass a cap.
BULK = [
    "- [x] § ¶\n" * 90,
    "- [ ] § ¶\n" * 90,
    "- § ¶ ¶ ¶ ¶ ¶ ¶ ¶ ¶\n" * 100,
    "§ ¶ ¶ ¶. ¶ ¶ ¶ ¶.\n\n" * 50,
    "§ " + "¶. " * 400 + "§",
    "§ " + "y" * 9000,
    "```\n" + "§ = ¶ ¶ ¶\n" * 90 + "```",
    "| a | b |\n|---|---|\n" + "| § | ¶ ¶ ¶ |\n" * 90,
    "".join(f"### 2025-01-{day:02} - §\n\n§ ¶\n\n" for day in range(1, 29)),
]
_CLINE = ["activeContext", "progress", "projectbrief", "techContext", "systemPatterns"]
_LIVE = [".ai/rules", ".ai/active-context", ".ai/roadmap", ".ai/architecture"]
# The files that each format has, and those that it may have.
LAYOUTS = [
    ([f"memory-bank/{n}" for n in _CLINE[:3]], [f"memory-bank/{n}" for n in (*_CLINE[3:], "메모")]),
    (
        [f"memory-bank/{name}" for name in ("activeContext", "progress", "decisionLog")],
        ["memory-bank/productContext", "memory-bank/tasks", "memory-bank/archive/old", "README"],
    ),
    (
        [f".kilocode/rules/memory-bank/{name}" for name in ("brief", "context", "tech")],
        [f".kilocode/rules/memory-bank/{name}" for name in ("product", "architecture", "tasks")],
    ),
    ([*_LIVE[:2], ".ai/story"], [*_LIVE[2:], ".ai/archive/story-2025-01-01", "AGENTS", "CLAUDE"]),
    ([*_LIVE[:3], ".ai/story/2025-03-04-same-title"], [_LIVE[3], ".ai/docs/backlog", "AGENTS"]),
    (["story"], ["CLAUDE"]),
]
WORKSPACE = (
    ["MEMORY", "SOUL", "AGENTS", "memory/2025-01-05"],
    ["USER", "memory/2025-01-06-notes", "memory/2026-05-31", "memory/topic", "learnings/a"],
)


class MessyBank(NamedTuple):
    """A project's files as text and as bytes, and what `--encoding` must say."""

    texts: dict
    files: dict
    encoding: str | None

    def __repr__(self):
        short = {path: data if len(data) < 600 else data[:600] for path, data in self.files.items()}
        return f"MessyBank({short!r}, encoding={self.encoding!r})"


def _heading(level, title):
    return f"{'#' * level} {title}".rstrip()


_headings = st.builds(_heading, st.sampled_from([2, 3, 2, 3, 1, 4, 6]), st.sampled_from(TITLES))
_blocks = st.sampled_from(BLOCKS)
_MARKS = [*"#-*>|`~[]()<_=:\\!1. \t\n", "§", " § ", "¶", "## ", "- ", "```", "2025-03-04", "[x] "]
_noise = st.lists(st.sampled_from(_MARKS), max_size=12).map("".join)
# `map` keeps the repeats apart, so that plain blocks and headings are drawn most often.
_pieces = st.one_of(
    _blocks, _headings, _blocks.map(str), _headings.map(str), _noise, st.sampled_from(BULK)
)
_documents = st.lists(st.tuples(_pieces, st.sampled_from(["\n\n", "\n", "\n \n\n"])), max_size=14)


@st.composite
def banks(draw, layouts=LAYOUTS):
    required, optional = draw(st.sampled_from(layouts))
    phrase, legacy = draw(st.sampled_from(SCRIPTS))
    legacy = legacy if draw(st.integers(0, 3)) == 3 else None
    numbers, texts, files = itertools.count(), {}, {}
    for name in [*required, *(name for name in optional if draw(st.booleans()))]:
        text = draw(st.sampled_from(["# §\n\n", "", "---\ntitle: §\n---\n"]))
        text += "".join(piece + gap for piece, gap in draw(_documents))
        text = re.sub("§", lambda _: f"zq{next(numbers)}x", text).replace("¶", phrase)
        text = text.rstrip("\n") if draw(st.booleans()) else text
        encoding = legacy or draw(st.sampled_from(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
        text = text.encode(encoding, "replace").decode(encoding)
        ends = itertools.cycle(draw(st.sampled_from([["\n"], ["\r\n"], ["\n", "\r\n"], ["\r"]])))
        texts[f"{name}.md"] = text
        files[f"{name}.md"] = re.sub("\n", lambda _, e=ends: next(e), text).encode(encoding)
    return MessyBank(texts, files, legacy)
