"""Small jobs of each operator on a cluster of two nodes, and what kqlint makes of them."""

import json
from typing import NamedTuple

import yaml

from tests.support import check, explain

QUEUED = {"labels": {"kueue.x-k8s.io/queue-name": "main"}}
CLUSTER = """
apiVersion: v1
kind: Node
metadata: {name: a, labels: {rack: a, kubernetes.io/hostname: a}}
status: {allocatable: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 4, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: b, labels: {rack: b, kubernetes.io/hostname: b}}
status: {allocatable: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 4, pods: 110}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [cpu, memory, nvidia.com/gpu]
    flavors:
    - name: any
      resources:
      - {name: cpu, nominalQuota: 16}
      - {name: memory, nominalQuota: 64Gi}
      - {name: nvidia.com/gpu, nominalQuota: 8}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
"""


class Judged(NamedTuple):
    """Each of `findings` is its severity, its rule and the text of its line."""

    outcome: str
    findings: list[tuple[str, str, str]]
    messages: str
    counts: dict[str, int]


def text_of(*objects):
    return CLUSTER + "".join(
        f"---\n{yaml.safe_dump(json.loads(json.dumps(each)), sort_keys=False)}" for each in objects
    )


def judged(*objects, **options):
    """The verdict on the last object, with the findings about all of them."""
    text = text_of(*objects)
    if options.get("kueue_version") == (0, 14):
        text = text.replace("kueue.x-k8s.io/v1beta2", "kueue.x-k8s.io/v1beta1")
    verdict = list(explain(text, **options).values())[-1]
    found, lines = check(text, **options), text.splitlines()
    findings = [(each["severity"], each["rule"], lines[each["line"] - 1].lstrip(" -")) for each in found]
    counts = {each["name"]: each["count"] for each in verdict["podSets"]}
    return Judged(verdict["outcome"], findings, "\n".join(each["message"] for each in found), counts)


def pod(name="main", gpus=0, container=None, **spec):
    resources = {"requests": {"cpu": 1}} | ({"limits": {"nvidia.com/gpu": gpus}} if gpus else {})
    return {
        "spec": {"containers": [{"name": name, "image": "app:1", "resources": resources} | (container or {})]} | spec
    }


def custom(api_version, kind, metadata, spec):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "train"} | (metadata or {}), "spec": spec}


def replicated(name="work", pods=1, template=None, job=None, **fields):
    spec = {"parallelism": pods, "completions": pods, "template": template or pod()} | (job or {})
    return {"name": name, "template": {"spec": spec}} | fields


def jobset(*jobs, metadata=None, **spec):
    return custom("jobset.x-k8s.io/v1alpha2", "JobSet", metadata, {"replicatedJobs": jobs or [replicated()]} | spec)


def ray_group(name="gpu", template=None, **fields):
    return {"groupName": name, "replicas": 1, "rayStartParams": {}, "template": template or pod()} | fields


def ray_spec(*groups, head=None, params=None, **fields):
    head_group = {"rayStartParams": params or {}, "template": head or pod()}
    return {"headGroupSpec": head_group, "workerGroupSpecs": groups} | fields


def ray(kind, spec, metadata=None):
    return custom("ray.io/v1", kind, metadata, spec)
