"""Validation returns a new value, and leaves the manifest that it was given as it was."""

from copy import deepcopy

import pytest
import yaml

from kqlint.cluster.pipeline.validation import validate
from kqlint.engine.cluster import clusters
from kqlint.kube.manifest import Manifest
from kqlint.kube.target import Target
from kqlint.sources.documents import read_manifests
from kqlint.sources.options import Options
from tests.cluster.apiserver.objects import job
from tests.support import ROOT

CASES = ROOT / "tests" / "cases"


def test_an_unknown_field_is_found_every_time_and_for_every_target():
    manifest = read_manifests(job("paralelism: 3"), "job.yaml").manifests[0]
    for target in (Target(), Target(), Target(kubernetes=(1, 30))):
        (reason,) = validate(manifest, target).notes
        assert (reason.rule, reason.at.path) == ("unknown-field", ("spec", "paralelism"))
    assert manifest.spec["paralelism"] == 3


def test_the_defaults_are_in_the_decoded_manifest_alone():
    manifest = Manifest(yaml.safe_load(job()), None)
    decoded = validate(manifest, Target()).manifest
    assert (decoded.spec["parallelism"], decoded.spec["completions"]) == (1, 1)
    assert "parallelism" not in manifest.spec
    assert decoded.written is manifest


@pytest.mark.parametrize("folder", ["validation", "frameworks", "policies"])
def test_judging_changes_no_manifest(folder):
    judged = 0
    for case in sorted((CASES / folder).glob("*.yaml")):
        options = Options(paths=(str(case),), closed_world=True)
        for cluster in clusters(options):
            manifests = [each for part in cluster.asked_parts() for each in cluster.read(part).manifests]
            before = [(deepcopy(each.data), each.unknown_paths) for each in manifests]
            judged += len([cluster.resolver.verdict(each) for each in manifests])
            assert [(each.data, each.unknown_paths) for each in manifests] == before, case.name
    assert judged
