"""Runs a command and takes its time and memory. It needs a POSIX system."""

from __future__ import annotations

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Tree = Mapping[str, str | bytes]

# A child starts with its parent's peak memory, so a small process starts the command.
_LAUNCHER = """
import os, signal, sys, time
start = time.perf_counter()
pid = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ, setpgroup=0,
                      file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)])
def stop(number, frame):
    os.killpg(pid, signal.SIGKILL)
    print(f"stopped after {sys.argv[1]} s", file=sys.stderr)
signal.signal(signal.SIGALRM, stop)
signal.signal(signal.SIGINT, stop)
signal.alarm(int(sys.argv[1]))
_, status, usage = os.wait4(pid, 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, peak, os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Settings:
    """The options of a run. A `scale` below 1 shrinks the inputs."""

    rebank: str
    acceptance: Path
    scale: float
    runs: int

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))


class Figure(NamedTuple):
    """One measurement beside its target."""

    name: str
    value: str
    target: str
    holds: bool


class Usage(NamedTuple):
    """Wall time, and the peak resident memory of the largest process."""

    seconds: float
    megabytes: float


class Failed(Exception):
    """A command did not do its work, so its time means nothing."""


class Skipped(Exception):
    """A part lacks its input."""


def measure(*command: str | Path, stdin: str = "", timeout: int = 900) -> Usage:
    """Run a command that must succeed."""
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, str(timeout), *map(str, command)]
    result = subprocess.run(launcher, input=stdin, capture_output=True, text=True, check=False)
    seconds, peak, status = result.stdout.split() or ("", "", "unknown")
    if status != "0":
        last = result.stderr.strip().rpartition("\n")[2][:200]
        raise Failed(f"{Path(command[0]).name} {command[1]}: {last or f'status {status}'}")
    return Usage(float(seconds), int(peak) / 1e6)


def median(usages: Iterable[Usage]) -> Usage:
    """The median time and the median memory."""
    return Usage(*map(statistics.median, zip(*usages, strict=True)))


@contextmanager
def folder_of(tree: Tree) -> Iterator[Path]:
    """A temporary folder that holds these files."""
    with tempfile.TemporaryDirectory(prefix="rebank-bench-") as name:
        write_tree(Path(name), tree)
        yield Path(name)


def write_tree(root: Path, tree: Tree) -> None:
    for name, data in tree.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data.encode() if isinstance(data, str) else data)


def migration(settings: Settings, tree: Tree, decisions: int = 0, timeout: int = 900) -> Usage:
    """One `migrate --compact` of a fresh copy. It must give at least so many decision files."""
    with folder_of(tree) as root:
        usage = measure(settings.rebank, "migrate", "--compact", "--yes", root, timeout=timeout)
        made = sum(1 for _ in root.glob(".ai/story/*.md"))
    if made < decisions:
        raise Failed(f"{made:,} decision files were written, of {decisions:,}")
    return usage
