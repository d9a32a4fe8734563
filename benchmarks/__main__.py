"""Time kqlint beside kubeconform on generated repositories, and print the table in Markdown."""

import argparse
import os
import platform
import shutil
import tempfile
from pathlib import Path

from benchmarks.trials import LONG_TRIALS, TRIALS, Bench, Row

_COLUMNS = ("Work", "Against", "Wall ratio", "Goal", "CPU ratio", "Wall (s)", "CPU (s)", "Memory (MB)")


def _cells(row: Row) -> list[str]:
    wall, cpu, _ = (ours / theirs for ours, theirs in zip(row.ours, row.theirs, strict=True))
    goal = f"{row.goal}, {'met' if wall <= row.goal else 'missed'}"
    figures = (
        f"{ours:.{digits}f} / {theirs:.{digits}f}"
        for ours, theirs, digits in zip(row.ours, row.theirs, (2, 2, 0), strict=True)
    )
    cells = [f"{wall:.{3 if wall < 0.01 else 2}f}", goal, f"{cpu:.2f}", *figures]
    # Of the language server, only the wall time is measured.
    return [row.work, row.against, *("" if "nan" in cell else cell for cell in cells)]


def _absolute(path: str) -> Path:
    if not os.path.exists(path):
        raise argparse.ArgumentTypeError(f"there is no {path}")
    return Path(os.path.abspath(path))


def main() -> None:
    trials = TRIALS | LONG_TRIALS
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--kubeconform", required=True, help="the program")
    parser.add_argument("--earlier", type=_absolute, help="a checkout of another commit of kqlint, to compare with")
    parser.add_argument(
        "--real", type=_absolute, action="append", default=[], help="a file to edit in a git checkout; repeatable"
    )
    parser.add_argument("--size", type=int, default=10_000, help="documents in the project (default: 10000)")
    parser.add_argument("--rounds", type=int, default=3, help="take the median of so many runs (default: 3)")
    parser.add_argument("--only", action="append", choices=list(trials), help="run just this trial; repeatable")
    arguments = parser.parse_args()
    names = arguments.only or list(TRIALS)
    renderers = ("kustomize", "helm") if {"builds", "flux", "real"} & set(names) else ()
    for program in (arguments.kubeconform, *renderers):
        if not shutil.which(program):
            parser.error(f"cannot find {program}")
    if arguments.size < 500 or arguments.rounds < 1:
        parser.error("it takes at least 500 documents and 1 round")
    kubeconform = os.path.abspath(shutil.which(arguments.kubeconform) or "")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print(f"| {' | '.join(_COLUMNS)} |\n{'|---' * len(_COLUMNS)}|")
    with tempfile.TemporaryDirectory(prefix="kqlint-benchmark-") as home:
        bench = Bench(Path(home), kubeconform, arguments.size, arguments.rounds, arguments.earlier, arguments.real)
        for name in names:
            for row in trials[name](bench):
                print(f"| {' | '.join(_cells(row))} |", flush=True)


if __name__ == "__main__":
    main()
