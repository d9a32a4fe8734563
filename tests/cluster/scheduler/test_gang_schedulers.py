"""Volcano, KAI and coscheduling, as their source has it."""

import json
import subprocess

import pytest
import yaml

from tests.support import check, check_project, explain, run, write_files

GPU = "nvidia.com/gpu"
UNLIMITED = {"quota": -1, "limit": -1}


def stream(*objects):
    return yaml.safe_dump_all(objects, sort_keys=False)


def resource(api_version, kind, name, spec, namespace="ml", **metadata):
    metadata = {"name": name, **({"namespace": namespace} if namespace else {}), **metadata}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}


def nodes(count, gpus=8):
    status = {"allocatable": {"cpu": 64, "pods": 110, GPU: gpus}, "conditions": [{"type": "Ready", "status": "True"}]}
    return [{"apiVersion": "v1", "kind": "Node", "metadata": {"name": f"n{i}"}, "status": status} for i in range(count)]


def template(gpus=1, scheduler=None, cpu=None, **metadata):
    limits = ({GPU: gpus} if gpus else {}) | ({"cpu": cpu} if cpu else {})
    spec = {"restartPolicy": "Never", "containers": [{"name": "c", "image": "i:1", "resources": {"limits": limits}}]}
    return {"metadata": metadata, "spec": spec | ({"schedulerName": scheduler} if scheduler else {})}


def task(name="w", replicas=1, gpus=1, **fields):
    return {"name": name, "replicas": replicas, "template": template(gpus), **fields}


def volcano_job(*tasks, **spec):
    return resource("batch.volcano.sh/v1alpha1", "Job", "train", {"tasks": list(tasks), **spec})


def volcano_queue(name="team", **spec):
    return resource("scheduling.volcano.sh/v1beta1", "Queue", name, spec, None)


def kai_queue(name="team", parent=None, **resources):
    spec = {"resources": {"cpu": UNLIMITED, "memory": UNLIMITED, "gpu": UNLIMITED} | resources}
    return resource("scheduling.run.ai/v2", "Queue", name, spec | ({"parentQueue": parent} if parent else {}), None)


def batch_job(pods, pod_template, name="train", **metadata):
    return resource("batch/v1", "Job", name, {"parallelism": pods, "template": pod_template}, **metadata)


def kai_job(pods=1, gpus=1, queue="team", cpu=None, labels=None, **annotations):
    labels = {"kai.scheduler/queue": queue, **(labels or {})}
    return batch_job(pods, template(gpus, "kai-scheduler", cpu, annotations=annotations), labels=labels)


NVIDIA = {"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "nvidia"}, "handler": "nvidia"}


def said(*objects):
    return [(each["rule"], each["severity"], each["message"]) for each in check(stream(*objects))]


def outcome(*objects):
    return explain(stream(*objects))["Job/train"]["outcome"]


def test_a_volcano_job_is_not_taken_for_a_batch_job_of_its_name():
    assert said(*nodes(1), volcano_job(task()), batch_job(1, template())) == []


@pytest.mark.parametrize(
    ("least", "expected"),
    [({}, "unschedulable"), ({"minAvailable": 3}, "unschedulable"), ({"minAvailable": 2}, "partial")],
)
def test_a_gang_runs_only_if_the_nodes_hold_its_minimum(least, expected):
    assert outcome(*nodes(2), volcano_job(task(replicas=4, gpus=8), **least)) == expected


def test_a_gang_that_the_nodes_cannot_hold_gives_both_numbers():
    message = "Job ml/train will stay Pending: its gang needs 4 pods at once, and only 2 can be scheduled"
    assert said(*nodes(2), volcano_job(task(replicas=4, gpus=8))) == [("gang-never-whole", "error", message)]


@pytest.mark.parametrize(
    ("capability", "least", "expected"),
    [
        (7, {}, "ok"),
        (6, {}, "unschedulable"),
        (6, {"minAvailable": 1}, "partial"),
        (1, {"minAvailable": 1}, "unschedulable"),
    ],
)
def test_capability_holds_the_gang_and_then_the_rest(capability, least, expected):
    job = volcano_job(task("small", gpus=2), task("large", gpus=5), queue="team", **least)
    assert outcome(*nodes(1), volcano_queue(capability={GPU: capability}), job) == expected


def test_a_capability_of_no_cpu_is_no_cap():
    job = batch_job(1, template(0, "volcano", 4, annotations={"scheduling.volcano.sh/queue-name": "team"}))
    assert outcome(*nodes(1), volcano_queue(capability={"cpu": 0}), job) == "ok"
    assert outcome(*nodes(1), volcano_queue(capability={"cpu": 2}), job) == "unschedulable"


@pytest.mark.parametrize(
    ("job", "rule", "cause"),
    [
        (
            volcano_job(task(), minAvailable=2),
            "gang-never-whole",
            "its minAvailable is 2, and its tasks have only 1 pod",
        ),
        (volcano_job(task(minAvailable=2)), "gang-never-whole", "task w has a minAvailable of 2, and only 1 replica"),
        (volcano_job(task(), task()), "duplicate-entry", "it lists the task w twice"),
        (volcano_job(task(dependsOn={"name": ["x"]})), "invalid-value", "task w depends on x, which is no task"),
        (volcano_job(task(dependsOn={"name": ["w"]})), "invalid-value", "task w depends on itself"),
        (volcano_job(task(), plugins={"shh": []}), "invalid-value", "Volcano has no job plugin shh"),
        (volcano_job(task(), plugins={"mpi": []}), "invalid-value", "its mpi plugin needs a task named master"),
        (volcano_job(task(), policies=[{"action": "AbortJob"}]), "conflicting-fields", "either events or an exitCode"),
        (volcano_job(task(), volumes=[{"mountPath": "/d"}]), "conflicting-fields", "exactly one of volumeClaim"),
        (volcano_job(task("w" * 57)), "invalid-name", "the pod name train-ww"),
        (volcano_job(task(), queue="root"), "scheduler-queue-unusable", "the root queue takes no work"),
        (volcano_job(task(), queue="none"), "scheduler-queue-not-found", "there is no Queue none"),
    ],
)
def test_volcanos_webhook_refuses(job, rule, cause):
    ((found_rule, severity, message),) = said(*nodes(1), job)
    assert (found_rule, severity, cause in message) == (rule, "error", True)
    assert outcome(*nodes(1), job) == "rejected"


def test_a_closed_queue_is_certain_only_when_read_from_a_cluster():
    queue, job = volcano_queue() | {"status": {"state": "Closed"}}, volcano_job(task(), queue="team")
    assert [each[:2] for each in said(*nodes(1), queue, job)] == [("scheduler-queue-unusable", "warning")]
    queue["metadata"]["uid"] = "1"
    assert [each[:2] for each in said(*nodes(1), queue, job)] == [("scheduler-queue-unusable", "error")]


@pytest.mark.parametrize(
    ("api_version", "scheduler", "metadata"),
    [
        ("scheduling.volcano.sh/v1beta1", "volcano", {"annotations": {"scheduling.k8s.io/group-name": "g"}}),
        (
            "scheduling.x-k8s.io/v1alpha1",
            "scheduler-plugins-scheduler",
            {"labels": {"scheduling.x-k8s.io/pod-group": "g"}},
        ),
    ],
)
def test_all_workloads_that_name_a_pod_group_fill_it(api_version, scheduler, metadata):
    group = resource(api_version, "PodGroup", "g", {"minMember": 5})
    job, other = (batch_job(pods, template(1, scheduler, **metadata), name) for pods, name in ((2, "train"), (3, "b")))
    message = "Job ml/train will stay Pending: PodGroup g has a minMember of 5, and only 2 pods can join it"
    assert said(*nodes(1), group, job) == [("gang-never-whole", "error", message)]
    assert said(*nodes(1), group, job, other) == []


def test_members_of_a_pod_group_are_found_in_other_files(tmp_path):
    pod_template = template(1, "volcano", annotations={"scheduling.k8s.io/group-name": "g"})
    files = {
        "group.yaml": stream(resource("scheduling.volcano.sh/v1beta1", "PodGroup", "g", {"minMember": 3})),
        "a.yaml": stream(batch_job(2, pod_template)),
    }
    (finding,) = check_project(tmp_path, files, "a.yaml")["findings"]
    assert (finding["rule"], finding["severity"]) == ("gang-never-whole", "warning")
    assert check_project(tmp_path, {"b.yaml": stream(batch_job(1, pod_template, "b"))}, "a.yaml")["findings"] == []


def test_kube_scheduler_takes_no_notice_of_a_coscheduling_label():
    assert outcome(*nodes(1), batch_job(1, template(labels={"scheduling.x-k8s.io/pod-group": "g"}))) == "ok"


def test_a_kai_limit_holds_at_every_level():
    queues = kai_queue("top", gpu={"quota": 2, "limit": 2}), kai_queue(parent="top")
    message = f"Job ml/train will stay Pending: it needs 4 {GPU}, and the limit of KAI queue top is 2 {GPU}"
    assert said(*nodes(1), NVIDIA, *queues, kai_job(gpus=4)) == [("scheduler-queue-limit-exceeded", "error", message)]


def test_a_kai_limit_that_is_left_out_is_zero():
    assert outcome(*nodes(1), NVIDIA, kai_queue(cpu={}), kai_job()) == "ok"
    assert outcome(*nodes(1), NVIDIA, kai_queue(cpu={}), kai_job(cpu=1)) == "unschedulable"


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({}, "ok"),
        ({"priorityClassName": "build"}, "unschedulable"),
        ({"kai.scheduler/preemptibility": "non-preemptible"}, "unschedulable"),
        ({"priorityClassName": "inference", "kai.scheduler/preemptibility": "preemptible"}, "ok"),
    ],
)
def test_only_what_kai_can_preempt_goes_over_the_quota(labels, expected):
    queue = kai_queue(gpu={"quota": 1, "limit": -1})
    assert outcome(*nodes(1), NVIDIA, queue, kai_job(gpus=2, labels=labels)) == expected


def test_a_kai_queue_without_its_parent_is_one_finding_for_its_jobs():
    message = "KAI queue team will take no work: there is no Queue gone"
    objects = (*nodes(1), NVIDIA, kai_queue(parent="gone"), kai_job())
    assert said(*objects) == [("scheduler-queue-not-found", "error", message)]
    assert outcome(*objects) == "unschedulable"


def test_gpu_fractions_count_against_the_limit_and_need_a_gpu_node():
    queue, half = kai_queue(gpu={"quota": 1, "limit": 1}), {"gpu-fraction": "0.5"}
    assert outcome(*nodes(1), NVIDIA, queue, kai_job(2, 0, **half)) == "ok"
    assert outcome(*nodes(1), NVIDIA, queue, kai_job(3, 0, **half)) == "partial"
    assert outcome(*nodes(1, gpus=0), NVIDIA, queue, kai_job(1, 0, **half)) == "unschedulable"
    assert outcome(*nodes(1), NVIDIA, queue, kai_job(1, 1, **half)) == "uncreatable"


def test_a_cycle_of_queues_is_a_finding():
    findings = said(kai_queue("a", "b"), kai_queue("b", "a"))
    assert {(rule, severity) for rule, severity, _ in findings} == {("scheduler-queue-unusable", "error")}


def test_the_map_shows_the_queue_tree_with_its_limits_and_jobs(tmp_path):
    queues = kai_queue("top"), kai_queue(parent="top", gpu={"quota": 2, "limit": 4})
    write_files(tmp_path, {"all.yaml": stream(*queues, kai_job(), kai_queue("a", "b"), kai_queue("b", "a"))})
    drawn = run("map", folder=tmp_path).stdout
    assert f"Queue top\n└─ Queue team\n   │  {GPU}: 2 of its own, at most 4 (KAI)\n   └─ " in drawn
    (job,) = (
        node
        for node in json.loads(run("map", "--format", "json", folder=tmp_path).stdout)["nodes"]
        if node["kind"] == "Job"
    )
    assert job["verdict"]["schedulerQueue"] == "team"


def test_diff_names_the_job_that_a_lower_capability_stops(tmp_path):
    job = stream(volcano_job(task(gpus=4), queue="team"))
    write_files(tmp_path, {"job.yaml": job, "queue.yaml": stream(volcano_queue(capability={GPU: 8}))})
    for command in ("init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm first"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    write_files(tmp_path, {"queue.yaml": stream(volcano_queue(capability={GPU: 2}))})
    result = run("diff", "HEAD", "queue.yaml", folder=tmp_path)
    assert result.exit_code == 1
    assert "Job ml/train" in result.stdout
    assert "8 -> 2" in result.stdout


def test_the_quota_of_kais_default_queue_is_in_doubt(tmp_path):
    queue = kai_queue("default-queue", gpu={"quota": 0, "limit": -1})
    job = kai_job(queue="default-queue", labels={"priorityClassName": "build"})
    (finding,) = check_project(tmp_path, {"all.yaml": stream(queue, job)})["findings"]
    assert (finding["rule"], finding["severity"]) == ("scheduler-queue-limit-exceeded", "warning")
