"""A finding on a rendered value sits on the entry of the values that gave it."""

import pytest

from tests.resolve.objects import QUOTA_LINE, cluster_queue, flavor, job, queues, said, too_big
from tests.sources.gitops.repositories import chart, line_of, related
from tests.support import check_project, needs

pytestmark = needs("helm")

VALUES, TEMPLATE = "chart/values.yaml", "chart/templates/all.yaml"
AS_LIST = """teams:
- name: speech
  gpus: 8x
- name: vision
  cpus: 8x
  gpus: 8x
"""
AS_MAPPING = """teams:
  speech:
    gpus: 8x
  vision:
    cpus: 8x
    gpus: 8x
"""


@pytest.mark.parametrize(
    ("values", "loop", "name", "gpus"),
    [
        (AS_LIST, "range .Values.teams", ".name", ".gpus"),
        (AS_LIST, "range $team := .Values.teams", "$team.name", "$team.gpus | quote"),
        (AS_MAPPING, "range $name, $team := .Values.teams", "$name", '(get $team "gpus")'),
    ],
)
def test_of_equal_values_each_object_is_traced_to_its_own(tmp_path, values, loop, name, gpus):
    body = cluster_queue(f'"{{{{ {name} }}}}-gpus"', f"{{{{ {gpus} }}}}")
    files = chart(f"{{{{- {loop} }}}}\n---\n{body}{{{{- end }}}}\n", values) | {"flavor.yaml": flavor()}
    speech, vision = check_project(tmp_path, files)["findings"]
    assert (speech["file"], speech["line"], speech["object"]["name"]) == (VALUES, 3, "speech-gpus")
    assert (vision["file"], vision["line"], vision["object"]["name"]) == (VALUES, 6, "vision-gpus")
    assert related(vision) == [(TEMPLATE, QUOTA_LINE + 2)]


@pytest.mark.parametrize(
    ("before", "gpus", "after"),
    [
        ("{{- with .Values.sizes.small }}{{ end }}\n{{- with .Values.sizes.large }}", ".gpus", "{{ end }}"),
        ("{{- $size := .Values.sizes.large }}", "$size.gpus", ""),
        ("{{- range list .Values.sizes.large }}", ".gpus", "{{ end }}"),
        ("", "(index .Values.sizes .Values.size).gpus", ""),
    ],
)
def test_of_equal_values_it_is_the_one_in_the_templates_scope(tmp_path, before, gpus, after):
    values = "size: large\nsizes:\n  small: {gpus: 9}\n  large: {gpus: 9}\n"
    files = chart(f"{before}\n{job('{{ ' + gpus + ' }}')}{after}", values) | {"queues.yaml": queues()}
    assert said(check_project(tmp_path, files)) == [too_big(VALUES, 4)]


def test_a_default_that_fills_a_missing_key_is_traced_to_the_item_that_lacks_it(tmp_path):
    template = "{{- range .Values.jobs }}\n---\n" + job("{{ .gpus | default 9 }}", name="{{ .name }}") + "{{- end }}\n"
    files = chart(template, "jobs:\n- {name: a, gpus: 1}\n- {name: b, gpu: 1}\n") | {"queues.yaml": queues()}
    assert said(check_project(tmp_path, files)) == [too_big(VALUES, 3)]


def test_a_number_that_a_named_template_fills_in_is_traced_to_the_values(tmp_path):
    helper = '{{- define "job" -}}\n' + job("X").replace(
        "{nvidia.com/gpu: X}", "\n            nvidia.com/gpu: {{ .Values.gpus }}"
    )
    files = chart('{{ include "job" . }}\n', "epochs: 9\ngpus: 9\n") | {
        "chart/templates/_job.tpl": helper + "{{ end }}"
    }
    assert said(check_project(tmp_path, files | {"queues.yaml": queues()})) == [too_big(VALUES, 2)]


def test_what_the_template_spells_out_stays_on_its_line(tmp_path):
    template = job(9, name="{{ .Values.name }}", pod="restartPolciy: {{ .Values.policy }}")
    files = chart(template, "name: a\ngpus: 9\npolicy: Never\n") | {"queues.yaml": queues()}
    assert said(check_project(tmp_path, files)) == [
        ("error", "unknown-field", TEMPLATE, line_of(files, TEMPLATE, "Polciy"))
    ]
    assert said(check_project(tmp_path, {TEMPLATE: job(9, name="{{ .Values.name }}")})) == [too_big(TEMPLATE)]


@pytest.mark.parametrize(
    "template",
    [job("{{ mul .Values.size.gpus 2 }}"), "{{- $count := .Values.size.gpus }}\n" + job("{{ $count }}")],
    ids=["arithmetic", "a variable"],
)
def test_a_value_is_traced_through(tmp_path, template):
    files = chart(template, "other: 9\nsize:\n  gpus: 9\n") | {"queues.yaml": queues()}
    assert said(check_project(tmp_path, files)) == [too_big(VALUES, 3)]
