"""Each part measures one promise, and yields its figures."""

from __future__ import annotations

import datetime
import itertools
import os
import re
import shlex
import statistics
import subprocess
import sys
from collections.abc import Iterator

from inputs import SMALL, corpus, speed_script
from measure import (
    Failed,
    Figure,
    Settings,
    Tree,
    Usage,
    folder_of,
    measure,
    median,
    migration,
    write_tree,
)

_STALL_SECONDS = 5
_PLACES = {
    "story": ".ai/story.md",
    "active file": ".ai/active-context.md",
    "AGENTS.md": "AGENTS.md",
}
_FILLERS = {"words": "some word ", "[": "[", ">": ">", "backticks": "`"}


def ratios(settings: Settings) -> Iterator[Figure]:
    """`migrate --compact` beside a floor that only parses and writes."""
    script = speed_script(settings).__file__
    for banks, scale, limit in (("ab", 1, 0.75), ("cd", 1, 1.3), ("a", settings.scaled(10), 0.45)):
        options = f"--banks {banks} --scale {scale} --runs {settings.runs} --limit {limit}"
        command = [sys.executable, "-B", str(script), "--command", shlex.quote(settings.rebank)]
        result = subprocess.run(command + options.split(), capture_output=True, text=True)
        each = re.findall(r"^(\w): .* ([\d.]+ s), ([\d.]+) x floor(.*)", result.stdout, re.M)
        value = "; ".join(
            f"{bank} {ratio} x ({time}){faults}" for bank, time, ratio, faults in each
        )
        if "worst:" not in result.stdout:
            value += " " + (result.stderr or result.stdout).strip().rpartition("\n")[2]
        name = f"speed.py --banks {banks} --scale {scale}"
        yield Figure(name, value.strip(), f"at most {limit} x the floor", not result.returncode)


def growth(settings: Settings) -> Iterator[Figure]:
    """Time and memory at the size of the largest bank, and at ten times that."""
    speed, projects = speed_script(settings), corpus(settings)

    def usage(times: int) -> Usage:
        sizes = [settings.scaled(size) * times for size in speed.BANKS["a"]]
        bank = speed.make_bank(projects, *sizes)
        return median(migration(settings, bank, sizes[2]) for _ in range(settings.runs))

    base = median(migration(settings, SMALL) for _ in range(settings.runs))
    one, ten = usage(1), usage(10)
    for name, unit, fixed, small, large in zip(
        ("time", "memory"), ("s", "MB"), base, one, ten, strict=True
    ):
        factor = (large - fixed) / (small - fixed) if small > fixed else float("inf")
        value = f"{factor:.1f} x ({small:.2f} to {large:.2f} {unit}, less {fixed:.2f} to start)"
        yield Figure(f"{name} for 10 x the text", value, "at most 15 x", factor <= 15)
    yield Figure("peak memory", f"{ten.megabytes:.0f} MB", "under 250 MB", ten.megabytes < 250)


def entries(settings: Settings) -> Iterator[Figure]:
    """10,000 entries with one date and one title, against 10,000 distinct ones."""
    number, first = settings.scaled(10_000), datetime.date(1990, 1, 1)

    def seconds(headings: Iterator[str]) -> float:
        story = "".join(f"### {next(headings)}\n\nReason {n}.\n\n" for n in range(number))
        return migration(settings, SMALL | {".ai/story.md": f"# Story\n\n{story}"}, number).seconds

    pairs = [
        (
            seconds(itertools.repeat(f"{first} - Choice")),
            seconds(f"{first + datetime.timedelta(n)} - Choice {n}" for n in itertools.count()),
        )
        for _ in range(settings.runs)
    ]
    yield _ratio(f"{number:,} equal entries against distinct", pairs, at_most=2)


def lines(settings: Settings) -> Iterator[Figure]:
    """A megabyte on one line, in each kind of file."""
    size = settings.scaled(2**20)
    for (place, path), (kind, filler) in itertools.product(_PLACES.items(), _FILLERS.items()):
        tree = SMALL | {path: f"{SMALL[path]}\n{filler * (size // len(filler))}\n"}
        try:
            seconds = migration(settings, tree, timeout=12 * _STALL_SECONDS).seconds
            value, holds = f"{seconds:.2f} s", seconds <= _STALL_SECONDS
        except Failed as error:
            value, holds = str(error), False
        name = f"{size:,} bytes of {kind} in the {place}"
        yield Figure(name, value, f"at most {_STALL_SECONDS} s", holds)


def batch(settings: Settings) -> Iterator[Figure]:
    """`batch migrate` on 1,000 copies from the corpus, against `xargs -P2`. Each runs once."""
    projects = list(corpus(settings).values())
    number = settings.scaled(1_000)
    fewer = max(number // 10, min(number, len(projects)))  # Both sets hold the largest project.
    options = ("migrate", "--compact", "--yes")
    ours = (settings.rebank, "batch", *options, "--jobs", "2", "--json", "--from", "-")
    many = _over_copies(projects, number, *ours)
    each = _over_copies(projects, number, "xargs", "-0", "-P2", "-n1", settings.rebank, *options)
    factor = each.seconds / many.seconds
    value = f"{factor:.1f} x as fast ({many.seconds:.1f} s against {each.seconds:.1f} s)"
    yield Figure(
        f"batch against xargs -P2, {number:,} projects", value, "at least 5 x", factor >= 5
    )
    few = _over_copies(projects, fewer, *ours)
    yield Figure(
        f"batch's memory, {fewer:,} and {number:,} projects",
        f"{few.megabytes:.1f} MB and {many.megabytes:.1f} MB",
        "at most 10% more",
        many.megabytes <= 1.1 * few.megabytes,
    )


def doctor(settings: Settings) -> Iterator[Figure]:
    """`doctor` on a healthy bank, against `python -c "import click"`."""
    with folder_of(SMALL) as root:
        measure(settings.rebank, "migrate", "--yes", root)
        measure(settings.rebank, "doctor", "--strict", root)
        pairs = [
            (
                measure(settings.rebank, "doctor", root).seconds,
                measure(sys.executable, "-c", "import click").seconds,
            )
            for _ in range(5 * settings.runs)
        ]
    yield _ratio("doctor against importing click", pairs, at_most=3)


def _ratio(name: str, pairs: list[tuple[float, float]], at_most: float) -> Figure:
    """Each pair ran back to back, so that a busy moment slows both."""
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    value = f"{ratio:.2f} x ({ours:.3f} s against {theirs:.3f} s)"
    return Figure(name, value, f"at most {at_most} x", ratio <= at_most)


def _over_copies(projects: list[Tree], number: int, *command: str) -> Usage:
    """Run a command that reads the folders from standard input, on fresh copies."""
    with folder_of({}) as root:
        folders = [root / str(n) for n in range(number)]
        for folder, tree in zip(folders, itertools.cycle(projects)):
            write_tree(folder, tree)
        os.sync()  # Or the first sync of the command pays for the copying.
        usage = measure(*command, stdin="".join(f"{folder}\0" for folder in folders))
        if left := sum(not (folder / ".ai/story").is_dir() for folder in folders):
            raise Failed(f"{left:,} projects were not migrated")
    return usage
