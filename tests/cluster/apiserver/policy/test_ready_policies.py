import json

import pytest

from kqlint.sources.local_policies import ready_policies
from tests.support import check

QUEUE = "kueue.x-k8s.io/queue-name"


def template(image="app:1", resources=None, **spec):
    container = {"name": "main", "image": image, "resources": resources or {}}
    return {"spec": {"restartPolicy": "Never", "containers": [container], **spec}}


def workload(api_version, kind, spec, labels=None):
    return {
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": "train", "labels": labels or {}},
        "spec": spec,
    }


def job(pod=None, labels=None, **spec):
    return workload("batch/v1", "Job", {"template": pod or template(), **spec}, labels)


def cron_job(labels=None, **spec):
    made = {"metadata": {"labels": labels or {}}, "spec": {"template": template(), **spec}}
    return workload("batch/v1", "CronJob", {"schedule": "@daily", "jobTemplate": made})


def job_set(replicas=1, pod=None, labels=None, **spec):
    replicated = {"name": "workers", "replicas": replicas, "template": {"spec": {"template": pod or template()}}}
    return workload("jobset.x-k8s.io/v1alpha2", "JobSet", {"replicatedJobs": [replicated], **spec}, labels)


def pytorch_job(**run_policy):
    master = template(containers=[{"name": "pytorch", "image": "app:1"}])
    replicas = {"Master": {"replicas": 1, "template": master}}
    return workload("kubeflow.org/v1", "PyTorchJob", {"pytorchReplicaSpecs": replicas, "runPolicy": run_policy})


def ray_job(**spec):
    cluster = {"headGroupSpec": {"rayStartParams": {}, "template": template()}}
    return workload("ray.io/v1", "RayJob", {"entrypoint": "python train.py", "rayClusterSpec": cluster, **spec})


def pod(**given):
    return workload("v1", "Pod", template(**given)["spec"])


def gpus(count):
    return template(resources={"limits": {"nvidia.com/gpu": count}})


BOTH = {"requests": {"cpu": 1}, "limits": {"memory": "1Gi"}}
PRIORITY = "kueue.x-k8s.io/priority-class"
# For each policy: a workload that breaks it, one that meets it, and words of the message.
EXAMPLES = [
    ("queue-label-required", job(), job(labels={QUEUE: "main"}), "add the label"),
    ("queue-label-required", cron_job(), cron_job({QUEUE: "main"}), "makes Jobs that break"),
    ("queue-label-required", job_set(), job_set(labels={QUEUE: "main"}), "add the label"),
    ("gpu-cap", job(gpus(3), parallelism=3), job(gpus(4), parallelism=2), "9 GPUs in all, and the cap is 8"),
    ("gpu-cap", job_set(5, gpus(2)), job_set(4, gpus(2)), "10 GPUs in all"),
    ("gpu-cap", pod(resources={"limits": {"amd.com/gpu": 16}}), pod(), "16 GPUs in all"),
    ("requests-required", job(template(resources={"requests": {"cpu": 1}})), job(template(resources=BOTH)), "memory"),
    ("deadline-required", job(), job(activeDeadlineSeconds=60), "activeDeadlineSeconds"),
    ("deadline-required", job(), job(labels={"kueue.x-k8s.io/max-exec-time-seconds": "60"}), "max-exec-time"),
    ("deadline-required", pytorch_job(), pytorch_job(activeDeadlineSeconds=60), "activeDeadlineSeconds"),
    ("cleanup-required", job(), job(ttlSecondsAfterFinished=0), "ttlSecondsAfterFinished"),
    ("cleanup-required", job_set(), job_set(ttlSecondsAfterFinished=60), "ttlSecondsAfterFinished"),
    ("cleanup-required", pytorch_job(), cron_job(), "ttlSecondsAfterFinished"),
    ("cleanup-required", ray_job(), ray_job(shutdownAfterJobFinishes=True), "shutdownAfterJobFinishes"),
    ("pinned-images", job(template("app:latest")), job(template(f"app:latest@sha256:{'0' * 64}")), "pin every image"),
    ("pinned-images", pod(image="registry.example:5000/app"), pod(image="registry.example:5000/app:1"), "pin every"),
    ("allowed-priority-classes", pod(priorityClassName="urgent"), pod(priorityClassName="high"), "low, normal, high"),
    ("allowed-priority-classes", job(labels={PRIORITY: "urgent"}), job(labels={PRIORITY: "low"}), "the label"),
    ("allowed-priority-classes", cron_job({PRIORITY: "urgent"}), cron_job(), "the label"),
    ("no-node-name", job_set(pod=template(nodeName="host-a")), job_set(), "remove nodeName"),
]


def breaches(policy, manifest):
    findings = check(json.dumps(manifest), closed_world=False, policies=(policy,))
    return [each["message"] for each in findings if each["rule"] == "local-policy-failed"]


@pytest.mark.parametrize(("policy", "bad", "good", "words"), EXAMPLES)
def test_a_ready_policy_tells_bad_from_good(policy, bad, good, words):
    (message,) = breaches(policy, bad)
    assert f"local policy {policy}" in message
    assert words in message
    assert breaches(policy, good) == []


def test_every_ready_policy_has_an_example():
    assert sorted({policy for policy, *_ in EXAMPLES}) == ready_policies()


@pytest.mark.parametrize("policy", ready_policies())
def test_a_ready_policy_leaves_other_kinds_alone(policy):
    assert breaches(policy, {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}) == []


def test_a_finding_holds_no_path_of_the_install():
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: 'a:latest'}]}\n"
    (finding,) = check(pod, closed_world=False, policies=("pinned-images",))
    assert (finding["severity"], finding["rule"], finding["line"]) == ("error", "local-policy-failed", 4)
    assert finding["related"] == []
