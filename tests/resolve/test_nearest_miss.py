"""Where a job fails under every alternative, the finding is the nearest miss, and names the others."""

import json

from tests.resolve.objects import cluster_queue, flavor, job, local_queue, queues, together
from tests.support import check_project, run, write_files

SELECTS_L4 = "nodeSelector: {gpu: l4}"


def team(namespace, gpu, gpus):
    labelled = flavor(gpu, f"{{nodeLabels: {{gpu: {gpu}}}}}")
    return together(labelled, cluster_queue(namespace, gpus, gpu), local_queue(namespace=namespace, leads_to=namespace))


def only_finding(tmp_path, files):
    [finding] = check_project(tmp_path, files)["findings"]
    return finding["rule"], finding["message"].partition(": ")[2], finding["details"]


def test_a_queue_that_is_too_small_is_nearer_than_one_without_the_flavor(tmp_path):
    teams = together(team("llm", "a100", 64), team("speech", "l4", 2))
    files = {"job.yaml": job(4, namespace=None, pod=SELECTS_L4), "queues.yaml": teams}
    assert only_finding(tmp_path, files) == (
        "quota-exceeded",
        "it needs 4 nvidia.com/gpu, and at most 2 can be had",
        [
            "this is the nearest miss, in namespace speech",
            "it also fails in namespace llm: no flavor of ClusterQueue llm suits it; "
            "flavor a100 is ruled out by nodeSelector gpu=l4",
        ],
    )


def test_the_largest_quota_is_the_nearest(tmp_path):
    files = {"job.yaml": job(16), "dev/q.yaml": queues(2), "prod/q.yaml": queues(12), "staging/q.yaml": queues(2)}
    _, cause, details = only_finding(tmp_path, files)
    assert cause == "it needs 16 nvidia.com/gpu, and at most 12 can be had"
    assert details == [
        "this is the nearest miss, with prod/q.yaml",
        "it also fails with dev/q.yaml and with staging/q.yaml: it needs 16 nvidia.com/gpu, and at most 2 can be had",
    ]


def test_one_cause_under_all_is_said_once(tmp_path):
    files = {"job.yaml": job(16), "dev/q.yaml": queues(), "prod/q.yaml": queues()}
    assert only_finding(tmp_path, files)[2] == ["it fails in the same way with dev/q.yaml and with prod/q.yaml"]


def test_a_baseline_with_the_fault_of_another_alternative_still_silences_it(tmp_path):
    # As 0.1.0 wrote it, which reported the first alternative.
    entry = {
        "rule": "no-matching-flavor",
        "file": "job.yaml",
        "object": "Job train",
        "fingerprint": "c8d0e5956c28c28a6145f8e19c01995c",
    }
    teams = together(team("llm", "a100", 64), team("speech", "l4", 2))
    files = {"job.yaml": job(4, namespace=None, pod=SELECTS_L4), "queues.yaml": teams}
    write_files(tmp_path, files | {".kqlint.yaml": "", "old.json": json.dumps({"version": 1, "findings": [entry]})})
    assert run("check", folder=tmp_path).exit_code == 1
    assert run("check", "--baseline", "old.json", folder=tmp_path).exit_code == 0
