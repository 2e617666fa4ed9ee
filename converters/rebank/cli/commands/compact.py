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
@options.date
@options.date_order
@options.encoding
@options.explain
@options.writing
def command(
    directory: str,
    date: datetime.date | None,
    date_order: str | None,
    encoding: str | None,
    **mode: bool,
) -> None:
    """Bring the live files within their caps, and archive the overflow.

    \b
    Example:
      rebank compact --dry-run --explain
    """

    def make_plan() -> Plan:
        return plan_compaction(directory, date=date, date_order=date_order, encoding=encoding)

    run_plan(directory, make_plan, Mode(**mode))
