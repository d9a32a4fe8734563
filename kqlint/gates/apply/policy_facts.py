"""The `kqlint.*` variables of a local policy: one view of a workload, whatever its kind."""

from collections.abc import Sequence

from kqlint.kube.manifest import Manifest
from kqlint.model.workload import PodSet
from kqlint.text.values import Fields


def workload_facts(pod_sets: Sequence[PodSet], cluster_queue: Manifest | None) -> Fields:
    return {"podSets": pod_sets, "clusterQueue": cluster_queue}
