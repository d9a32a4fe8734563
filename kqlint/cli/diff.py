"""`kqlint diff`."""

from functools import partial

import click

from kqlint.cli.options import format_option, output_option, project_options
from kqlint.cli.output import emit, progress_line
from kqlint.engine.diff import run_diff
from kqlint.report.diff_json import render_diff_json
from kqlint.report.diff_markdown import render_diff_markdown
from kqlint.report.diff_text import render_diff
from kqlint.sources.options import Options

_FORMATS = {"text": render_diff, "json": render_diff_json, "markdown": render_diff_markdown}


def _no_stdin(ctx: click.Context, parameter: click.Parameter, paths: tuple[str, ...]) -> tuple[str, ...]:
    if "-" in paths:
        raise click.UsageError("diff compares files with a git revision, so it cannot read stdin")
    return paths


@click.command(short_help="Show which jobs a change stops, frees or moves.")
@click.argument("revision", metavar="REV")
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...", callback=_no_stdin)
@format_option(*_FORMATS)
@output_option
@project_options
def diff(options: Options, revision: str, format_name: str | None, output: str | None) -> None:
    """Show whom a change hits: the verdicts and quotas that differ between the git revision REV and the working tree.

    REV may be `main...`, for the commit at which HEAD left main. With a PATH, only what those files have a part in is
    shown. Exits 1 only when something got worse.
    """
    with progress_line() as progress:
        difference = run_diff(revision, options, progress)
    emit(partial(_FORMATS[format_name or "text"], difference), output)
    click.get_current_context().exit(int(difference.is_worse))
