"""Changes to a cluster that must not change a verdict, or not for the worse, tried on generated cases."""

import json
import random
from copy import deepcopy

import pytest
import yaml

from kqlint.kube.quantity import ONE, parse_quantity
from tests.support import check_project, explain
from tools.cases.__main__ import case

SEEDS = (*range(5000, 5020), 5035, 5048, 5081)
AMOUNTS = ("requests", "limits", "allocatable", "hard", "default", "defaultRequest", "min", "max", "podFixed")
QUOTAS = ("nominalQuota", "borrowingLimit", "lendingLimit")
NAMED_BY_OTHERS = (
    "LocalQueue",
    "ClusterQueue",
    "Cohort",
    "ResourceFlavor",
    "Topology",
    "RuntimeClass",
    "PriorityClass",
)


def objects_of(seed):
    return list(yaml.load_all(case(seed), yaml.CSafeLoader))


def text_of(objects):
    return "".join(f"---\n{json.dumps(each)}\n" for each in objects)


def mappings_in(value):
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from mappings_in(each)


def verdicts(objects):
    def admission(pod_set):
        usage = {resource: parse_quantity(amount) for resource, amount in pod_set["resourceUsage"].items()}
        return pod_set["count"], pod_set["flavors"], usage

    explained = explain(text_of(objects)).items()
    return {name: (each["outcome"], each["queued"], [*map(admission, each["podSets"])]) for name, each in explained}


@pytest.mark.parametrize("seed", SEEDS)
def test_raising_a_quota_keeps_a_single_pod_set_admitted(seed):
    objects, dice = objects_of(seed), random.Random(seed)
    admitted = [name for name, (_, _, pod_sets) in verdicts(objects).items() if len(pod_sets) == 1]
    quotas = [each for each in mappings_in(objects) if "nominalQuota" in each]
    for quota in dice.sample(quotas, min(3, len(quotas))):
        quota["nominalQuota"] = str(parse_quantity(quota["nominalQuota"]) // ONE * 2 + dice.randint(1, 8))
        after = verdicts(objects)
        assert [name for name in admitted if after[name][0] == "unadmittable"] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_documents_changes_no_verdict(seed):
    objects = objects_of(seed)
    assert verdicts(random.Random(seed).sample(objects, len(objects))) == verdicts(objects)


def respelt(amount, dice):
    milli = parse_quantity(amount) * 1000 // ONE
    return dice.choice([f"{milli}m", f"{milli}e-3", f"{milli // 1000}.{milli % 1000:03}", f"+{milli * 1000}u"])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_spelling_of_quantities_changes_no_verdict(seed):
    objects, dice = objects_of(seed), random.Random(seed)
    changed = deepcopy(objects)
    for fields in mappings_in(changed):
        fields |= {key: respelt(fields[key], dice) for key in QUOTAS if key in fields}
        for amounts in (fields[key] for key in AMOUNTS if isinstance(fields.get(key), dict)):
            amounts |= {resource: respelt(amount, dice) for resource, amount in amounts.items()}
    assert changed != objects
    assert verdicts(changed) == verdicts(objects)


@pytest.mark.parametrize("seed", SEEDS)
def test_making_an_object_external_adds_no_error(seed, tmp_path):
    def stopped(objects, external):
        config = {"namespace": "default", "complete": list(NAMED_BY_OTHERS), "external": external}
        report = check_project(tmp_path, {"all.yaml": text_of(objects), ".kqlint.yaml": json.dumps(config)})
        errors = [each for each in report["findings"] if each["severity"] == "error"]
        return {(name["kind"], name["name"]) for each in errors for name in (each["object"], *each["affects"])}

    objects = objects_of(seed)
    before = stopped(objects, {})
    named = [each for each in objects if each["kind"] in NAMED_BY_OTHERS]
    for gone in random.Random(seed).sample(named, min(4, len(named))):
        rest = [each for each in objects if each is not gone]
        assert stopped(rest, {gone["kind"]: [gone["metadata"]["name"]]}) <= before, gone
