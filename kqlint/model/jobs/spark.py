"""SparkApplication. It has no pod templates: Kueue outlines the driver and the executors from a few fields."""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.reasons import Reason
from kqlint.model.jobs.job import Job, Kind, Review, number_at, pod_set
from kqlint.text.values import Fields, Placeholder

_COPIED = ("affinity", "initContainers", "nodeSelector", "priorityClassName", "tolerations")
_AMOUNTS = {
    "coreRequest": ("requests", "cpu"),
    "coreLimit": ("limits", "cpu"),
    "memory": ("requests", "memory"),
    "memoryLimit": ("limits", "memory"),
}
_JAVA_UNITS = {letter + end: f"{letter.upper()}i" for letter in "kmgtp" for end in ("", "b")}


def read(manifest: Manifest) -> Job:
    driver, executor = manifest.at("spec", "driver"), manifest.at("spec", "executor")
    instances = executor.at("instances")
    pod_sets = (
        pod_set("driver", 1, _pod(driver)),
        pod_set("executor", number_at(instances, 0), _pod(executor), instances),
    )
    return Job(SPARK, manifest.at(), pod_sets, faults=(*_unreadable(driver), *_unreadable(executor)))


def _amounts(role: FieldRef) -> Iterator[tuple[str, str, str, FieldRef]]:
    """Each amount as (requests or limits, resource, quantity, the field that sets it)."""
    for field, (side, resource) in _AMOUNTS.items():
        if (value := role.at(field).value) is not None:
            yield side, resource, _from_java(value) if resource == "memory" else value, role.at(field)
    name, count = role.at("gpu", "name").value, role.at("gpu", "quantity")
    if name and number_at(count, 0) > 0:
        yield "limits", name, str(count.value), count


def _from_java(size: str) -> str:
    """A JVM size as a quantity, with Kueue's bug for capitals: `2G` becomes `2GGi`, which is no quantity."""
    unit = next((unit for unit in _JAVA_UNITS if size.lower().endswith(unit)), None)
    return size.removesuffix(unit) + _JAVA_UNITS[unit] if unit and type(size) is not Placeholder else size


def _pod(role: FieldRef) -> Pod:
    fields = role.value or {}
    template = role.at("template", "metadata").value or {}
    metadata = {key: (template.get(key) or {}) | (fields.get(key) or {}) for key in ("labels", "annotations")}
    pod = Pod(metadata, {key: fields[key] for key in _COPIED if key in fields}, role.manifest, role)
    pod = pod.with_source(("metadata",), role).with_source(("spec",), role)
    resources: Fields = {}
    for side, resource, quantity, at in _amounts(role):
        resources.setdefault(side, {})[resource] = quantity
        pod = pod.with_source(("spec", "containers", 0, "resources", side, resource), at)
    spark = {"name": f"spark-kubernetes-{role.path[-1]}", "resources": resources}
    return pod.with_spec(containers=[spark, *(fields.get("sidecars") or ())])


def _unreadable(role: FieldRef) -> Iterator[Reason]:
    for _, resource, quantity, at in _amounts(role):
        if parse_quantity(quantity) is None and type(quantity) is not Placeholder:
            help = "write it as in `512m` or `4g`, in lower case" if resource == "memory" else "write it as in `500m`"
            yield refusal("invalid-quantity", at, f"Kueue cannot read {at.value!r} as an amount of {resource}", help)


def _rules(job: Job, review: Review) -> Iterator[Reason]:
    mode, dynamic = job.written.at("spec", "mode"), job.written.at("spec", "dynamicAllocation", "enabled")
    if review.queued and mode.value != "cluster":
        yield refusal("invalid-value", mode, "Kueue queues Spark only in cluster mode", "set mode: cluster")
    if review.queued and dynamic.value and not review.elastic:
        why = "Kueue cannot queue a SparkApplication whose number of executors changes"
        yield refusal(
            "autoscaling-not-elastic", dynamic, why, "turn dynamic allocation off, and set executor.instances"
        )


SPARK = Kind("sparkoperator.k8s.io/sparkapplication", "suspend", ("spec", "suspend"), _rules, exact_pods=False)
