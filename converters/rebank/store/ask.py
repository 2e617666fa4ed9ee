"""Runs the user's own command with a prompt on its standard input."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import IO

from rebank.errors import AskError, InputError

SECONDS = 600
_LONGEST_ANSWER = 2**24


def run_command(command: str, prompt: str, tick: Callable[[float], None] | None = None) -> str:
    """What the command printed. `tick` is told the seconds that have passed, once a second."""
    limit = setting("REBANK_ASK_TIMEOUT", SECONDS)
    # Files, and not pipes: a command may never read its prompt, or never stop printing.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as printed,
        tempfile.TemporaryFile() as complaints,
    ):
        given.write(prompt.encode(errors="replace"))
        given.seek(0)
        # The command may start rebank, which must not ask in turn.
        environment = {name: value for name, value in os.environ.items() if name != "REBANK_ASK"}
        process = subprocess.Popen(
            command,
            shell=True,
            stdin=given,
            stdout=printed,
            stderr=complaints,
            env=environment,
            start_new_session=True,
        )
        try:
            fault = _wait(process, limit, (printed, complaints), tick)
        finally:
            _stop(process)
        if not fault and process.returncode:
            last = _text(complaints).strip() or _text(printed).strip()
            fault = f"failed with status {process.returncode}"
            fault += f": {last.splitlines()[-1][:200].rstrip('.')}" if last else ""
        if fault:
            raise AskError(f"--ask: the command {fault}. Nothing was changed.")
        return _text(printed)


def setting(name: str, default: int) -> int:
    """A positive number from the user's environment."""
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or not int(value):
        raise InputError(f"{name}: {value!r} is not a positive whole number.")
    return int(value)


def _wait(
    process: subprocess.Popen[bytes],
    limit: int,
    outputs: tuple[IO[bytes], ...],
    tick: Callable[[float], None] | None,
) -> str:
    """What went wrong before the command ended, if anything did."""
    start = time.monotonic()
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(1)
        if any(os.fstat(output.fileno()).st_size > _LONGEST_ANSWER for output in outputs):
            return f"printed more than {_LONGEST_ANSWER // 2**20} MB"
        if process.returncode is not None:
            return ""
        if (passed := time.monotonic() - start) >= limit:
            return f"gave no answer in {limit} seconds (REBANK_ASK_TIMEOUT sets the limit)"
        if tick:
            tick(passed)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End a shell that still runs, and what it started."""
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _text(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read(_LONGEST_ANSWER).decode(errors="replace")
