"""The measurements. Each gives the cost of kqlint, and of what it is held against."""

import shutil
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks.builds import write_builds
from benchmarks.repository import CHANGED_JOB, SNAPSHOT, Shape, write_repository
from benchmarks.strict_schemas import LOCATION, write_strict_schemas
from benchmarks.timing import Cost, Work, in_turns

KQLINT = shutil.which("kqlint", path=Path(sys.executable).parent) or "kqlint"

Pair = tuple[Cost, Cost]


class Bench:
    """`size` is the number of documents in the main repository, to which the other sizes are in proportion."""

    def __init__(self, home: Path, kubeconform: str, size: int, rounds: int) -> None:
        self.home, self.size, self.rounds = home, size, rounds
        self._kubeconform = kubeconform

    def check(self, name: str, shape: Shape) -> Work:
        """Of a new repository. The output must name every workload that was given a fault."""
        faulty = write_repository(self.home / name, shape)
        return Work(self.home / name, [[KQLINT, "check"]], ["Checked ", *(f"/{each} " for each in faulty)])

    @cached_property
    def project(self) -> Work:
        return self.check("project", Shape(self.size))

    def kubeconform(self, folder: Path, path: str, documents: int) -> Work:
        write_strict_schemas(self.home / "schemas")
        options = ["-strict", "-summary", "-ignore-missing-schemas", "-ignore-filename-pattern", f"kqlint.y|{SNAPSHOT}"]
        location = ["-schema-location", str(self.home / "schemas" / LOCATION)]
        return Work(folder, [[self._kubeconform, *options, *location, path]], [f" {documents} resource", "Errors: 0"])

    def pair(self, ours: Work, theirs: Work, times: int = 1) -> Pair:
        first, second = in_turns([ours, theirs], self.rounds * times)
        return first, second


def _project(bench: Bench) -> Pair:
    return bench.pair(bench.project, bench.kubeconform(bench.project.folder, ".", bench.size))


def _one_file(bench: Bench) -> Pair:
    folder = bench.home / "one"
    folder.mkdir()
    shutil.copy(bench.project.folder / CHANGED_JOB, folder / "job.yaml")
    ours = Work(folder, [[KQLINT, "check", "job.yaml"]], ["Checked 1 object"])
    return bench.pair(ours, bench.kubeconform(folder, "job.yaml", 1), times=10)


def _changed_job(bench: Bench) -> Pair:
    ours = Work(bench.project.folder, [[KQLINT, "check", CHANGED_JOB]], ["Checked 1 object"])
    return bench.pair(ours, bench.kubeconform(bench.project.folder, ".", bench.size))


def _tenfold(bench: Bench) -> Pair:
    return bench.pair(bench.check("tenfold", Shape(10 * bench.size)), bench.project)


def _large_cluster(bench: Bench) -> Pair:
    """What the workloads add to a run that reads and judges the same queues and nodes, with one workload."""
    clusters = (Shape(bench.size, bench.size // 20, bench.size // 2, True), Shape(bench.size, 50, 50, True))
    shapes = [cluster._replace(size=size) for cluster in clusters for size in (cluster.size, 1)]
    costs = in_turns([bench.check(f"cluster-{number}", shape) for number, shape in enumerate(shapes)], bench.rounds)
    large, small = (Cost(a.wall - b.wall, a.cpu - b.cpu, a.memory) for a, b in (costs[:2], costs[2:]))
    return large, small


def _builds(bench: Bench) -> Pair:
    folder = bench.home / "builds"
    overlays, charts = write_builds(folder, bench.size * 3 // 100, bench.size // 100)
    renders = [
        *(["kustomize", "build", str(each)] for each in overlays),
        *(["helm", "template", str(each)] for each in charts),
    ]
    return bench.pair(Work(folder, [[KQLINT, "check"]], ["workloads) in"]), Work(folder, renders, ["kind: Job"]))


def _migrate(bench: Bench) -> Pair:
    """`--check` does all but write, so that every round has the same work."""
    check = bench.check("v1beta1", Shape(bench.size, v1beta1=True))
    return bench.pair(Work(check.folder, [[KQLINT, "migrate", "--check"]], ["queues.yaml"]), check)


class Trial(NamedTuple):
    """`goal` is the largest ratio of wall times that will do."""

    work: str
    against: str
    goal: float
    measure: Callable[[Bench], Pair]


TRIALS = {
    "project": Trial("The whole project", "kubeconform", 0.5, _project),
    "file": Trial("One file, cold start", "kubeconform", 1.5, _one_file),
    "changed": Trial("One changed Job in the project", "kubeconform on the project", 0.1, _changed_job),
    "tenfold": Trial("Ten times the documents", "the project", 11, _tenfold),
    "cluster": Trial("Workloads in a large cluster", "a small cluster", 1.5, _large_cluster),
    "builds": Trial("Overlays and charts", "rendering them all", 0.2, _builds),
    "migrate": Trial("`migrate`", "`check`", 1, _migrate),
}
