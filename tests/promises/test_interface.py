"""A program written against 0.1.0 keeps working. `interface-0.1.0.json` lists what that release had: never edit it."""

import json
from pathlib import Path

import pytest

import kqlint
from tests.promises import interface
from tests.resolve.objects import job, queues
from tests.support import ROOT, inside, needs, run, write_files

RELEASED = json.loads(Path(__file__).with_name("interface-0.1.0.json").read_text())


def missing(part, present):
    return sorted(set(RELEASED[part]) - set(present))


def test_every_command_flag_and_choice_is_still_there():
    assert missing("flags", interface.flags()) == []


def test_every_rule_id_is_still_there():
    assert missing("rules", interface.rule_ids()) == []


def test_every_hook_and_action_input_is_still_there():
    assert missing("hooks", interface.hooks(ROOT)) == []


def test_every_python_name_is_still_there():
    assert missing("python", interface.python_names()) == []


@needs("git")
def test_every_json_field_is_still_there_with_its_type(tmp_path):
    with inside(tmp_path):
        assert missing("json", interface.json_fields(ROOT, tmp_path)) == []


@pytest.mark.parametrize("function", ["check", "explain"])
def test_the_python_functions_take_every_keyword(function, tmp_path):
    write_files(tmp_path, {"queues/all.yaml": queues(), "kqlint.yaml": "clusters: {prod: {paths: [queues]}}"})
    keywords = {"context": "queues", "config": "kqlint.yaml", "closed_world": False, "cluster": "prod", "policies": []}
    keywords |= {"text": job(), "namespace": "team", "kueue_version": "0.18", "kubernetes_version": "1.34"}
    with inside(tmp_path):
        (target,) = getattr(kqlint, function)(**keywords)["targets"]
    assert (target["cluster"], target["kueue"]["version"], target["kubernetes"]["version"]) == ("prod", "0.18", "1.34")


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("check fine.yaml", 0),
        ("check large.yaml", 1),
        ("check old.yaml", 0),
        ("check old.yaml --fail-on=warning", 1),
        ("check far.yaml --fail-on=warning", 0),
        ("check far.yaml --fail-on=unknown", 1),
        ("check absent.yaml", 2),
        ("check --no-such-flag", 2),
        ("check --select=no-such-rule", 2),
        ("explain large.yaml", 0),
        ("map", 0),
        ("migrate --check old.yaml", 1),
        ("migrate --check fine.yaml", 0),
        ("migrate old.yaml", 0),
        ("diff no-such-revision", 2),
    ],
)
def test_exit_statuses(command, status, tmp_path):
    old = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: ResourceFlavor\nmetadata: {name: old}\n"
    files = {"queues.yaml": queues(), "fine.yaml": job(), "large.yaml": job(99), "far.yaml": interface.FAR_JOB}
    write_files(tmp_path, files | {"old.yaml": old, ".kqlint.yaml": ""})
    assert run(*command.split(), folder=tmp_path).exit_code == status
