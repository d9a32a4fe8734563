"""Record CASE.json beside each CASE.yaml, from a control plane and a Kueue that this starts and stops."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from kqlint.text.values import Fields
from tools.recorder.case import record
from tools.recorder.cluster import Cluster, Programs

# What the cluster said is shown, and not stored: the words are not ours, and they vary from run to run.
_SHOWN_ONLY = ("said", "warned")


def stored(verdicts: list[Fields]) -> str:
    rows = (json.dumps({key: value for key, value in each.items() if key not in _SHOWN_ONLY}) for each in verdicts)
    return "[\n" + ",\n".join(rows) + "\n]\n"


def _record(case: Path, cluster: Cluster, times: int) -> None:
    runs = [record(case.read_text(encoding="utf-8"), cluster) for _ in range(times)]
    for each in runs[0]:
        if each["outcome"] != "ok" or "queued" in each:
            print(f"{case}: {each['kind']}/{each['name']}: {each['outcome']} {each.get('said', '')}", flush=True)
    if len(set(map(stored, runs))) > 1:
        raise RuntimeError("the runs disagree")
    case.with_suffix(".json").write_text(stored(runs[0]), encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.recorder", description=__doc__)
    parser.add_argument("--kueue", required=True, type=Path, help="Kueue's manager program")
    parser.add_argument("--install", required=True, type=Path, help="that release's manifests.yaml")
    parser.add_argument("--crds", type=Path, help="a folder with the CRDs of the other job kinds")
    parser.add_argument(
        "--operator",
        nargs=2,
        action="append",
        default=[],
        type=Path,
        metavar=("PROGRAM", "MANIFESTS"),
        help="a job operator's program and its install manifests; may be repeated",
    )
    parser.add_argument("--times", type=int, default=2, help="keep a case only if so many runs agree (default: 2)")
    parser.add_argument("cases", nargs="+", type=Path, metavar="CASE.yaml")
    arguments = parser.parse_args()
    unsteady = 0
    operators = tuple((program.resolve(), manifests) for program, manifests in arguments.operator)
    programs = Programs(arguments.kueue.resolve(), arguments.install, arguments.crds, operators)
    with tempfile.TemporaryDirectory(prefix="recorder-") as home, Cluster(Path(home), programs) as cluster:
        for case in arguments.cases:
            try:
                _record(case, cluster, arguments.times)
            except (RuntimeError, TimeoutError) as error:
                unsteady += 1
                print(f"{case}: not recorded: {error}", file=sys.stderr)
    return int(unsteady > 0)


if __name__ == "__main__":
    sys.exit(main())
