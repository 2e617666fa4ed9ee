"""The command line: options and printing, and no logic."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from rebank import __version__
from rebank.cli.output import echo
from rebank.errors import RebankError

_JOBS = {
    "Make a bank small": ("migrate", "compact", "move", "convert", "init", "batch"),
    "Read and write": ("search", "add", "remember", "log", "lesson"),
    "Keep it tidy": ("tidy", "list", "merge", "forget", "restore"),
    "Check and take back": ("doctor", "verify", "snapshot", "undo"),
    "For agents and git": ("mcp", "hook"),
}
# On Windows, click expands `~`, variables and `*` in arguments. It must not touch a user's text.
_TAKE_FOLDERS = ("batch", "compact", "doctor", "mcp", "migrate", "snapshot", "tidy", "undo")


class _Commands(click.Group):
    """Imports a command only when it is used, because hooks pay for every import."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(name for names in _JOBS.values() for name in names)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in _JOBS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(job):
                formatter.write_dl(
                    [(n.ljust(8), c.get_short_help_str(200)) for n, c in commands if c]
                )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"rebank.cli.commands.{cmd_name}").command
        return command

    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:
        if args is None:  # A process of our own.
            if sys.getfilesystemencoding() == "ascii":  # It could name no Korean file.
                os.execv(sys.executable, [sys.executable, "-Xutf8", "-m", "rebank", *sys.argv[1:]])
            if sys.platform == "win32":  # Its pipes get a code page that holds no Korean.
                for stream in (sys.stdout, sys.stderr):
                    if isinstance(stream, io.TextIOWrapper):
                        stream.reconfigure(encoding="utf-8", errors=stream.errors)
            options["windows_expand_args"] = any(name in _TAKE_FOLDERS for name in sys.argv[1:2])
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
