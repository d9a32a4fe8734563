"""Random workloads for a random cluster."""

from collections.abc import Callable

from kqlint.kube.labels import QUEUE_NAME
from kqlint.model.jobs import keys
from kqlint.text.values import Fields
from tools.cases.cluster import GPU, HOST, POOLS, Cluster, named
from tools.cases.dice import Dice

Template = Callable[[int], Fields]


def workload(name: str, cluster: Cluster, dice: Dice) -> Fields:
    def template(size: int) -> Fields:
        metadata = {"labels": {"app": name}, "annotations": _topology(size, cluster, dice)}
        return {"metadata": metadata, "spec": _pod_spec(name, dice)}

    build = dice.one(
        _job, _job, _job, _pod, _server, _server, _jobset, _jobset, _ray_cluster, _mpi_job, _leader_workers
    )
    fields = build(template, dice)
    made = named(fields.pop("apiVersion"), fields.pop("kind"), name, dice.one(*cluster.namespaces), spec=fields["spec"])
    made["metadata"] |= fields.get("metadata", {})
    made["metadata"]["labels"] = {"app": name} | ({QUEUE_NAME: "main"} if dice.chance(0.9) else {})
    return made


def _topology(size: int, cluster: Cluster, dice: Dice) -> Fields:
    if not cluster.levels or dice.chance(0.3):
        return {}
    request = dice.one(*[{key: dice.one(*cluster.levels)} for key in (keys.REQUIRED, keys.REQUIRED, keys.PREFERRED)])
    request = {keys.UNCONSTRAINED: "true"} if dice.chance(0.15) else request
    slices = {keys.SLICE_LEVEL: dice.one(*cluster.levels[-2:]), keys.SLICE_SIZE: str(dice.randint(1, min(size, 3)))}
    return request | dice.maybe(0.25, **slices)


def _container(name: str, dice: Dice, gpus: float = 0.0) -> Fields:
    amounts = dice.maybe(0.9, cpu=dice.one("500m", 1, 1, 2, 3, 6)) | dice.maybe(
        0.6, memory=dice.one("1Gi", "8Gi", "24G")
    )
    resources = dice.one({"requests": amounts}, {"requests": amounts}, {"limits": amounts})
    if dice.chance(gpus):
        resources["limits"] = resources.get("limits", {}) | {GPU: dice.one(1, 1, 2, 4)}
    return {"name": name, "image": "busybox:1", "resources": resources}


def _pod_spec(name: str, dice: Dice) -> Fields:
    pools = {"key": "pool", "operator": dice.one("In", "NotIn"), "values": dice.sample(POOLS, dice.randint(1, 2))}
    rack = {"key": "rack", "operator": "In", "values": ["r1"]}
    terms = [{"matchExpressions": each} for each in dice.one([[pools]], [[pools, rack]], [[pools], [rack]])]
    neighbours = {"labelSelector": {"matchLabels": {"app": name}}, "topologyKey": dice.one(HOST, "rack")}
    affinity = dice.one(
        {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}},
        {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}},
        {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [neighbours]}},
    )
    starters = [_container(f"init-{number}", dice) | dice.maybe(0.5, restartPolicy="Always") for number in range(2)]
    return (
        {"containers": [_container("main", dice, gpus=0.5)]}
        | dice.maybe(0.15, initContainers=starters[: dice.randint(1, 2)])
        | dice.maybe(0.2, nodeSelector=dice.one({"pool": dice.one(*POOLS)}, {"block": "b1"}))
        | dice.maybe(0.2, affinity=affinity)
        | dice.maybe(
            0.06, topologySpreadConstraints=[neighbours | {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}]
        )
        | dice.maybe(
            0.5, tolerations=[dice.one({"operator": "Exists"}, {"key": dice.one(*POOLS), "operator": "Exists"})]
        )
        | dice.maybe(0.08, runtimeClassName="sandbox")
        | dice.maybe(0.06, priorityClassName=dice.one("high", "high", "absent"))
    )


def _job_spec(template: Template, size: int) -> Fields:
    pod = template(size)
    pod["spec"]["restartPolicy"] = "Never"
    return {"parallelism": size, "completions": size, "template": pod}


def _job(template: Template, dice: Dice) -> Fields:
    size = dice.randint(1, 8)
    least = dice.maybe(0.3 * (size > 1), annotations={keys.MIN_PARALLELISM: str(dice.randint(1, max(1, size - 1)))})
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": least, "spec": _job_spec(template, size)}


def _pod(template: Template, dice: Dice) -> Fields:
    return {"apiVersion": "v1", "kind": "Pod", **template(1)}


def _server(template: Template, dice: Dice) -> Fields:
    pod = template(size := dice.randint(1, 5))
    spec = {"replicas": size, "selector": {"matchLabels": pod["metadata"]["labels"]}, "template": pod}
    return {"apiVersion": "apps/v1", "kind": dice.one("Deployment", "StatefulSet"), "spec": spec}


def _jobset(template: Template, dice: Dice) -> Fields:
    jobs = [
        {"name": name, "replicas": dice.randint(1, 2), "template": {"spec": _job_spec(template, dice.randint(1, 3))}}
        for name in "abc"[: dice.randint(1, 3)]
    ]
    return {"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "spec": {"replicatedJobs": jobs}}


def _ray_cluster(template: Template, dice: Dice) -> Fields:
    sizes = {name: dice.randint(0, 3) for name in "ab"[: dice.randint(1, 2)]}
    workers = [
        {"groupName": name, "replicas": size, "maxReplicas": 9, "rayStartParams": {}, "template": template(size or 1)}
        for name, size in sizes.items()
    ]
    spec = {"headGroupSpec": {"rayStartParams": {}, "template": template(1)}, "workerGroupSpecs": workers}
    return {"apiVersion": "ray.io/v1", "kind": "RayCluster", "spec": spec}


def _leader_and_workers(template: Template, size: int, dice: Dice) -> tuple[Fields, Fields]:
    leader, workers = template(1), template(size)
    level = {
        key: value
        for key, value in workers["metadata"]["annotations"].items()
        if key in (keys.REQUIRED, keys.PREFERRED)
    }
    if level and dice.chance(0.6):
        leader["metadata"]["annotations"] = workers["metadata"]["annotations"] = level | {keys.TOPOLOGY_GROUP: "pair"}
    return leader, workers


def _mpi_job(template: Template, dice: Dice) -> Fields:
    launcher, workers = _leader_and_workers(template, size := dice.randint(1, 5), dice)
    roles = {"Launcher": {"replicas": 1, "template": launcher}, "Worker": {"replicas": size, "template": workers}}
    return {"apiVersion": "kubeflow.org/v2beta1", "kind": "MPIJob", "spec": {"mpiReplicaSpecs": roles}}


def _leader_workers(template: Template, dice: Dice) -> Fields:
    leader, workers = _leader_and_workers(template, size := dice.randint(1, 4), dice)
    group = {"size": size + 1, "workerTemplate": workers} | dice.maybe(0.7, leaderTemplate=leader)
    spec = {"replicas": dice.one(1, 1, 2), "leaderWorkerTemplate": group}
    # LeaderWorkerSet's own webhook would fill this in, and none runs in a recording.
    spec["rolloutStrategy"] = {"type": "RollingUpdate"}
    return {"apiVersion": "leaderworkerset.x-k8s.io/v1", "kind": "LeaderWorkerSet", "spec": spec}
