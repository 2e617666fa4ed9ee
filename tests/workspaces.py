"""OpenClaw workspaces: the files of fixtures/workspaces/, and a bulk of logs and lessons."""

import datetime

from helpers import ROOT, TODAY, read_tree

BIG_LOG = "memory/2026-05-30.md"
_WORDS = {
    "en": {
        "entry": "Sorted tray {} and wrote its labels.",
        "heading": "Work on shelf {}",
        "decision": "Decision: keep tray {} indoors",
        "open": "- [ ] Call member {}",
        "next": "Next steps",
        "step": "- Dry the beans",
        "lesson": "Lesson {}",
        "long": "Watering",
        "short": "Labels",
    },
    "ko": {
        "entry": "{}번 진열대를 정리하고 이름표를 붙였다.",
        "heading": "{}번 선반 작업",
        "decision": "결정: {}번 진열대는 안에 둔다",
        "open": "- [ ] {}번 손님에게 전화",
        "next": "다음 단계",
        "step": "- 콩 말리기",
        "lesson": "교훈 {}",
        "long": "절임",
        "short": "이름표",
    },
}


def workspace(language):
    """40 logs up to TODAY, one of them of 71 KB; 13 lesson files; two periods."""
    words = _WORDS[language]

    def entries(first, number):
        return "".join(f"- {words['entry'].format(n)}\n" for n in range(first, first + number))

    files = {p: d.decode() for p, d in read_tree(ROOT / "fixtures/workspaces" / language).items()}
    files["MEMORY.md"] += entries(0, 90)
    for age in range(40):
        day = TODAY - datetime.timedelta(age)
        text = f"# {day}\n\n## {words['heading'].format(age)}\n\n{entries(100 + age * 3, 3)}"
        files[f"memory/{day}.md"] = text + f"- {words['decision'].format(age)}\n" * (age % 8 == 0)
    big, number = f"# 2026-05-30\n\n## {words['next']}\n\n{words['step']}\n", 0
    while len(big.encode()) < 71_000:
        big += f"\n## {words['heading'].format(number)}\n\n{entries(1000 + number * 20, 20)}"
        big += f"{words['open'].format(number)}\n" * (number % 10 == 0)
        number += 1
    files[BIG_LOG] = big
    files["memory/2026-04-25.md"] += "\n[policy](../context/policy.md), [next](2026-04-26.md)\n"
    files["memory/2026-05-31.md"] += "\n[earlier](2026-04-25.md#2026-04-25)\n"
    files["memory/contacts.md"] = "# 555-0100\n"
    files["memory/heartbeat-state.json"] = '{"last": "2026-01-01"}\n'
    for n in range(12):
        files[f"learnings/topic-{n}.md"] = f"# {words['lesson'].format(n)}\n\n{entries(500 + n, 1)}"
    files["learnings/general.md"] = (
        f"# General\n\n## {words['long']}\n\n{entries(600, 55)}\n"
        f"## {words['short']}\n\n{entries(700, 2)}"
    )
    files["operations/2026-Q1/report.md"] = "# Q1\n\n[policy](../../context/policy.md)\n"
    files["operations/2026-Q2/report.md"] = "# Q2\n"
    data = {
        "operations/2026-Q1/sales.csv": "날짜,수량\r\n2026-01-05,3\r\n".encode("cp949"),
        "operations/2026-Q1/chart.png": bytes(range(256)),
        "operations/2026-Q1/empty.log": b"",
    }
    return {path: text.encode() for path, text in files.items()} | data
