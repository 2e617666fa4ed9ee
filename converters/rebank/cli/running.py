"""What every command that writes does with its plan: show it, ask, and apply it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from rebank.cli.output import echo, echo_json, echo_notes, folder_argument
from rebank.cli.summary import echo_diff, echo_placements, echo_summary
from rebank.errors import RebankError
from rebank.model import Plan
from rebank.operations.apply import apply, check_visibility, writing
from rebank.operations.reports import plan_report


@dataclass(frozen=True, slots=True)
class Mode:
    """The options that say how a plan is shown and confirmed."""

    yes: bool = False
    dry_run: bool = False
    diff: bool = False
    as_json: bool = False
    allow_ignored: bool = False
    explain: bool = False


def run_plan(
    directory: str,
    make_plan: Callable[[], Plan],
    mode: Mode,
    show: Callable[[Plan, bool], None] = echo_summary,
) -> Plan:
    """`show` prints the plan; its second argument says to use standard error."""
    with ExitStack() as lock:
        recovered = [] if mode.dry_run else lock.enter_context(writing(directory))
        echo_notes(recovered, err=True)
        plan = make_plan()
        if not mode.allow_ignored:
            check_visibility(plan)
        must_ask = not (mode.yes or mode.dry_run or plan.is_empty)
        if must_ask:
            lock.close()  # Nobody else should wait for an answer that may never come.
        if mode.diff:
            echo_diff(plan, mode.as_json)
        if mode.explain and not mode.as_json:
            echo_placements(plan)
        if must_ask or not mode.as_json:
            show(plan, mode.as_json)
        if must_ask:
            confirm("Write these changes?")
        if not mode.dry_run:
            with naming_interruptions():
                late = apply(plan, allow_ignored=mode.allow_ignored)
            echo_notes(late, err=True)
            recovered += late
    status = "unchanged" if plan.is_empty else "dry-run" if mode.dry_run else "applied"
    if mode.as_json:
        echo_json(plan_report(replace(plan, notes=(*recovered, *plan.notes)), status))
    elif status == "dry-run":
        echo("\nThis was a dry run. Nothing was written.")
    elif status == "applied":
        echo(f"\nDone. `rebank undo{folder_argument(directory)}` takes it back.", fg="green")
    return plan


@contextmanager
def naming_interruptions() -> Iterator[None]:
    """Report a Ctrl-C in a commit with the file that was being written."""
    try:
        yield
    except KeyboardInterrupt as interruption:
        for note in getattr(interruption, "__notes__", ()):
            raise RebankError(note) from None
        raise


def confirm(question: str) -> None:
    """Go on only after a yes, typed or piped."""
    sys.stdout.flush()
    sys.stderr.write(f"\n{question} [y/N] ")
    sys.stderr.flush()
    is_terminal = sys.stdin is not None and sys.stdin.isatty()
    try:
        answer = sys.stdin.readline() if sys.stdin else ""
    except (OSError, ValueError):
        answer = ""
    except KeyboardInterrupt:
        sys.stderr.write("\n")
        raise RebankError("Interrupted. Nothing was changed.") from None
    if not is_terminal or not answer:
        sys.stderr.write("\n")
    if not answer and not is_terminal:
        raise RebankError(
            "There is no terminal to ask at. Pass --yes to go on. Nothing was changed."
        )
    if answer.strip().lower() not in ("y", "yes"):
        raise RebankError("Not confirmed. Nothing was changed.")
