"""`rebank compact`."""

from __future__ import annotations

import datetime

import click

from rebank.cli import options
from rebank.cli.running import Mode, run_plan
from rebank.model import Plan
from rebank.operations.compact import plan_compaction


@click.command("compact")
@options.directory
@click.option(
    "--period",
    "periods",
    metavar="NAME",
    multiple=True,
    help="In an OpenClaw workspace, also archive the finished operations/NAME/. Repeatable.",
)
@options.date_option(
    "--date", help="The day to name archive files after and count logs' ages from. Default: today."
)
@options.date_order
@options.encoding
@options.explain
@options.writing
def command(
    directory: str,
    periods: tuple[str, ...],
    date: datetime.date | None,
    date_order: str | None,
    encoding: str | None,
    **mode: bool,
) -> None:
    """Bring the live files within their caps, and archive the overflow.

    \b
    Examples:
      rebank compact --dry-run --explain
      rebank compact ~/.openclaw/workspace --period 2026-Q1
    """

    def make_plan() -> Plan:
        return plan_compaction(
            directory, date=date, date_order=date_order, encoding=encoding, periods=periods
        )

    run_plan(directory, make_plan, Mode(**mode))
