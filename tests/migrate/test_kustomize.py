import subprocess

import yaml

from tests.migrate.support import MIGRATED_QUEUE, OLD, QUEUE, assert_migrates, left_alone, sides
from tests.support import needs, run, write_files

KUSTOMIZATION = sides("""
      resources: [queue.yaml]
      patches:
      - path: checks.yaml
    <   target: {group: kueue.x-k8s.io, version: v1beta1, kind: ClusterQueue}
    >   target: {group: kueue.x-k8s.io, version: v1beta2, kind: ClusterQueue}
      - path: cohort.yaml
      - path: other.yaml
        target: {group: example.com, version: v1beta1, kind: Widget}
    """)
CHECKS = sides("""
      - op: add
    <   path: /spec/admissionChecks
    <   value: [budget]
    >   path: /spec/admissionChecksStrategy
    >   value:
    >     admissionChecks: [{name: budget}]
      - op: add
    <   path: /spec/admissionChecks/-
    <   value: capacity
    >   path: /spec/admissionChecksStrategy/admissionChecks/-
    >   value:
    >     name: capacity
    """)
OTHER = "- {op: replace, path: /spec/cohort, value: theirs}\n"
OVERLAY = {
    "kustomization.yaml": KUSTOMIZATION[0],
    "queue.yaml": QUEUE,
    "checks.yaml": CHECKS[0],
    "cohort.yaml": QUEUE.replace("labs", "annex"),
    "other.yaml": OTHER,
}


def test_patch_files_and_their_targets_follow_the_objects(tmp_path):
    write_files(tmp_path, OVERLAY)
    assert run("migrate", folder=tmp_path).exit_code == 0
    assert {name: (tmp_path / name).read_text() for name in OVERLAY} == {
        "kustomization.yaml": KUSTOMIZATION[1],
        "queue.yaml": MIGRATED_QUEUE,
        "checks.yaml": CHECKS[1],
        "cohort.yaml": MIGRATED_QUEUE.replace("labs", "annex"),
        "other.yaml": OTHER,
    }


def test_a_patch_file_named_alone_is_known_by_its_kustomization(tmp_path):
    write_files(tmp_path, OVERLAY | {".kqlint.yaml": ""})
    assert run("migrate", "checks.yaml", folder=tmp_path).exit_code == 0
    assert ((tmp_path / "checks.yaml").read_text(), (tmp_path / "queue.yaml").read_text()) == (CHECKS[1], QUEUE)


@needs("kustomize")
def test_the_migrated_overlay_still_builds_with_every_patch(tmp_path):
    write_files(tmp_path, OVERLAY)
    run("migrate", folder=tmp_path)
    built = subprocess.run(["kustomize", "build", tmp_path], capture_output=True, check=True).stdout
    checks = [{"name": "budget"}, {"name": "capacity"}]
    assert yaml.safe_load(built)["spec"] == {
        "cohortName": "annex",
        "admissionChecksStrategy": {"admissionChecks": checks},
    }


def test_inline_patches_and_replacements_are_migrated():
    assert_migrates("""
      patches:
      - target:
          kind: ClusterQueue
    <     version: v1beta1
    >     version: v1beta2
        patch: |-
          - op: replace
    <       path: /spec/cohort
    >       path: /spec/cohortName
            value: annex
          - op: replace
            path: /spec/flavorFungibility/whenCanPreempt
    <       value: Preempt
    >       value: MayStopSearch
      - patch: |
    <     apiVersion: kueue.x-k8s.io/v1beta1
    >     apiVersion: kueue.x-k8s.io/v1beta2
          kind: ClusterQueue
          metadata: {name: gpu}
    <     spec: {cohort: null}
    >     spec: {cohortName: null}
      patchesStrategicMerge:
      - |
    <   apiVersion: kueue.x-k8s.io/v1beta1
    >   apiVersion: kueue.x-k8s.io/v1beta2
        kind: LocalQueue
        metadata: {name: main}
        $patch: delete
      replacements:
    < - source: {kind: ClusterQueue, version: v1beta1, name: gpu, fieldPath: spec.cohort}
    > - source: {kind: ClusterQueue, version: v1beta2, name: gpu, fieldPath: spec.cohortName}
        targets:
        - select: {kind: ClusterQueue}
    <     fieldPaths: [spec.cohort, spec.admissionChecks.0]
    >     fieldPaths: [spec.cohortName, spec.admissionChecksStrategy.admissionChecks.0.name]
    """)


def test_an_operation_on_a_field_that_is_gone_keeps_the_patch_and_its_target():
    assert left_alone("""
        patches:
        - target: {kind: AdmissionCheck, version: v1beta1}
          patch: |-
            - op: replace
              path: /spec/retryDelayMinutes
              value: 5
        """) == (5, "v1beta2 has no /spec/retryDelayMinutes")


def test_a_patch_that_empties_the_checks_needs_a_person():
    text = OLD + "kind: ClusterQueue\nmetadata: {name: gpu}\nspec:\n  admissionChecks: []\n"
    assert left_alone(text, is_patch=True) == (5, "the patch empties `admissionChecks`")
