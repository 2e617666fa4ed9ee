"""The command line: options and printing, and no logic."""

from __future__ import annotations

import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from rebank import __version__
from rebank.cli.output import echo
from rebank.errors import RebankError


class _Commands(click.Group):
    """Imports a command only when it is used, because hooks pay for every import."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = os.listdir(os.path.join(os.path.dirname(__file__), "commands"))
        return sorted(name[:-3] for name in names if name.endswith(".py") and name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"rebank.cli.commands.{cmd_name}").command
        return command

    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        if args is None:  # A process of our own.
            if sys.getfilesystemencoding() == "ascii":  # It could name no Korean file.
                os.execv(sys.executable, [sys.executable, "-Xutf8", "-m", "rebank", *sys.argv[1:]])
            gc.set_threshold(50_000)  # A run makes many objects and almost no garbage.
        return super().main(args, *more, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RebankError as error:
            echo(f"rebank: {error}", err=True)
            ctx.exit(1)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            echo(f"rebank: {error.filename or 'the output'}: {error.strerror}.", err=True)
            sys.stdout = None  # Or Python tries to flush it once more.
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
