"""Charts, rendered by the real Helm."""

import socket
import subprocess

import pytest

from kqlint.errors import CannotRun
from tests.resolve.objects import (
    GPU_LINE,
    gaps,
    job,
    queues,
    said,
    too_big,
)
from tests.support import check_project, needs, write_files

TEMPLATE = "chart/templates/job.yaml"

rendered = needs("helm")


def in_values(report, values="chart/values.yaml"):
    """The template's line that the one finding, which must be on the first line of the values, is related to."""
    assert said(report) == [too_big(values, 1)]
    return report["findings"][0]["related"][0]["file"], report["findings"][0]["related"][0]["line"]


def chart(values="gpus: 4\n", template=None, more=""):
    return {
        "queues.yaml": queues(),
        "chart/Chart.yaml": f"apiVersion: v2\nname: train\nversion: 1.0.0\n{more}",
        "chart/values.yaml": values,
        TEMPLATE: template
        or job("{{ .Values.gpus }}", name="{{ .Release.Name }}", namespace="{{ .Release.Namespace }}"),
    }


@rendered
def test_default_values_are_judged_and_the_finding_is_on_their_entry(tmp_path):
    assert said(check_project(tmp_path, chart())) == []
    report = check_project(tmp_path, chart("gpus: 9"))
    assert in_values(report) == (TEMPLATE, GPU_LINE)
    assert "kqlint0" not in str(report)


@rendered
def test_a_line_is_traced_through_loops_and_conditions(tmp_path):
    body = job("{{ .gpus }}", name="{{ .name }}")
    template = (
        "{{- /* one each */}}\n{{- range .Values.jobs }}\n{{- if .gpus }}\n---\n" + body + "{{- end }}\n{{- end }}\n"
    )
    report = check_project(tmp_path, chart("jobs: [{name: a, gpus: 1}, {name: b, gpus: 9}]", template))
    assert in_values(report) == (TEMPLATE, GPU_LINE + 4)
    assert report["findings"][0]["object"]["name"] == "b"


@rendered
def test_a_value_from_to_yaml_is_traced_to_that_action(tmp_path):
    template = job().replace("limits: {nvidia.com/gpu: 1}", "{{- toYaml .Values.resources | nindent 10 }}")
    report = check_project(tmp_path, chart("resources: {limits: {nvidia.com/gpu: 9}}", template))
    assert in_values(report) == (TEMPLATE, GPU_LINE)


@rendered
@pytest.mark.parametrize("values", ["chart/prod.yaml", "prod.yaml"])
def test_the_configs_values_files_are_used(tmp_path, values):
    files = chart() | {values: "gpus: 9", ".kqlint.yaml": "helm: {chart: [prod.yaml]}"}
    assert in_values(check_project(tmp_path, files), values) == (TEMPLATE, GPU_LINE)


@rendered
@pytest.mark.parametrize("action", ["{{ .Values.unset }}", "{{ .Values.unset | quote }}", '"{{ .Values.unset }}"'])
def test_an_empty_value_is_a_placeholder(tmp_path, action):
    template = job(action, queue=action, name=action).replace("trainer:1", action)
    report = check_project(tmp_path, chart('unset: ""', template))
    assert said(report) == []
    assert "placeholder" in gaps(report)


@rendered
def test_a_chart_that_does_not_render_is_not_judged(tmp_path):
    report = check_project(tmp_path, chart("{}", job('{{ required "give gpus" .Values.gpus }}', pod="typo: 1")))
    assert said(report) == []
    assert "does not render" in gaps(report)


@rendered
def test_a_charts_queues_serve_plain_jobs(tmp_path):
    files = chart(template=queues(gpus="{{ .Values.gpus }}")) | {"queues.yaml": "", "job.yaml": job(5)}
    [finding] = check_project(tmp_path, files)["findings"]
    assert finding["file"] == "job.yaml"
    assert ("chart/values.yaml", 1) in [(each["file"], each["line"]) for each in finding["related"]]


@rendered
def test_a_subchart_is_judged_with_its_parents_values_only(tmp_path):
    inner = {f"outer/charts/{name}": text for name, text in chart("gpus: 9").items() if name.startswith("chart/")}
    outer = {"outer/Chart.yaml": "apiVersion: v2\nname: outer\nversion: 1.0.0\n", "queues.yaml": queues()}
    assert said(check_project(tmp_path, inner | outer | {"outer/values.yaml": "train: {gpus: 2}"})) == []
    assert said(check_project(tmp_path, {"outer/values.yaml": "{}"})) == [too_big(f"outer/charts/{TEMPLATE}")]


@rendered
def test_nothing_is_fetched_for_a_dependency_or_a_values_schema(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        files = chart("gpus: 9", more=f"dependencies: [{{name: db, version: 1.0.0, repository: '{url}'}}]")
        report = check_project(tmp_path, files | {"chart/values.schema.json": f'{{"$ref": "{url}/s.json"}}'})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert in_values(report) == (TEMPLATE, GPU_LINE)
    assert "remote dependency" in gaps(report)


@rendered
def test_a_link_out_of_the_project_is_not_followed(tmp_path):
    write_files(tmp_path, {"outside.yaml": job(9)})
    write_files(tmp_path / "project", chart())
    (tmp_path / "project/chart/templates/link.yaml").symlink_to(tmp_path / "outside.yaml")
    assert said(check_project(tmp_path / "project")) == []


def test_a_values_file_outside_the_project_is_refused(tmp_path):
    write_files(tmp_path, {"outside.yaml": "gpus: 9"})
    with pytest.raises(CannotRun, match="must name files of the project"):
        check_project(tmp_path / "project", chart() | {".kqlint.yaml": "helm: {chart: [../outside.yaml]}"})


@rendered
def test_piped_output_is_traced_by_its_source_lines(tmp_path):
    write_files(tmp_path, chart())
    command = ["helm", "template", "run", "./chart", "--namespace=research", "--set=gpus=9"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert said(check_project(tmp_path, {}, "-", stdin=output)) == [too_big(TEMPLATE)]


def test_piped_output_of_a_chart_elsewhere_keeps_its_place_on_stdin(tmp_path):
    piped = f"---\n# Source: far/templates/job.yaml\n{job(9)}".encode()
    report = check_project(tmp_path, {"queues.yaml": queues()}, "-", stdin=piped)
    assert said(report) == [too_big("<stdin>", GPU_LINE + 2)]


def test_without_helm_a_chart_is_not_judged(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    report = check_project(tmp_path, chart("gpus: 9"))
    assert said(report) == []
    assert "was not rendered" in gaps(report)


@rendered
def test_a_chart_that_no_verdict_depends_on_is_not_rendered(tmp_path, started):
    service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n"
    assert "no queue, job or GPU" in gaps(check_project(tmp_path, chart(template=service) | {"job.yaml": job()}))
    assert started == []


@rendered
def test_a_very_long_template_is_still_traced(tmp_path):
    variables = "".join(f"        - name: V{number}\n          value: {{{{ quote 1 }}}}\n" for number in range(3000))
    template = job("{{ .Values.gpus }}").replace("        resources:", f"        env:\n{variables}        resources:")
    assert in_values(check_project(tmp_path, chart("gpus: 9", template))) == (TEMPLATE, GPU_LINE + 6001)


@rendered
def test_a_long_template_of_crds_is_left_out_of_the_rendering(tmp_path):
    crd = 'kind: CustomResourceDefinition\n{{ fail "rendered" }}\n' + "# padding\n" * 6000
    report = check_project(tmp_path, chart("gpus: 9") | {"chart/templates/crd.yaml": crd})
    assert in_values(report) == (TEMPLATE, GPU_LINE)
