"""`explain` lists the LocalQueues that would admit a job which is not admitted now."""

import pytest

from tests.resolve.objects import cluster_queue, flavor, job, local_queue, together
from tests.support import explain, run, write_files

CLUSTER = together(
    flavor(),
    cluster_queue("small", 2),
    cluster_queue("medium", 8),
    cluster_queue("large", 32),
    *(local_queue(name, leads_to=name) for name in ("small", "medium", "large")),
    local_queue("theirs", namespace="vision", leads_to="large"),
)
DEPLOYMENT = """apiVersion: apps/v1
kind: Deployment
metadata: {name: serve, namespace: research}
spec:
  selector: {matchLabels: {app: serve}}
  template:
    metadata: {labels: {app: serve}}
    spec:
      containers: [{name: main, image: "server:1", resources: {limits: {nvidia.com/gpu: 4}}}]
"""


def options(text, name="Job/train", **given):
    found = explain(together(text, CLUSTER), **given)[name]["queueOptions"]
    return found and [(each["localQueue"], *each["flavors"], *each["largest"][0].values()) for each in found]


@pytest.mark.parametrize("queue", [None, "small", "misspelt"])
@pytest.mark.parametrize("closed_world", [True, False])
def test_the_queues_of_its_namespace_that_would_admit_it_are_listed_with_their_sizes(queue, closed_world):
    found = options(job(4, queue=queue), closed_world=closed_world)
    assert found == [("large", "a100", "main", 8), ("medium", "a100", "main", 2)]


def test_a_job_that_is_admitted_needs_no_other_queue():
    assert options(job(4, queue="medium")) is None


def test_a_job_that_no_queue_admits_gets_an_empty_list():
    assert options(job(64, queue="large")) == []


def test_a_deployment_is_sized_in_replicas():
    assert options(DEPLOYMENT, "Deployment/serve") == [("large", "a100", None, 8), ("medium", "a100", None, 2)]


def test_the_text_has_a_line_for_each_queue(tmp_path):
    write_files(tmp_path, {"all.yaml": together(job(4, queue=None), CLUSTER)})
    lines = run("explain", "all.yaml", folder=tmp_path).stdout.splitlines()
    assert "  queues       LocalQueue large would admit it on a100, with up to 8 pods" in lines
    assert "               LocalQueue medium would admit it on a100, with up to 2 pods" in lines
