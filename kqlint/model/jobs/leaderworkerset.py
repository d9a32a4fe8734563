"""LeaderWorkerSet. Each group of a leader and its workers is a Workload of its own."""

from collections.abc import Iterator

from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Reason
from kqlint.model.jobs.job import Job, Kind, Review, number_at, pod_set, with_volumes_for
from kqlint.model.workload import PodSet

_MOST_GROUPS = 1_000_000


def read(manifest: Manifest) -> Job:
    group, replicas = manifest.at("spec", "leaderWorkerTemplate"), manifest.at("spec", "replicas")
    size = group.at("size")

    def pod(template: str) -> Pod:
        return with_volumes_for(Pod.of(group.at(template)), group.at("volumeClaimTemplates").value)

    pod_sets: tuple[PodSet, ...]
    if group.at("leaderTemplate").value is None:
        pod_sets = (pod_set("main", number_at(size), pod("workerTemplate"), size),)
    else:
        workers = pod_set("worker", number_at(size) - 1, pod("workerTemplate"), size)
        pod_sets = (pod_set("leader", 1, pod("leaderTemplate")), workers)
    return Job(LEADER_WORKER_SET, manifest.at(), pod_sets, number_at(replicas), replicas)


def _rules(job: Job, _: Review) -> Iterator[Reason]:
    if not 0 <= job.copies <= _MOST_GROUPS:
        why = f"it has {job.copies} replicas, and Kueue takes 0 to {_MOST_GROUPS}"
        yield refusal("invalid-value", job.written.at("spec", "replicas"), why, "change the number of replicas")


LEADER_WORKER_SET = Kind(
    "leaderworkerset.x-k8s.io/leaderworkerset", "all pods", rules=_rules, checks_topology_groups=True
)
