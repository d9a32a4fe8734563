import json
import re

import jsonschema
import pytest
import yaml

from kqlint.sources.config.schema import config_faults
from tests.resolve.objects import (
    errors,
    flavor,
    job,
    queues,
    said,
    wrong_values,
)
from tests.support import ROOT, check_project, run, write_files

SCHEMA = json.loads((ROOT / "schemas/config.json").read_text())
BIG = {"job.yaml": job(9), "q.yaml": queues()}
FAULTS = [
    ("namespace: a\nexlude: [x]", "2: there is no key `exlude`: did you mean `exclude`?"),
    ("clusters:\n  a:\n    path: [.]", "3: there is no key `path`: did you mean `paths`?"),
    ("exclude: vendor/", "1: `exclude` must be a list"),
    ("- a", "1: the config must be a mapping"),
    ("rules: {quota-exceeded: eror}", "did you mean `error`?"),
    ("nodePools:\n- name: a", "2: `nodePools[0]` needs `allocatable`"),
    ("nodePools:\n- {name: a, allocatable: {}, maxNodes: -1}", "must be at least 0"),
    ("version: 2", "1: this is a version 2 config, for a newer kqlint"),
]
BEYOND_THE_SCHEMA = [
    ("rules: {quota-exceded: error}", "did you mean `quota-exceeded`?"),
    ("complete: [LocalQueues]", "did you mean `LocalQueue`?"),
    ("external: {localqueue: [a]}", "did you mean `LocalQueue`?"),
    ("kueueVersion: newest", "`newest` is no version"),
    ("snapshot: gone.yaml", "1: there is no file or folder gone.yaml"),
    ("helm: {nowhere: []}", "nowhere is no chart"),
    ("nodePools:\n- name: a\n  allocatable: {memory: 4GB}", "3: `4GB` is no quantity"),
    ("namespace: a\nnamespace: b", "`namespace` is there twice"),
    ("namespace: a\n---\nnamespace: b", "3: the config must be one YAML document"),
    ("exclude: [a\nnamespace: b", ".kqlint.yaml:"),
]


@pytest.mark.parametrize(("config", "message"), FAULTS + BEYOND_THE_SCHEMA)
def test_a_fault_stops_the_run_and_names_its_line(tmp_path, config, message):
    write_files(tmp_path, {".kqlint.yaml": config})
    result = run("check", folder=tmp_path)
    assert result.exit_code == 2
    assert re.search(r"\.kqlint\.yaml:\d+: ", result.stderr)
    assert message in result.stderr


@pytest.mark.parametrize("config", [config for config, _ in FAULTS])
def test_the_published_schema_refuses_the_same(config):
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(yaml.safe_load(config))


def test_the_manuals_example_has_every_key_and_fits_the_schema():
    example = yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/configuration.md").read_text())[1])
    jsonschema.validate(example, SCHEMA)
    assert list(config_faults(example)) == []
    assert example.keys() == SCHEMA["properties"].keys()


def test_no_wrong_value_gives_a_traceback(tmp_path):
    config = yaml.safe_load((ROOT / "tests/promises/version-1/.kqlint.yaml").read_text())
    config |= {"snapshot": None, "baseline": None, "clusters": {"a": {"paths": ["."]}}, "helm": {}, "policies": []}
    write_files(tmp_path, BIG)
    for wrong in wrong_values(config):
        (tmp_path / ".kqlint.yaml").write_text(json.dumps(wrong))
        result = run("check", folder=tmp_path)
        assert result.exit_code in (0, 1, 2) and isinstance(result.exception, SystemExit | None), wrong


@pytest.mark.parametrize(("setting", "expected"), [("warning", ["warning"]), ("off", []), ('"off"', [])])
def test_a_rules_severity_can_be_set(tmp_path, setting, expected):
    report = check_project(tmp_path, BIG | {".kqlint.yaml": f"rules: {{quota-exceeded: {setting}}}"})
    assert [each[0] for each in said(report)] == expected


def test_an_unquoted_version_is_read_as_typed(tmp_path):
    write_files(tmp_path, BIG | {".kqlint.yaml": "kubernetesVersion: 1.30\n"})
    assert "Kubernetes 1.30" in run("check", folder=tmp_path).stdout


def test_an_option_outranks_the_config(tmp_path):
    files = {"flavor.yaml": flavor(), ".kqlint.yaml": "kueueVersion: 0.14"}
    assert errors(check_project(tmp_path, files)) == [("api-not-served", "flavor.yaml", 1)]
    assert errors(check_project(tmp_path, kueue_version=(0, 19))) == []


def test_a_cluster_has_the_top_levels_settings_and_its_own(tmp_path):
    config = (
        "complete: [RuntimeClass]\nclusters:\n  a: {paths: [.]}\n  b: {paths: [.], external: {RuntimeClass: [k]}}\n"
    )
    report = check_project(tmp_path, {".kqlint.yaml": config, "job.yaml": job(queue=None, pod="runtimeClassName: k")})
    assert [(each["rule"], each["contexts"]) for each in report["findings"]] == [("runtime-class-not-found", ["a"])]


def test_an_unknown_cluster_is_refused_with_those_that_exist(tmp_path):
    write_files(tmp_path, {".kqlint.yaml": "clusters: {prod: {paths: [.]}}"})
    result = run("check", "--cluster=prd", folder=tmp_path)
    assert (result.exit_code, "it has prod" in result.stderr) == (2, True)
