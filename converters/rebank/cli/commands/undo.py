"""`rebank undo`."""

from __future__ import annotations

from contextlib import ExitStack

import click

from rebank.cli import options
from rebank.cli.output import count, echo, echo_json, echo_notes
from rebank.cli.running import confirm
from rebank.errors import ConflictError
from rebank.operations.apply import Undoing, ends_an_undo, last_run, undo, writing
from rebank.operations.reports import report


@click.command("undo")
@options.directory
@options.yes
@options.dry_run
@options.as_json
def command(directory: str, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Put back the files of the last run, byte for byte.

    Run it again to take back the run before. It refuses if those files were edited since.

    \b
    Example:
      rebank undo --yes
    """
    with ExitStack() as lock:
        recovered = [] if dry_run else lock.enter_context(writing(directory))
        echo_notes(recovered, err=True)
        is_over = ends_an_undo(recovered)
        undoing = Undoing("interrupted run", (), ()) if is_over else last_run(directory)
        if not is_over and not (as_json and (yes or dry_run)):
            restored, removed = count(len(undoing.restored), "file"), len(undoing.removed)
            echo(f"Undo `{undoing.command}`: restore {restored}, remove {removed:,}.", err=as_json)
        if not (yes or dry_run or is_over):
            lock.close()
            confirm("Go on?")
            lock.enter_context(writing(directory))
            if last_run(directory) != undoing:
                raise ConflictError("Another run came in between. Nothing was undone.")
        if not (dry_run or is_over):
            undo(directory)
    if as_json:
        echo_json(report("undo", status="dry-run" if dry_run else "applied", **undoing._asdict()))
    else:
        echo("This was a dry run. Nothing was written." if dry_run else "Done.")
