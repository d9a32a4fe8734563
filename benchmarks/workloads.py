"""Seeded workloads of several kinds, nearly all different, and the plain applications that sit beside them."""

from collections.abc import Callable
from random import Random

from benchmarks.cluster import GPU, POOLS, PRIORITIES
from kqlint.text.values import Fields

QUEUE_NAME = "kueue.x-k8s.io/queue-name"

_TASKS = ("train", "finetune", "evaluate", "embed", "distill", "tokenize", "render", "simulate")
_MODELS = ("ranker", "detector", "speech", "forecast", "translate", "segment")


class Maker:
    """Makes one workload. `containers` and `specs` are kept so that a fault can be put in."""

    def __init__(self, random: Random, namespace: str, number: int) -> None:
        self.random, self.namespace = random, namespace
        self.task, self.model = random.choice(_TASKS), random.choice(_MODELS)
        self.name = f"{self.task}-{self.model}-{number}"
        self.pool = random.choice(POOLS)
        self.is_pinned = random.random() < 0.5
        self.size = random.choice((1, 1, 2, 2, 3, 4, 6, 8))
        self.containers: list[Fields] = []
        self.specs: list[Fields] = []

    def whole(self, api_version: str, kind: str, spec: Fields) -> Fields:
        return {"apiVersion": api_version, "kind": kind, "metadata": self.metadata(), "spec": spec}

    def metadata(self) -> Fields:
        labels = {"app.kubernetes.io/name": self.model, QUEUE_NAME: "training" if self.pool.gpus else "batch"}
        if self.random.random() < 0.3:
            labels["kueue.x-k8s.io/priority-class"] = self.random.choice(list(PRIORITIES))
        return {"name": self.name, "namespace": self.namespace, "labels": labels}

    def pod(self, container: str = "main", restart: str = "Never") -> Fields:
        random = self.random
        spec: Fields = {"restartPolicy": restart, "containers": [self._container(container)]}
        if self.is_pinned:
            spec["nodeSelector"] = {"pool": self.pool.name}
        if self.pool.gpus:
            spec["tolerations"] = [{"key": GPU, "operator": "Exists", "effect": "NoSchedule"}]
        if random.random() < 0.5:
            spec["containers"][0]["volumeMounts"] = [{"name": "data", "mountPath": "/data"}]
            spec["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": f"{self.model}-data"}}]
        self.specs.append(spec)
        return {"spec": spec}

    def _container(self, name: str) -> Fields:
        random = self.random
        requests = {"cpu": f"{random.randrange(1, 49) * 250}m", "memory": f"{random.randrange(1, 97)}Gi"}
        limits = {"memory": requests["memory"]} | ({GPU: random.choice((1, 1, 2, 4))} if self.pool.gpus else {})
        container = {
            "name": name,
            "image": f"registry.example.com/{self.namespace}/{self.model}:{random.getrandbits(28):07x}",
            "command": ["python", "-m", f"{self.model}.{self.task}"],
            "args": [f"--seed={random.randrange(10**6)}", f"--epochs={random.randrange(1, 200)}"],
            "env": [
                {"name": "RUN_NAME", "value": self.name},
                {"name": "LOG_LEVEL", "value": random.choice(("info", "debug"))},
            ],
            "resources": {"requests": requests, "limits": limits},
        }
        self.containers.append(container)
        return container

    def job_spec(self) -> Fields:
        counts = {"parallelism": self.size, "completions": self.size, "backoffLimit": self.random.randrange(5)}
        return {**counts, "template": self.pod()}


def _job(maker: Maker) -> Fields:
    return maker.whole("batch/v1", "Job", {"suspend": True, **maker.job_spec()})


def _cron_job(maker: Maker) -> Fields:
    metadata = maker.metadata()
    template = {"metadata": {"labels": metadata.pop("labels")}, "spec": maker.job_spec()}
    spec = {"schedule": f"{maker.random.randrange(60)} {maker.random.randrange(24)} * * *", "jobTemplate": template}
    return {"apiVersion": "batch/v1", "kind": "CronJob", "metadata": metadata, "spec": spec}


def _job_set(maker: Maker) -> Fields:
    jobs = [{"name": "workers", "replicas": 1, "template": {"spec": maker.job_spec()}}]
    return maker.whole("jobset.x-k8s.io/v1alpha2", "JobSet", {"replicatedJobs": jobs})


def _pytorch_job(maker: Maker) -> Fields:
    sizes = {"Master": 1, "Worker": maker.size}
    roles = {role: {"replicas": size, "template": maker.pod("pytorch")} for role, size in sizes.items()}
    return maker.whole("kubeflow.org/v1", "PyTorchJob", {"pytorchReplicaSpecs": roles})


def _ray_job(maker: Maker) -> Fields:
    sizes = dict.fromkeys(("replicas", "minReplicas", "maxReplicas"), maker.size)
    cluster = {
        "headGroupSpec": {"rayStartParams": {}, "template": maker.pod("head")},
        "workerGroupSpecs": [{"groupName": "workers", **sizes, "rayStartParams": {}, "template": maker.pod("worker")}],
    }
    spec = {"entrypoint": f"python {maker.task}.py", "shutdownAfterJobFinishes": True, "rayClusterSpec": cluster}
    return maker.whole("ray.io/v1", "RayJob", spec)


def _pod(maker: Maker) -> Fields:
    return maker.whole("v1", "Pod", maker.pod()["spec"])


def _deployment(maker: Maker) -> Fields:
    template = {"metadata": {"labels": {"app": maker.name}}, **maker.pod(restart="Always")}
    spec = {"replicas": maker.size, "selector": {"matchLabels": {"app": maker.name}}, "template": template}
    return maker.whole("apps/v1", "Deployment", spec)


_KINDS = {_job: 60, _cron_job: 8, _job_set: 10, _pytorch_job: 8, _ray_job: 6, _pod: 4, _deployment: 4}


def _misspelt_field(workload: Fields, maker: Maker) -> None:
    maker.containers[0]["comand"] = maker.containers[0].pop("command")


def _too_large(workload: Fields, maker: Maker) -> None:
    maker.containers[0]["resources"]["limits"][GPU] = 512


def _uncovered_resource(workload: Fields, maker: Maker) -> None:
    maker.containers[0]["resources"]["requests"]["ephemeral-storage"] = "20Gi"


def _no_such_node(workload: Fields, maker: Maker) -> None:
    maker.specs[0].setdefault("nodeSelector", {})["topology.kubernetes.io/zone"] = "zone-q"


def _misspelt_queue(workload: Fields, maker: Maker) -> None:
    labels = workload["spec"].get("jobTemplate", workload)["metadata"]["labels"]
    labels[QUEUE_NAME] = labels[QUEUE_NAME][:-1]


_FAULTS: tuple[Callable[[Fields, Maker], None], ...] = (
    _misspelt_field,
    _too_large,
    _uncovered_resource,
    _no_such_node,
    _misspelt_queue,
)


def workload(random: Random, namespace: str, number: int, *, faulty: bool = False, only_job: bool = False) -> Fields:
    maker = Maker(random, namespace, number)
    made = _job(maker) if only_job else random.choices(list(_KINDS), list(_KINDS.values()))[0](maker)
    if faulty:
        random.choice(_FAULTS)(made, maker)
    return made


def application(random: Random, namespace: str, number: int) -> list[Fields]:
    """A Deployment, its Service and its ConfigMap, which have nothing to do with Kueue."""
    name = f"{random.choice(_MODELS)}-api-{number}"
    metadata, labels = {"name": name, "namespace": namespace}, {"app": name}
    container = {
        "name": "server",
        "image": f"registry.example.com/{name}:{random.getrandbits(28):07x}",
        "ports": [{"containerPort": 8080}],
        "envFrom": [{"configMapRef": {"name": name}}],
        "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}},
        "resources": {"requests": {"cpu": f"{random.randrange(1, 20) * 50}m", "memory": "256Mi"}},
    }
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    deployment = {"replicas": random.randrange(1, 4), "selector": {"matchLabels": labels}, "template": template}
    service = {"selector": labels, "ports": [{"port": 80, "targetPort": 8080}]}
    return [
        {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": deployment},
        {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": service},
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"WORKERS": str(random.randrange(9))}},
    ]
