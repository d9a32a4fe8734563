"""`kqlint map`."""

import os
from functools import partial

import click

from kqlint.cli.options import format_option, output_option, paths_argument, project_options
from kqlint.cli.output import emit, progress_line
from kqlint.engine.map import run_map
from kqlint.report.map_html import render_map_html
from kqlint.report.map_json import render_map_json
from kqlint.report.map_mermaid import render_map_markdown, render_map_mermaid
from kqlint.report.map_text import render_map
from kqlint.sources.options import Options

_FORMATS = {
    "text": render_map,
    "html": render_map_html,
    "mermaid": render_map_mermaid,
    "markdown": render_map_markdown,
    "json": render_map_json,
}
_BY_ENDING = {".html": "html", ".mmd": "mermaid", ".md": "markdown", ".json": "json"}


@click.command(short_help="Draw the cohorts, queues and workloads.")
@paths_argument
@format_option(*_FORMATS)
@output_option
@project_options
def map(options: Options, format_name: str | None, output: str | None) -> None:
    """Draw the cohorts, queues and workloads, with each queue's quota and the largest job that it can ever admit.

    PATH is a file, a folder, or - for stdin. The ending of --output picks the format: try `-o map.html`. The exit
    status is 0 whatever the verdicts.
    """
    with progress_line() as progress:
        queue_map = run_map(options, progress)
    implied = _BY_ENDING.get(os.path.splitext(output or "")[1].lower(), "text")
    emit(partial(_FORMATS[format_name or implied], queue_map), output)
