"""Deployment, StatefulSet, ReplicaSet and DaemonSet. Kueue sees only the pods of the last two."""

from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import Job, Kind, number_at, pod_set, with_volumes_for

_KINDS = {
    "Deployment": Kind("deployment", "each pod", operator=False),
    "StatefulSet": Kind("statefulset", "all pods", operator=False),
    "ReplicaSet": Kind("", "each pod", operator=False),
    "DaemonSet": Kind("", "each pod", operator=False, on_every_node=True),
}


def read(manifest: Manifest) -> Job:
    replicas = manifest.at("spec", "replicas")
    pod = with_volumes_for(Pod.of(manifest.at("spec", "template")), manifest.spec.get("volumeClaimTemplates"))
    return Job(
        _KINDS[manifest.known_kind],
        manifest.at(),
        (pod_set("main", number_at(replicas), pod, replicas),),
        paused=manifest.at("spec", "paused") if manifest.spec.get("paused") else None,
    )
