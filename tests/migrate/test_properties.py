"""Generated objects in generated layouts, against a conversion of plain dicts that shares no code with migrate's."""

import copy
import os
import re
from random import Random

import pytest
import yaml

from kqlint.migrate.documents import MigrationContext, migrate_text
from tests.support import explain
from tests.text.writing import Writer

SEEDS = range(int(os.environ.get("KQLINT_FUZZ_RUNS", "150")))
# A line may change only if it holds one of these, or is one of the brackets or checks that go with them.
CHANGING = (
    r"apiVersion|cohort['\"]?:|admissionChecks|whenCan|retryDelay|kubeConfig|location|flavorUsage|check-"
    r"|^\s*(?:#|[]}]|$)"
)


def some(random, **fields):
    return {key: value for key, value in fields.items() if random.random() < 0.6}


def cluster(random):
    def kueue(kind, name, spec, **rest):
        metadata = {"name": name} | ({"namespace": "lab"} if kind == "LocalQueue" else {})
        return {"apiVersion": "kueue.x-k8s.io/v1beta1", "kind": kind, "metadata": metadata, "spec": spec, **rest}

    def queue(name):
        quota = {"name": "cpu", "nominalQuota": random.randint(1, 6)}
        group = {"coveredResources": ["cpu"], "flavors": [{"name": "std", "resources": [quota]}]}
        modes = {"whenCanBorrow": ("Borrow", "TryNextFlavor"), "whenCanPreempt": ("Preempt", "TryNextFlavor")}
        optional = some(
            random,
            cohort=random.choice(("labs", "labs", "annex")),
            admissionChecks=random.sample(("check-a", "check-b", "check-missing"), random.randint(0, 2)),
            flavorFungibility=some(random, **{key: random.choice(values) for key, values in modes.items()}),
        )
        return kueue("ClusterQueue", name, {"namespaceSelector": {}, "resourceGroups": [group], **optional})

    container = {"name": "main", "image": "app", "resources": {"requests": {"cpu": random.randint(1, 8)}}}
    job = {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": "train", "namespace": "lab", "labels": {"kueue.x-k8s.io/queue-name": "main"}},
        "spec": {"template": {"spec": {"restartPolicy": "Never", "containers": [container]}}},
    }
    controller = {"controllerName": "example.com/budget"}
    status = some(random, flavorUsage=[{"name": "std", "resources": []}], pendingWorkloads=0)
    return [
        kueue("ResourceFlavor", "std", {}),
        *(
            kueue("AdmissionCheck", name, controller | some(random, retryDelayMinutes=5))
            for name in ("check-a", "check-b")
        ),
        kueue("MultiKueueCluster", "far", {"kubeConfig": {"location": "far"} | some(random, locationType="Secret")}),
        queue("first"),
        queue("second"),
        kueue("LocalQueue", "main", {"clusterQueue": "first"}, status=status),
        job,
    ]


def converted(old):
    new = copy.deepcopy(old)
    spec, status = new["spec"], new.get("status", {})
    new["apiVersion"] = new["apiVersion"].replace("v1beta1", "v1beta2")
    if "cohort" in spec:
        spec["cohortName"] = spec.pop("cohort")
    if names := spec.pop("admissionChecks", None):
        spec["admissionChecksStrategy"] = {"admissionChecks": [{"name": name} for name in names]}
    for key, value in spec.get("flavorFungibility", {}).items():
        spec["flavorFungibility"][key] = value if value == "TryNextFlavor" else "MayStopSearch"
    spec.pop("retryDelayMinutes", None)
    if "kubeConfig" in spec:
        spec["clusterSource"] = {"kubeConfig": spec.pop("kubeConfig")}
    if "flavorUsage" in status:
        status["flavorsUsage"] = status.pop("flavorUsage")
    return new


def generated(seed):
    """The objects, and their text: as documents, or as one List."""
    random = Random(seed)
    objects, writer = cluster(random), Writer(random)
    documents = [{"apiVersion": "v1", "kind": "List", "items": objects}] if random.random() < 0.3 else objects
    text = "---\n".join(map(writer.document, documents))
    return objects, text.replace("\n", random.choice(("\n", "\n", "\r\n")))


def test_only_what_must_change_changes():
    for seed in SEEDS:
        objects, before = generated(seed)
        after, remarks = migrate_text(before, MigrationContext())
        assert [each for each in remarks if each.kind == "left"] == [], seed
        documents = list(yaml.load_all(after, yaml.CSafeLoader))
        assert documents[0].get("items", documents) == [converted(each) for each in objects], seed
        assert re.findall("#.*", after) == re.findall("#.*", before), seed
        remaining = iter(line.replace("- ", "  ", 1) for line in after.split("\n"))
        untouched = [line.replace("- ", "  ", 1) for line in before.split("\n") if not re.search(CHANGING, line)]
        assert [line for line in untouched if line not in remaining] == [], seed
        assert after.count("\r") in (0, after.count("\n")), seed
        assert migrate_text(after, MigrationContext()) == (after, []), seed


@pytest.mark.parametrize("seed", SEEDS[:25])
def test_the_verdicts_stay(seed):
    def verdicts(text):
        return {name: (each["outcome"], each.get("podSets")) for name, each in explain(text).items()}

    _, before = generated(seed)
    assert verdicts(migrate_text(before, MigrationContext()).text) == verdicts(before)
