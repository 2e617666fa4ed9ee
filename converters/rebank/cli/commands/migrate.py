"""`rebank migrate`."""

from __future__ import annotations

import datetime

import click

from rebank.cli import options
from rebank.cli.running import Mode, run_plan
from rebank.model import Plan
from rebank.operations.migrate import plan_migration

migration_options = options.combine(
    click.option("--compact", is_flag=True, help="Also bring the live files within their caps."),
    click.option("--source", metavar="PATH", help="The bank to import: a folder or a story file."),
    click.option("--keep-source", is_flag=True, help="Leave the old bank's files in place."),
    options.reformat,
    options.date,
    options.date_order,
    options.encoding,
)


@click.command("migrate")
@options.directory
@migration_options
@options.explain
@options.writing
def command(
    directory: str,
    compact: bool,
    source: str | None,
    keep_source: bool,
    reformat: bool,
    date: datetime.date | None,
    date_order: str | None,
    encoding: str | None,
    **mode: bool,
) -> None:
    """Move a project's memory to the v3 layout in .ai/.

    It reads Context Bank v1 and v2, a lone story.md, and the memory banks of Cline, Roo, Kilo,
    Cursor and Copilot.

    \b
    Example:
      rebank migrate --compact --dry-run --explain
    """

    def make_plan() -> Plan:
        return plan_migration(
            directory,
            compact=compact,
            source=source,
            keep_source=keep_source,
            date=date,
            date_order=date_order,
            encoding=encoding,
            reformat=reformat,
        )

    run_plan(directory, make_plan, Mode(**mode))
