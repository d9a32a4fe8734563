import json

import pytest

from tests.engine.diff.repositories import changed, diff, from_examples
from tests.engine.map.projects import KUEUE, cluster_queue, document, flavor, job, local_queue, queues, stream
from tests.support import needs, run

pytestmark = needs("git")

TOPOLOGY = document(KUEUE, "Topology", "racks", spec={"levels": [{"nodeLabel": "rack"}]})
AROUND = queues() + stream(cluster_queue("other"), local_queue("second"), TOPOLOGY)


def with_metadata(text, **metadata):
    data = json.loads(text)
    data["metadata"] = {key: value for key, value in (data["metadata"] | metadata).items() if value}
    return json.dumps(data)


def pod(**container):
    return document("v1", "Pod", "it", "team", spec={"containers": [{"name": "c", "image": "a:1", **container}]})


def deployment(app):
    template = {"metadata": {"labels": {"app": app}}, "spec": {"containers": [{"name": "c", "image": "a:1"}]}}
    return document(
        "apps/v1", "Deployment", "it", "team", spec={"selector": {"matchLabels": {"app": app}}, "template": template}
    )


def settings(value, **fields):
    return document("v1", "ConfigMap", "it", "team", data={"key": value}, **fields)


def edits(folder, before, after, *arguments):
    found = changed(folder, {"around.yaml": AROUND, "it.yaml": before}, {"it.yaml": after}, *arguments)
    assert "rejected" not in [each["after"] for each in found["verdicts"]]
    assert found["worse"] == any(not each["proviso"] for each in found["immutableEdits"])
    return [(each["field"], each["proviso"]) for each in found["immutableEdits"]]


def test_an_edit_to_a_pod_template_is_reported_on_its_line(tmp_path):
    path = from_examples(tmp_path) / "jobs" / "ablation.yaml"
    path.write_text(path.read_text().replace("python:3.13", "python:3.14"))
    (edit,) = diff(tmp_path)["immutableEdits"]
    assert (edit["file"], edit["line"], edit["changed"]) == (
        "jobs/ablation.yaml",
        19,
        "spec.template.spec.containers[0].image",
    )
    assert "Job research/ablation: spec.template cannot be changed" in run("diff", "HEAD", folder=tmp_path).stdout


@pytest.mark.parametrize(
    ("before", "after", "field"),
    [
        (local_queue("it"), local_queue("it", to="other"), "spec.clusterQueue"),
        (job(gpus=1), job(gpus=2), "spec.template"),
        (job(gpus=9), job(gpus=9, image="trainer:2"), "spec.template"),
        (job(completions=2), job(completions=3), "spec.completions"),
        (job(), job(pod={"securityContext": {"runAsUser": 0}}), "spec.template"),
        (job(), job(pod={"automountServiceAccountToken": False}), "spec.template"),
        (pod(), pod(args=["more"]), "spec"),
        (deployment("a"), deployment("b"), "spec.selector"),
        (settings("a", immutable=True), settings("b", immutable=True), "data"),
        (
            flavor("it", topologyName="racks", nodeLabels={"a": "1"}),
            flavor("it", topologyName="racks", nodeLabels={"a": "2"}),
            "spec.nodeLabels",
        ),
    ],
)
def test_refused(tmp_path, before, after, field):
    assert edits(tmp_path, before, after) == [(field, None)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (job(parallelism=1), job(parallelism=2)),
        (job(), job(parallelism=2)),
        (job(), job(pod={"hostNetwork": False})),
        (pod(), pod(image="a:latest")),
        (job(), job(completionMode="NonIndexed", pod={"dnsPolicy": "ClusterFirst", "tolerations": []})),
        (job(gpus=2), job(gpus="2000m")),
        (job(), job(image="${IMAGE}")),
        (job(gpus=9), job(gpus=9, queue="second", pod={"nodeSelector": {"a": "b"}})),
        (
            job(completionMode="Indexed", completions=2, parallelism=2),
            job(completionMode="Indexed", completions=3, parallelism=3),
        ),
        (job(pod={"restartPolicy": "Sometimes"}), job()),
        (with_metadata(job(), name=None, generateName="a-"), with_metadata(job(gpus=2), name=None, generateName="a-")),
        (job(), with_metadata(job(gpus=2), annotations={"argocd.argoproj.io/sync-options": "Force=true,Replace=true"})),
        (pod(), pod(image="a:2")),
        (settings("a"), settings("b")),
        (flavor("it", nodeLabels={"a": "1"}), flavor("it", nodeLabels={"a": "2"})),
    ],
)
def test_allowed(tmp_path, before, after):
    assert edits(tmp_path, before, after) == []


@pytest.mark.parametrize(("version", "refused"), [("1.35", [("spec.template", None)]), ("1.36", [])])
def test_a_job_that_never_started_may_shrink_on_newer_kubernetes(tmp_path, version, refused):
    assert edits(tmp_path, job(gpus=9), job(gpus=8), "--kubernetes-version", version) == refused


@pytest.mark.parametrize(
    ("before", "after", "proviso"),
    [
        (job(ttlSecondsAfterFinished=60), job(gpus=2, ttlSecondsAfterFinished=60), "until its time to live is up"),
        (job(), job(queue="second"), "once it has started"),
    ],
)
def test_what_is_refused_only_for_a_time_fails_no_run(tmp_path, before, after, proviso):
    assert [said for _, said in edits(tmp_path, before, after)] == [proviso]
