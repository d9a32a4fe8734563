"""Writes a seeded repository: a folder for each team, with its queues and its workloads, a file each."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

import yaml

from benchmarks import cluster
from benchmarks.workloads import application, workload
from kqlint.text.values import Fields

SNAPSHOT = "cluster.snapshot.yaml"
CHANGED_JOB = "teams/team-000/jobs/changed.yaml"

_FAULTY_EVERY = 50
# An application has three documents, so about a tenth of all documents are not Kueue's concern.
_APPLICATION_EVERY = 28


class Shape(NamedTuple):
    """With `nodes`, so many Node manifests replace the snapshot's pools. `size` counts all documents, or else
    with `only_workloads` the workloads.
    """

    size: int
    teams: int = 50
    nodes: int = 0
    only_workloads: bool = False
    v1beta1: bool = False


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def as_yaml(documents: Iterable[Fields]) -> str:
    return yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False, width=120)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_cluster(root: Path, shape: Shape) -> int:
    """Gives the number of documents, without the snapshot and the nodes."""
    files = {
        "platform/flavors.yaml": cluster.flavors(),
        "platform/priorities.yaml": cluster.priority_classes(),
        "platform/cohorts.yaml": cluster.cohorts(shape.teams),
        **{f"teams/{cluster.team_name(team)}/queues.yaml": cluster.queues(team) for team in range(shape.teams)},
    }
    for name, documents in files.items():
        text = as_yaml(documents)
        write(root / name, _as_v1beta1(text) if shape.v1beta1 else text)
    write(root / SNAPSHOT, as_yaml(cluster.snapshot(shape.teams, with_nodes=not shape.nodes)))
    if shape.nodes:
        write(root / "platform/nodes.yaml", as_yaml(cluster.nodes(shape.nodes)))
    write(root / ".kqlint.yaml", f"version: 1\nsnapshot: {SNAPSHOT}\n")
    return sum(map(len, files.values()))


def _as_v1beta1(text: str) -> str:
    return text.replace("/v1beta2", "/v1beta1").replace("cohortName:", "cohort:")


def write_repository(root: Path, shape: Shape, seed: int = 1) -> set[str]:
    """Gives the names of the workloads that have a fault."""
    random, faulty = Random(seed), set()
    definitions = write_cluster(root, shape)
    write(root / CHANGED_JOB, as_yaml([workload(random, cluster.team_name(0), 0, only_job=True)]))
    written = 1 if shape.only_workloads else 1 + definitions
    for number in count(1):
        if written >= shape.size:
            break
        team, has_fault = cluster.team_name(number % shape.teams), random.randrange(_FAULTY_EVERY) == 0
        if number % _APPLICATION_EVERY == 0 and not shape.only_workloads and written + 3 <= shape.size:
            folder, documents = "apps", application(random, team, number)
        else:
            folder, documents = "jobs", [workload(random, team, number, faulty=has_fault)]
            faulty |= {documents[0]["metadata"]["name"]} if has_fault else set()
        write(root / "teams" / team / folder / f"{documents[0]['metadata']['name']}.yaml", as_yaml(documents))
        written += len(documents)
    return faulty
