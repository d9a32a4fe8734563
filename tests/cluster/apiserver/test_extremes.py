"""Huge numbers and cycles. Counting pods one by one, or following a cycle, would keep these tests from ending."""

import pytest

from tests.cluster.apiserver.objects import job, kueue
from tests.support import check, explain

TWO_BILLION = 2_000_000_000
LABEL = "kueue.x-k8s.io/queue-name: main"
ONE_CPU = "resources: {requests: {cpu: 1}}"
NODE = """\
apiVersion: v1
kind: Node
metadata: {name: one, labels: {kubernetes.io/hostname: one, pool: main}}
status: {allocatable: {cpu: 8, pods: 110}, conditions: [{type: Ready, status: "True"}]}
"""


def cluster(*objects, quota="8", fields="", flavor="{}"):
    group = (
        f"{{coveredResources: [cpu], flavors: [{{name: main, resources: [{{name: cpu, nominalQuota: '{quota}'}}]}}]}}"
    )
    queues = [
        kueue("ResourceFlavor", flavor),
        kueue("ClusterQueue", f"{{namespaceSelector: {{}}, resourceGroups: [{group}], {fields}}}"),
        kueue("LocalQueue", "{clusterQueue: main}").replace("main}", "main, namespace: research}", 1),
    ]
    return "---\n".join([*objects, *queues, NODE])


def one_finding(text):
    (finding,) = (each for each in check(text) if each["severity"] != "note")
    assert explain(text)
    return finding["rule"], finding["message"], finding["help"]


def test_a_request_with_a_huge_exponent_exceeds_the_quota_and_is_shown_briefly():
    rule, message, help = one_finding(
        cluster(job(labels=LABEL, container="resources: {requests: {cpu: '1e999999999'}}"))
    )
    assert (rule, "at most 8 can be had" in message) == ("quota-exceeded", True)
    assert len(message + help) < 300


@pytest.mark.parametrize(("request_", "quota"), [("1", "1e999999999"), ("1e-999999999", "8")])
def test_a_huge_quota_or_a_tiny_request_admits_the_job(request_, quota):
    text = cluster(job(labels=LABEL, container=f"resources: {{requests: {{cpu: '{request_}'}}}}"), quota=quota)
    assert check(text) == []
    assert explain(text)["Job/train"]["podSets"][0]["count"] == 1


def test_two_billion_pods_exceed_the_quota():
    rule, message, help = one_finding(cluster(job(f"parallelism: {TWO_BILLION}", container=ONE_CPU, labels=LABEL)))
    assert (rule, f"needs {TWO_BILLION} cpu" in message) == ("quota-exceeded", True)
    assert help.startswith("lower parallelism to 8")


def test_two_billion_pods_shrink_to_the_quota():
    text = job(f"parallelism: {TWO_BILLION}", container=ONE_CPU, labels=LABEL)
    text = text.replace("labels:", "annotations: {kueue.x-k8s.io/job-min-parallelism: '1'}, labels:")
    assert explain(cluster(text))["Job/train"]["podSets"][0]["count"] == 8


def test_two_billion_pods_do_not_fit_on_the_nodes():
    rule, message, _ = one_finding(cluster(job(f"parallelism: {TWO_BILLION}", container=ONE_CPU)))
    assert (rule, message.startswith(f"only 8 of the {TWO_BILLION} pods")) == ("too-few-nodes", True)


def test_two_billion_pods_do_not_fit_in_a_topology():
    topology = kueue("Topology", "{levels: [{nodeLabel: kubernetes.io/hostname}]}")
    huge = job(f"parallelism: {TWO_BILLION}", container=ONE_CPU, labels=LABEL)
    text = cluster(huge, topology, quota="1e12", flavor="{nodeLabels: {pool: main}, topologyName: main}")
    rule, message, _ = one_finding(text)
    assert (rule, message.endswith("have room for 8")) == ("topology-does-not-fit", True)


def test_two_billion_replicas_are_admitted_up_to_the_quota():
    deployment = job(
        f"replicas: {TWO_BILLION}\n  selector: {{matchLabels: {{app: a}}}}", container=ONE_CPU, labels=LABEL
    )
    deployment = deployment.replace("batch/v1\nkind: Job", "apps/v1\nkind: Deployment").replace("Never", "Always")
    rule, message, _ = one_finding(
        cluster(deployment.replace("template:", "template:\n    metadata: {labels: {app: a}}"))
    )
    assert (rule, f"only 8 of its {TWO_BILLION} replicas" in message) == ("replicas-not-admitted", True)


@pytest.mark.parametrize("length", [1, 2, 1100])
def test_a_cohort_cycle_is_one_finding(length):
    cohorts = [kueue("Cohort", f"{{parentName: c{(i + 1) % length}}}").replace("main", f"c{i}") for i in range(length)]
    rule, message, _ = one_finding(cluster(job(labels=LABEL, container=ONE_CPU), *cohorts, fields="cohortName: c0"))
    assert (rule, message.startswith("Cohort c0 is its own ancestor")) == ("cohort-cycle", True)
