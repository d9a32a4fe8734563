"""RayCluster, RayJob and RayService."""

from collections.abc import Iterator
from functools import partial

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import amounts
from kqlint.kube.reasons import Reason
from kqlint.model import release_changes as changes
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job, Kind, Review, entries, number_at, pod_set
from kqlint.model.releases import Release
from kqlint.model.workload import PodSet
from kqlint.text.values import Fields, Fix, dig

_CLUSTER_PATHS = {
    "RayCluster": ("spec",),
    "RayJob": ("spec", "rayClusterSpec"),
    "RayService": ("spec", "rayClusterConfig"),
}
_AUTOSCALER = {"requests": {"cpu": "500m", "memory": "512Mi"}, "limits": {"cpu": "500m", "memory": "512Mi"}}
_SUBMITTER = {"requests": {"cpu": "500m", "memory": "200Mi"}, "limits": {"cpu": "1", "memory": "1Gi"}}
_REDIS_CLEANUP: Fields = {"cpu": "200m", "memory": "256Mi"}
_ELASTIC_GATE = "ElasticJobsViaWorkloadSlices"
_MULTIKUEUE = "kueue.x-k8s.io/multikueue"


def read(manifest: Manifest) -> Job:
    kind, cluster = _KINDS[manifest.known_kind], cluster_spec(manifest)
    selector = manifest.at("spec", "clusterSelector")
    if selector.value or cluster.value is None:
        return Job(kind, manifest.at(), (), ignored=selector if selector.value else None)
    head = _head(manifest, cluster)
    others = (*map(_workers, entries(cluster.at("workerGroupSpecs"))), *submitter_pod_sets(manifest, head))
    head_set = pod_set("head", 1, head)._replace(charged_pod=partial(_charged_head, manifest, cluster))
    return Job(kind, manifest.at(), (head_set, *others))


def cluster_spec(manifest: Manifest) -> FieldRef:
    return manifest.at(*_CLUSTER_PATHS[manifest.known_kind])


def _head(manifest: Manifest, cluster: FieldRef, *, autoscaler: bool = True, submitter: bool = True) -> Pod:
    """With the sidecars that KubeRay adds, unless they are left out."""
    head = Pod.of(cluster.at("headGroupSpec", "template"))
    if autoscaler and cluster.at("enableInTreeAutoscaling").value:
        own = cluster.at("autoscalerOptions", "resources")
        resources = _AUTOSCALER if own.value is None else own.value
        source = cluster.at("enableInTreeAutoscaling") if own.value is None else cluster.at("autoscalerOptions")
        head = _with_container(head, "autoscaler", resources, source)
    if submitter and manifest.spec.get("submissionMode") == "SidecarMode":
        head = _with_container(head, "ray-job-submitter", _SUBMITTER, manifest.at("spec", "submissionMode"))
    return head


def _charged_head(manifest: Manifest, cluster: FieldRef, release: Release) -> Pod:
    head = _head(
        manifest,
        cluster,
        autoscaler=release.has(changes.RAY_AUTOSCALER_CHARGED),
        submitter=release.has(changes.RAY_SUBMITTER_SIDECAR_CHARGED),
    )
    by_annotation = manifest.annotations.get("ray.io/ft-enabled", "").lower() == "true"
    is_fault_tolerant = by_annotation or "gcsFaultToleranceOptions" in cluster.value
    return (
        _with_room_for_cleanup(head) if is_fault_tolerant and release.has(changes.RAY_REDIS_CLEANUP_CHARGED) else head
    )


def _helper_container(head: Pod, name: str, resources: Fields) -> Fields:
    """KubeRay runs its own containers from the head's image."""
    return {"name": name, "image": dig(head.spec, "containers", 0, "image") or "ray", "resources": resources}


def _with_container(head: Pod, name: str, resources: Fields, source: FieldRef) -> Pod:
    containers = head.spec.get("containers") or []
    added = _helper_container(head, name, resources)
    if context := source.at("securityContext").value:
        added["securityContext"] = context
    return head.with_spec(containers=[*containers, added]).with_source(("spec", "containers", len(containers)), source)


def _with_room_for_cleanup(head: Pod) -> Pod:
    """With fault tolerance, Kueue charges the head at least what KubeRay's Redis cleanup Job needs."""
    first, *rest = head.spec.get("containers") or [{}]
    resources = first.get("resources") or {}
    requests = resources.get("requests") or {}
    have, need = amounts(requests), amounts(_REDIS_CLEANUP)
    raised = requests | {name: _REDIS_CLEANUP[name] for name in need if have.get(name, 0) < need[name]}
    return head.with_spec(containers=[first | {"resources": resources | {"requests": raised}}, *rest])


def _workers(group: FieldRef) -> PodSet:
    replicas, hosts = group.at("replicas"), group.at("numOfHosts")
    size_at = (replicas, hosts) if number_at(hosts) > 1 else (replicas,)
    size = number_at(replicas) * max(number_at(hosts), 1)
    name = group.at("groupName")
    return pod_set(name.value or "", size, Pod.of(group.at("template")), *size_at, name_at=name)


def submitter_pod_sets(manifest: Manifest, head: Pod) -> tuple[PodSet, ...]:
    if manifest.known_kind != "RayJob" or manifest.spec.get("submissionMode", "K8sJobMode") != "K8sJobMode":
        return ()
    pod = Pod.of(manifest.at("spec", "submitterPodTemplate"))
    if pod.written.value is None:
        pod = pod.with_spec(
            containers=[_helper_container(head, "ray-job-submitter", _SUBMITTER)], restartPolicy="Never"
        )
    return (pod_set("submitter", 1, pod),)


def _cluster_rules(job: Job, review: Review) -> Iterator[Reason]:
    cluster = cluster_spec(job.manifest)
    workers = list(entries(cluster.at("workerGroupSpecs")))
    if review.changed or (review.elastic and job.manifest.known_kind != "RayJob"):
        yield from _start_params_rules([cluster.at("headGroupSpec"), *workers])
    if not review.queued:
        return
    yield from _autoscaling_rules(job, review, cluster)
    most = review.release.most_pod_sets
    if len(workers) >= most:
        why = f"it has {len(workers)} worker groups, and Kueue takes at most {most - 1} beside the head"
        reason = refusal("too-many-pod-sets", cluster.at("workerGroupSpecs"), why, "merge the groups that are alike")
        yield reason.doubted(review.release.pod_sets_doubt(len(workers) + 1))
    for name in (group.at("groupName") for group in workers):
        if name.value == "head":
            yield refusal("invalid-pod-set", name, "Kueue keeps the group name 'head' for the head", "rename the group")


def _start_params_rules(groups: list[FieldRef]) -> Iterator[Reason]:
    for group in groups:
        if group.value is not None and "rayStartParams" not in group.value:
            at = group.at("rayStartParams")
            why = "Kueue's webhook turns a missing rayStartParams into null, which the API server refuses"
            reason = refusal("ray-start-params-missing", at, why, "add `rayStartParams: {}` to the group")
            yield reason._replace(fixes=(Fix("set", at.path, {}),))


def _autoscaling_rules(job: Job, review: Review, cluster: FieldRef) -> Iterator[Reason]:
    autoscaling, release, kind = cluster.at("enableInTreeAutoscaling"), review.release, job.manifest.known_kind
    if not autoscaling.value:
        return
    if kind == "RayJob" and not release.has(changes.RAY_JOB_AUTOSCALES):
        why = "this release of Kueue does not let a queued RayJob autoscale"
        reason = refusal("autoscaling-not-elastic", autoscaling, why, "turn autoscaling off, or upgrade Kueue")
        yield reason.doubted(release.doubt(changes.RAY_JOB_AUTOSCALES) if review.elastic else "")
    elif not review.elastic:
        why = "Kueue lets a queued job autoscale only if it is elastic"
        yield refusal(
            "autoscaling-not-elastic", autoscaling, why, _elastic_help(release), job.annotation_at(keys.ELASTIC)
        )
    elif kind == "RayCluster" and cluster.at("managedBy").value == _MULTIKUEUE:
        why = "a RayCluster that MultiKueue manages cannot autoscale"
        reason = refusal("elastic-job-unsupported", autoscaling, why, "turn autoscaling off", cluster.at("managedBy"))
        if release.has(changes.RAY_MULTIKUEUE_AUTOSCALING_REFUSED):
            yield reason.doubted(release.doubt(changes.RAY_MULTIKUEUE_AUTOSCALING_REFUSED))


def _elastic_help(release: Release) -> str:
    gate = "" if release.default(_ELASTIC_GATE) else f", with the feature gate {_ELASTIC_GATE} on"
    return f'add the annotation {keys.ELASTIC}: "true"{gate}, or turn autoscaling off'


def _unqueued_autoscaling_rules(job: Job, review: Review, cluster: FieldRef) -> Iterator[Reason]:
    """A few releases refuse these in the mutating webhook, which does not look at the queue."""
    autoscaling, change = cluster.at("enableInTreeAutoscaling"), changes.RAY_JOB_AUTOSCALES_ONLY_IF_ELASTIC
    if not autoscaling.value or not review.release.has(change):
        return
    if not review.elastic and not review.queued:
        why = "Kueue 0.14.7, 0.14.8, 0.15.2, 0.15.3 and 0.16.0 let no RayJob autoscale unless it is elastic"
        yield refusal("autoscaling-not-elastic", autoscaling, why, _elastic_help(review.release))
    elif review.elastic and job.suspended:
        why = "this release of Kueue does not let a RayJob that autoscales be suspended"
        reason = refusal("elastic-job-unsupported", job.written.at("spec", "suspend"), why, "remove `suspend`")
        yield reason.doubted(review.release.doubt(change))


def _job_rules(job: Job, review: Review) -> Iterator[Reason]:
    cluster, shutdown = cluster_spec(job.manifest), job.written.at("spec", "shutdownAfterJobFinishes")
    yield from _unqueued_autoscaling_rules(job, review, cluster)
    if not review.queued:
        yield from _cluster_rules(job, review)
    elif job.ignored and (cluster.value is not None or not review.release.has(changes.RAY_CLUSTER_SELECTOR_SKIPPED)):
        why = "a queued RayJob brings its own cluster, and cannot also select one"
        yield refusal("ray-job-not-queueable", job.ignored, why, "remove clusterSelector")
    elif cluster.value is None and not job.ignored:
        yield refusal(
            "ray-job-not-queueable", cluster, "a queued RayJob needs a cluster of its own", "add rayClusterSpec"
        )
    elif not job.ignored:
        if not shutdown.value:
            why = "a queued RayJob must delete its cluster when it ends, to give the quota back"
            reason = refusal("ray-job-not-queueable", shutdown, why, "set shutdownAfterJobFinishes: true")
            yield reason._replace(fixes=(Fix("set", shutdown.path, True),))
        yield from _cluster_rules(job, review)


_CLUSTER = Kind(
    "ray.io/raycluster",
    "suspend",
    ("spec", "suspend"),
    _cluster_rules,
    may_be_elastic=True,
    may_be_prebuilt=True,
    checks_topology_groups=True,
)
_KINDS = {
    "RayCluster": _CLUSTER,
    "RayJob": _CLUSTER._replace(integration="ray.io/rayjob", rules=_job_rules),
    "RayService": _CLUSTER._replace(integration="ray.io/rayservice", suspend=("spec", "rayClusterConfig", "suspend")),
}
