"""MPIJob, and PyTorchJob with its four siblings."""

from typing import NamedTuple

from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import Job, Kind, number_at, pod_set


class ReplicaSpecs(NamedTuple):
    """The field with a kind's replica specs, and the roles that Kueue counts, in its order."""

    field: str
    roles: tuple[str, ...]


REPLICA_SPECS = {
    "JAXJob": ReplicaSpecs("jaxReplicaSpecs", ("Worker",)),
    "MPIJob": ReplicaSpecs("mpiReplicaSpecs", ("Launcher", "Worker")),
    "PaddleJob": ReplicaSpecs("paddleReplicaSpecs", ("Master", "Worker")),
    "PyTorchJob": ReplicaSpecs("pytorchReplicaSpecs", ("Master", "Worker")),
    "TFJob": ReplicaSpecs("tfReplicaSpecs", ("Chief", "Master", "PS", "Worker", "Evaluator")),
    "XGBoostJob": ReplicaSpecs("xgbReplicaSpecs", ("Master", "Worker")),
}


def read(manifest: Manifest) -> Job:
    field, roles = REPLICA_SPECS[manifest.known_kind]
    kind = Kind(
        f"kubeflow.org/{manifest.known_kind.lower()}",
        "suspend",
        ("spec", "runPolicy", "suspend"),
        may_be_prebuilt=manifest.known_kind != "JAXJob",
        checks_topology_groups=manifest.known_kind == "MPIJob",
    )
    specs = {role: manifest.at("spec", field, role) for role in roles}
    pod_sets = tuple(
        pod_set(role, number_at(spec.at("replicas")), Pod.of(spec.at("template")), spec.at("replicas"))
        for role, spec in specs.items()
        if spec.value is not None
    )
    priority_class = manifest.at("spec", "runPolicy", "schedulingPolicy", "priorityClass")
    return Job(kind, manifest.at(), pod_sets, priority_class=priority_class if priority_class.value else None)
