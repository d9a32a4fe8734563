"""A patch body is not refused for what it lacks, and an add-on's RuntimeClass binds nobody else."""

import pytest

from tests.resolve.objects import cluster_queue, flavor, gaps, job, local_queue, queues, said, together
from tests.support import check, check_project

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  annotations: {{{annotation}}}
spec: {{template: {{spec: {{containers: [{{name: proxy, {field}: []}}]}}}}}}
"""
ARGO, FLUX = "argocd.argoproj.io/sync-options: ServerSideApply=true", "kustomize.toolkit.fluxcd.io/ssa: Merge"
NAMELESS_CLAIM = "apiVersion: v1\nkind: PersistentVolumeClaim\nspec: {resources: {requests: {storage: 2Gi}}}\n"
RUNTIME = "apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: nvidia}\nhandler: nvidia\n"


@pytest.mark.parametrize(
    "text",
    [
        DEPLOYMENT.format(annotation=ARGO, field="env"),
        DEPLOYMENT.format(annotation=FLUX, field="env"),
        NAMELESS_CLAIM,
        "apiVersion: v1\nkind: Namespace\nmetadata: {labels: {team: a}}\n",
        "apiVersion: batch/v1\nkind: Job\nspec: {suspend: false}\n",
    ],
)
def test_part_of_an_object_is_counted_unless_the_world_is_closed(text, tmp_path):
    report = check_project(tmp_path, {"a.yaml": text})
    assert (said(report), "only part of an object" in gaps(report)) == ([], True)
    assert "missing-field" in [each["rule"] for each in check(text)]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (DEPLOYMENT.format(annotation=ARGO, field="evn"), "unknown-field"),
        (DEPLOYMENT.format(annotation="", field="env"), "missing-field"),
        (job(queue=None).replace("  name: train\n", ""), "missing-field"),
        (
            job(queue=None).replace("labels:", f"annotations: {{{ARGO}}}\n  labels:").replace("- name: main", "-"),
            "missing-field",
        ),
    ],
)
def test_a_whole_object_and_a_misspelt_field_are_still_refused(text, rule, tmp_path):
    assert {each[:2] for each in said(check_project(tmp_path, {"a.yaml": text}))} == {("error", rule)}


@pytest.mark.parametrize(
    ("files", "warns"),
    [
        ({"addons/other/class.yaml": RUNTIME}, False),
        ({"demos/other/class.yaml": RUNTIME}, False),
        ({"demos/class.yaml": RUNTIME}, True),
        ({"cluster/class.yaml": RUNTIME}, True),
        ({"platform/gpu/class.yaml": RUNTIME, "platform/gpu/queues.yaml": queues()}, True),
    ],
)
def test_a_runtime_class_counts_where_it_belongs_to_the_cluster(files, warns, tmp_path):
    report = check_project(tmp_path, files | {"demos/burn/job.yaml": job(queue=None)})
    assert ("gpu-runtime-class-missing" in [each[1] for each in said(report)]) == warns


@pytest.mark.parametrize(
    ("names", "written", "meant"),
    [
        ([f"team-{number}-queue" for number in range(100)], "team-42-qeueu", "team-42-queue"),
        (
            [f"{first * 3}{second * 3}-queue" for first in "abcdefghij" for second in "klmnopqrst"],
            "cccmm-queue",
            "cccmmm-queue",
        ),
    ],
)
def test_a_slip_is_found_among_many_names(names, written, meant, tmp_path):
    defined = together(cluster_queue(), flavor(), *(local_queue(name=name) for name in names))
    (finding,) = check_project(tmp_path, {"queues.yaml": defined, "job.yaml": job(queue=written)}, "job.yaml")[
        "findings"
    ]
    assert finding["help"].startswith(f"did you mean `{meant}`?")
