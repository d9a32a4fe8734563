"""The pods that KubeRay makes: how many, and what it adds to them."""

from kqlint.cluster.operators.children import with_appended, with_default_port, with_in_container, with_volumes
from kqlint.cluster.operators.violations import LARGEST_INT32, RuleViolation, Violations, stored_name
from kqlint.kube.manifest import FieldRef
from kqlint.kube.names import dns_subdomain_fault, label_value_fault
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import number_at
from kqlint.model.workload import PodSet
from kqlint.text.values import Placeholder, dig

METRICS_PORT = 8080
_WAIT_FOR_HEAD = {"cpu": "200m", "memory": "256Mi"}
_LONGEST_POD_PREFIX = 50
_CLUSTER_SUFFIX = "-xxxxx"


def head_pods(counted: PodSet, cluster: FieldRef) -> PodSet:
    pod = _ray_pod(counted.pod, cluster.at("headGroupSpec"), "head", "headgroup")
    if cluster.at("enableInTreeAutoscaling").value:
        pod = with_volumes(pod, ["ray-logs"])
        # The autoscaler comes after the head's own containers, and has the same fields as its options.
        index = len(cluster.at("headGroupSpec", "template", "spec", "containers").value or ())
        for field in ("env", "envFrom", "volumeMounts"):
            given = cluster.at("autoscalerOptions", field)
            pod = pod.with_source(("spec", "containers", index, field), given)
            for entry in given.value or ():
                pod = with_in_container(pod, index, field, entry)
    return counted._replace(pod=pod)


def worker_pods(counted: PodSet, group: FieldRef, rewritten: bool) -> PodSet:
    """A spec that Kueue or KubeRay has `rewritten` has lost a numOfHosts of 0 to the default of 1."""
    pod = _ray_pod(counted.pod, group, "worker", group.at("groupName").value or "")
    if pod.spec.get("containers"):
        ray = pod.spec["containers"][0]
        waiting = {"name": "wait-gcs-ready", "image": "ray"}
        waiting |= {"securityContext": ray["securityContext"]} if "securityContext" in ray else {}
        resources = {"requests": _WAIT_FOR_HEAD, "limits": _WAIT_FOR_HEAD}
        index = len(pod.spec.get("initContainers", ()))
        pod = with_appended(pod, "initContainers", waiting | {"resources": resources}, group.at("template"))
        context = pod.at("spec", "containers", 0, "securityContext")
        pod = pod.with_source(("spec", "initContainers", index, "securityContext"), context)
    replicas, replicas_at = _replicas(group)
    hosts_at = group.at("numOfHosts")
    hosts = number_at(hosts_at)
    if rewritten and hosts == 0:
        hosts = 1
    size_at = (replicas_at,) if hosts == 1 else (replicas_at, hosts_at)
    return counted._replace(size=max(replicas * hosts, 0), pod=pod, size_at=size_at)


def _replicas(group: FieldRef) -> tuple[int, FieldRef]:
    """How many replicas KubeRay makes, and the field that decides it."""
    wanted, least, most = group.at("replicas"), group.at("minReplicas"), group.at("maxReplicas")
    if group.at("suspend").value:
        return 0, group.at("suspend")
    if number_at(wanted) < number_at(least, 0):
        return least.value, least
    if number_at(wanted) > number_at(most, LARGEST_INT32):
        return most.value, most
    return number_at(wanted), wanted


def _ray_pod(pod: Pod, group: FieldRef, node_type: str, group_name: str) -> Pod:
    for key in group.at("labels").value or ():
        pod = pod.with_source(("metadata", "labels", key), group.at("labels", key))
    labels = (group.at("labels").value or {}) | {"ray.io/node-type": node_type, "ray.io/group": group_name}
    pod = with_default_port(pod.with_labels(labels), 0, "metrics", METRICS_PORT)
    mounted = {mount.get("mountPath") for mount in dig(pod.spec, "containers", 0, "volumeMounts") or ()}
    if group.at("rayStartParams", "plasma-directory").value is None and "/dev/shm" not in mounted:
        pod = with_volumes(pod, ["shared-mem"])
    return pod


def check_group_name(group: FieldRef) -> Violations:
    """A worker has its group's name as a label and, in lower case, after the cluster's name in its own."""
    at, owner = group.at("groupName"), group.manifest
    name, cluster = at.value or "", stored_name(owner) or ""
    cluster += "" if owner.kind == "RayCluster" else _CLUSTER_SUFFIX
    prefix = f"{cluster}-{name}"[:_LONGEST_POD_PREFIX].lower()
    fault = label_value_fault(name) or dns_subdomain_fault(f"a{prefix}-worker")
    if fault and type(name) is not Placeholder:
        why = f"the group name {name!r} goes into its pods' names and labels, and {fault}"
        help = "use at most 63 letters, digits and '-'"
        yield RuleViolation("generated-name-invalid", at, why, help, effect="will have its pods refused")
