"""Time kqlint beside kubeconform on generated repositories, and print the table in Markdown."""

import argparse
import os
import platform
import shutil
import tempfile
from pathlib import Path

from benchmarks.trials import TRIALS, Bench, Pair, Trial

_COLUMNS = ("Work", "Against", "Wall ratio", "Goal", "CPU ratio", "Memory ratio", "Wall (s)", "CPU (s)", "Memory (MB)")


def _row(trial: Trial, costs: Pair) -> list[str]:
    wall, cpu, memory = (ours / theirs for ours, theirs in zip(*costs, strict=True))
    goal = f"{trial.goal}, {'met' if wall <= trial.goal else 'missed'}"
    figures = (
        f"{ours:.{digits}f} / {theirs:.{digits}f}" for ours, theirs, digits in zip(*costs, (2, 2, 0), strict=True)
    )
    return [trial.work, trial.against, f"{wall:.2f}", goal, f"{cpu:.2f}", f"{memory:.2f}", *figures]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--kubeconform", required=True, help="the program")
    parser.add_argument("--size", type=int, default=10_000, help="documents in the project (default: 10000)")
    parser.add_argument("--rounds", type=int, default=5, help="take the median of so many runs (default: 5)")
    parser.add_argument("--only", action="append", choices=list(TRIALS), help="run just this trial; repeatable")
    arguments = parser.parse_args()
    trials = arguments.only or list(TRIALS)
    for program in (arguments.kubeconform, *(("kustomize", "helm") if "builds" in trials else ())):
        if not shutil.which(program):
            parser.error(f"cannot find {program}")
    if arguments.size < 500 or arguments.rounds < 1:
        parser.error("it takes at least 500 documents and 1 round")
    kubeconform = os.path.abspath(shutil.which(arguments.kubeconform) or "")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print(f"| {' | '.join(_COLUMNS)} |\n{'|---' * len(_COLUMNS)}|")
    with tempfile.TemporaryDirectory(prefix="kqlint-benchmark-") as home:
        bench = Bench(Path(home), kubeconform, arguments.size, arguments.rounds)
        for trial in map(TRIALS.__getitem__, trials):
            print(f"| {' | '.join(_row(trial, trial.measure(bench)))} |", flush=True)


if __name__ == "__main__":
    main()
