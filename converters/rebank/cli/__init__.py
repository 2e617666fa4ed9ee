"""The command line: options and printing, and no logic."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import click

from rebank import __version__
from rebank.cli.output import echo
from rebank.errors import RebankError

# Each command is `command` in the module of its name, imported only when it is used.
COMMANDS = ("migrate", "compact", "verify", "undo")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"rebank.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RebankError as error:
            echo(f"rebank: {error}", err=True)
            ctx.exit(1)
        except KeyboardInterrupt:
            echo("\nrebank: interrupted. A run that had not finished was rolled back.", err=True)
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "-V", "--version", message="%(version)s")
def main() -> None:
    """Keep the Markdown memory of AI agents small, and lose none of it.

    \b
    Example:
      rebank migrate --compact
    """
