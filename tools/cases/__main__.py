"""Write random cases: `python -m tools.cases FOLDER FIRST_SEED LAST_SEED`."""

import sys
from pathlib import Path

import yaml

from tools.cases.cluster import Cluster
from tools.cases.dice import Dice
from tools.cases.workloads import workload

WORKLOADS_A_CASE = 8


def case(seed: int) -> str:
    dice = Dice(seed)
    cluster = Cluster(dice)
    objects = [*cluster.objects, *(workload(f"w{number}", cluster, dice) for number in range(WORKLOADS_A_CASE))]
    yaml.SafeDumper.ignore_aliases = lambda self, data: True  # type: ignore[method-assign]
    return yaml.safe_dump_all(objects, default_flow_style=None, sort_keys=False, width=120)


def main(folder: str, first: str, last: str) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for seed in range(int(first), int(last) + 1):
        Path(folder, f"seed-{seed:04}.yaml").write_text(case(seed), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
