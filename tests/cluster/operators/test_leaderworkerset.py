import pytest

from tests.cluster.operators.objects import QUEUED, custom, judged, pod

EXCLUSIVE = "leaderworkerset.sigs.k8s.io/exclusive-topology"
SUBGROUPS = "leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology"


def lws(metadata=None, spec=None, **group):
    template = {"size": 2, "workerTemplate": pod()} | group
    return custom(
        "leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", metadata, {"leaderWorkerTemplate": template} | (spec or {})
    )


def rollout(**update):
    return {"rolloutStrategy": {"type": "RollingUpdate", "rollingUpdateConfiguration": update}}


@pytest.mark.parametrize(
    ("job", "rule", "line"),
    [
        (lws(spec={"replicas": -1}), "invalid-value", "replicas: -1"),
        (lws(spec=rollout(maxSurge="150%")), "invalid-value", "maxSurge: 150%"),
        (lws(spec=rollout(maxUnavailable="2")), "invalid-value", "maxUnavailable: '2'"),
        (lws(spec=rollout(partition=-1)), "invalid-value", "partition: -1"),
        (lws(subGroupPolicy={"subGroupSize": 0}), "invalid-value", "subGroupSize: 0"),
        (lws(subGroupPolicy={}), "missing-field", "subGroupPolicy: {}"),
    ],
)
def test_the_webhook_refuses(job, rule, line):
    assert judged(job)[:2] == ("rejected", [("error", rule, line)])


@pytest.mark.parametrize("metadata", [None, QUEUED])
def test_a_template_is_held_to_the_rules_of_a_stateful_set(metadata):
    result = judged(lws(metadata, workerTemplate=pod(restartPolicy="Never")))
    assert result[:2] == ("uncreatable", [("error", "invalid-restart-policy", "restartPolicy: Never")])
    assert "will have its StatefulSets refused" in result.messages


def test_a_worker_template_that_makes_no_pods_is_not_checked():
    assert judged(lws(size=1, leaderTemplate=pod(), workerTemplate=pod(restartPolicy="Never")))[:2] == ("ok", [])


@pytest.mark.parametrize(("policy", "outcome"), [("LeaderCreated", "partial"), ("LeaderReady", "unschedulable")])
def test_workers_may_wait_for_their_leader(policy, outcome):
    assert judged(lws(spec={"startupPolicy": policy}, leaderTemplate=pod(gpus=8))).outcome == outcome


def test_an_exclusive_group_must_fit_one_domain_with_its_leader():
    result = judged(lws({"annotations": {EXCLUSIVE: "rack"}}, leaderTemplate=pod(gpus=2), workerTemplate=pod(gpus=4)))
    assert result[:2] == ("partial", [("warning", "exclusive-topology-unmet", f"{EXCLUSIVE}: rack")])
    assert "the 2 pods of a group must share one rack, and none holds more than 1" in result.messages


@pytest.mark.parametrize(("size", "outcome"), [(4, "ok"), (6, "partial")])
def test_each_exclusive_subgroup_needs_a_domain(size, outcome):
    job = lws({"annotations": {SUBGROUPS: "rack"}}, size=size, subGroupPolicy={"subGroupSize": 2})
    assert judged(job).outcome == outcome
