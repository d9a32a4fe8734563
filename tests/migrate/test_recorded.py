"""Beside each case is what Kueue's own conversion made of it on a real cluster, with the server's defaults."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
import yaml

from kqlint.kube.quantity import parse_quantity
from kqlint.migrate.documents import MigrationContext, migrate_text

HERE = Path(__file__).parent
CASES = sorted((HERE / "cases").glob("*.yaml"))
SERVER_DEFAULTS = {
    "queueingStrategy": "BestEffortFIFO",
    "stopPolicy": "None",
    "whenCanBorrow": "MayStopSearch",
    "whenCanPreempt": "TryNextFlavor",
    "policy": "Never",
    "reclaimWithinCohort": "Never",
    "withinClusterQueue": "Never",
    "locationType": "Secret",
    "weight": parse_quantity(1),
    "backoffLimitCount": parse_quantity(3),
    "backoffBaseSeconds": parse_quantity(60),
    "backoffMaxSeconds": parse_quantity(1800),
}


def settings(value, path=()):
    """Each scalar that is not a default, by its path. The server respells quantities."""
    if isinstance(value, dict | list):
        entries = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: leaf for step, item in entries for at, leaf in settings(item, (*path, step)).items()}
    leaf = amount if (amount := parse_quantity(value)) is not None else value
    return {} if leaf in (None, "", SERVER_DEFAULTS.get(path[-1])) else {path: leaf}


def objects(text):
    return [each for each in yaml.load_all(text, yaml.CSafeLoader) if each]


def comments(text):
    return Counter(re.findall(r"(?m)(?:^|[ \t])(#.*?)\s*$", text))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_the_result_is_what_kueue_converts_to(case):
    before = case.read_bytes().decode()
    after = migrate_text(before, MigrationContext()).text
    recorded = json.loads(case.with_suffix(".json").read_bytes())
    for real, old, new in zip(recorded, objects(before), objects(after), strict=True):
        if "v1beta2" in real:
            assert new.pop("metadata") == old["metadata"]
            assert settings(new | {"status": None}) == settings(real["v1beta2"]), real["name"]
        elif real["outcome"] != "rejected":
            assert new == old
    assert comments(after) == comments(before)
    assert migrate_text(after, MigrationContext()).text == after


def test_what_only_v1beta1_accepts_is_reported_and_left():
    before = (HERE / "valid-only-in-v1beta1.yaml").read_text()
    after, remarks = migrate_text(before, MigrationContext())
    assert [(each.subject, each.line) for each in remarks if each.kind == "left"] == [
        ("ClusterQueue check-twice", 22),
        ("ClusterQueue flavor-twice", 32),
        ("ClusterQueue free-mode", 47),
        ("ProvisioningRequestConfig key-twice", 59),
        ("MultiKueueCluster both-sources", 67),
    ]
    assert after == before.replace("kueue.x-k8s.io/v1beta1", "kueue.x-k8s.io/v1beta2", 2)
