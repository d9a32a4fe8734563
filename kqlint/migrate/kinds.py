"""What differs between v1beta1 and v1beta2, kind by kind. `top` is the path to the parent of `spec` and `status`."""

from collections.abc import Callable

from kqlint.kube.kinds import GROUP_OF, KUEUE_GROUP
from kqlint.migrate.plan import ObjectPlan
from kqlint.migrate.workloads import convert_workload
from kqlint.text.values import KeyPath, dig

KUEUE_KINDS = frozenset(kind for kind, group in GROUP_OF.items() if group == KUEUE_GROUP)
RENAMED_VALUES = {"whenCanBorrow": ("Borrow", "MayStopSearch"), "whenCanPreempt": ("Preempt", "MayStopSearch")}
_GONE = "v1beta2 has no such field"


def convert_fields(plan: ObjectPlan, kind: str, top: KeyPath = ()) -> None:
    if convert := _CONVERSIONS.get(kind):
        convert(plan, top)


def _cluster_queue(plan: ObjectPlan, top: KeyPath) -> None:
    spec = (*top, "spec")
    if plan.fields(*spec).get("cohort") == "" and not plan.partial:
        plan.drop((*spec, "cohort"), "it is empty")
    plan.rename((*spec, "cohort"), "cohortName")
    _admission_checks(plan, spec)
    for key, (old, new) in RENAMED_VALUES.items():
        path = (*spec, "flavorFungibility", key)
        if key in plan.fields(*path[:-1]) and plan.known(*path) == old:
            plan.set(path, new)
    plan.drop((*top, "status", "pendingWorkloadsStatus"), _GONE)
    _fair_sharing_status(plan, top)


def _admission_checks(plan: ObjectPlan, spec: KeyPath) -> None:
    checks, strategy = (*spec, "admissionChecks"), (*spec, "admissionChecksStrategy")
    fields = plan.fields(*spec)
    names = plan.known(*checks)
    if names:
        _replace_strategy(plan, checks, strategy)
    elif "admissionChecks" in fields and plan.partial:
        message = "the patch empties `admissionChecks`"
        raise plan.refusal(checks, message, "write `admissionChecksStrategy: null` in its place")
    else:
        plan.drop(checks, "it is empty")
        if plan.get(*strategy) in ({}, {"admissionChecks": []}, {"admissionChecks": None}) and not plan.partial:
            plan.drop(strategy, "it is empty, which v1beta2 refuses")


def _replace_strategy(plan: ObjectPlan, checks: KeyPath, strategy: KeyPath) -> None:
    names = plan.get(*checks)
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        message = "`admissionChecks` is not a list of names"
        raise plan.refusal(checks, message, "move it under `admissionChecksStrategy`, with a `name` in each item")
    if strategy[-1] in plan.fields(*checks[:-1]):
        plan.require_fixed(*checks[:-1])
        if plan.get(*strategy) and str(dig(plan.original, "apiVersion")).endswith("v1beta2"):
            message = "it says v1beta2 and has both `admissionChecks` and `admissionChecksStrategy`"
            raise plan.refusal(checks, message, "list the checks that you want in the strategy, and delete the other")
        plan.drop(strategy, "Kueue's conversion replaces it with `admissionChecks`")
    for index in range(len(names)):
        plan.wrap((*checks, index), "name")
    plan.wrap(checks, "admissionChecksStrategy")


def _fair_sharing_status(plan: ObjectPlan, top: KeyPath) -> None:
    plan.drop((*top, "status", "fairSharing", "admissionFairSharingStatus"), "only a LocalQueue has it in v1beta2")


def _cohort(plan: ObjectPlan, top: KeyPath) -> None:
    if str(dig(plan.original, "apiVersion")).endswith("v1alpha1"):
        plan.fields(*top, "spec")
    plan.rename((*top, "spec", "parent"), "parentName")
    _fair_sharing_status(plan, top)


def _local_queue(plan: ObjectPlan, top: KeyPath) -> None:
    plan.rename((*top, "status", "flavorUsage"), "flavorsUsage")
    plan.drop((*top, "status", "flavors"), _GONE)


def _admission_check(plan: ObjectPlan, top: KeyPath) -> None:
    plan.fields(*top, "spec")
    plan.drop((*top, "spec", "retryDelayMinutes"), "it had no effect, and v1beta2 has no such field")


def _multikueue_cluster(plan: ObjectPlan, top: KeyPath) -> None:
    spec = (*top, "spec")
    config = (*spec, "kubeConfig")
    if "clusterProfileRef" in plan.fields(*spec) and "kubeConfig" in plan.fields(*spec):
        plan.require_fixed(*spec)
        if plan.get(*spec, "clusterProfileRef") is None:
            plan.drop((*spec, "clusterProfileRef"), "it is empty")
        elif plan.known(*config, "location"):
            message = "it has both `kubeConfig` and `clusterProfileRef`, and v1beta2 takes only one"
            raise plan.refusal(config, message, "delete the one that is not in use")
        else:
            plan.drop(config, "it has no location")
    for source in ("kubeConfig", "clusterProfileRef"):
        if source in plan.fields(*spec):
            plan.known(*spec, source)
            plan.wrap((*spec, source), "clusterSource")


_CONVERSIONS: dict[str, Callable[[ObjectPlan, KeyPath], None]] = {
    "AdmissionCheck": _admission_check,
    "ClusterQueue": _cluster_queue,
    "Cohort": _cohort,
    "LocalQueue": _local_queue,
    "MultiKueueCluster": _multikueue_cluster,
    "Workload": convert_workload,
}
