"""RayCluster, RayJob and RayService: their CRDs' rules, and what their controllers make."""

from kqlint.cluster.operators.children import Reconciled, job_violations
from kqlint.cluster.operators.kuberay.cluster_rules import check_cluster
from kqlint.cluster.operators.kuberay.job_rules import check_ray_job, check_ray_service
from kqlint.cluster.operators.kuberay.pods import check_group_name, head_pods, worker_pods
from kqlint.cluster.operators.registry import Operator
from kqlint.cluster.operators.violations import (
    MULTIKUEUE,
    RuleViolation,
    Violations,
    check_at_least,
    check_choice,
    check_own_name,
)
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.operator_releases import KUBERAY, operator_release
from kqlint.kube.pod import Pod
from kqlint.kube.target import Target
from kqlint.model.jobs.job import Job, entries
from kqlint.model.jobs.placement import StartDependency
from kqlint.model.jobs.ray import cluster_spec, submitter_pod_sets
from kqlint.model.workload import PodSet

_CONTROLLER = "ray.io/kuberay-operator"
# A RayJob's or RayService's cluster has its name and six more characters.
_LONGEST_NAME = {"RayCluster": 53, "RayJob": 47, "RayService": 47}


def _admit(manifest: Manifest, _: Target) -> Violations:
    for holder in dict.fromkeys((manifest.at("spec"), cluster_spec(manifest))):
        yield from check_choice(holder.at("managedBy"), (_CONTROLLER, MULTIKUEUE))
    strategy = manifest.at("spec", "deletionStrategy")
    given = {field for field in ("onSuccess", "onFailure", "deletionRules") if field in (strategy.value or ())}
    if strategy.value is not None and given not in ({"onSuccess", "onFailure"}, {"deletionRules"}):
        why = "a deletionStrategy has either deletionRules, or both onSuccess and onFailure"
        yield RuleViolation("conflicting-fields", strategy, why, "write it in one of the two ways")
    for condition in (rule.at("condition") for rule in entries(strategy.at("deletionRules"))):
        if ("jobStatus" in (condition.value or ())) == ("jobDeploymentStatus" in (condition.value or ())):
            why = "a deletion rule's condition has exactly one of jobStatus and jobDeploymentStatus"
            yield RuleViolation("conflicting-fields", condition, why, "give one of the two")


def _reconcile(job: Job, target: Target, queued: bool) -> Reconciled:
    manifest, cluster = job.manifest, cluster_spec(job.manifest)
    violations = list(_check_spec(manifest, cluster, target))
    pod_sets: list[PodSet] = []
    objects = {}
    if job.pod_sets:
        head, *others = job.pod_sets
        pod_sets.append(head_pods(head, cluster))
        objects["services"] = 1 if manifest.kind == "RayCluster" else 2
        for counted, group in zip(others, entries(cluster.at("workerGroupSpecs")), strict=False):
            pod_sets.append(worker_pods(counted, group, rewritten=queued or manifest.kind != "RayCluster"))
            # Kueue has its own, stricter rule for the name of a pod set.
            if pod_sets[-1].size and not queued:
                violations += check_group_name(group)
    dependencies = []
    for submitter in submitter_pod_sets(manifest, Pod.of(cluster.at("headGroupSpec", "template"))):
        dependencies = [StartDependency(submitter.name, each.name) for each in pod_sets]
        pod_sets.append(submitter)
        objects["jobs.batch"] = 1
        config = manifest.at("spec", "submitterConfig")
        violations += check_at_least(0, config.at("backoffLimit"))
        violations += job_violations(submitter.pod, config, {}, "will have its submitter Job refused", target)
    return Reconciled(tuple(pod_sets), tuple(violations), tuple(dependencies), objects=objects)


def _check_spec(manifest: Manifest, cluster: FieldRef, target: Target) -> Violations:
    release = operator_release(KUBERAY, target)
    yield from check_own_name(manifest, _LONGEST_NAME[manifest.kind])
    if manifest.kind == "RayJob":
        yield from check_ray_job(manifest.at("spec"), release)
    elif manifest.kind == "RayService":
        yield from check_ray_service(manifest.at("spec"))
    if cluster.value is not None:
        yield from check_cluster(cluster, release)
    upgrade = cluster.at("upgradeStrategy", "type")
    if upgrade.value is not None and manifest.kind != "RayCluster":
        why = f"the cluster of a {manifest.kind} cannot have an upgradeStrategy of its own"
        yield RuleViolation("invalid-value", upgrade, why, "remove this upgradeStrategy")


OPERATOR = Operator(_reconcile, _admit, controller=_CONTROLLER)
