"""`kqlint explain`."""

from functools import partial

import click

from kqlint.cli.options import format_option, output_option, paths_argument, project_options
from kqlint.cli.output import emit, progress_line
from kqlint.engine.explain import run_explain
from kqlint.report.explanation import render_explanation
from kqlint.report.json_format import render_explanation_json
from kqlint.sources.options import Options


@click.command(short_help="Show why each job will or will not run.")
@paths_argument
@format_option("text", "json")
@output_option
@project_options
def explain(options: Options, format_name: str | None, output: str | None) -> None:
    """Show what happens to each object at the four gates: apply, admit, create pods and schedule. For a job, that is
    each flavor that Kueue tries, the quota that it owns and borrows, and the nodes that fit.

    PATH is a file, a folder, or - for stdin. With none, the whole project is explained. The exit status is 0 whatever
    the verdicts.
    """
    with progress_line() as progress:
        explanation = run_explain(options, progress)
    emit(partial(render_explanation_json if format_name == "json" else render_explanation, explanation), output)
