"""What `kqlint check` does. Nothing here imports click."""

import os
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from kqlint.cli.output import emit, progress_line
from kqlint.engine.check import run_check, without_baselined
from kqlint.engine.check_report import Report
from kqlint.report.formats import CHECK_FORMATS, renderer
from kqlint.report.style import printable
from kqlint.sources.options import Options
from kqlint.text.words import plural


class CheckRequest(NamedTuple):
    """`reports` gives the format of each further file to write."""

    options: Options
    format_name: str | None = None
    output: str | None = None
    reports: Mapping[str, str] = {}
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    fail_on: str = "error"
    baseline: str | None = None
    write_baseline: bool = False
    fix: bool = False


def plain_request(arguments: Sequence[str]) -> CheckRequest | None:
    """Parses the few options that hooks use. None for any other command line, which click then parses."""
    paths, flags, format_name = [], set(), None
    words = iter(arguments)
    for word in words:
        if word in ("--closed-world", "--force-exclude", "--no-cache"):
            flags.add(word)
        elif word.partition("=")[0] == "--format":
            format_name = word.partition("=")[2] if "=" in word else next(words, "")
            if format_name not in CHECK_FORMATS:
                return None
        elif word.startswith("-"):
            return None
        else:
            paths.append(word)
    options = Options(
        tuple(paths),
        closed_world="--closed-world" in flags,
        force_exclude="--force-exclude" in flags,
        use_cache="--no-cache" not in flags,
    )
    return CheckRequest(options, format_name)


def check_and_report(request: CheckRequest) -> int:
    """Runs the check, writes its reports, and returns the exit status."""
    if request.baseline or request.write_baseline:
        request = request._replace(options=request.options._replace(silences=True))
    if request.fix:
        _fix(request)
    with progress_line() as progress:
        report = run_check(request.options, request.select, request.ignore, progress)
    baseline = _write_baseline(report, request) if request.write_baseline else request.baseline
    report = without_baselined(report, baseline)
    annotates = request.output in (None, "-") and os.environ.get("GITHUB_ACTIONS") == "true"
    default_format = "github" if annotates else "text"
    emit(partial(renderer(request.format_name or default_format), report), request.output)
    for file, name in request.reports.items():
        emit(partial(renderer(name), report), file)
    return int(_fails(report, request.fail_on))


def _fix(request: CheckRequest) -> None:
    # Loaded here because the editor and its YAML parsers would slow down every other check.
    from kqlint.migrate.fix_files import fix_files

    def run() -> Report:
        report = run_check(request.options, request.select, request.ignore)
        return without_baselined(report, None if request.write_baseline else request.baseline)

    def say(line: str) -> None:
        print(printable(line), file=sys.stderr)

    fixed = 0
    for finding in fix_files(request.options, run, say):
        fixed += 1
        say(f"{finding.file}:{finding.line}: fixed {finding.rule}")
    say(f"Fixed {plural(fixed, 'finding')}")


def _fails(report: Report, fail_on: str) -> bool:
    if report.with_severity("error"):
        return True
    if fail_on != "error" and report.with_severity("warning"):
        return True
    return fail_on == "unknown" and bool(report.not_judged)


def _write_baseline(report: Report, request: CheckRequest) -> str:
    """A run on a part of the project adds to the baseline: it cannot tell which other entries still hold."""
    from kqlint.findings.baseline import DEFAULT_NAME, entries_for, read_baseline, write_baseline

    given, options = request.baseline, request.options
    is_partial = options.paths or options.cluster or request.select or request.ignore
    path = given or next(iter(report.baselines), os.path.join(report.root, DEFAULT_NAME))
    earlier = read_baseline(path) if is_partial and os.path.exists(path) else []
    findings = [*report.findings, *(each.finding for each in report.hidden)]
    write_baseline(path, [*earlier, *entries_for(findings, report.root)])
    advice = "" if given or report.baselines else f"; to use it, put `baseline: {DEFAULT_NAME}` in .kqlint.yaml"
    print(f"Wrote {plural(len(findings), 'finding')} to {os.path.relpath(path)}{advice}", file=sys.stderr)
    return path
