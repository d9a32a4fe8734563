"""The benchmark's repositories are what it says they are, and it takes no failure for a result."""

import json
import sys

import jsonschema
import pytest
import yaml

from benchmarks.builds import write_builds
from benchmarks.repository import CHANGED_JOB, Shape, write_repository
from benchmarks.strict_schemas import write_strict_schemas
from benchmarks.timing import Work, timed
from tests.support import check_project, needs


@pytest.mark.parametrize("shape", [Shape(600, teams=20), Shape(400, teams=10, nodes=60, only_workloads=True)])
def test_just_the_workloads_with_a_planted_fault_get_a_finding(tmp_path, shape):
    faulty = write_repository(tmp_path, shape)
    report = check_project(tmp_path)
    assert faulty
    assert {each["object"]["name"] for each in report["findings"]} == faulty
    assert report["summary"]["workloads" if shape.only_workloads else "objects"] == shape.size
    assert report["notJudged"] == []


@needs("kustomize", "helm")
def test_a_tenth_of_the_builds_hold_workloads(tmp_path):
    overlays, charts = write_builds(tmp_path, 30, 10)
    report = check_project(tmp_path)
    assert (len(overlays), len(charts), report["findings"]) == (30, 10, [])
    assert report["summary"]["workloads"] == 4 * 3


def test_the_schemas_for_kubeconform_are_strict(tmp_path):
    write_repository(tmp_path, Shape(1, teams=1))
    write_strict_schemas(tmp_path / "schemas")
    schema = json.loads((tmp_path / "schemas/job_v1.json").read_text())
    job = yaml.safe_load((tmp_path / CHANGED_JOB).read_text())
    jsonschema.validate(job, schema)
    job["spec"]["template"]["spec"]["containers"][0]["comand"] = []
    with pytest.raises(jsonschema.ValidationError, match="comand"):
        jsonschema.validate(job, schema)


@pytest.mark.parametrize("script", ["print('other')", "print('done'); raise SystemExit(2)"])
def test_a_run_that_fails_is_no_result(tmp_path, script):
    assert timed(Work(tmp_path, [[sys.executable, "-c", "print('done')"]], ["done"]))[0].memory > 1
    with pytest.raises(RuntimeError, match="failed"):
        timed(Work(tmp_path, [[sys.executable, "-c", script]], ["done"]))
