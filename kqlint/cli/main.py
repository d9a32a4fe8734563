"""The entry point: finds the command, and turns whatever goes wrong into a message and an exit status."""

import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

import kqlint
from kqlint.errors import CannotRun
from kqlint.report.style import printable

CANNOT_RUN, BUG, INTERRUPTED = 2, 3, 130
_COMMANDS = ("check", "explain", "diff", "map", "migrate", "snapshot", "rules")


class _Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"kqlint.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except CannotRun as error:
            click.echo("\n".join(map(printable, f"kqlint: {error}".split("\n"))), err=True)
            ctx.exit(CANNOT_RUN)
        except KeyboardInterrupt:
            click.echo("\nkqlint: interrupted", err=True)
            ctx.exit(INTERRUPTED)
        except Exception as error:
            click.echo(_bug_report(error), err=True)
            ctx.exit(BUG)


def _bug_report(error: Exception) -> str:
    import traceback

    if os.environ.get("KQLINT_DEBUG"):
        return "".join(traceback.format_exception(error))
    summary = printable(f"{type(error).__name__}: {error}".strip().split("\n")[-1])
    return f"kqlint: this is a bug in kqlint: {summary}\nPlease report it, with the output under KQLINT_DEBUG=1."


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(kqlint.__version__, prog_name="kqlint", message="%(prog)s %(version)s")
def cli() -> None:
    """Tells you what a cluster with Kueue will do with your manifests, before you apply them."""


def main() -> None:
    # A run makes millions of small objects and drops few, so collecting as often as usual is a third of its time.
    gc.set_threshold(200_000, 50, 100)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    cli(prog_name="kqlint")
