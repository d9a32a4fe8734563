"""`kqlint explain`."""

from functools import partial

import click

from kqlint.cli.options import format_option, output_option, paths_argument, project_options
from kqlint.cli.output import emit, progress_line
from kqlint.engine.explain import run_explain
from kqlint.report.explanation import render_explanation
from kqlint.report.json_format import render_explanation_json
from kqlint.sources.options import Options


@click.command(short_help="Show each object's way through the gates.")
@paths_argument
@format_option("text", "json")
@output_option
@project_options
def explain(options: Options, format_name: str | None, output: str | None) -> None:
    """Show each object's way through the four gates: apply, admit, create pods and schedule.

    PATH is a file, a folder, or - for stdin. The exit status is 0 whatever the verdicts.
    """
    with progress_line() as progress:
        explanation = run_explain(options, progress)
    emit(partial(render_explanation_json if format_name == "json" else render_explanation, explanation), output)
