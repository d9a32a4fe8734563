"""A placeholder for any whole list or mapping of a job that works gives no finding."""

import json

import pytest

from kqlint.text.values import with_value
from tests.cluster.operators.objects import QUEUED, custom, jobset, pod, ray, ray_spec, replicated, text_of
from tests.support import check

CLAIM = {
    "metadata": {"name": "data"},
    "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
}
CLAIMS = {"volumeClaimPolicies": [{"templates": [CLAIM]}]}
MOUNT = {"volumeMounts": [{"name": "data", "mountPath": "/data"}]}
GROUP = {
    "kueue.x-k8s.io/podset-group-name": "all",
    "kueue.x-k8s.io/podset-required-topology": "rack",
}
TRAINER = "trainer.kubeflow.org/v1alpha1"
NODE = replicated("node", template=pod("node", gpus=8, container=MOUNT))
NODE["template"]["metadata"] = {"labels": {"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"}}
PATCHED_JOB = {"name": "node", "template": {"spec": {"template": {"spec": {"containers": [{"name": "node"}]}}}}}
PATCH = {"manager": "a.io/b", "trainingRuntimeSpec": {"template": {"spec": {"replicatedJobs": [PATCHED_JOB]}}}}
DELETION = {"deletionRules": [{"policy": "DeleteSelf", "condition": {"jobStatus": "FAILED"}}]}
SECURE = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "seccompProfile": {"type": "RuntimeDefault"},
    "capabilities": {"drop": ["ALL"]},
}
RESTRICTED = {"name": "ml", "labels": {"pod-security.kubernetes.io/enforce": "restricted"}}
TAINTED = custom(
    "v1", "Node", {"name": "c", "labels": {"rack": "c"}}, {"taints": [{"key": "a", "effect": "NoSchedule"}]}
)
TAINTED["status"] = {"allocatable": {"cpu": 8, "pods": 110}}


def leader_worker_set(metadata=None, **group):
    return custom("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", metadata, {"leaderWorkerTemplate": group})


# The objects in which placeholders are tried, and others that they need.
JOBS = {
    "claims": (
        [jobset(replicated(template=pod(container=MOUNT)), coordinator={"replicatedJob": "work"}, **CLAIMS)],
        [],
    ),
    "runtime": (
        [
            custom(TRAINER, "ClusterTrainingRuntime", {}, {"template": {"spec": {"replicatedJobs": [NODE]} | CLAIMS}}),
            custom(
                TRAINER,
                "TrainJob",
                {},
                {
                    "runtimeRef": {"name": "train"},
                    "trainer": {"resourcesPerNode": {"limits": {"nvidia.com/gpu": 1}}},
                    "runtimePatches": [PATCH],
                },
            ),
        ],
        [],
    ),
    "group claims": ([leader_worker_set(workerTemplate=pod(container=MOUNT), volumeClaimTemplates=[CLAIM])], []),
    "topology group": (
        [
            leader_worker_set(
                QUEUED,
                size=2,
                leaderTemplate=pod() | {"metadata": {"annotations": GROUP}},
                workerTemplate=pod() | {"metadata": {"annotations": GROUP}},
            )
        ],
        [],
    ),
    "deletion": ([ray("RayJob", {"rayClusterSpec": ray_spec(), "deletionStrategy": DELETION})], []),
    "selector": ([ray("RayJob", {"clusterSelector": {"ray.io/cluster": "shared"}})], []),
    "elastic": (
        [
            custom(
                "kubeflow.org/v1",
                "PyTorchJob",
                {},
                {"elasticPolicy": {}, "pytorchReplicaSpecs": {"Worker": {"template": pod("pytorch")}}},
            )
        ],
        [],
    ),
    "security": (
        [jobset(replicated(template=pod(container={"securityContext": SECURE})), metadata={"namespace": "ml"})],
        [{"apiVersion": "v1", "kind": "Namespace", "metadata": RESTRICTED}],
    ),
    "taints": (
        [
            jobset(
                replicated(template=pod(nodeSelector={"rack": "c"}, tolerations=[{"key": "a", "operator": "Exists"}]))
            )
        ],
        [TAINTED],
    ),
}


def collections_in(value, path):
    if isinstance(value, dict | list):
        yield path
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from collections_in(item, (*path, step))


def rules_of(objects):
    return {each["rule"] for each in check(text_of(*objects), closed_world=False)}


@pytest.mark.parametrize("name", JOBS)
def test_no_finding_comes_of_a_placeholder_for_a_list_or_mapping(name):
    objects, others = json.loads(json.dumps(JOBS[name]))
    # The queue of these tests has no topology.
    expected = {"topology-not-offered"} if name == "topology group" else set()
    assert rules_of([*others, *objects]) == expected
    found = {}
    for index, each in enumerate(objects):
        for path in collections_in(each["spec"], (index, "spec")):
            if rules := rules_of([*others, *with_value(objects, path, "${VALUE}")]) - expected:
                found[path] = rules
    assert found == {}
