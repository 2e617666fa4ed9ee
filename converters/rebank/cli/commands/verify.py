"""`rebank verify`."""

from __future__ import annotations

from dataclasses import asdict

import click

from rebank.cli import options
from rebank.cli.output import count, echo, echo_json, echo_notes
from rebank.operations.check import verify
from rebank.operations.reports import report


@click.command("verify")
@options.directory
@click.option(
    "--against",
    metavar="REV_OR_DIR",
    help="The earlier state: a git revision or a folder. Default: before the last run.",
)
@click.option("--decisions-only", is_flag=True, help="With --against, check only the decisions.")
@options.encoding
@options.as_json
def command(
    directory: str, against: str | None, decisions_only: bool, encoding: str | None, as_json: bool
) -> None:
    """Check that every line of an earlier state is still there.

    It lists each missing line and exits 1 if there is one.

    \b
    Example:
      rebank verify --against origin/main
    """
    if decisions_only and against is None:
        raise click.UsageError("--decisions-only needs --against.")
    result = verify(directory, against=against, decisions_only=decisions_only, encoding=encoding)
    checked = count(result.lines_checked, "line")
    if as_json:
        echo_json(report("verify", ok=result.ok, **asdict(result)))
    else:
        echo_notes(result.notes, err=True)
        for missing in result.missing:
            echo(f"{missing.path}:{missing.line}: {missing.text[:300]}")
        if result.ok:
            echo(f"Nothing lost: {checked} checked against {result.against}.", fg="green")
        else:
            echo(f"{len(result.missing):,} of {checked} of {result.against} missing.", fg="red")
    raise SystemExit(0 if result.ok else 1)
