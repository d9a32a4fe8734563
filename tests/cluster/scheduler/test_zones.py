"""Pod affinity and topology spread by zone, on declared pools."""

import pytest

from tests.cluster.scheduler.projects import GPU, TYPE, Result, job, node_pool

ZONE = "topology.kubernetes.io/zone"
TERM = {"topologyKey": ZONE, "labelSelector": {"matchLabels": {"job-name": "train"}}}
TOGETHER = {"affinity": {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [TERM]}}}
G5 = (TYPE, "In", "g5.12xlarge")


def spread(**more):
    return {"topologySpreadConstraints": [TERM | {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"} | more]}


def groups(*written):
    head = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: ml}\nmanagedNodeGroups:\n"
    return head + "".join(f"- {{name: g{number}, maxSize: 4, {each}}}\n" for number, each in enumerate(written))


GPUS = "instanceType: g5.12xlarge"
CPUS = "instanceType: m5.large"


@pytest.mark.parametrize(
    ("pools", "rule", "pods", "outcome"),
    [
        (node_pool(G5), TOGETHER, 8, "ok"),
        (groups(GPUS), TOGETHER, 4, "ok"),
        (groups(GPUS), TOGETHER, 5, "unknown"),
        (groups(f"{GPUS}, availabilityZones: [us-west-2a]", CPUS), TOGETHER, 8, "ok"),
        (node_pool(G5), spread(), 8, "ok"),
        (node_pool(G5), spread(minDomains=5), 8, "unknown"),
        (groups(GPUS), spread(), 4, "ok"),
        (groups(GPUS), spread(), 5, "unknown"),
        (groups(GPUS, CPUS), spread(), 4, "unknown"),
    ],
)
def test_a_rule_on_zones_is_met_only_if_it_holds_whichever_zones_the_nodes_are_in(pools, rule, pods, outcome, tmp_path):
    result = Result(tmp_path, {"pools.yaml": pools, "job.yaml": job({}, {GPU: 1}, pods, **rule)})
    assert (result.said, result.outcome) == ([], outcome)
