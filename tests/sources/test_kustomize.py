"""Overlays, built by the real kustomize."""

import os
import shutil
import socket

import pytest

from tests.resolve.objects import (
    GPU_LINE,
    QUEUE_LINE,
    errors,
    gaps,
    job,
    queues,
    said,
    together,
    too_big,
)
from tests.support import check_project, needs, write_files

BASE = {
    "base/kustomization.yaml": "resources: [job.yaml, queues.yaml]\n",
    "base/job.yaml": job(4),
    "base/queues.yaml": queues(),
}
LIMIT = "/spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu"
MORE_GPUS = """\
apiVersion: batch/v1
kind: Job
metadata: {name: train, namespace: research}
spec:
  template:
    spec:
      containers:
      - name: main
        resources:
          limits: {nvidia.com/gpu: 9}
"""
WEB = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      priorityClassName: front
      containers: [{name: web, image: "web:1"}]
"""

built = needs("kustomize")


def overlay(more="", name="prod"):
    return {f"{name}/kustomization.yaml": f"resources: [../base]\n{more}"}


@built
@pytest.mark.parametrize("field", ["patches: [{path: more.yaml}]", "patchesStrategicMerge: [more.yaml]"])
def test_the_finding_is_on_the_patch_that_set_the_value(tmp_path, field):
    report = check_project(tmp_path, BASE | overlay(field) | overlay(name="dev") | {"prod/more.yaml": MORE_GPUS})
    assert said(report) == [too_big("prod/more.yaml", 10)]
    assert report["findings"][0]["contexts"] == ["prod"]


@built
def test_an_inline_json_patch_is_traced_into_the_kustomization(tmp_path):
    patch = f"patches:\n- target: {{kind: Job}}\n  patch: |\n    - op: replace\n      path: {LIMIT}\n      value: 9\n"
    assert said(check_project(tmp_path, BASE | overlay(patch))) == [too_big("prod/kustomization.yaml", 7)]


@built
def test_a_components_patch_counts_only_where_it_is_used(tmp_path):
    component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{path: more.yaml}]\n"
    files = BASE | {"big/kustomization.yaml": component, "big/more.yaml": MORE_GPUS}
    assert said(check_project(tmp_path, files | overlay())) == []
    assert said(check_project(tmp_path, overlay("components: [../big]"))) == [too_big("big/more.yaml", 10)]


@built
def test_a_label_is_traced_to_the_kustomization_that_adds_it(tmp_path):
    labels = "labels:\n- pairs:\n    kueue.x-k8s.io/queue-name: trainng\n"
    assert errors(check_project(tmp_path, BASE | overlay(labels))) == [
        ("local-queue-not-found", "prod/kustomization.yaml", 4)
    ]


@built
def test_a_fault_of_the_base_is_said_once_for_all_its_overlays(tmp_path):
    files = BASE | overlay("namespace: a") | overlay("namespace: b", "dev") | {"base/job.yaml": job(9)}
    report = check_project(tmp_path, files)
    assert said(report) == [too_big("base/job.yaml")]
    assert report["findings"][0]["contexts"] == ["dev", "prod"]


@built
def test_a_base_is_never_judged_by_itself(tmp_path):
    fewer = {"prod/fewer.yaml": MORE_GPUS.replace("9", "2"), "base/job.yaml": job(9)}
    assert said(check_project(tmp_path, BASE | overlay("patches: [{path: fewer.yaml}]") | fewer, "base")) == []


@built
def test_a_patch_that_no_kustomization_names_is_not_taken_for_an_object(tmp_path):
    report = check_project(tmp_path, BASE | overlay("# patches: [{path: more.yaml}]") | {"prod/more.yaml": MORE_GPUS})
    assert said(report) == []
    assert "patch" in gaps(report)


@built
def test_a_whole_object_beside_a_kustomization_is_judged_as_it_stands(tmp_path):
    assert said(check_project(tmp_path, BASE | {"base/extra.yaml": job(9)})) == [too_big("base/extra.yaml")]


@built
def test_a_patch_to_a_queue_gets_the_findings_of_jobs_elsewhere(tmp_path):
    quota = "/spec/resourceGroups/0/flavors/0/resources/2/nominalQuota"
    files = BASE | overlay("patches: [{path: less.yaml, target: {kind: ClusterQueue}}]")
    files |= {"prod/less.yaml": f"- {{op: replace, path: {quota}, value: 4}}\n", "job.yaml": job(5, name="other")}
    assert said(check_project(tmp_path, files, "prod/less.yaml")) == [too_big()]


@built
def test_a_prefix_that_breaks_a_queues_names_is_seen(tmp_path):
    report = check_project(tmp_path, BASE | overlay("namePrefix: prod-"))
    assert ("local-queue-not-found", "base/job.yaml", QUEUE_LINE) in errors(report)


@built
def test_a_generated_configuration_is_certain_in_its_build_and_traced_to_its_file(tmp_path):
    settings = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\nwaitForPodsRedy: {}\n"
    files = BASE | overlay("configMapGenerator: [{name: kueue, files: [settings.yaml]}]")
    report = check_project(tmp_path, files | {"prod/settings.yaml": settings})
    assert errors(report) == [("unknown-field", "prod/settings.yaml", 3)]


@built
def test_placeholders_pass_through_a_build(tmp_path):
    files = BASE | overlay() | {"base/job.yaml": together(job("{{ gpus }}", name="a"), job(9, name="${NAME}"))}
    assert said(check_project(tmp_path, files)) == [too_big("base/job.yaml", 18 + GPU_LINE)]


@built
def test_a_remote_base_is_never_fetched_and_the_rest_is_built(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        kustomization = (
            f"resources: [../base, '{url}/a.yaml']\npatches: [{{path: more.yaml}}, {{path: '{url}/p.yaml'}}]\n"
        )
        report = check_project(tmp_path, BASE | {"prod/kustomization.yaml": kustomization, "prod/more.yaml": MORE_GPUS})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert said(report) == [too_big("prod/more.yaml", 10)]
    assert "remote entry" in gaps(report)


@built
def test_a_controller_installed_beside_the_queues_is_not_taken_to_define_them(tmp_path):
    files = BASE | {"base/job.yaml": job(queue="trainng"), "prod/kustomization.yaml": "resources: [../base, ../tool]"}
    for remote, severity in (("config/default", "error"), ("queues", "warning")):
        tool = {"tool/kustomization.yaml": f"resources: ['https://git.example/tool/{remote}?ref=v1']"}
        assert [each[0] for each in said(check_project(tmp_path, files | tool))] == [severity]


@built
def test_no_plugin_is_run(tmp_path):
    function = "{config.kubernetes.io/function: 'exec: {path: ./plugin.sh}'}"
    files = {
        "prod/plugin.yaml": f"apiVersion: a.io/v1\nkind: Plugin\nmetadata: {{name: p, annotations: {function}}}\n",
        "prod/plugin.sh": f"#!/bin/sh\ntouch {tmp_path}/ran\n",
        "base/job.yaml": job(9),
    }
    write_files(tmp_path, BASE | overlay("transformers: [plugin.yaml]\ngenerators: [plugin.yaml]") | files)
    (tmp_path / "prod/plugin.sh").chmod(0o755)
    report = check_project(tmp_path)
    assert said(report) == [too_big("base/job.yaml")]
    assert "plugin" in gaps(report)
    assert not (tmp_path / "ran").exists()


@built
@pytest.mark.parametrize("entry", ["../outside.yaml", "link.yaml"])
def test_no_file_outside_the_project_is_read(tmp_path, entry):
    write_files(tmp_path, {"outside.yaml": job(9), "project/q.yaml": queues()})
    if entry == "link.yaml":
        (tmp_path / "project/link.yaml").symlink_to(tmp_path / "outside.yaml")
    report = check_project(tmp_path / "project", {"kustomization.yaml": f"resources: [q.yaml, {entry}]"})
    assert said(report) == []
    assert "outside the project" in gaps(report)


@built
def test_kustomizations_that_use_each_other_are_still_checked(tmp_path):
    files = BASE | overlay() | {"base/kustomization.yaml": "resources: [job.yaml, queues.yaml, ../prod]"}
    assert said(check_project(tmp_path, files | {"base/job.yaml": job(9)})) == [too_big("base/job.yaml")]


@built
def test_a_failed_build_says_why_and_its_whole_objects_are_checked(tmp_path):
    patch = "patches: [{target: {kind: LocalQueue}, patch: '[{op: remove, path: /spec/nothing}]'}]"
    report = check_project(tmp_path, BASE | overlay(patch) | {"base/job.yaml": job(9)})
    assert said(report) == [too_big("base/job.yaml")]
    assert "could not build prod" in gaps(report)


@needs("kubectl")
def test_kubectl_builds_where_kustomize_is_missing(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/kubectl").symlink_to(os.path.realpath(shutil.which("kubectl")))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    files = BASE | overlay("patches: [{path: more.yaml}]") | {"prod/more.yaml": MORE_GPUS}
    assert said(check_project(tmp_path, files)) == [too_big("prod/more.yaml", 10)]


def test_without_a_program_only_what_no_patch_reaches_is_reported(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    report = check_project(tmp_path, BASE | overlay() | {"base/job.yaml": job(9)})
    assert said(report) == [too_big("base/job.yaml")]
    assert "was not built" in gaps(report)
    patched = overlay("patches: [{path: fewer.yaml}]") | {"prod/fewer.yaml": MORE_GPUS.replace("9", "2")}
    assert said(check_project(tmp_path, patched)) == []


@built
def test_an_overlay_that_no_verdict_depends_on_is_not_built(tmp_path, started):
    space = "apiVersion: v1\nkind: Namespace\nmetadata: {name: web, labels: {tier: front}}\n"
    web = {"web/kustomization.yaml": "resources: [web.yaml]", "web/web.yaml": together(space, WEB)}
    report = check_project(tmp_path, BASE | overlay() | web)
    assert started == ["kustomize"]
    assert "no queue, job or GPU" in gaps(report)


@built
def test_an_overlay_that_sets_up_a_jobs_namespace_is_built(tmp_path):
    quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: q}\nspec: {hard: {requests.nvidia.com/gpu: 1}}\n"
    files = {"ns/kustomization.yaml": "namespace: research\nresources: [quota.yaml]", "ns/quota.yaml": quota}
    report = check_project(tmp_path, files | {"job.yaml": job(2, queue=None)})
    assert [each[:2] for each in errors(report)] == [("resource-quota-exceeded", "job.yaml")]


@built
def test_a_plain_deployment_is_built_once_the_config_can_decide_its_fate(tmp_path):
    files = {
        "kustomization.yaml": "resources: [web.yaml]",
        "web.yaml": WEB,
        ".kqlint.yaml": "complete: [PriorityClass]",
    }
    assert errors(check_project(tmp_path, files)) == [("priority-class-not-found", "web.yaml", 9)]


@built
def test_a_deployment_is_built_beside_a_limit_of_its_own(tmp_path):
    quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: q}\nspec: {hard: {pods: 0}}\n"
    files = {"kustomization.yaml": "namespace: web\nresources: [web.yaml]", "web.yaml": together(WEB, quota)}
    assert [each[0] for each in errors(check_project(tmp_path, files))] == ["resource-quota-exceeded"]


@built
@pytest.mark.parametrize("paths", [(), ("base/job.yaml",)])
def test_a_base_is_judged_with_the_settings_of_the_cluster_whose_overlay_uses_it(tmp_path, paths):
    config = "clusters: {live: {paths: [prod/], external: {LocalQueue: [burst]}}}"
    files = BASE | overlay() | {".kqlint.yaml": config, "base/job.yaml": together(job(9), job(1, "burst", name="b"))}
    report = check_project(tmp_path, files, *paths)
    assert said(report) == [too_big("base/job.yaml")]
    assert report["findings"][0]["contexts"] == ["live"]


@built
def test_one_job_needs_only_the_overlays_that_define_its_names(tmp_path, started):
    settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n"
    other = {"other/kustomization.yaml": "resources: [a.yaml]", "other/a.yaml": together(job(9), settings)}
    report = check_project(tmp_path, BASE | overlay() | other | {"job.yaml": together(job(9), settings)}, "job.yaml")
    assert said(report) == [too_big()]
    assert started == ["kustomize"]
