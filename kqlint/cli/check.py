"""`kqlint check`."""

import os
from typing import Any

import click

from kqlint.cli.checking import CheckRequest, check_and_report
from kqlint.cli.options import format_option, output_option, paths_argument, project_options
from kqlint.report.formats import CHECK_FORMATS


def _rule_list(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(rule for each in given for rule in each.replace(",", " ").split())


def _report_files(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    """The format of each file."""
    files: dict[str, str] = {}
    for each in given:
        name, _, file = each.partition("=")
        if name not in CHECK_FORMATS or file in ("", "-"):
            raise click.BadParameter(f"write FORMAT=FILE, not {each!r}; the formats are {', '.join(CHECK_FORMATS)}")
        if files.setdefault(os.path.normpath(file), name) != name:
            raise click.BadParameter(f"{file!r} is named for two formats")
    return files


@click.command(short_help="Report what the cluster will refuse or never run.")
@paths_argument
@format_option(*CHECK_FORMATS)
@output_option
@click.option(
    "--report",
    "reports",
    multiple=True,
    metavar="FORMAT=FILE",
    callback=_report_files,
    help="Also write this report, such as sarif=out.sarif.",
)
@click.option(
    "--select",
    multiple=True,
    metavar="RULES",
    callback=_rule_list,
    help="Report only these rules: ids, separated by commas.",
)
@click.option(
    "--ignore",
    multiple=True,
    metavar="RULES",
    callback=_rule_list,
    help="Do not report these rules. `kqlint rules` lists the ids.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "unknown"]),
    default="error",
    help="Exit 1 on errors (the default), on warnings too, or on anything not judged as well.",
)
@click.option("--baseline", type=click.Path(readable=False), metavar="FILE", help="Leave out the findings in it.")
@click.option("--write-baseline", is_flag=True, help="Accept today's findings: write them to the baseline.")
@click.option("--fix", is_flag=True, help="First make the edits that have one right answer, in place.")
@project_options
def check(**given: Any) -> None:
    """Report what the cluster will refuse, never admit or never run.

    PATH is a file, a folder, or - for stdin. With none, the whole project is checked.
    """
    request = CheckRequest(**given)
    if request.fix and "-" in request.options.paths:
        raise click.UsageError("--fix edits files in place, so it cannot read stdin")
    click.get_current_context().exit(check_and_report(request))
