import pytest

from tests.cluster.operators.objects import QUEUED, jobset, judged, pod, replicated

EXCLUSIVE = "alpha.jobset.sigs.k8s.io/exclusive-topology"
CLAIM = {
    "metadata": {"name": "data"},
    "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
}
MOUNTS = pod(container={"volumeMounts": [{"name": "data", "mountPath": "/data"}]})


def rules(*listed):
    return {"failurePolicy": {"rules": [{"action": "FailJobSet"} | each for each in listed]}}


@pytest.mark.parametrize(
    ("spec", "rule", "line"),
    [
        (rules({"name": "on-oom"}), "invalid-name", "name: on-oom"),
        (rules({"name": "twice"}, {"name": "twice"}), "duplicate-entry", "name: twice"),
        (rules({"targetReplicatedJobs": ["wrok"]}), "replicated-job-not-found", "wrok"),
        (rules({"onJobFailureReasons": ["OOMKilled"]}), "invalid-value", "OOMKilled"),
        (rules({"action": "RestartJob"}), "operator-feature-off", "action: RestartJob"),
        ({"coordinator": {"replicatedJob": "head"}}, "replicated-job-not-found", "replicatedJob: head"),
        ({"coordinator": {"replicatedJob": "work", "jobIndex": 1}}, "invalid-value", "jobIndex: 1"),
        ({"coordinator": {"replicatedJob": "work", "podIndex": 1}}, "invalid-value", "podIndex: 1"),
        ({"managedBy": "mine"}, "invalid-value", "managedBy: mine"),
        ({"volumeClaimPolicies": [{"templates": [CLAIM]}]}, "missing-field", "name: data"),
    ],
)
def test_the_webhook_refuses(spec, rule, line):
    assert judged(jobset(**spec))[:2] == ("rejected", [("error", rule, line)])


def test_what_the_webhook_fills_in_or_rewrites_is_no_fault():
    half_a_cpu = pod(container={"resources": {"requests": {"cpu": 0.5}}})
    assert judged(jobset(replicated(template=half_a_cpu), **rules({}, {})))[:2] == ("ok", [])


def test_a_claim_template_gives_the_volume_and_forbids_one_of_its_name():
    policies = {"volumeClaimPolicies": [{"templates": [CLAIM]}]}
    assert judged(jobset(replicated(template=MOUNTS), **policies))[:2] == ("ok", [])
    own = {"spec": MOUNTS["spec"] | {"volumes": [{"name": "data", "emptyDir": {}}]}}
    assert judged(jobset(replicated(template=own), **policies)).findings == [
        ("error", "conflicting-fields", "name: data")
    ]


def test_a_rule_of_some_releases_is_an_error_only_where_the_release_is_known():
    long = jobset(metadata={"name": "n" * 28}, coordinator={"replicatedJob": "work"})
    result = judged(long)
    assert result.findings == [("error", "generated-name-invalid", f"name: {'n' * 28}")]
    assert "has 66 characters" in result.messages
    assert judged(long, kueue_version=(0, 16)).findings == []
    assert [each[0] for each in judged(long, closed_world=False).findings] == ["warning"]


def test_a_name_that_is_a_placeholder_has_no_length():
    assert judged(jobset(metadata={"name": "${NAME}-" + "x" * 60}), closed_world=False).findings == []


def test_a_generated_name_counts_with_its_suffix():
    job = jobset()
    job["metadata"] = {"generateName": "n" * 44}
    assert judged(job).findings == [("error", "generated-name-invalid", f"generateName: {'n' * 44}")]


def test_another_controller_makes_no_pods_here():
    result = judged(jobset(managedBy="example.com/other"))
    assert result[:2] == ("uncreatable", [("error", "controller-not-found", "managedBy: example.com/other")])


def test_a_job_template_is_held_to_the_rules_of_a_job():
    result = judged(jobset(replicated(job={"backoffLimit": -1})))
    assert result[:2] == ("uncreatable", [("error", "invalid-value", "backoffLimit: -1")])
    assert "will have its Jobs refused" in result.messages


def test_a_fault_that_stops_both_kueue_and_the_operator_is_told_once():
    template = pod() | {"metadata": {"labels": {"app": "a b"}}}
    result = judged(jobset(replicated(template=template), metadata=QUEUED))
    assert result[:2] == ("uncreatable", [("error", "invalid-label", "app: a b")])


@pytest.mark.parametrize(("status", "outcome"), [("Complete", "ok"), ("Ready", "partial")])
def test_only_a_job_that_has_ended_gives_its_nodes_back(status, outcome):
    later = replicated("b", 2, pod(gpus=4), dependsOn=[{"name": "a", "status": status}])
    assert judged(jobset(replicated("a", 2, pod(gpus=4)), later)).outcome == outcome


def test_a_job_that_has_ended_gives_its_resource_quota_back():
    quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "two"}, "spec": {"hard": {"pods": 2}}}
    later = replicated("b", 2, dependsOn=[{"name": "a", "status": "Complete"}])
    assert judged(quota, jobset(replicated("a", 2), later))[:2] == ("ok", [])
    assert judged(quota, jobset(replicated("a", 2), replicated("b", 2))).outcome == "partial"


def test_nothing_runs_behind_a_job_that_gets_no_node():
    jobs = (replicated("a", 1, pod(gpus=8)), replicated("b"))
    assert judged(jobset(*jobs)).outcome == "partial"
    assert judged(jobset(*jobs, startupPolicy={"startupPolicyOrder": "InOrder"})).outcome == "unschedulable"


def test_exclusive_jobs_of_all_replicated_jobs_compete_for_the_domains():
    result = judged(jobset(replicated("a"), replicated("b", replicas=2), metadata={"annotations": {EXCLUSIVE: "rack"}}))
    assert result[:2] == ("partial", [("warning", "exclusive-topology-unmet", f"{EXCLUSIVE}: rack")])
    assert "each of its 3 Jobs needs a rack to itself, and only 2 can have one" in result.messages


def test_an_exclusive_topology_that_no_node_has_stops_every_pod():
    result = judged(jobset(metadata={"annotations": {EXCLUSIVE: "block"}}))
    assert result[:2] == ("unschedulable", [("error", "exclusive-topology-unmet", f"{EXCLUSIVE}: block")])


def test_a_claim_template_is_held_to_the_rules_of_a_claim():
    claim = CLAIM | {"spec": CLAIM["spec"] | {"accessModes": ["ReadWrite"]}}
    result = judged(jobset(replicated(template=MOUNTS), volumeClaimPolicies=[{"templates": [claim]}]))
    assert result[:2] == ("uncreatable", [("error", "invalid-value", "ReadWrite")])


def test_exclusive_placement_needs_indexed_jobs():
    job = jobset(replicated(job={"completionMode": "NonIndexed"}), metadata={"annotations": {EXCLUSIVE: "rack"}})
    assert judged(job)[:2] == ("uncreatable", [("error", "conflicting-fields", "completionMode: NonIndexed")])
