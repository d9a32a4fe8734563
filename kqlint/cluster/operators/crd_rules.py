"""The rules across fields that the CRDs of the operators' job kinds have."""

from collections.abc import Callable, Iterator

from kqlint.cluster.apiserver.decode import decode_part
from kqlint.cluster.view import Decoded
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.names import dns1035_label_fault
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target
from kqlint.model.jobs.appwrapper import wrapped_templates
from kqlint.model.jobs.job import entries, number_at
from kqlint.text.words import listed

_MULTIKUEUE = "kueue.x-k8s.io/multikueue"
_BAD_COMPONENT = "has a component that the cluster will refuse or misread"
_FRAMEWORKS = ("torch", "mpi", "jax", "xgboost", "flux")


def check_job_object(manifest: Manifest, target: Target) -> Iterator[Reason]:
    if check := _CHECKS.get(manifest.known_kind):
        yield from check(manifest.at("spec"))


def decode_components(appwrapper: Manifest, target: Target) -> Decoded:
    """Decodes an AppWrapper's pod templates. Their faults show only when its controller applies a component."""
    remarks = []
    for path in [wrapped.template.path for wrapped in wrapped_templates(appwrapper)]:
        for field, kind in (("metadata", "ObjectMeta"), ("spec", "PodSpec")):
            appwrapper, notes, _ = decode_part(appwrapper, (*path, field), kind, target)
            remarks += [note.restated(_BAD_COMPONENT).as_remark() for note in notes if isinstance(note, Reason)]
    return Decoded(appwrapper, tuple(remarks))


def _check_jobset(spec: FieldRef) -> Iterator[Reason]:
    order = spec.at("startupPolicy", "startupPolicyOrder")
    for job in entries(spec.at("replicatedJobs")) if order.value == "InOrder" else ():
        if job.at("dependsOn").value is not None:
            why = "dependsOn cannot be combined with an InOrder startup policy"
            yield refusal("conflicting-fields", job.at("dependsOn"), why, "remove startupPolicy", order)
    for policy in entries(spec.at("volumeClaimPolicies")):
        for template in entries(policy.at("templates")):
            if (at := template.at("metadata", "namespace")).value:
                yield refusal("invalid-value", at, "a volume claim template takes no namespace", "remove the line")


def _check_controller(at: FieldRef, own: str) -> Iterator[Reason]:
    if at.value not in (None, own, _MULTIKUEUE):
        yield refusal("invalid-value", at, f"it cannot be managed by {at.value!r}", f"use {own} or {_MULTIKUEUE}")


def _check_ray(spec: FieldRef) -> Iterator[Reason]:
    for holder in (spec, spec.at("rayClusterSpec"), spec.at("rayClusterConfig")):
        yield from _check_controller(holder.at("managedBy"), "ray.io/kuberay-operator")
    strategy = spec.at("deletionStrategy")
    given = {field for field in ("onSuccess", "onFailure", "deletionRules") if field in (strategy.value or ())}
    if strategy.value is not None and given not in ({"onSuccess", "onFailure"}, {"deletionRules"}):
        why = "a deletionStrategy has either deletionRules, or both onSuccess and onFailure"
        yield refusal("conflicting-fields", strategy, why, "write it in one of the two ways")
    for condition in (rule.at("condition") for rule in entries(strategy.at("deletionRules"))):
        if ("jobStatus" in (condition.value or ())) == ("jobDeploymentStatus" in (condition.value or ())):
            why = "a deletion rule's condition has exactly one of jobStatus and jobDeploymentStatus"
            yield refusal("conflicting-fields", condition, why, "give one of the two")


def _check_runtime(spec: FieldRef) -> Iterator[Reason]:
    policy = spec.at("mlPolicy")
    if len(given := [each for each in _FRAMEWORKS if each in (policy.value or ())]) > 1:
        yield refusal("conflicting-fields", policy.at(given[1]), f"its mlPolicy has {listed(given)}", "keep one")
    if number_at(processes := policy.at("flux", "numProcPerNode")) < 1:
        yield refusal("invalid-value", processes, "numProcPerNode is below 1", "make it at least 1")
    yield from _check_jobset(spec.at("template", "spec"))


def _check_train_job(spec: FieldRef) -> Iterator[Reason]:
    name = spec.manifest.at("metadata", "name")
    if name.value and (fault := dns1035_label_fault(name.value)):
        help = "use at most 63 lower-case letters, digits and '-', starting with a letter"
        yield refusal("invalid-name", name, f"a TrainJob's name {fault}", help)
    yield from _check_controller(spec.at("managedBy"), "trainer.kubeflow.org/trainjob-controller")


_CHECKS: dict[str, Callable[[FieldRef], Iterator[Reason]]] = {
    "ClusterTrainingRuntime": _check_runtime,
    "JobSet": _check_jobset,
    "RayCluster": _check_ray,
    "RayJob": _check_ray,
    "RayService": _check_ray,
    "TrainingRuntime": _check_runtime,
    "TrainJob": _check_train_job,
}
