"""Small builders of queues and jobs, as YAML text."""

import json

KUEUE = "kueue.x-k8s.io/v1beta2"
GPU = "nvidia.com/gpu"
POOL = "nodePools: [{name: gpu, allocatable: {cpu: 64, memory: 1Ti, nvidia.com/gpu: 64}}]\n"


def document(api_version, kind, name, namespace=None, labels=None, **fields):
    """One line: the nth object of a `stream` is on line 2n."""
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {}) | ({"labels": labels} if labels else {})
    return json.dumps({"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields})


def stream(*documents):
    return "".join(f"---\n{each}\n" for each in documents)


def flavor(name="a100", **spec):
    return document(KUEUE, "ResourceFlavor", name, spec=spec)


def groups(quotas):
    """`quotas` gives each flavor its GPUs: a number, or the fields of the resource."""
    flavors = [
        {"name": name, "resources": [{"name": GPU, **(gpus if isinstance(gpus, dict) else {"nominalQuota": gpus})}]}
        for name, gpus in quotas.items()
    ]
    return [{"coveredResources": [GPU], "flavors": flavors}]


def cluster_queue(name="gpu", gpus=8, cohort=None, quotas=None, **spec):
    spec = {"namespaceSelector": {}, "resourceGroups": groups(quotas or {"a100": gpus}), **spec}
    return document(KUEUE, "ClusterQueue", name, spec=spec | ({"cohortName": cohort} if cohort else {}))


def cohort(name, parent=None, gpus=None):
    spec = ({"parentName": parent} if parent else {}) | ({"resourceGroups": groups({"a100": gpus})} if gpus else {})
    return document(KUEUE, "Cohort", name, spec=spec)


def local_queue(name="main", to="gpu", namespace="team"):
    return document(KUEUE, "LocalQueue", name, namespace, spec={"clusterQueue": to})


def job(name="train", gpus=1, queue="main", namespace="team", pod=None, image="trainer:1", **spec):
    container = {"name": "main", "image": image, "resources": {"limits": {GPU: gpus}}}
    template = {"spec": {"restartPolicy": "Never", "containers": [container], **(pod or {})}}
    labels = {"kueue.x-k8s.io/queue-name": queue} if queue else None
    return document("batch/v1", "Job", name, namespace, labels, spec={"template": template, **spec})


def node():
    status = {"allocatable": {"cpu": 64, "memory": "1Ti", "pods": 110, GPU: 64}}
    return document("v1", "Node", "big", status=status)


def queues(gpus=8):
    return stream(flavor(), cluster_queue(gpus=gpus), local_queue())


def many_queues(count):
    """Teams in ten cohorts under one. Every seventh team has a job that is too large, and team 13 a wrong flavor."""
    objects = [flavor("a100"), flavor("t4"), cohort("company")]
    objects += [cohort(f"division-{number}", "company") for number in range(10)]
    for number in range(count):
        team = f"team-{number:03}"
        own = {"nominalQuota": 4 + number % 5 * 4, "borrowingLimit": number % 4 * 4, "lendingLimit": number % 3 * 2}
        quotas = {"a10" if number == 13 else "a100": own, "t4": {"nominalQuota": 4, "borrowingLimit": 4}}
        objects += [cluster_queue(team, cohort=f"division-{number % 10}", quotas=quotas)]
        objects += [local_queue(to=team, namespace=team), job("tune", 2, namespace=team)]
        objects += [job("train", 4 if number % 7 else 64, namespace=team)]
    return {"all.yaml": stream(*objects), ".kqlint.yaml": POOL}
