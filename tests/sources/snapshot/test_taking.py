import json
from pathlib import Path

import pytest
import yaml

from tests.resolve.objects import GPU_LINE, QUEUE_LINE, cluster_queue, errors, gaps, job, queues, said, too_big
from tests.support import check_project, needs, run

pytestmark = needs("kubectl", "kube-apiserver", "etcd", "openssl")

CONFIG = {".kqlint.yaml": "snapshot: snapshot.yaml\n"}


def open_crd(kind, scope):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    plural = f"{kind.lower()}s"
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.kueue.x-k8s.io", "annotations": {"api-approved.kubernetes.io": "unapproved"}},
        "spec": {
            "group": "kueue.x-k8s.io",
            "names": {"kind": kind, "plural": plural},
            "scope": scope,
            "versions": [{"name": "v1beta2", "served": True, "storage": True, "schema": schema}],
        },
    }


def node(number):
    name = f"private-node-{number}"
    labels = {"kubernetes.io/hostname": name, "cloud.google.com/gke-nodepool": "a100", "uplink": f"192.0.2.{number}"}
    room = {"cpu": "48", "memory": f"{335544320 + number}Ki", "nvidia.com/gpu": "4", "pods": "110"}
    status = {"capacity": room, "allocatable": room, "addresses": [{"type": "InternalIP", "address": "192.0.2.1"}]}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "status": status}


@pytest.fixture(scope="module")
def cluster(empty_cluster):
    scopes = {"ClusterQueue": "Cluster", "ResourceFlavor": "Cluster", "LocalQueue": "Namespaced"}
    empty_cluster.create("\n".join(json.dumps(open_crd(*each)) for each in scopes.items()))
    empty_cluster.create("\n".join(json.dumps(node(number)) for number in (1, 2, 3)))
    empty_cluster.create(Path(__file__).with_name("cluster.yaml").read_text())
    empty_cluster.kubectl("wait", "--for=condition=Established", "--timeout=60s", "crd", "--all")
    empty_cluster.create(queues(gpus=6))
    return empty_cluster


def take(cluster, *options):
    result = run("snapshot", *options, env=cluster.env)
    assert result.exit_code == 0, result.stderr
    return result


@pytest.fixture(scope="module")
def taken(cluster):
    return take(cluster).stdout


def of_kind(text, kind):
    return [each for each in yaml.safe_load_all(text) if each["kind"] == kind]


def judged(folder, snapshot, files):
    return check_project(folder, CONFIG | {"snapshot.yaml": snapshot.encode()} | files)


def test_records_kueues_version_and_settings(taken):
    assert of_kind(taken, "Snapshot")[0]["kueueVersion"] == "0.18.1"
    [settings] = of_kind(taken, "Configuration")
    assert settings["integrations"] == {"frameworks": ["batch/job"]}
    assert settings["featureGates"] == {"PartialAdmission": False}


def test_like_nodes_fold_into_one_pool_less_their_daemon_sets(taken):
    [pool] = of_kind(taken, "NodeGroup")
    assert (pool["metadata"]["name"], pool["spec"]["size"], pool["spec"]["taints"]) == ("a100", 3, [])
    room = pool["spec"]["allocatable"]
    assert (room["cpu"], room["pods"], room["nvidia.com/gpu"]) == ("47500m", "109", "4")


@pytest.mark.parametrize("word", ["private", "192.0.2", "annotations", "resourceVersion", "uid:", "admin-token"])
def test_keeps_no_secret_address_annotation_or_node_name(taken, word):
    assert word not in taken.replace("uuid:", "")


def test_a_device_keeps_its_place_under_the_nodes_alias(taken):
    [spec] = [each["spec"] for each in of_kind(taken, "ResourceSlice")]
    assert (spec["nodeName"], spec["devices"][0]["attributes"]["model"]) == ("a100-1", {"string": "a100"})


def test_same_cluster_gives_the_same_file(cluster, taken, tmp_path):
    cluster.kubectl("annotate", "namespace", "research", "touched=again")
    assert take(cluster, "--output", tmp_path / "again.yaml").stdout == ""
    assert (tmp_path / "again.yaml").read_text() == taken


def test_a_job_that_fits_is_clean_and_wholly_judged(taken, tmp_path):
    report = judged(tmp_path, taken, {"job.yaml": job(4)})
    assert (said(report), gaps(report)) == ([], "")


def test_jobs_are_judged_against_the_clusters_quota_nodes_and_names(taken, tmp_path):
    files = {
        "big.yaml": job(7),
        "lost.yaml": job(queue="elsewhere"),
        "runtime.yaml": job(pod="runtimeClassName: kata"),
        "wide.yaml": job(5),
    }
    assert errors(judged(tmp_path, taken, files)) == [
        ("quota-exceeded", "big.yaml", GPU_LINE),
        ("local-queue-not-found", "lost.yaml", QUEUE_LINE),
        ("runtime-class-not-found", "runtime.yaml", GPU_LINE + 1),
        ("pod-too-large", "wide.yaml", GPU_LINE),
    ]


def test_the_projects_queue_overrides_the_snapshots(taken, tmp_path):
    report = judged(tmp_path, taken, {"job.yaml": job(4), "queue.yaml": cluster_queue(gpus=2)})
    assert errors(report) == [("quota-exceeded", "job.yaml", GPU_LINE)]


def test_a_kind_that_may_not_be_listed_stays_unknown(cluster, tmp_path):
    result = take(cluster, "--kube-context", "viewer")
    assert "left unknown: Namespace, RuntimeClass" in result.stderr
    report = judged(tmp_path, result.stdout, {"job.yaml": job(5, pod="runtimeClassName: kata"), "big.yaml": job(7)})
    assert said(report) == [too_big("big.yaml")]
    assert "RuntimeClass" in gaps(report)


def test_an_unknown_context_is_a_clear_error_and_the_old_file_stays(cluster, tmp_path):
    (tmp_path / "old.yaml").write_text("old")
    result = run("snapshot", "--kube-context", "nowhere", "--output", tmp_path / "old.yaml", env=cluster.env)
    assert result.exit_code == 2
    assert "nowhere" in result.stderr
    assert (tmp_path / "old.yaml").read_text() == "old"
