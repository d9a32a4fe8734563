import json

import pytest

from tests.cluster.scheduler.projects import ACCELERATOR, GPU, Result, gke_cluster, gke_pool, job

CLASS = "cloud.google.com/compute-class"
L4 = {ACCELERATOR: "nvidia-l4"}
TOO_LARGE = [("error", "pod-too-large", 13)]
AUTO_PROVISIONING = """cluster_autoscaling {
    enabled = true
    resource_limits {
      resource_type = "cpu"
      maximum       = 1000
    }
    resource_limits {
      resource_type = "nvidia-l4"
      maximum       = 16
    }
  }"""


def compute_class(*priorities, **spec):
    spec = {"nodePoolAutoCreation": {"enabled": True}, "priorities": priorities} | spec
    return f"apiVersion: cloud.google.com/v1\nkind: ComputeClass\nmetadata: {{name: ml}}\nspec: {json.dumps(spec)}\n"


def guest(accelerator, count, more=""):
    return f'guest_accelerator {{\n type = "{accelerator}"\n count = {count}\n {more}\n }}'


def test_a_finding_names_the_pool_and_points_at_its_machine_type(tmp_path):
    result = Result(tmp_path, {"pools.tf": gke_pool(), "job.yaml": job(L4, {GPU: 8})})
    assert result.said == TOO_LARGE
    assert result.message.endswith("in pool gpu (g2-standard-48), has 4")
    assert result.related == {("pools.tf", 6)}


@pytest.mark.parametrize(
    ("machine", "config", "selector", "pods"),
    [
        ("n1-standard-16", guest("nvidia-tesla-t4", 2), {ACCELERATOR: "nvidia-tesla-t4"}, 2),
        ("a2-highgpu-1g", guest("nvidia-tesla-a100", 1, 'gpu_partition_size = "2g.10gb"'), {}, 3),
        (
            "g2-standard-8",
            guest(
                "nvidia-l4",
                1,
                'gpu_sharing_config {\n gpu_sharing_strategy = "TIME_SHARING"\n max_shared_clients_per_gpu = 5\n }',
            ),
            {"cloud.google.com/gke-gpu-sharing-strategy": "time-sharing"},
            5,
        ),
    ],
)
def test_gpus_are_counted_as_the_node_advertises_them(machine, config, selector, pods, tmp_path):
    selector = selector | {"cloud.google.com/gke-nodepool": "gpu"}
    files = {"pools.tf": gke_pool(machine, 1, config)}
    assert Result(tmp_path, files | {"job.yaml": job(selector, {GPU: 1}, pods)}).outcome == "ok"
    result = Result(tmp_path, files | {"job.yaml": job(selector, {GPU: 1}, pods + 1)})
    assert result.said == [("warning", "too-few-nodes", 5)]
    assert result.message.startswith(f"only {pods} of the")


@pytest.mark.parametrize(
    ("machine", "accelerator", "count", "words"),
    [
        ("g2-standard-24", "nvidia-l4", 4, "g2-standard-24 has 2 nvidia-l4, not 4 nvidia-l4"),
        ("n2-standard-8", "nvidia-l4", 1, "n2-standard-8 cannot have nvidia-l4 GPUs"),
        ("n1-standard-8", "nvidia-tesla-t4", 3, "cannot have 3 nvidia-tesla-t4 GPUs"),
    ],
)
def test_a_pool_that_gke_refuses_has_no_nodes(machine, accelerator, count, words, tmp_path):
    pool = gke_pool(machine, config=guest(accelerator, count))
    result = Result(tmp_path, {"pools.tf": pool, "job.yaml": job({ACCELERATOR: accelerator}, {GPU: 1})})
    assert ("error", "node-pool-impossible", 9) in result.said
    assert words in result.message


def test_gpu_nodes_are_tainted_only_beside_other_nodes(tmp_path):
    files = {"pools.tf": gke_cluster() + gke_pool(), "job.yaml": job(L4)}
    assert Result(tmp_path, files).outcome == "ok"
    files["pools.tf"] += gke_pool("n2-standard-4", name="system")
    result = Result(tmp_path, files)
    assert [each[:2] for each in result.said] == [("error", "node-taint-not-tolerated")]
    assert "nvidia.com/gpu=present:NoSchedule" in result.message


def test_arm_nodes_take_only_pods_that_select_arm(tmp_path):
    files, pool = {"pools.tf": gke_pool("c4a-standard-8")}, {"cloud.google.com/gke-nodepool": "gpu"}
    assert Result(tmp_path, files | {"job.yaml": job(pool)}).outcome == "unschedulable"
    assert Result(tmp_path, files | {"job.yaml": job(pool | {"kubernetes.io/arch": "arm64"})}).outcome == "ok"


@pytest.mark.parametrize(
    ("priorities", "spec", "gpus", "outcome"),
    [
        ([{"gpu": {"type": "nvidia-l4", "count": 2}}], {}, 2, "ok"),
        ([{"gpu": {"type": "nvidia-l4", "count": 2}}], {}, 4, "unschedulable"),
        ([{"gpu": {"type": "nvidia-l4", "count": 2}}, {"machineType": "a2-highgpu-4g"}], {}, 4, "ok"),
        ([{"machineFamily": "n4"}], {}, 1, "unschedulable"),
        ([{"machineFamily": "n4"}], {"whenUnsatisfiable": "ScaleUpAnyway"}, 1, "ok"),
        ([{"machineFamily": "g2"}], {"nodePoolAutoCreation": {}}, 1, "unknown"),
        ([{"machineFamily": "g9"}], {}, 16, "unknown"),
        ([{"nodepools": ["made-by-hand"]}], {}, 16, "unknown"),
        ([{"gpu": {"type": "nvidia-l4", "count": 3}}], {}, 1, "unschedulable"),
        ([7, {"gpu": [1], "tpu": "x", "machineType": {}, "taints": 1}], {"nodePoolConfig": 2}, 1, "unknown"),
    ],
)
def test_a_class_gives_the_machines_of_its_priorities(priorities, spec, gpus, outcome, tmp_path):
    files = {"class.yaml": compute_class(*priorities, **spec), "job.yaml": job({CLASS: "ml"}, {GPU: gpus})}
    assert Result(tmp_path, files).outcome == outcome


@pytest.mark.parametrize("priority", [{"machineType": "g2-standard-4"}, {"nodepools": ["l4"], "nodeLabels": L4}])
def test_a_class_is_nothing_to_a_pod_that_does_not_select_it(priority, tmp_path):
    files = {"class.yaml": compute_class(priority), "job.yaml": job(L4, {GPU: 2})}
    files["pools.tf"] = gke_pool("a2-highgpu-1g") if "nodepools" in priority else ""
    result = Result(tmp_path, files)
    assert (result.said, result.outcome) == ([], "unknown")


@pytest.mark.parametrize(
    ("selector", "gpus", "pods", "spec", "outcome"),
    [
        (L4, 8, 2, {}, "ok"),
        (L4 | {"cloud.google.com/gke-spot": "true"}, 1, 1, {}, "ok"),
        (L4, 8, 5, {}, "partial"),
        ({ACCELERATOR: "nvidia-h100-80gb"}, 8, 1, {}, "unschedulable"),
        (L4 | {"team": "a"}, 1, 1, {"tolerations": [{"key": "team", "value": "a"}]}, "unknown"),
    ],
)
def test_auto_provisioning_makes_accelerators_within_its_limits(selector, gpus, pods, spec, outcome, tmp_path):
    files = {
        "main.tf": gke_cluster(AUTO_PROVISIONING) + gke_pool(),
        "job.yaml": job(selector, {GPU: gpus}, pods, **spec),
    }
    assert Result(tmp_path, files).outcome == outcome


@pytest.mark.parametrize(
    ("selector", "limits", "expected", "outcome"),
    [
        ({}, {"cpu": 4}, [], "ok"),
        (L4, {GPU: 8}, [], "ok"),
        (L4 | {CLASS: "Accelerator"}, {GPU: 1}, [], "ok"),
        ({CLASS: "made-elsewhere"}, {GPU: 1}, [], "unknown"),
        (L4, {GPU: 16}, TOO_LARGE, "unschedulable"),
        ({CLASS: "Accelerator"}, {GPU: 1}, [("error", "autopilot-refuses-pod", 13)], "uncreatable"),
        ({}, {"google.com/tpu": 4}, [("error", "autopilot-refuses-pod", 13)], "uncreatable"),
    ],
)
def test_autopilot(selector, limits, expected, outcome, tmp_path):
    result = Result(tmp_path, {"main.tf": gke_cluster("enable_autopilot = true"), "job.yaml": job(selector, limits)})
    assert (result.said, result.outcome) == (expected, outcome)
