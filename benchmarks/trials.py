"""The measurements. Each gives rows: the cost of kqlint, and of what it is held against."""

import re
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks import growth
from benchmarks.builds import write_builds
from benchmarks.editor import answer_to_an_edit
from benchmarks.flux import JOBS_A_TEAM, write_flux
from benchmarks.repository import CHANGED_JOB, SNAPSHOT, Shape, write_repository
from benchmarks.strict_schemas import LOCATION, write_strict_schemas
from benchmarks.timing import Cost, Work, in_turns, nothing, timed

KQLINT = shutil.which("kqlint", path=Path(sys.executable).parent) or "kqlint"

_CHANGED_QUEUES = "teams/team-007/queues.yaml"


class Row(NamedTuple):
    """`goal` is the largest ratio of wall times that will do."""

    work: str
    against: str
    goal: float
    ours: Cost
    theirs: Cost


class Bench:
    """`size` is the number of documents in the main repository, to which the other sizes are in proportion.

    `earlier` is a checkout of another commit of kqlint, and `real` has a file to edit in each real repository.
    """

    def __init__(
        self, home: Path, kubeconform: str, size: int, rounds: int, earlier: Path | None, real: Sequence[Path]
    ) -> None:
        self.home, self.size, self.rounds, self.earlier, self.real = home, size, rounds, earlier, real
        self._kubeconform = kubeconform
        self._numbers = count(1)

    def cold(self, folder: Path, arguments: str, shows: Sequence[str], before: Callable[[], object] = nothing) -> Work:
        """Each run starts with an empty cache, and fills it."""
        cache = self.home / f"cache-{next(self._numbers)}"

        def prepare() -> None:
            shutil.rmtree(cache, ignore_errors=True)
            before()

        return Work(folder, [[KQLINT, *arguments.split()]], shows, {"KQLINT_CACHE_DIR": str(cache)}, prepare)

    def with_earlier_commit(self, work: Work) -> Work:
        return work._replace(environment={"PYTHONPATH": str(self.earlier)})

    def edit(self, file: Path, pattern: str, replacement: str) -> Callable[[], None]:
        """Each call makes an edit that no run has seen: `{}` in the replacement is a new number."""

        def make() -> None:
            text, made = re.subn(pattern, replacement.format(next(self._numbers)), file.read_text("utf-8"), count=1)
            assert made, f"{file} has nothing to edit"
            file.write_text(text, "utf-8")

        return make

    def check(self, name: str, shape: Shape) -> Work:
        """Of a new repository. The output must name every workload that was given a fault."""
        faulty = write_repository(self.home / name, shape)
        return self.cold(self.home / name, "check", ["Checked ", *(f"/{each} " for each in faulty)])

    @cached_property
    def project(self) -> Work:
        return self.check("project", Shape(self.size))

    def kubeconform(self, folder: Path, path: str, documents: int) -> Work:
        write_strict_schemas(self.home / "schemas")
        options = ["-strict", "-summary", "-ignore-missing-schemas", "-ignore-filename-pattern", f"kqlint.y|{SNAPSHOT}"]
        location = ["-schema-location", str(self.home / "schemas" / LOCATION)]
        return Work(folder, [[self._kubeconform, *options, *location, path]], [f" {documents} resource", "Errors: 0"])

    def costs(self, *works: Work, times: int = 1) -> list[Cost]:
        return in_turns(works, self.rounds * times)


def _project(bench: Bench) -> Iterator[Row]:
    cold, folder = bench.project, bench.project.folder
    job = cold._replace(before=bench.edit(folder / CHANGED_JOB, r"--seed=\d+", "--seed={}"))
    quota = cold._replace(before=bench.edit(folder / _CHANGED_QUEUES, r"nominalQuota: \d+", "nominalQuota: 1{:02}"))
    earlier = [bench.with_earlier_commit(cold._replace(before=nothing))] if bench.earlier else []
    theirs, *ours = bench.costs(bench.kubeconform(folder, ".", bench.size), cold, job, quota, *earlier)
    yield Row(f"{bench.size:,} documents, after one Job was edited", "kubeconform", 0.1, ours[1], theirs)
    yield Row("The same, after one team's quota was edited", "kubeconform", 0.2, ours[2], theirs)
    yield Row("The same, cold, filling the cache", "kubeconform", 0.8, ours[0], theirs)
    if earlier:
        yield Row("The same, cold", "the earlier commit", 1.1, ours[0], ours[3])
    answer = answer_to_an_edit(KQLINT, folder, folder / CHANGED_JOB, bench.home / "cache-editor", 4 * bench.rounds)
    yield Row("The same, an edit to a Job in the editor", "a cold run", 0.03, answer, ours[0])


def _one_file(bench: Bench) -> Iterator[Row]:
    folder = bench.home / "one"
    folder.mkdir()
    shutil.copy(bench.project.folder / CHANGED_JOB, folder / "job.yaml")
    cold = bench.cold(folder, "check job.yaml", ["Checked 1 object"])
    works = [cold, cold._replace(before=nothing), bench.kubeconform(folder, "job.yaml", 1)]
    first, unchanged, theirs, *earlier = bench.costs(
        *works, *([bench.with_earlier_commit(cold)] if bench.earlier else []), times=5
    )
    if earlier:
        yield Row("One file, cold", "the earlier commit", 1.2, first, earlier[0])
    yield Row("One file, unchanged", "kubeconform", 1.0, unchanged, theirs)


def _real_repositories(bench: Bench) -> Iterator[Row]:
    """One cold run each, since those are long. The edit adds a line at the top of the file, in a copy."""
    for file in bench.real:
        root = next(folder for folder in file.parents if (folder / ".git").exists())
        copy = bench.home / root.name
        shutil.copytree(root, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"), copy_function=shutil.copyfile)
        copy.chmod(0o700)
        (copy / ".git").mkdir()
        if (root / ".git/config").is_file():
            shutil.copyfile(root / ".git/config", copy / ".git/config")
        work = bench.cold(copy, "check", ["Checked "])
        cold, printed = timed(work)
        (warm,) = bench.costs(work._replace(before=bench.edit(copy / file.relative_to(root), r"\A", "# edit {}\n")))
        yield Row(f"{root.name}, after one file was edited", "its cold run", 0.05, warm, cold)
        if bench.earlier:
            ours, theirs = _per_1000_objects(cold, printed), _per_1000_objects(*timed(bench.with_earlier_commit(work)))
            yield Row("The same, cold, for each 1,000 objects", "the earlier commit", 1.0, ours, theirs)


def _per_1000_objects(cost: Cost, printed: str) -> Cost:
    """The objects that were checked and those that were passed over: an earlier commit may count them as one."""
    summary = next(line for line in reversed(printed.splitlines()) if line.startswith("Checked "))
    thousands = sum(map(int, re.findall(r"(?:Checked|passed over) (\d+)", summary))) / 1000
    return Cost(cost.wall / thousands, cost.cpu / thousands, cost.memory)


def _flux(bench: Bench) -> Iterator[Row]:
    teams, works = bench.size // 200, []
    for clusters in (20, 2):
        write_flux(bench.home / f"flux-{clusters}", clusters, teams)
        shows = [f"({clusters * teams * JOBS_A_TEAM} workloads)"]
        works.append(bench.cold(bench.home / f"flux-{clusters}", "check", shows))
    large, small = bench.costs(*works)
    yield Row(f"20 Flux clusters of {teams} teams, with charts and Terraform", "2 clusters", 12, large, small)


# What is counted, how many there are for each 10,000 documents, the project, and the command.
_GROWTH: tuple[tuple[str, int, Callable[[Path, int], list[str]], str], ...] = (
    ("sibling clusters that reuse names", 300, growth.write_siblings, "check"),
    ("ignore comments in one file", 1000, growth.write_ignore_comments, "check"),
    ("`--fix` edits in one document", 100, growth.write_fixes, "check --fix"),
    ("missing names, against as many LocalQueues", 500, growth.write_missing_names, "check"),
    ("topology jobs, on ten times as many nodes", 200, growth.write_topology_jobs, "check"),
)


def _growth(bench: Bench) -> Iterator[Row]:
    for what, most, write, arguments in _GROWTH:
        tenth, works = max(2, most * bench.size // 100_000), []
        for size in (10 * tenth, tenth):
            folder = bench.home / f"{write.__name__}-{size}"
            again = partial(write, folder, size) if "--fix" in arguments else nothing
            works.append(bench.cold(folder, arguments, write(folder, size), again))
        large, small = bench.costs(*works)
        yield Row(f"{10 * tenth:,} {what}", f"{tenth}", 12, large, small)


def _tenfold(bench: Bench) -> Iterator[Row]:
    large, small = bench.costs(bench.check("tenfold", Shape(10 * bench.size)), bench.project)
    yield Row("Ten times the documents", "the project", 11, large, small)


def _large_cluster(bench: Bench) -> Iterator[Row]:
    """What the workloads add to a run that reads and judges the same queues and nodes, with one workload."""
    clusters = (Shape(bench.size, bench.size // 20, bench.size // 2, True), Shape(bench.size, 50, 50, True))
    shapes = [cluster._replace(size=size) for cluster in clusters for size in (cluster.size, 1)]
    costs = bench.costs(*(bench.check(f"cluster-{number}", shape) for number, shape in enumerate(shapes)))
    large, small = (Cost(a.wall - b.wall, a.cpu - b.cpu, a.memory) for a, b in (costs[:2], costs[2:]))
    yield Row("Workloads in a large cluster", "a small cluster", 1.5, large, small)


def _builds(bench: Bench) -> Iterator[Row]:
    folder = bench.home / "builds"
    overlays, charts = write_builds(folder, bench.size * 3 // 100, bench.size // 100)
    renders = [
        *(["kustomize", "build", str(each)] for each in overlays),
        *(["helm", "template", str(each)] for each in charts),
    ]
    ours, theirs = bench.costs(bench.cold(folder, "check", ["workloads) in"]), Work(folder, renders, ["kind: Job"]))
    yield Row("Overlays and charts", "rendering them all", 0.2, ours, theirs)


def _migrate(bench: Bench) -> Iterator[Row]:
    """`--check` does all but write, so that every round has the same work."""
    check = bench.check("v1beta1", Shape(bench.size, v1beta1=True))
    ours, theirs = bench.costs(bench.cold(check.folder, "migrate --check", ["queues.yaml"]), check)
    yield Row("`migrate`", "`check`", 1, ours, theirs)


Trial = Callable[[Bench], Iterator[Row]]

TRIALS: dict[str, Trial] = {
    "project": _project,
    "file": _one_file,
    "real": _real_repositories,
    "flux": _flux,
    "growth": _growth,
}
# These take minutes each, so they run only when named.
LONG_TRIALS: dict[str, Trial] = {"tenfold": _tenfold, "cluster": _large_cluster, "builds": _builds, "migrate": _migrate}
