import json

import pytest

from tests.cluster.scheduler.projects import GPU, TYPE, Result, job, node_pool

POOL = {"karpenter.sh/nodepool": "gpu"}
AWS = "karpenter.k8s.aws/instance-"
G5 = (AWS + "family", "In", "g5")
TOO_LARGE = [("error", "pod-too-large", 13)]


def judged(folder, pool, *arguments, **spec):
    return Result(folder, {"pool.yaml": pool, "job.yaml": job(*arguments, **spec)})


@pytest.mark.parametrize(
    ("requirement", "most"),
    [
        ((AWS + "size", "In", "xlarge", "12xlarge"), 4),
        ((AWS + "size", "NotIn", "48xlarge"), 4),
        ((AWS + "cpu", "Lt", "48"), 1),
        ((AWS + "cpu", "Lte", "48"), 4),
        ((AWS + "gpu-count", "Gt", "4"), 8),
        ((AWS + "gpu-count", "Gte", "8"), 8),
        ((AWS + "local-nvme", "Exists"), 8),
        ((AWS + "accelerator-name", "DoesNotExist"), 8),
        (("beta.kubernetes.io/instance-type", "In", "g5.12xlarge"), 4),
    ],
)
def test_each_operator_narrows_the_machines(requirement, most, tmp_path):
    pool = node_pool(G5, requirement)
    assert judged(tmp_path, pool, POOL, {GPU: most}).outcome == "ok"
    result = judged(tmp_path, pool, POOL, {GPU: most + 1})
    assert result.said == TOO_LARGE
    assert result.message.endswith(f"has {most}")
    assert ("pool.yaml", 12 if requirement[0].startswith("beta") else 11) in result.related


@pytest.mark.parametrize(
    ("node_class", "requirement", "most"),
    [
        ("AKSNodeClass", ("karpenter.azure.com/sku-gpu-name", "In", "T4"), 4),
        ("NodeClass", ("eks.amazonaws.com/instance-family", "In", "g6e"), 8),
    ],
)
def test_other_providers_have_their_own_labels(node_class, requirement, most, tmp_path):
    pool = node_pool(requirement, node_class=node_class)
    assert judged(tmp_path, pool, POOL, {GPU: most}).outcome == "ok"
    assert judged(tmp_path, pool, POOL, {GPU: most + 1}).said == TOO_LARGE


def test_machine_types_share_the_limits(tmp_path):
    pool = node_pool((TYPE, "In", "g5.xlarge", "g5.2xlarge", "g5.12xlarge"), limits={GPU: 4})
    assert judged(tmp_path, pool, POOL, {GPU: 1}, pods=4).outcome == "ok"
    result = judged(tmp_path, pool, POOL, {GPU: 1}, pods=5)
    assert (result.said, result.outcome) == ([("warning", "too-few-nodes", 5)], "partial")
    assert result.message.startswith("only 4 of the 5 pods")
    assert ("pool.yaml", 5) in result.related


@pytest.mark.parametrize(("limit", "severity"), [(32, "error"), (0, "warning")])
def test_a_limit_below_the_only_machine_that_would_do(limit, severity, tmp_path):
    result = judged(tmp_path, node_pool(G5, limits={"cpu": limit}), POOL, {GPU: 4})
    assert result.said == [(severity, "too-few-nodes", 9)]
    assert ("pool.yaml", 5) in result.related


def test_a_pool_that_allows_no_machine_stops_its_pods(tmp_path):
    result = judged(tmp_path, node_pool(G5, ("kubernetes.io/arch", "In", "arm64")), POOL)
    assert result.said == [("error", "node-pool-impossible", 9), ("warning", "node-pool-impossible", 12)]


@pytest.mark.parametrize(
    "pool",
    [
        node_pool((TYPE, "In", "g5.xlarge", "g9.48xlarge")),
        node_pool((AWS + "family", "In", "g5", "g9")),
        node_pool((TYPE, "In", "${TYPE}")),
        node_pool(node_class="OciNodeClass"),
    ],
)
def test_a_pool_of_unknown_size_is_neither_ok_nor_wrong(pool, tmp_path):
    result = judged(tmp_path, pool, POOL, {GPU: 16})
    assert (result.said, result.outcome) == ([], "unknown")


def test_an_open_pool_may_allow_a_type_that_the_table_lacks(tmp_path):
    result = judged(tmp_path, node_pool((AWS + "category", "In", "p")), POOL | {TYPE: "p9.48xlarge"})
    assert (result.said, result.outcome) == ([], "unknown")


def test_a_pod_gets_the_capacity_type_that_the_pool_allows(tmp_path):
    pool = node_pool(G5, ("karpenter.sh/capacity-type", "In", "on-demand", "reserved"))
    assert judged(tmp_path, pool, POOL | {"karpenter.sh/capacity-type": "reserved"}).outcome == "ok"
    result = judged(tmp_path, pool, POOL | {"karpenter.sh/capacity-type": "spot"})
    assert result.said == [("error", "node-selector-unmatched", 9)]
    assert ("pool.yaml", 12) in result.related


@pytest.mark.parametrize("junk", ["7", "[1, {a: b}]", "{a: [b]}", "null", "true", "'text'", "[{key: [1], values: 3}]"])
@pytest.mark.parametrize(
    "shape",
    [
        "%s",
        "{template: %s, limits: %s, replicas: %s}",
        "{limits: {cpu: %s}, template: {metadata: {labels: {a: %s}}, spec: {requirements: %s, taints: %s}}}",
        "{template: {spec: {nodeClassRef: %s, requirements: [{key: %s, operator: %s, values: %s}]}}}",
    ],
)
def test_values_of_the_wrong_type_are_no_error_about_the_job(shape, junk, tmp_path):
    pool = f"apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {{name: gpu}}\nspec: {shape.replace('%s', junk)}\n"
    result = judged(tmp_path, pool, POOL)
    assert (result.said, result.outcome) == ([], "unknown")


@pytest.mark.parametrize(("limit", "outcome"), [(24, "ok"), (16, "partial")])
def test_pod_sets_share_the_limits(limit, outcome, tmp_path):
    container = {"name": "pytorch", "image": "trainer:1", "resources": {"limits": {GPU: 8}}}
    template = {"spec": {"nodeSelector": POOL, "containers": [container]}}
    roles = {"Master": {"replicas": 1, "template": template}, "Worker": {"replicas": 2, "template": template}}
    head = "apiVersion: kubeflow.org/v1\nkind: PyTorchJob\nmetadata: {name: train, namespace: research}\n"
    pool = node_pool((TYPE, "In", "p4d.24xlarge", "p5.48xlarge"), limits={GPU: limit})
    files = {"pool.yaml": pool, "job.yaml": f"{head}spec: {json.dumps({'pytorchReplicaSpecs': roles})}\n"}
    assert Result(tmp_path, files).outcome == outcome
