"""What is known is used even when the rest is not, and what is not judged is counted."""

import pytest

from tests.cluster.scheduler.projects import Result, gke_pool
from tests.resolve.objects import KUEUE, cluster_queue, flavor, gaps, job, local_queue, queues, said, together
from tests.support import check, check_project, explain, report

RUNTIME = """apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: torch}
spec:
  mlPolicy: {numNodes: 1, torch: {}}
  template:
    spec:
      replicatedJobs:
      - name: node
        template:
          metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
          spec:
            template:
              spec:
                containers:
                - {name: node, image: "trainer:1", resources: {limits: {nvidia.com/gpu: 4}}}
"""


def train_job(nodes, resources="{}"):
    return f"""apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {{name: train, namespace: research, labels: {{kueue.x-k8s.io/queue-name: training}}}}
spec:
  runtimeRef: {{name: torch}}
  trainer:
    numNodes: {nodes}
    resourcesPerNode: {resources}
"""


def found(*documents):
    return [(each["severity"], each["rule"], each["line"]) for each in check(together(*documents), closed_world=False)]


def test_a_train_job_that_exceeds_the_quota_is_flagged_without_its_runtime():
    [finding] = check(together(train_job(4, "{limits: {nvidia.com/gpu: 4}}"), queues()), closed_world=False)
    assert (finding["severity"], finding["rule"], finding["line"]) == ("error", "quota-exceeded", 8)
    assert finding["message"].endswith("it needs 16 nvidia.com/gpu, and at most 8 can be had")
    assert finding["help"].startswith("lower numNodes to 2")


def test_a_train_job_that_fits_stays_unknown_without_its_runtime():
    tainted = flavor(spec="{nodeTaints: [{key: gpu, effect: NoSchedule}]}")
    text = together(train_job(2, "{limits: {nvidia.com/gpu: 4}}"), cluster_queue(), tainted, local_queue())
    assert found(text) == []
    assert explain(text, closed_world=False)["TrainJob/train"]["outcome"] == "unknown"


@pytest.mark.parametrize(("side", "severity"), [("requests", "error"), ("limits", "warning")])
def test_the_unseen_runtime_may_request_less_than_a_cpu_limit(side, severity):
    assert found(train_job(4, f"{{{side}: {{cpu: 32}}}}"), queues()) == [(severity, "quota-exceeded", 8)]


def test_an_uncovered_resource_is_flagged_without_the_runtime():
    assert found(train_job(1, "{limits: {amd.com/gpu: 1}}"), queues()) == [("error", "resource-not-covered", 8)]


def test_the_train_job_is_blamed_for_its_own_number_of_nodes():
    assert found(train_job(3), RUNTIME, queues()) == [("error", "quota-exceeded", 7)]


def test_the_runtime_is_blamed_where_not_even_one_node_fits():
    assert found(train_job(3), RUNTIME, queues(2)) == [("error", "quota-exceeded", 25)]


def test_pods_that_go_to_other_nodes_are_counted_as_not_scheduled():
    provisioning = f"""{KUEUE}kind: AdmissionCheck
metadata: {{name: grow}}
spec:
  controllerName: kueue.x-k8s.io/provisioning-request
  parameters: {{apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: grow}}
---
{KUEUE}kind: ProvisioningRequestConfig
metadata: {{name: grow}}
spec: {{provisioningClassName: queued-provisioning.gke.io}}
"""
    text = together(job(), queues(more="admissionChecksStrategy: {admissionChecks: [{name: grow}]}"), provisioning)
    assert "nodes that are yet to be added" in gaps(report(text, closed_world=False))
    assert explain(text, closed_world=False)["Job/train"]["outcome"] == "unknown"


def test_a_workload_with_no_pods_is_counted_as_not_judged():
    text = together(job().replace("spec:\n  template", "spec:\n  parallelism: 0\n  template"), queues())
    assert "scaled to zero" in gaps(report(text, closed_world=False))


@pytest.mark.parametrize(("gpus", "outcome", "severities"), [(4, "ok", []), (8, "unknown", ["warning"])])
def test_a_server_at_zero_replicas_is_judged_with_one(tmp_path, gpus, outcome, severities):
    server = f"""apiVersion: apps/v1
kind: Deployment
metadata: {{name: train, namespace: research}}
spec:
  replicas: 0
  selector: {{matchLabels: {{app: a}}}}
  template:
    metadata: {{labels: {{app: a}}}}
    spec:
      nodeSelector: {{cloud.google.com/gke-nodepool: gpu}}
      containers: [{{name: main, image: "server:1", resources: {{limits: {{nvidia.com/gpu: {gpus}}}}}}}]
"""
    result = Result(tmp_path, {"pools.tf": gke_pool(), "server.yaml": server})
    assert (result.outcome, result.said) == (outcome, [(each, "pod-too-large", 11) for each in severities])


def test_an_unlabelled_job_is_warned_of_only_in_a_namespace_with_queues(tmp_path):
    configuration = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\nmanageJobsWithoutQueueName: true\n"
    files = {"platform/config.yaml": configuration, "platform/queues.yaml": queues()}
    files |= {"jobs/ours.yaml": job(queue=None), "jobs/theirs.yaml": job(queue=None, namespace="web")}
    assert said(check_project(tmp_path, files)) == [("warning", "local-queue-not-found", "jobs/ours.yaml", 4)]
