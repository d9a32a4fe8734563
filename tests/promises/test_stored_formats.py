"""`version-1/` holds a config, a baseline and a snapshot as the first release wrote them. Never rewrite them."""

import json
import shutil
from pathlib import Path

import pytest

from tests.resolve.objects import (
    said,
    too_big,
)
from tests.support import run


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(Path(__file__).with_name("version-1"), tmp_path / "project")


def report(project, *options):
    return json.loads(run("check", "--format=json", *options, folder=project).stdout)


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_version_1_files_still_mean_what_they_meant(project):
    assert said(report(project)) == [("error", "pod-too-large", "jobs.yaml", 31)]
    replace(project / ".kqlint.yaml", "baseline: baseline.json", "")
    assert said(report(project))[0] == too_big("accepted.yaml", 15)


def test_a_snapshot_that_the_config_does_not_name_counts_only_as_context(project):
    (project / ".kqlint.yaml").write_text("")
    assert said(report(project)) == []
    assert too_big("accepted.yaml", 15) in said(report(project, "--context=cluster.snapshot.yaml"))


def test_an_autoscaler_makes_a_node_finding_a_warning_until_node_pools_settle_it(project):
    replace(project / "cluster.snapshot.yaml", "autoscaled: false", "autoscaled: true")
    assert ("error", "pod-too-large", "jobs.yaml", 31) in said(report(project))
    (project / ".kqlint.yaml").write_text("snapshot: cluster.snapshot.yaml")
    assert ("warning", "pod-too-large", "jobs.yaml", 31) in said(report(project))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("apiVersion: kqlint/v1", "apiVersion: kqlint/v2", "upgrade kqlint"),
        ("kind: Snapshot", "kind: List", "this is not a snapshot"),
        ("size: 3", "size: many", "`size` must be a number of nodes"),
        ("size: 3", "size: [3", "the snapshot cannot be read"),
        ("kind: NodeGroup", "kinds: NodeGroup", "needs an `apiVersion` and a `kind`"),
    ],
)
def test_a_damaged_snapshot_stops_the_run(project, old, new, message):
    replace(project / "cluster.snapshot.yaml", old, new)
    result = run("check", folder=project)
    assert result.exit_code == 2
    assert "cluster.snapshot.yaml:" in result.stderr and message in result.stderr


def test_a_snapshot_needs_kubectl(tmp_path):
    result = run("snapshot", env={"PATH": str(tmp_path)})
    assert (result.exit_code, "kubectl, which is not on PATH" in result.stderr) == (2, True)
