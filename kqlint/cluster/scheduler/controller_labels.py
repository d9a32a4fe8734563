"""The labels that controllers add to their pods. A selector can match them, though no manifest has them."""

from kqlint.cluster.apiserver.validation.jobs import UID_LABELS
from kqlint.kube.labels import JOB_INDEX
from kqlint.kube.pod import Pod

# No label can have this value, so it equals none that a selector lists.
_GENERATED = "(generated)"
_GENERATED_BY = {
    "CronJob": UID_LABELS,
    "Deployment": ("pod-template-hash",),
    "Job": UID_LABELS,
    "StatefulSet": ("controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"),
}
_KUBEFLOW_KINDS = ("JAXJob", "MPIJob", "PaddleJob", "PyTorchJob", "TFJob", "XGBoostJob")
_OWNER_NAME = dict.fromkeys(_KUBEFLOW_KINDS, "training.kubeflow.org/job-name") | {
    "JobSet": "jobset.sigs.k8s.io/jobset-name",
    "LeaderWorkerSet": "leaderworkerset.sigs.k8s.io/name",
    "RayCluster": "ray.io/cluster",
    "TrainJob": "jobset.sigs.k8s.io/jobset-name",
}


def labels_when_made(pod: Pod) -> dict[str, str]:
    """The pod's labels once its controller has created it."""
    owner = pod.owner
    holder = pod.written._replace(path=pod.written.path[:-1])
    added: dict[str, str] = {}
    if not holder.at("manualSelector").value:
        added = dict.fromkeys(_GENERATED_BY.get(owner.known_kind, ()), _GENERATED)
    if holder.at("completionMode").value == "Indexed":
        added[JOB_INDEX] = _GENERATED
    if key := _OWNER_NAME.get(owner.known_kind):
        added[key] = owner.name if "name" in owner.metadata else _GENERATED
    return added | pod.labels
