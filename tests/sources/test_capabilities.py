"""A chart is rendered for the target, and what it does not render is counted."""

import io
import tarfile

import pytest

from tests.resolve.objects import flavor, gaps, job, queues, said
from tests.support import check_project, needs, write_files

pytestmark = needs("helm")

CHART = "apiVersion: v2\nname: {}\nversion: 1.0.0\n"
MISSPELT = job(queue=None, pod="misspelt: 1")


def chart(template, **more):
    return {"chart/Chart.yaml": CHART.format("train"), "chart/templates/job.yaml": template} | more


def only_if(condition, text=MISSPELT):
    return f"{{{{- if {condition} }}}}\n{text}{{{{- end }}}}\n"


@pytest.mark.parametrize(
    ("condition", "config", "holds"),
    [
        ('eq .Capabilities.KubeVersion.Minor "30"', 'kubernetesVersion: "1.30"', True),
        ('eq .Capabilities.KubeVersion.Minor "30"', 'kubernetesVersion: "1.31"', False),
        ('.Capabilities.APIVersions.Has "kueue.x-k8s.io/v1beta2"', "", True),
        ('.Capabilities.APIVersions.Has "kueue.x-k8s.io/v1beta2"', 'kueueVersion: "0.14"', False),
        ('.Capabilities.APIVersions.Has "batch/v1/CronJob"', "", True),
        ('.Capabilities.APIVersions.Has "batch/v1beta1"', "", False),
    ],
)
def test_capabilities_are_the_targets(condition, config, holds, tmp_path):
    report = check_project(tmp_path, chart(only_if(condition)) | {".kqlint.yaml": config})
    assert [each[1] for each in said(report)] == ["unknown-field"] * holds


def test_a_chart_that_renders_nothing_is_counted(tmp_path):
    assert gaps(check_project(tmp_path, chart(only_if("false")))) == "a Helm chart gave no object with its values"


def test_a_job_that_the_values_turn_off_is_counted(tmp_path):
    files = chart(only_if("false")) | {"chart/templates/flavor.yaml": flavor()}
    assert "template with a job, queue or GPU is turned off" in gaps(check_project(tmp_path, files))


def test_a_rendered_document_with_no_type_is_counted(tmp_path):
    files = chart(job().replace("apiVersion: batch/v1\n", "")) | {"chart/templates/queues.yaml": queues()}
    assert "no whole object" in gaps(check_project(tmp_path, files))


def packed(files):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for name, content in files.items():
            raw = content if isinstance(content, bytes) else content.encode()
            entry = tarfile.TarInfo(name)
            entry.size = len(raw)
            tar.addfile(entry, io.BytesIO(raw))
    return archive.getvalue()


def test_the_values_schemas_of_packed_subcharts_are_left_out(tmp_path):
    unmet = '{"required": ["absent"]}'
    inner = packed({"b/Chart.yaml": CHART.format("b"), "b/values.schema.json": unmet, "b/templates/j.yaml": MISSPELT})
    outer = packed({"a/Chart.yaml": CHART.format("a"), "a/values.schema.json": unmet, "a/charts/b-1.0.0.tgz": inner})
    report = check_project(tmp_path, chart("") | {"chart/charts/a-1.0.0.tgz": outer})
    assert [each[1] for each in said(report)] == ["unknown-field"]


@pytest.mark.parametrize("printed", ["", "Using a cached copy", "a: [b"])
@pytest.mark.parametrize("program", ["helm", "kustomize"])
def test_a_program_that_succeeds_without_manifests_is_counted(program, printed, tmp_path, monkeypatch):
    write_files(tmp_path, {f"bin/{program}": f"#!/bin/sh\necho '{printed}'\n"})
    (tmp_path / "bin" / program).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    overlay = {"o/kustomization.yaml": "resources: [job.yaml]", "o/job.yaml": MISSPELT}
    report = check_project(tmp_path, chart(MISSPELT) if program == "helm" else overlay)
    assert ("Helm" if program == "helm" else "kustomize could not build o") in gaps(report)
    assert [each[1] for each in said(report)] == ["unknown-field"] * (program == "kustomize")
