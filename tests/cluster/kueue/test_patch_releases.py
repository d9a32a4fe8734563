"""A patch number is honoured. Without one, a fault that only some patches have is a warning."""

import pytest

from kqlint.model.release_changes import CHANGES
from tests.resolve.objects import KUEUE, cluster_queue, flavor, job, local_queue, queues, said, together
from tests.support import ROOT, check, check_project, explain

CHECK = f"{KUEUE}kind: AdmissionCheck\nmetadata: {{name: budget}}\nspec: {{controllerName: example.com/budget}}\n"
ON_FLAVORS = "admissionChecksStrategy: {admissionChecks: [{name: budget, onFlavors: [unlisted]}]}"
STRAY_FLAVOR = together(cluster_queue(more=ON_FLAVORS), flavor(), CHECK)
POD_LEVEL_LIMIT = together(job() + "      resources: {limits: {cpu: 100}}\n", queues())
CONFIGURATION = "apiVersion: config.kueue.x-k8s.io/v1beta1\nkind: Configuration\n"


def severities(text, version, closed_world=False):
    findings = check(text, kueue_version=version, closed_world=closed_world)
    return [each["severity"] for each in findings if each["rule"] != "deprecated-api"]


@pytest.mark.parametrize(
    ("text", "version", "expected"),
    [
        (STRAY_FLAVOR, (0, 16, 5), []),
        (STRAY_FLAVOR, (0, 16, 6), ["error"]),
        (STRAY_FLAVOR, (0, 16), ["warning"]),
        (STRAY_FLAVOR, (0, 17, 0), []),
        (STRAY_FLAVOR, (0, 18), ["error"]),
        (POD_LEVEL_LIMIT, (0, 16), []),
        (POD_LEVEL_LIMIT, (0, 18, 2), []),
        (POD_LEVEL_LIMIT, (0, 18, 3), ["error"]),
        (POD_LEVEL_LIMIT, (0, 18), ["warning"]),
        (POD_LEVEL_LIMIT, (0, 19), ["error"]),
    ],
    ids=lambda value: {STRAY_FLAVOR: "onFlavors", POD_LEVEL_LIMIT: "pod-level"}.get(str(value), str(value)),
)
def test_a_fault_is_as_certain_as_the_patch(text, version, expected):
    assert severities(text, version) == expected


def test_a_closed_world_runs_the_latest_patch():
    assert severities(STRAY_FLAVOR, (0, 16), closed_world=True) == ["error"]


def test_a_fault_that_every_patch_has_stays_an_error():
    assert severities(together(job(9), queues()), (0, 17)) == ["error"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"install.yaml": "image: registry.k8s.io/kueue/kueue:v0.18.2\n"}, (2, [])),
        ({".kqlint.yaml": "kueueVersion: v0.18.3\n"}, (3, ["error"])),
        ({"Chart.lock.yaml": "dependencies:\n- name: kueue\n  version: ~0.18.2\n"}, (None, ["warning"])),
        (
            {
                ".kqlint.yaml": "snapshot: s.yaml\n",
                "s.yaml": 'apiVersion: kqlint/v1\nkind: Snapshot\nkueueVersion: "0.18.2"\n',
            },
            (2, []),
        ),
    ],
    ids=["pin", "config", "range", "snapshot"],
)
def test_the_patch_comes_with_the_version(tmp_path, files, expected):
    report = check_project(tmp_path, files | {"all.yaml": POD_LEVEL_LIMIT})
    [target] = report["targets"]
    assert target["kueue"]["version"] == "0.18"
    assert (target["kueue"]["patch"], [each[0] for each in said(report)]) == expected


def test_a_feature_gate_is_unknown_to_the_patches_before_it():
    text = CONFIGURATION + "featureGates: {ReclaimablePods: true}\n"
    assert severities(text, (0, 14, 3)) == ["error"]
    assert severities(text, (0, 14, 4)) == severities(text, (0, 14)) == []


def test_before_0_15_a_deployment_integration_needs_that_of_pods():
    text = CONFIGURATION + "integrations: {frameworks: [deployment]}\n"
    [finding] = check(text, kueue_version=(0, 14))
    assert (finding["rule"], finding["severity"], finding["line"]) == ("invalid-configuration", "error", 3)
    assert severities(text, (0, 15)) == []


@pytest.mark.parametrize(("version", "charged"), [((0, 18, 2), "1000"), ((0, 18, 3), "300")])
def test_a_transformation_once_rounded_its_input_up(version, charged):
    rule = "resources: {transformations: [{input: cpu, strategy: Replace, outputs: {nvidia.com/gpu: 1000}}]}\n"
    small = job().replace("nvidia.com/gpu: 1", "cpu: 300m")
    text = together(CONFIGURATION + rule, small, cluster_queue(gpus=5000), flavor(), local_queue())
    [pod_set] = explain(text, kueue_version=version)["Job/train"]["podSets"]
    assert pod_set["resourceUsage"] == {"nvidia.com/gpu": charged}


def test_the_docs_list_every_change():
    page = (ROOT / "docs" / "versions.md").read_text()
    rows = [f"| {each.behaviour} | {each.since.replace(' ', ', ')}" for each in CHANGES]
    assert [row for row in rows if row not in page] == []


@pytest.mark.parametrize(("version", "expected"), [((0, 17, 5), []), ((0, 17, 6), ["error"]), ((0, 17), ["warning"])])
def test_a_flavor_that_strands_the_pods_is_as_certain_as_the_patch(tmp_path, version, expected):
    second = "    - name: l4\n      resources:\n" + "".join(
        f"      - {{name: {name}, nominalQuota: 8}}\n" for name in ("cpu", "memory", "nvidia.com/gpu")
    )
    queue = cluster_queue(flavor="spot").removesuffix("  \n") + second
    flavors = flavor("spot", "{nodeLabels: {capacity: spot}}"), flavor("l4", "{nodeLabels: {gpu: l4}}")
    nodes = [
        f"apiVersion: v1\nkind: Node\nmetadata: {{name: {name}, labels: {{{label}}}}}\n"
        "status: {allocatable: {cpu: 64, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}}\n"
        for name, label in (("a", "capacity: spot"), ("b", "gpu: l4"))
    ]
    text = together(job(pod="nodeSelector: {gpu: l4}"), queue, *flavors, local_queue(), *nodes)
    report = check_project(tmp_path, {"all.yaml": text, ".kqlint.yaml": "complete: [Node]\n"}, kueue_version=version)
    assert [each[0] for each in said(report)] == expected
