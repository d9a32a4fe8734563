"""Topology-aware scheduling gets a verdict on declared pools where their declaration settles it."""

import json

import pytest

from tests.cluster.scheduler.projects import GPU, TYPE, Result, job, node_pool

HOST = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
POOL = "cloud.google.com/gke-nodepool"
BLOCK = "cloud.google.com/gce-topology-block"
LAYER = "topology.k8s.aws/network-node-layer-3"
COMPACT = 'placement_policy { type = "COMPACT" }'
TOLERATION = [{"key": GPU, "operator": "Exists"}]


def gke(size="node_count = 4", more=COMPACT, name="gpu", machine="a3-highgpu-8g"):
    """The size is on line 4, and the machine type on line 6."""
    return f"""resource "google_container_node_pool" "{name}" {{
  name           = "{name}"
  node_locations = ["us-central1-a"]
  {size}
  node_config {{
    machine_type = "{machine}"
    labels       = {{ team = "ml" }}
  }}
  {more}
}}
"""


def eksctl(machine="p5.48xlarge", more="efaEnabled: true"):
    group = f"name: gpu, instanceType: {machine}, minSize: 0, desiredCapacity: 4, maxSize: 8, labels: {{team: ml}}"
    head = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: ml, region: us-east-2}"
    return f"{head}\nmanagedNodeGroups:\n- {{{group}, {more}}}\n"


def judged(folder, pools, levels=(BLOCK, HOST), pods=4, gpus=8, tolerations=TOLERATION, **asked):
    """`asked` are topology annotations, by the middle of their names."""
    quota = {"name": "fast", "resources": [{"name": GPU, "nominalQuota": 9999}]}
    specs = {
        "Topology": {"levels": [{"nodeLabel": each} for each in levels]},
        "ResourceFlavor": {"nodeLabels": {"team": "ml"}, "topologyName": "fast", "tolerations": tolerations},
        "ClusterQueue": {"namespaceSelector": {}, "resourceGroups": [{"coveredResources": [GPU], "flavors": [quota]}]},
        "LocalQueue": {"clusterQueue": "fast"},
    }
    queues = "---\n".join(
        f"apiVersion: kueue.x-k8s.io/v1beta2\nkind: {kind}\n"
        f"metadata: {{name: fast{', namespace: research' * (kind == 'LocalQueue')}}}\nspec: {json.dumps(spec)}\n"
        for kind, spec in specs.items()
    )
    annotations = {f"kueue.x-k8s.io/podset-{key.replace('_', '-')}": value for key, value in asked.items()}
    queued = job(None, {GPU: gpus}, pods).replace("research}", "research, labels: {kueue.x-k8s.io/queue-name: fast}}")
    queued += f"    metadata: {{annotations: {json.dumps(annotations)}}}\n"
    name = "pools.tf" if pools.startswith("resource") else "pools.yaml"
    return Result(folder, {name: pools, "queues.yaml": queues, "job.yaml": queued})


@pytest.mark.parametrize(
    ("pools", "case", "outcome"),
    [
        (gke(), {}, "ok"),
        (gke(), {"preferred_topology": BLOCK}, "ok"),
        (gke(), {"required_topology": BLOCK}, "unknown"),
        (gke(), {"required_topology": BLOCK, "gpus": 2}, "ok"),
        (gke(), {"required_topology": HOST, "gpus": 2}, "ok"),
        (gke(), {"slice_required_topology": HOST, "slice_size": "2", "gpus": 4, "pods": 8}, "ok"),
        (gke(), {"slice_required_topology": BLOCK, "slice_size": "2"}, "unknown"),
        (gke(), {"levels": (POOL, HOST), "required_topology": POOL}, "ok"),
        (gke(), {"levels": (POOL,), "required_topology": POOL}, "ok"),
        (gke(more=""), {}, "unknown"),
        (gke(more=""), {"levels": (HOST,)}, "ok"),
        (gke(more="", machine="a3-ultragpu-8g"), {}, "ok"),
        (gke("node_count = var.size"), {}, "unknown"),
        (gke("autoscaling {\n min_node_count = 4\n max_node_count = 8\n }"), {}, "ok"),
        (gke(), {"levels": ("network.topology.nvidia.com/block", HOST)}, "unknown"),
        (eksctl(), {"levels": (LAYER, HOST), "preferred_topology": LAYER}, "ok"),
        (eksctl(), {"levels": (LAYER, HOST), "pods": 6}, "unknown"),
        (eksctl(), {"levels": (ZONE, HOST), "required_topology": ZONE}, "ok"),
        (eksctl(more="spot: false"), {"levels": (ZONE, HOST), "required_topology": ZONE}, "unknown"),
        (eksctl("g5.48xlarge"), {"levels": (LAYER, HOST)}, "unknown"),
    ],
)
def test_pods_are_ok_only_if_they_fit_whatever_the_racks_are(tmp_path, pools, case, outcome):
    result = judged(tmp_path, pools, **case)
    assert (result.outcome, result.said) == (outcome, [])


@pytest.mark.parametrize(
    ("pools", "case", "severity", "rule", "line"),
    [
        (gke(), {"pods": 5}, "error", "topology-does-not-fit", 4),
        (gke(), {"gpus": 16}, "error", "topology-does-not-fit", 6),
        (gke(), {"required_topology": HOST}, "error", "topology-does-not-fit", 6),
        (
            gke() + gke(name="other"),
            {"levels": (POOL, HOST), "required_topology": POOL, "pods": 6},
            "error",
            "topology-does-not-fit",
            4,
        ),
        (gke(), {"tolerations": []}, "warning", "topology-does-not-fit", 6),
        (gke("autoscaling { max_node_count = 8 }"), {}, "warning", "pool-not-scaled-from-zero", 4),
        (gke(), {"levels": (LAYER, HOST)}, "error", "topology-has-no-nodes", 2),
        (gke(), {"levels": (BLOCK + "s", HOST)}, "error", "topology-has-no-nodes", 2),
        (gke(), {"levels": ("example.com/rack", HOST)}, "warning", "topology-has-no-nodes", 2),
    ],
)
def test_a_misfit_points_at_the_pool(tmp_path, pools, case, severity, rule, line):
    result = judged(tmp_path, pools, **case)
    assert [each[:2] for each in result.said] == [(severity, rule)]
    assert ("pools.tf", line) in result.related


def test_a_pod_that_no_node_takes_is_blamed_on_its_request(tmp_path):
    result = judged(tmp_path, gke(), gpus=16)
    assert result.said == [("error", "topology-does-not-fit", 13)]
    assert "needs 16 nvidia.com/gpu in one pod, more than pool gpu (a3-highgpu-8g) has" in result.message


def test_karpenter_makes_no_node_for_a_suspended_job(tmp_path):
    pool = node_pool((TYPE, "In", "p5.48xlarge"), labels={"team": "ml"})
    assert judged(tmp_path, pool, (HOST,)).said[0][:2] == ("warning", "pool-not-scaled-from-zero")
    assert judged(tmp_path, pool.replace("limits: {}", "replicas: 4"), (HOST,)).outcome == "ok"
