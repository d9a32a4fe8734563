"""The commands, as click sees them."""

from importlib import import_module
from typing import Any

import click

import kqlint
from kqlint.cli.failures import failure_status
from kqlint.text.words import closest

_COMMANDS = ("check", "explain", "diff", "map", "migrate", "snapshot", "rules", "server")


class _Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            command: click.Command = getattr(import_module(f"kqlint.cli.{cmd_name}"), cmd_name)
            return command
        if not ctx.resilient_parsing and (meant := closest(cmd_name, _COMMANDS)):
            ctx.fail(f"No such command {cmd_name!r}. Did you mean {meant!r}?")
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (Exception, KeyboardInterrupt) as error:
            ctx.exit(failure_status(error))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(kqlint.__version__, prog_name="kqlint", message="%(prog)s %(version)s")
def cli() -> None:
    """Tells you what a cluster with Kueue will do with your manifests, before you apply them."""
