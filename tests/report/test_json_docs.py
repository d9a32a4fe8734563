import json
import re

from tests.engine.diff.repositories import from_examples, halve_the_a100_quota
from tests.engine.map.projects import job
from tests.support import ROOT, needs, run, write_files

# The keys of these are the user's own names.
OPEN_MAPPINGS = ("flavors", "resourceUsage")
DOCUMENTED = set(re.findall(r'[`"](\w+)[`"]', (ROOT / "docs" / "json.md").read_text()))


def keys_of(value):
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item)}
    if isinstance(value, dict):
        return set(value) | keys_of([item for key, item in value.items() if key not in OPEN_MAPPINGS])
    return set()


@needs("git")
def test_every_field_of_every_command_is_documented(tmp_path):
    halve_the_a100_quota(from_examples(tmp_path))
    ablation, vision = tmp_path / "jobs" / "ablation.yaml", tmp_path / "queues" / "vision.yaml"
    ablation.write_text(ablation.read_text().replace("nvidia.com/gpu: 2", "nvidia.com/gpu: 3"))
    vision.write_text(vision.read_text().rpartition("---\n")[0].replace("Cohort: Any", "Cohort: Never"))
    write_files(
        tmp_path, {"far.yaml": job(queue="unseen", namespace="far"), "broken.yaml": "kind: Pod\napiVersion: v1\na: ["}
    )
    write_files(tmp_path, {"unused.yaml": "apiVersion: kqlint/v1\nkind: Snapshot\n"})
    for command in (["check"], ["explain"], ["diff", "HEAD"], ["map"]):
        printed = json.loads(run(*command, "--format", "json", folder=tmp_path).stdout)
        assert [key for key, value in printed.items() if value == []] == []
        assert keys_of(printed) - DOCUMENTED == set()


def test_every_field_of_migrate_and_rules_is_documented(tmp_path):
    check = "apiVersion: kueue.x-k8s.io/v1beta1\nkind: AdmissionCheck\nmetadata: {name: a}\nspec: "
    write_files(
        tmp_path, {"a.yaml": check + "{controllerName: a, retryDelayMinutes: 5}", "b.yaml": check + "{{ spec }}"}
    )
    migrated = json.loads(run("migrate", "--format", "json", folder=tmp_path).stdout)
    assert migrated["notes"] and migrated["left"]
    rule = json.loads(run("rules", "quota-exceeded", "--format", "json").stdout)
    assert keys_of([migrated, rule]) - DOCUMENTED == set()
