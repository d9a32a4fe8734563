"""MPIJob, and PyTorchJob with its four siblings."""

from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import Job, Kind, number_at, pod_set

# The field with the replica specs, and the roles that Kueue counts, in its order.
_ROLES = {
    "JAXJob": ("jaxReplicaSpecs", ("Worker",)),
    "MPIJob": ("mpiReplicaSpecs", ("Launcher", "Worker")),
    "PaddleJob": ("paddleReplicaSpecs", ("Master", "Worker")),
    "PyTorchJob": ("pytorchReplicaSpecs", ("Master", "Worker")),
    "TFJob": ("tfReplicaSpecs", ("Chief", "Master", "PS", "Worker", "Evaluator")),
    "XGBoostJob": ("xgbReplicaSpecs", ("Master", "Worker")),
}


def read(manifest: Manifest) -> Job:
    field, roles = _ROLES[manifest.known_kind]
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
