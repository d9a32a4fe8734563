"""A kustomization's `helmCharts`."""

import pytest
import yaml

from tests.resolve.objects import gaps, job, queues, said, too_big
from tests.sources.gitops.repositories import application, chart, line_of
from tests.support import check_project, needs

pytestmark = needs("helm", "kustomize")

KUSTOMIZATION = "prod/kustomization.yaml"
PROJECT = chart(job("{{ .Values.gpus }}", namespace=None), "gpus: 10\n", "prod/charts/train") | {
    "queues.yaml": queues(),
    "prod/small.yaml": "gpus: 1\n",
    "prod/large.yaml": "gpus: 9\n",
}


def project(more=None, **entry):
    fields = {"namespace": "research", "helmCharts": [{"name": "train", "releaseName": "bert"} | entry]} | (more or {})
    return PROJECT | {KUSTOMIZATION: yaml.safe_dump(fields)}


@pytest.mark.parametrize(
    ("entry", "blamed"),
    [
        ({}, "prod/charts/train/values.yaml"),
        ({"valuesFile": "small.yaml"}, None),
        ({"valuesFile": "large.yaml"}, "prod/large.yaml"),
        ({"valuesFile": "small.yaml", "valuesInline": {"gpus": 9}}, KUSTOMIZATION),
        ({"valuesFile": "small.yaml", "valuesInline": {"gpus": 9}, "valuesMerge": "merge"}, None),
        ({"valuesInline": {"gpus": 1}, "valuesMerge": "merge"}, "prod/charts/train/values.yaml"),
        ({"valuesInline": {"gpus": 1}, "additionalValuesFiles": ["large.yaml"]}, "prod/large.yaml"),
    ],
)
def test_a_local_chart_is_judged_only_with_the_values_that_win(entry, blamed, tmp_path):
    files = project(**entry)
    expected = [too_big(blamed, line_of(files, blamed, "gpus:"))] if blamed else []
    assert said(check_project(tmp_path, files)) == expected


def test_what_a_chart_renders_is_patched(tmp_path):
    limit = "/spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu"
    patch = {"target": {"kind": "Job"}, "patch": f'[{{"op": "replace", "path": "{limit}", "value": 1}}]'}
    assert said(check_project(tmp_path, project({"patches": [patch]}))) == []


def test_an_application_applies_the_chart_and_sees_an_edit_to_it(tmp_path):
    files = project(valuesFile="large.yaml") | {"argo/app.yaml": application("train", "prod")}
    [finding] = check_project(tmp_path, files)["findings"]
    assert (finding["file"], finding["contexts"]) == ("prod/large.yaml", ["prod"])
    assert said(check_project(tmp_path, {"prod/charts/train/templates/all.yaml": job(1)})) == []


def test_a_chart_that_does_not_render_is_counted(tmp_path):
    report = check_project(tmp_path, project() | {"prod/charts/train/templates/bad.yaml": '{{ fail "no" }}'})
    assert (said(report), "the Helm chart prod/charts/train does not render" in gaps(report)) == ([], True)


def test_kueues_configuration_is_read_from_the_values_of_its_remote_chart(tmp_path):
    text = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\nintegrations: {frameworks: [batch/jbo]}\n"
    values = {"managerConfig": {"controllerManagerConfigYaml": text}}
    files = project(name="kueue", repo="oci://charts.example.com/kueue", valuesInline=values)
    report = check_project(tmp_path, {KUSTOMIZATION: files[KUSTOMIZATION]})
    assert [each[1:3] for each in said(report)] == [("invalid-configuration", KUSTOMIZATION)]
    assert "remote Helm chart was left out" in gaps(report)
