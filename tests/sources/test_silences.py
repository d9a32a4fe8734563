"""Whatever holds pods or queues and is not judged gets a finding or is counted."""

import json
import os

import pytest

from kqlint.text.problems import MAX_BYTES
from tests.engine.diff.repositories import commit, diff, git, is_empty
from tests.migrate.support import QUEUE
from tests.resolve.objects import cluster_queue, flavor, gaps, job, local_queue, queues, said, together, too_big
from tests.support import check_project, needs, run, write_files

PLAIN_JOB = job(queue=None)


@pytest.fixture
def locked_folder(tmp_path, monkeypatch):
    """Root may read any folder, so the refusal is staged."""

    def refusing(function):
        def call(path, *arguments, **keywords):
            if str(path).endswith("locked"):
                raise PermissionError(13, "Permission denied")
            return function(path, *arguments, **keywords)

        return call

    write_files(tmp_path, {"locked/queue.yaml": QUEUE})
    monkeypatch.setattr(os, "scandir", refusing(os.scandir))
    monkeypatch.setattr(os, "open", refusing(os.open))
    return tmp_path


def test_a_folder_that_cannot_be_read_is_reported(locked_folder):
    report = check_project(locked_folder)
    assert said(report) == [("warning", "unreadable-file", "locked", 1)]
    assert gaps(report) == "a folder or link could not be read"
    assert said(check_project(locked_folder, {".kqlint.yaml": "exclude: [locked/]"})) == []


def test_migrate_does_not_call_such_a_folder_done(locked_folder):
    result = run("migrate", "--check", folder=locked_folder)
    assert (result.exit_code, "locked:1: left: The folder needs a person" in result.stdout) == (1, True)


def test_links_that_are_not_followed_are_counted(tmp_path):
    write_files(tmp_path, {"elsewhere/job.yaml": PLAIN_JOB, "project/jobs/.keep": ""})
    project = tmp_path / "project"
    (project / "same").symlink_to("jobs")
    assert gaps(check_project(project)) == ""
    (project / "other").symlink_to("../elsewhere")
    (project / "broken.yaml").symlink_to("gone.yaml")
    report = check_project(project)
    assert said(report) == [("warning", "unreadable-file", "broken.yaml", 1)]
    assert "a link to a folder elsewhere was not followed" in gaps(report)
    assert run("migrate", "--check", folder=project).exit_code == 0


@pytest.mark.parametrize(
    "written",
    [
        "kind: # a comment\n  LocalQueue",
        "kind:\n  # a comment\n  LocalQueue",
        "kind: >-\n  LocalQueue",
        "kind: !!str &a LocalQueue",
        'kind: "Local\\u0051ueue"',
        "? kind\n: LocalQueue",
    ],
)
def test_a_definition_is_found_however_its_kind_is_written(written, tmp_path):
    files = {"a.yaml": together(cluster_queue(), flavor()), "job.yaml": job(99)}
    queue = local_queue().replace("kind: LocalQueue", written)
    assert said(check_project(tmp_path, files | {"q.yaml": queue}, "job.yaml")) == [too_big()]


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (PLAIN_JOB.replace("apiVersion: batch/v1\n", ""), "apiVersion"),
        (PLAIN_JOB.replace("apiVersion", "apiversion"), "apiVersion"),
        (PLAIN_JOB.replace("kind: Job\n", ""), "kind"),
        ("kind: Namespace\nmetadata: {name: a}\n", "apiVersion"),
    ],
)
def test_an_object_without_its_type_is_refused(text, field, tmp_path):
    (finding,) = check_project(tmp_path, {"a.yaml": text})["findings"]
    assert (finding["severity"], finding["rule"]) == ("error", "missing-field")
    assert f"no `{field}`" in finding["message"]


@pytest.mark.parametrize(
    "text", ["kind: pipeline\nmetadata: {name: a}\nspec: {}\n", "kind: Deployment\nreplicas: 2\n", "apiVersion: v1\n"]
)
def test_other_yaml_with_such_keys_is_passed_over(text, tmp_path):
    report = check_project(tmp_path, {"a.yaml": text})
    assert (said(report), gaps(report)) == ([], "")


@pytest.mark.parametrize("holder", ["[{}]", '[{{"k8s": {{"definition": {}}}}}]', '{{"extraObjects": [{}]}}'])
def test_a_job_inside_other_yaml_is_counted(holder, tmp_path):
    nested = json.dumps({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "a"}, "spec": {}})
    assert "written inside YAML that is no manifest" in gaps(check_project(tmp_path, {"a.yaml": holder.format(nested)}))


@pytest.mark.parametrize(("name", "errors"), [("CLAIM_NAME", 0), ("claim", 1)])
def test_a_word_in_capitals_is_a_placeholder_only_beside_a_sure_one(name, errors, tmp_path):
    spec = "{storageClassName: DISK-class, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
    claim = f"apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: {name}}}\nspec: {spec}\n"
    assert len(said(check_project(tmp_path, {"claim.yaml": claim}))) == errors


@needs("git")
def test_a_sparse_checkout_deletes_nothing(tmp_path):
    commit(tmp_path, {"queues/all.yaml": queues(), "jobs/job.yaml": job(4)})
    commit(tmp_path, {"queues/all.yaml": queues(gpus=2)})
    git(tmp_path, "sparse-checkout", "set", "jobs")
    assert not (tmp_path / "queues").exists()
    assert is_empty(diff(tmp_path))
    assert [each["after"] for each in diff(tmp_path, revision="HEAD~")["verdicts"]] == ["unadmittable"]


@needs("kustomize")
@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("patchs: []", ("error", "unknown-field", "kustomization.yaml", 2)),
        ("patches:\n- patch: |\n    spec: [a\n", ("error", "invalid-yaml", "kustomization.yaml", 3)),
    ],
)
def test_what_the_build_would_go_on_without_is_reported(more, expected, tmp_path):
    files = {"kustomization.yaml": f"resources: [job.yaml]\n{more}", "job.yaml": PLAIN_JOB}
    assert said(check_project(tmp_path, files)) == [expected]


def test_a_builds_file_that_cannot_be_opened_is_reported(tmp_path):
    write_files(tmp_path, {"kustomization.yaml": "resources: [job.yaml]", "job.yaml": ""})
    os.truncate(tmp_path / "job.yaml", MAX_BYTES + 1)
    assert said(check_project(tmp_path)) == [("error", "unreadable-file", "job.yaml", 1)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("apiVersion: kqlint/v1\nkind: Snapshot\n", "a snapshot is in the project, and is not used"),
    ],
)
def test_facts_that_are_not_used_are_counted(text, words, tmp_path):
    assert words in gaps(check_project(tmp_path, {"a.yaml": text}))


@pytest.mark.parametrize("command", ["check", "explain"])
def test_empty_stdin_is_counted(command, tmp_path):
    assert "1  stdin held no Kubernetes object" in run(command, "-", folder=tmp_path, stdin="").stdout


@pytest.mark.parametrize(
    ("api_version", "kind", "words"),
    [
        ("machine.openshift.io/v1beta1", "MachineSet", "nodes are declared by a kind that kqlint does not read"),
        ("container.gcp.upbound.io/v1beta2", "NodePool", "nodes are declared by a kind that kqlint does not read"),
        ("v1", "ReplicationController", "pods are not checked"),
    ],
)
def test_a_kind_with_nodes_or_pods_is_not_passed_over(api_version, kind, words, tmp_path):
    report = check_project(tmp_path, {"a.yaml": f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n"})
    assert (words in gaps(report), report["summary"]["passedOver"]) == (True, 0)


def test_a_context_path_is_in_view_whatever_readmes_there_are(tmp_path):
    files = {"app/job.yaml": job(queue="weekend"), "clusters/prod/all.yaml": queues()}
    files |= {"app/README.md": "", "clusters/prod/README.md": ""}
    assert said(check_project(tmp_path, files, "app")) == []
    (finding,) = check_project(tmp_path, {}, "app", context=("clusters/prod",))["findings"]
    assert (finding["severity"], finding["rule"]) == ("error", "local-queue-not-found")
