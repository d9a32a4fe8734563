"""A rule that only some releases of an operator have is certain where the project says which one it runs."""

import json

import pytest

from tests.cluster.operators.objects import ray, ray_spec, text_of
from tests.support import check_project, run, write_files

JOB = text_of(ray("RayCluster", ray_spec(params={"labels": "a=b"})))
PINS = {
    "image": "image: quay.io/kuberay/operator:v{}",
    "kustomize ref": "base: github.com/ray-project/kuberay/ray-operator/config/default?ref=v{}",
    "chart": "dependencies:\n- name: kuberay-operator\n  version: {}",
}


def severities(report):
    return [each["severity"] for each in report["findings"] if each["rule"] == "invalid-value"]


@pytest.mark.parametrize("pin", PINS)
@pytest.mark.parametrize(("release", "expected"), [("1.6.2", ["error"]), ("1.4.2", [])])
def test_a_pin_settles_the_rule(pin, release, expected, tmp_path):
    assert severities(check_project(tmp_path, {"job.yaml": JOB, "install.yaml": PINS[pin].format(release)})) == expected


def test_pins_that_disagree_settle_nothing(tmp_path):
    files = {"job.yaml": JOB, "a.yaml": PINS["image"].format("1.6.2"), "b.yaml": PINS["image"].format("1.4.2")}
    assert severities(check_project(tmp_path, files)) == ["warning"]


def test_a_changed_pin_is_seen_through_the_cache(tmp_path):
    (tmp_path / ".git").mkdir()
    found = []
    for release in ("1.6.2", "1.4.2"):
        write_files(tmp_path, {"job.yaml": JOB, "install.yaml": PINS["image"].format(release)})
        found.append(severities(json.loads(run("check", "--format", "json", folder=tmp_path).stdout)))
    assert found == [["error"], []]


def test_the_config_wins_over_a_pin(tmp_path):
    files = {"job.yaml": JOB, "install.yaml": PINS["image"].format("1.4.2")}
    assert severities(check_project(tmp_path, files | {".kqlint.yaml": 'operatorVersions: {KubeRay: "1.6"}'})) == [
        "error"
    ]


def test_the_config_refuses_an_operator_that_it_does_not_know(tmp_path):
    write_files(tmp_path, {"job.yaml": JOB, ".kqlint.yaml": 'operatorVersions: {Kuberay: "1.6"}'})
    result = run("check", folder=tmp_path)
    assert result.exit_code == 2
    assert ".kqlint.yaml:1" in result.stderr
    assert "KubeRay" in result.stderr
