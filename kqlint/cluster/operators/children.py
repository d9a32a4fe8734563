"""What an operator's controller makes of an object: its pods, their order, and the Jobs and StatefulSets in between."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from kqlint.cluster.apiserver.validation.builtin import check_builtin
from kqlint.cluster.apiserver.validation.object_meta import check_object_meta
from kqlint.cluster.operators.violations import RuleViolation, Violations
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target
from kqlint.kube.unknowns import is_unknown
from kqlint.model.jobs.job import entries
from kqlint.model.jobs.placement import ExclusiveGroups, StartDependency
from kqlint.model.workload import PodSet
from kqlint.text.values import Fields, KeyPath, Placeholder

# A child's real name is checked where it is derived, and its pods' labels may hold it.
_ANY_NAME = Placeholder("child")
_ANY_LABELS = {"owner": "child"}


class Reconciled(NamedTuple):
    """`pod_sets` are the pods that are really made, for one copy, under the names that Kueue has for them.

    `objects` counts what else is made, by the name that a ResourceQuota has for it after `count/`.
    """

    pod_sets: tuple[PodSet, ...]
    violations: tuple[RuleViolation, ...] = ()
    dependencies: tuple[StartDependency, ...] = ()
    exclusive: tuple[ExclusiveGroups, ...] = ()
    objects: Mapping[str, int] = {}


def job_violations(pod: Pod, template: FieldRef, spec: Fields, effect: str, target: Target) -> Violations:
    """Why the API server refuses a Job with this pod and `spec`. Its other fields were written at `template`."""
    written = template.at("metadata").value or {}
    metadata = {field: written[field] for field in ("labels", "annotations") if field in written}
    data = {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}
    return _refusals(data, pod, template, effect, target)


def stateful_set_violations(pod: Pod, holder: FieldRef, effect: str, target: Target) -> Violations:
    """The same for a StatefulSet, whose claim templates are those beside the pod template, in `holder`."""
    fields = ("volumeClaimTemplates", "persistentVolumeClaimRetentionPolicy")
    spec = {field: holder.value[field] for field in fields if field in (holder.value or ())}
    spec["selector"] = {"matchLabels": _ANY_LABELS}
    data = {"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {}, "spec": spec}
    return _refusals(data, pod.with_labels(_ANY_LABELS), holder, effect, target, skipped=1)


def claim_violations(template: FieldRef, target: Target) -> Violations:
    """The same for a PersistentVolumeClaim."""
    data = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "spec": template.at("spec").value or {}}
    child = Manifest(data, template.manifest.origin)
    reasons = (each for each in check_builtin(child, target) if each.stops)
    return as_violations(reasons, child, lambda path: template.at(*path), "will have its volume claim refused")


def check_service_ports(ports: FieldRef, default_name: str, default_port: int, effect: str = "") -> Violations:
    """An operator gives a Service one port for each name among a container's, and its own unless that name is there."""
    named = {port.at("name").value or port.at("containerPort").value: port for port in entries(ports)}
    taken = {} if default_name in named else {default_port: f"{default_name}, which the operator adds"}
    for name, port in named.items():
        number = port.at("containerPort")
        if number.value in taken:
            why = f"its Service would have port {number.value} twice: as {name}, and as {taken[number.value]}"
            help = "give the two different numbers, or the same name"
            yield RuleViolation("duplicate-entry", number, why, help, effect=effect)
        taken.setdefault(number.value, str(name))


def _refusals(data: Fields, pod: Pod, written: FieldRef, effect: str, target: Target, skipped: int = 0) -> Violations:
    """The child's paths continue from `written` once their first `skipped` steps are dropped."""
    if is_unknown(pod.at("spec")) and not pod.spec.get("containers"):
        return iter(())
    data["metadata"]["name"] = _ANY_NAME
    data["spec"] = data["spec"] | {"template": {"metadata": pod.metadata, "spec": pod.spec}}
    child = Manifest(data, pod.owner.origin)

    def locate(path: KeyPath) -> FieldRef:
        if path[:2] == ("spec", "template"):
            return pod.at(*path[2:])
        return written.at(*path[skipped:])

    reasons = (*check_object_meta(child), *check_builtin(child, target))
    return as_violations((each for each in reasons if each.stops), child, locate, effect)


def as_violations(
    reasons: Iterable[Reason], child: Manifest, locate: Callable[[KeyPath], FieldRef], effect: str
) -> Violations:
    """The API server's refusals of a child, on the lines of the object that it is made from."""
    for reason in reasons:
        at, *related = (relocated(each, child, locate) for each in (reason.at, *reason.related))
        why = reason.cause
        yield RuleViolation(reason.rule, at, why, reason.help, tuple(related), effect, reason.doubt, reason.stops)


def relocated(at: FieldRef, child: Manifest, locate: Callable[[KeyPath], FieldRef]) -> FieldRef:
    return locate(at.path)._replace(label=at.label) if at.manifest.written is child.written else at


def with_appended(pod: Pod, field: str, entry: Fields, source: FieldRef) -> Pod:
    """The pod with one more entry in a list of its spec. Findings about that entry point at `source`."""
    own = pod.spec.get(field) or []
    return pod.with_spec(**{field: [*own, entry]}).with_source(("spec", field, len(own)), source)


def with_volumes(pod: Pod, names: Sequence[str]) -> Pod:
    """The pod with volumes that its operator adds unless it has them, and which its containers may mount."""
    present = {volume.get("name") for volume in pod.spec.get("volumes") or ()}
    for name in names:
        if name not in present:
            pod = with_appended(pod, "volumes", {"name": name, "emptyDir": {}}, pod.at("spec", "volumes"))
    return pod


def with_in_container(pod: Pod, index: int, field: str, entry: Fields) -> Pod:
    """The pod with one more entry, such as a port or a mount, in a list of one container."""
    containers = list(pod.spec["containers"])
    containers[index] = containers[index] | {field: [*containers[index].get(field, ()), entry]}
    return pod.with_spec(containers=containers)


def with_default_port(pod: Pod, index: int, name: str, number: int) -> Pod:
    """An operator's own port matters only on the host's network, where two pods cannot have it on one node."""
    if not pod.spec.get("hostNetwork") or not pod.spec.get("containers"):
        return pod
    ports = pod.spec["containers"][index].get("ports", ())
    if any(port.get("name") == name or port.get("containerPort") == number for port in ports):
        return pod
    pod = pod.with_source(("spec", "containers", index, "ports", len(ports)), pod.at("spec", "hostNetwork"))
    return with_in_container(pod, index, "ports", {"name": name, "containerPort": number})
