"""Runs kqlint in this process, on text or on a folder, and gives back what its JSON would say."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

from kqlint.cli.commands import cli
from kqlint.engine.check import run_check
from kqlint.engine.explain import run_explain
from kqlint.report.json_format import explanation_fields, report_fields
from kqlint.sources.options import Options

ROOT = Path(__file__).parent.parent


@contextmanager
def inside(folder):
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


@contextmanager
def _piped(text, closed_world, options):
    """Stdin sees the working directory's project, so that is an empty one."""
    with inside(ROOT / "tests" / "empty_project"):
        yield Options(paths=("-",), stdin=text.encode(), closed_world=closed_world, **options)


def report(text, *, closed_world=True, **options):
    """All of `check`'s JSON. `options` are fields of Options, such as `kueue_version=(0, 14)`."""
    with _piped(text, closed_world, options) as given:
        return report_fields(run_check(given))


def check(text, *, closed_world=True, **options):
    """The findings, as `check --format json` gives them."""
    return report(text, closed_world=closed_world, **options)["findings"]


def explain(text, *, closed_world=True, **options):
    """The objects of `explain --format json`, by `Kind/name`."""
    with _piped(text, closed_world, options) as given:
        return {f"{each['kind']}/{each['name']}": each for each in explanation_fields(run_explain(given))["objects"]}


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())


def check_project(folder, files=None, *paths, **options):
    """All of `check`'s JSON in the default mode, for a folder that is made a project and given these files."""
    write_files(folder, files or {})
    Path(folder, ".git").mkdir(exist_ok=True)
    with inside(folder):
        return report_fields(run_check(Options(paths=paths, **options)))


def run(*arguments, folder=".", stdin=None, env=None):
    """The command line, in this process: the result has `exit_code`, `stdout` and `stderr`."""
    with inside(folder):
        quiet = {"GITHUB_ACTIONS": None, "FORCE_COLOR": None, "KQLINT_DEBUG": "1"}
        return CliRunner().invoke(cli, [str(each) for each in arguments], input=stdin, env=quiet | (env or {}))


def needs(*programs):
    """Marks a test to be skipped where an outside program is missing."""
    missing = [program for program in programs if shutil.which(program) is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)} on PATH")


def needs_programs_for(paths):
    """Marks a test of a project with these files as needing the programs that build it."""
    names = {Path(path).name for path in paths}
    programs = {"kustomization.yaml": "kustomize", "Chart.yaml": "helm"}
    return needs(*(program for name, program in programs.items() if name in names))
