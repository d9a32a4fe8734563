"""What a snapshot makes of clusters that a test cannot start. A script stands in for kubectl."""

import json
import os
import sys

import pytest
import yaml

from tests.resolve.objects import job, said
from tests.support import check_project, run, write_files

KUBECTL = """
import json, sys
cluster = json.load(open(sys.argv[0] + ".json"))
if sys.argv[1] == "version":
    print(json.dumps({"serverVersion": {"gitVersion": "v1.34.1"}}))
elif cluster.get(sys.argv[2].split("/")[0]) == "forbidden":
    sys.exit("Error from server (Forbidden): forbidden")
elif sys.argv[2].startswith("configmaps/"):
    sys.exit("Error from server (NotFound): not found")
else:
    print(json.dumps({"items": cluster.get(sys.argv[2], [])}))
"""
OPENSHIFT_IMAGE = "example.com/ocp-v4.0-art-dev@sha256:" + "a" * 64
RUNTIME = {"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "nvidia"}, "handler": "nvidia"}


def node(**labels):
    return {
        "metadata": {"name": "a", "labels": labels},
        "status": {"allocatable": {"nvidia.com/gpu": "1", "pods": "9"}},
    }


def deployment(name, image):
    spec = {"template": {"spec": {"containers": [{"image": image}]}}}
    return {"deployments.apps": [{"metadata": {"name": name, "namespace": "system"}, "spec": spec}]}


def gpu_pod(**spec):
    containers = [{"resources": {"requests": {"nvidia.com/gpu": "1"}}}]
    return {"metadata": {"namespace": "a"}, "spec": {"containers": containers, **spec}, "status": {"phase": "Running"}}


def severities(folder, cluster, gpus):
    write_files(folder, {"bin/kubectl": f"#!{sys.executable}{KUBECTL}"})
    (folder / "bin/kubectl").chmod(0o755)
    (folder / "bin/kubectl.json").write_text(json.dumps({"nodes": [node()]} | cluster))
    taken = run("snapshot", env={"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}).stdout
    files = {".kqlint.yaml": "snapshot: snapshot.yaml", "snapshot.yaml": taken, "job.yaml": job(gpus, queue=None)}
    return [each[:2] for each in said(check_project(folder, files))]


@pytest.mark.parametrize(
    ("cluster", "severity", "autoscaled"),
    [
        ({}, "error", False),
        (deployment("cluster-autoscaler-operator", OPENSHIFT_IMAGE), "error", False),
        (deployment("cluster-autoscaler-default", OPENSHIFT_IMAGE), "warning", True),
        (deployment("nodes", "example.com/karpenter/controller:1"), "warning", True),
        ({"configmaps": "forbidden"}, "warning", None),
        ({"deployments.apps": "forbidden"}, "warning", None),
        ({"nodepools.karpenter.sh": "forbidden"}, "warning", None),
    ],
)
def test_a_pod_that_fits_no_node_is_an_error_only_if_none_can_be_added(cluster, severity, autoscaled, tmp_path):
    assert severities(tmp_path, cluster, gpus=2) == [(severity, "pod-too-large")]
    assert next(yaml.safe_load_all((tmp_path / "snapshot.yaml").read_text()))["autoscaled"] is autoscaled


@pytest.mark.parametrize(
    ("cluster", "warns"),
    [
        ({}, True),
        ({"pods": [gpu_pod()]}, False),
        ({"nodes": [node(**{"nvidia.com/gpu.deploy.container-toolkit": "true"})]}, False),
        (
            {
                "nodes": [node(**{"nvidia.com/gpu.deploy.container-toolkit": "true"})],
                "pods": [gpu_pod(runtimeClassName="nvidia")],
            },
            True,
        ),
    ],
)
def test_a_runtime_class_is_asked_for_unless_gpu_pods_work_without(cluster, warns, tmp_path):
    found = severities(tmp_path, cluster | {"runtimeclasses.node.k8s.io": [RUNTIME]}, gpus=1)
    assert found == [("warning", "gpu-runtime-class-missing")] * warns
