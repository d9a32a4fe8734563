"""RayCluster, RayJob and RayService."""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import amounts
from kqlint.kube.reasons import Fix, Reason
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import MOST_POD_SETS, Job, Kind, Review, entries, number_at, pod_set
from kqlint.model.workload import PodSet
from kqlint.text.values import Fields, dig

_CLUSTER_PATHS = {
    "RayCluster": ("spec",),
    "RayJob": ("spec", "rayClusterSpec"),
    "RayService": ("spec", "rayClusterConfig"),
}
_AUTOSCALER = {"requests": {"cpu": "500m", "memory": "512Mi"}, "limits": {"cpu": "500m", "memory": "512Mi"}}
_SUBMITTER = {"requests": {"cpu": "500m", "memory": "200Mi"}, "limits": {"cpu": "1", "memory": "1Gi"}}
_REDIS_CLEANUP: Fields = {"cpu": "200m", "memory": "256Mi"}
_MULTIKUEUE = "kueue.x-k8s.io/multikueue"


def read(manifest: Manifest) -> Job:
    kind, cluster = _KINDS[manifest.known_kind], _cluster(manifest)
    selector = manifest.at("spec", "clusterSelector")
    if selector.value or cluster.value is None:
        return Job(kind, manifest.at(), (), ignored=selector if selector.value else None)
    head = _head(manifest, cluster)
    others = (*map(_workers, entries(cluster.at("workerGroupSpecs"))), *_submitter(manifest, head))
    charged = None
    if (
        "gcsFaultToleranceOptions" in cluster.value
        or manifest.annotations.get("ray.io/ft-enabled", "").lower() == "true"
    ):
        charged = (pod_set("head", 1, _with_room_for_cleanup(head)), *others)
    return Job(kind, manifest.at(), (pod_set("head", 1, head), *others), charged=charged)


def _cluster(manifest: Manifest) -> FieldRef:
    return manifest.at(*_CLUSTER_PATHS[manifest.known_kind])


def _head(manifest: Manifest, cluster: FieldRef) -> Pod:
    head = Pod.of(cluster.at("headGroupSpec", "template"))
    if cluster.at("enableInTreeAutoscaling").value:
        own = cluster.at("autoscalerOptions", "resources")
        resources = _AUTOSCALER if own.value is None else own.value
        source = cluster.at("enableInTreeAutoscaling") if own.value is None else cluster.at("autoscalerOptions")
        head = _with_container(head, "autoscaler", resources, source)
    if manifest.spec.get("submissionMode") == "SidecarMode":
        head = _with_container(head, "ray-job-submitter", _SUBMITTER, manifest.at("spec", "submissionMode"))
    return head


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


def _submitter(manifest: Manifest, head: Pod) -> tuple[PodSet, ...]:
    if manifest.known_kind != "RayJob" or manifest.spec.get("submissionMode", "K8sJobMode") != "K8sJobMode":
        return ()
    pod = Pod.of(manifest.at("spec", "submitterPodTemplate"))
    if pod.written.value is None:
        pod = pod.with_spec(
            containers=[_helper_container(head, "ray-job-submitter", _SUBMITTER)], restartPolicy="Never"
        )
    return (pod_set("submitter", 1, pod),)


def _cluster_rules(job: Job, review: Review) -> Iterator[Reason]:
    cluster = _cluster(job.manifest)
    workers = list(entries(cluster.at("workerGroupSpecs")))
    if review.changed or (review.elastic and job.manifest.known_kind != "RayJob"):
        yield from _start_params_rules([cluster.at("headGroupSpec"), *workers])
    if not review.queued:
        return
    yield from _autoscaling_rules(job, review, cluster)
    if len(workers) >= MOST_POD_SETS:
        why = f"it has {len(workers)} worker groups, and Kueue takes at most {MOST_POD_SETS - 1} beside the head"
        yield refusal("too-many-pod-sets", cluster.at("workerGroupSpecs"), why, "merge the groups that are alike")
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
    autoscaling = cluster.at("enableInTreeAutoscaling")
    if autoscaling.value and not review.elastic:
        why = "Kueue lets a queued job autoscale only if it is elastic"
        help = f'add the annotation {keys.ELASTIC}: "true", or turn autoscaling off'
        yield refusal("autoscaling-not-elastic", autoscaling, why, help, job.annotation_at(keys.ELASTIC))
    elif autoscaling.value and job.manifest.known_kind == "RayCluster" and cluster.at("managedBy").value == _MULTIKUEUE:
        why = "a RayCluster that MultiKueue manages cannot autoscale"
        yield refusal("elastic-job-unsupported", autoscaling, why, "turn autoscaling off", cluster.at("managedBy"))


def _job_rules(job: Job, review: Review) -> Iterator[Reason]:
    cluster, shutdown = _cluster(job.manifest), job.written.at("spec", "shutdownAfterJobFinishes")
    if not review.queued:
        yield from _cluster_rules(job, review)
    elif job.ignored and cluster.value is not None:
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
