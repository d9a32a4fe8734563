"""`kqlint check`."""

import os
from collections.abc import Callable
from functools import partial

import click

from kqlint.cli.options import format_option, output_option, paths_argument, project_options
from kqlint.cli.output import emit, progress_line
from kqlint.engine.check import Report, run_check, without_baselined
from kqlint.report.formats import CHECK_FORMATS, renderer
from kqlint.report.style import printable
from kqlint.sources.options import Options
from kqlint.text.words import plural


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
    "--report", "reports", multiple=True, metavar="FORMAT=FILE", callback=_report_files, help="Also write this report."
)
@click.option("--select", multiple=True, metavar="RULES", callback=_rule_list, help="Report only these rules.")
@click.option("--ignore", multiple=True, metavar="RULES", callback=_rule_list, help="Do not report these rules.")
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
def check(
    options: Options,
    format_name: str | None,
    output: str | None,
    reports: dict[str, str],
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    fail_on: str,
    baseline: str | None,
    write_baseline: bool,
    fix: bool,
) -> None:
    """Report what the cluster will refuse, never admit or never run.

    PATH is a file, a folder, or - for stdin. With none, the whole project is checked.
    """
    if fix:
        _fix(
            options, lambda: without_baselined(run_check(options, select, ignore), None if write_baseline else baseline)
        )
    with progress_line() as progress:
        report = run_check(options, select, ignore, progress)
    if write_baseline:
        baseline = _write_baseline(report, baseline, whole=not (options.paths or options.cluster or select or ignore))
    report = without_baselined(report, baseline)
    annotates = output in (None, "-") and os.environ.get("GITHUB_ACTIONS") == "true"
    emit(partial(renderer(format_name or ("github" if annotates else "text")), report), output)
    for file, name in reports.items():
        emit(partial(renderer(name), report), file)
    click.get_current_context().exit(int(_fails(report, fail_on)))


def _fix(options: Options, run: Callable[[], Report]) -> None:
    from kqlint.migrate.fix_files import fix_files

    if "-" in options.paths:
        raise click.UsageError("--fix edits files in place, so it cannot read stdin")
    fixed = 0
    for finding in fix_files(options, run):
        fixed += 1
        click.echo(printable(f"{finding.file}:{finding.line}: fixed {finding.rule}"), err=True)
    click.echo(f"Fixed {plural(fixed, 'finding')}", err=True)


def _fails(report: Report, fail_on: str) -> bool:
    if report.with_severity("error"):
        return True
    if fail_on != "error" and report.with_severity("warning"):
        return True
    return fail_on == "unknown" and bool(report.not_judged)


def _write_baseline(report: Report, given: str | None, whole: bool) -> str:
    """A run on a part of the project adds to the baseline: it cannot tell which other entries still hold."""
    from kqlint.rules.baseline import DEFAULT_NAME, entries_for, read_baseline, write_baseline

    path = given or next(iter(report.baselines), os.path.join(report.root, DEFAULT_NAME))
    earlier = read_baseline(path) if not whole and os.path.exists(path) else []
    write_baseline(path, [*earlier, *entries_for(report.findings, report.root)])
    advice = "" if given or report.baselines else f"; to use it, put `baseline: {DEFAULT_NAME}` in .kqlint.yaml"
    click.echo(f"Wrote {plural(len(report.findings), 'finding')} to {os.path.relpath(path)}{advice}", err=True)
    return path
