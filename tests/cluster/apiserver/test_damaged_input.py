"""A seeded sample of the damage that can be done to the examples. KQLINT_DAMAGE_SAMPLE sets its size."""

import json
import os
import random
import re

import pytest

from kqlint.kube.kinds import GROUP_OF, WORKLOAD_KINDS, written_kind
from kqlint.kube.schema.validate import schema_of
from kqlint.kube.served import group_of, served_kinds
from kqlint.kube.target import Target
from tests.cluster.apiserver.damage import PLACEHOLDER, PLACEHOLDERS, WRONG_VALUES, as_texts, damages, examples
from tests.support import check, run, write_files

SAMPLE = int(os.environ.get("KQLINT_DAMAGE_SAMPLE", "120"))


def sample(population):
    return random.Random(1).sample(population, min(SAMPLE, len(population)))


def open_world(example):
    """A closed world has no placeholders."""
    return [each for each in example.options if each != "--closed-world"]


def crashes(damage, folder):
    write_files(folder, damage.texts())
    options = open_world(damage.example)
    for command in ("check", "explain"):
        for world in ((), ("--closed-world",)):
            result = run(command, ".", *options, *world, folder=folder)
            # Only the config or a policy file can keep a run from being done.
            may_stop = damage.file == ".kqlint.yaml" or "--policy" in options
            if not isinstance(result.exception, SystemExit | None) or result.exit_code > 1 + may_stop:
                yield damage, command, world, result.exception


def errors(texts, options, folder):
    write_files(folder, texts)
    findings = json.loads(run("check", ".", "--format", "json", *options, folder=folder).stdout)["findings"]
    return [each["message"] for each in findings if each["severity"] == "error"]


def test_no_damage_ends_in_a_traceback(tmp_path):
    every = [damage for example in examples() for damage in damages(example, WRONG_VALUES + PLACEHOLDERS)]
    found = [crash for index, damage in enumerate(sample(every)) for crash in crashes(damage, tmp_path / str(index))]
    assert found == []


def is_fair(damage):
    """An object with no kind or name is no definition, and `complete` says that no template stands for a name."""
    path = damage.path[1:]
    if path == ("metadata", "name"):
        return damage.value == PLACEHOLDER and "complete" not in damage.example.files.get(".kqlint.yaml", [{}])[0]
    return damage.file != ".kqlint.yaml" and path not in (("apiVersion",), ("kind",), ("metadata",))


def test_a_placeholder_in_a_clean_manifest_gives_no_error(tmp_path):
    good = [example for example in examples() if example.name.endswith("Good")]
    # Flux and Argo CD apply a placeholder that nothing fills in as it stands, so there it is an error.
    good = [example for example in good if not re.search("toolkit.fluxcd.io|argoproj.io", str(example.files))]
    every = [damage for example in good for damage in damages(example, PLACEHOLDERS) if is_fair(damage)]
    found = [
        (damage, message)
        for index, damage in enumerate(sample(every))
        for message in errors(damage.texts(), open_world(damage.example), tmp_path / str(index))
    ]
    assert found == []


def test_the_examples_keep_their_errors_when_they_are_rewritten(tmp_path):
    (example,) = (each for each in examples() if each.name == "quota-exceeded Bad")
    (message,) = errors(as_texts(example.files), example.options, tmp_path)
    assert "needs 16 nvidia.com/gpu" in message


@pytest.mark.parametrize("kind", sorted(WORKLOAD_KINDS))
def test_every_job_kind_has_its_metadata_checked(kind):
    versions = [
        each for each in served_kinds() if group_of(each) == GROUP_OF[kind] and each != "kueue.x-k8s.io/v1beta1"
    ]
    kind = written_kind(kind)
    api_version = next(each for each in versions if schema_of(each, kind, Target()))
    findings = check(f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a, labels: {{a: {{}}}}}}\n")
    assert ("wrong-type", 3) in [(each["rule"], each["line"]) for each in findings]
