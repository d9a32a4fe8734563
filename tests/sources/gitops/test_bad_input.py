"""A broken release gets one finding or gap, and the rest is still checked."""

import json

import pytest
import yaml

from kqlint.sources.cluster_scopes import cluster_scopes
from kqlint.sources.files.provider import DISK
from kqlint.sources.options import Options
from kqlint.sources.scope import project_config, whole_scope
from tests.resolve.objects import gaps, job, local_queue, queues, said, too_big, wrong_values
from tests.sources.gitops.repositories import (
    URL,
    application,
    application_set,
    application_spec,
    config_map,
    flux_cluster,
    flux_source,
    helm_release,
    kustomization,
    line_of,
    with_remote,
)
from tests.support import check_project, needs, write_files

ALL = "clusters/prod/all.yaml"
STILL_CHECKED = too_big("app/job.yaml")


def beside_a_big_job(*documents):
    return flux_cluster("prod", queues(), kustomization("app", "./app"), *documents) | {"app/job.yaml": job(9)}


def test_kustomizations_that_apply_each_other_are_followed_once(tmp_path):
    files = beside_a_big_job(kustomization("a", "./a"))
    report = check_project(
        tmp_path, files | {"a/b.yaml": kustomization("b", "./b"), "b/a.yaml": kustomization("a", "./a")}
    )
    assert said(report) == [STILL_CHECKED]
    assert gaps(report).count("the Kustomizations a and b apply each other") == 1


def test_applications_that_apply_each_other_are_followed_once(tmp_path):
    files = {"a/b.yaml": application("b", "b"), "b/a.yaml": application("a", "a"), "a/job.yaml": job(9)}
    report = check_project(tmp_path, files | {"b/queues.yaml": queues()})
    assert said(report) == [too_big("a/job.yaml")]
    assert gaps(report).count("apply each other") == 1


def test_a_kustomization_that_applies_itself_under_ever_new_names_is_cut_off(tmp_path):
    again = kustomization("x${NAME}", "./a", postBuild={"substitute": {"NAME": "x${NAME}"}})
    files = beside_a_big_job(kustomization("a", "./a", postBuild={"substitute": {"NAME": "a"}})) | {
        "a/again.yaml": again
    }
    report = check_project(tmp_path, files)
    assert said(report) == [STILL_CHECKED]
    assert gaps(report).count("nested more than 20 deep") == 1


def test_a_cycle_of_dependencies_is_one_finding(tmp_path):
    cycle = [kustomization(name, "./empty", dependsOn=[{"name": other}]) for name, other in ("ab", "bc", "ca")]
    findings = check_project(tmp_path, beside_a_big_job(*cycle) | {"empty/README.md": ""})["findings"]
    assert [each["rule"] for each in findings] == ["quota-exceeded", "release-dependency-unmet"]
    assert "a -> b -> c -> a" in findings[1]["message"]


def test_a_path_that_leaves_the_repository_is_an_error_and_is_not_read(tmp_path):
    write_files(tmp_path, {"outside/job.yaml": job(9, name="outside")})
    files = beside_a_big_job(kustomization("a", "../outside"))
    report = check_project(tmp_path / "repo", files)
    assert said(report) == [STILL_CHECKED, ("error", "release-path-not-found", ALL, line_of(files, ALL, "../outside"))]


def test_a_link_that_leaves_the_repository_is_counted_and_not_read(tmp_path):
    write_files(tmp_path, {"outside/job.yaml": job(9, name="outside"), "repo/README.md": ""})
    (tmp_path / "repo/link").symlink_to(tmp_path / "outside")
    report = check_project(tmp_path / "repo", beside_a_big_job(kustomization("a", "./link")))
    assert said(report) == [STILL_CHECKED]
    assert "lies outside the project" in gaps(report)


@pytest.mark.parametrize(
    ("ref", "more"),
    [({"tag": "v1.0.0"}, {}), ({"branch": "main"}, {".gitmodules": '[submodule "a"]\n path = vendor\n'})],
)
def test_a_path_at_a_tag_or_in_a_submodule_is_not_plainly_missing(tmp_path, ref, more):
    source = {"kind": "GitRepository", "name": "old"}
    others = [kustomization(name, path, sourceRef=source) for name, path in (("a", "./vendor/a"), ("b", "./empty"))]
    files = beside_a_big_job(flux_source("GitRepository", "old", URL, ref=ref), *others) | {"empty/README.md": ""}
    report = check_project(tmp_path, files | more)
    assert said(report) == [STILL_CHECKED]
    assert "not in this checkout" in gaps(report)


@needs("kustomize")
@pytest.mark.parametrize(
    "patch",
    [
        {"target": {"kind": "Job"}, "patch": "- {op: replace, path: /spec/no/such, value: 1}"},
        {"patch": "{apiVersion: batch/v1, kind: Job, metadata: {name: no-such}}"},
    ],
)
def test_a_patch_that_does_not_apply_is_pointed_at_and_counted(patch, tmp_path):
    files = beside_a_big_job(kustomization("a", "./other", patches=[patch])) | {"other/job.yaml": job(name="other")}
    report = check_project(tmp_path, files)
    assert said(report) == [STILL_CHECKED, ("warning", "patch-target-not-found", ALL, line_of(files, ALL, "such"))]
    assert gaps(report).count("kustomize could not build other") == 1


def test_a_generator_that_multiplies_past_the_limit_is_counted(tmp_path):
    def many(key):
        return {"list": {"elements": [{key: str(number)} for number in range(30)]}}

    inner = {"matrix": {"generators": [many("a"), many("b")]}}
    text = application_set(
        [{"matrix": {"generators": [inner, many("c")]}}], "{{a}}-{{b}}-{{c}}", application_spec("app")
    )
    report = check_project(tmp_path, beside_a_big_job(text))
    assert said(report) == [STILL_CHECKED]
    assert gaps(report).count("more than 1000 Applications") == 1


def test_without_kustomize_or_helm_what_they_would_make_is_counted(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    files = beside_a_big_job(kustomization("a", "./other", namePrefix="a-"), helm_release("b", "./chart"))
    files |= {"other/job.yaml": job(), "chart/Chart.yaml": "name: a", "chart/templates/job.yaml": job()}
    report = check_project(tmp_path, files)
    assert said(report) == [STILL_CHECKED]
    assert "an overlay was not built" in gaps(report)
    assert "a Helm chart was not rendered" in gaps(report)


FROM = {"kind": "ConfigMap", "name": "values", "valuesKey": "a", "targetPath": "a[0].b"}
GIT = {
    "git": {"repoURL": URL, "files": [{"path": "*.json"}], "values": {"a": "{{b}}"}},
    "selector": {"matchLabels": {}},
}
WHOLE_RELEASES = [
    kustomization(
        "a",
        "./other",
        postBuild={"substitute": {"A": "b"}, "substituteFrom": [FROM]},
        commonMetadata={"labels": {"a": "b"}},
        dependsOn=[{"name": "app"}],
        components=["../app"],
        kubeConfig={"secretRef": {"name": "a"}},
    ),
    helm_release("a", "./chart", values={"a": 1}, valuesFrom=[FROM], postRenderers=[{"kustomize": {"images": [{}]}}]),
    application(
        "a", "chart", helm={"valueFiles": ["a"], "values": "a: 1", "parameters": [{"name": "a", "value": "b"}]}
    ),
    application(
        "a", "other", directory={"include": "*"}, spec={"syncPolicy": {"syncOptions": ["CreateNamespace=true"]}}
    ),
    application_set(
        [{"matrix": {"generators": [{"list": {"elements": [{"a": "b"}]}}, GIT]}}], "{{a}}", application_spec("other")
    ),
    application_set([{"merge": {"mergeKeys": ["a"], "generators": [GIT]}}], "a", {}, templatePatch="spec: {}"),
]


@pytest.mark.parametrize("text", WHOLE_RELEASES, ids=range(len(WHOLE_RELEASES)))
def test_a_value_of_the_wrong_type_anywhere_in_a_release_costs_only_that_release(tmp_path, monkeypatch, text):
    monkeypatch.setenv("PATH", "")
    whole = yaml.safe_load(text)
    others = {"other/job.yaml": job(name="a"), "chart/Chart.yaml": "name: a", "chart/a": "", "a.json": '{"b": "c"}'}
    write_files(tmp_path, beside_a_big_job(config_map("values", {"a": "b"})) | others)
    (tmp_path / ".git").mkdir()
    options = Options(paths=(str(tmp_path),), cluster="prod")
    for spec in wrong_values(whole["spec"]):
        write_files(tmp_path, {"clusters/prod/wrong.yaml": json.dumps(whole | {"spec": spec})})
        [scope] = cluster_scopes(whole_scope(options, project_config(options)), options)
        assert str(tmp_path / "app/job.yaml") in scope.files, spec


def test_a_file_that_cannot_be_read_may_hold_the_queue_that_a_job_names(tmp_path):
    broken = local_queue("night").replace("  name: night", "\tname: night")
    files = beside_a_big_job() | {
        "clusters/prod/night.yaml": broken,
        "app/night.yaml": job(queue="night", name="night"),
    }
    assert said(check_project(tmp_path, files)) == [
        STILL_CHECKED,
        ("error", "invalid-yaml", "clusters/prod/night.yaml", 4),
    ]


@pytest.mark.parametrize(
    ("branch", "path", "is_error"),
    [("main", "out/prod", True), ("deploy", "app/gone", True), ("deploy", "out/prod", False)],
)
def test_a_path_may_be_on_another_branch_only_if_no_part_of_it_is_here(branch, path, is_error, tmp_path):
    source = flux_source("GitRepository", "other", URL, ref={"branch": branch})
    flux = source + kustomization("a", path, sourceRef={"kind": "GitRepository", "name": "other"})
    files = beside_a_big_job(flux, application("b", path, targetRevision=branch)) | with_remote(URL)
    rules = [each[1] for each in said(check_project(tmp_path, files))]
    assert rules.count("release-path-not-found") == 2 * is_error


@pytest.mark.parametrize(("suspend", "severity"), [(False, "error"), (True, "warning")])
def test_a_missing_path_is_only_a_warning_while_its_release_is_suspended(suspend, severity, tmp_path):
    files = beside_a_big_job(kustomization("a", "./gone", suspend=suspend))
    findings = check_project(tmp_path, files)["findings"]
    assert [each["severity"] for each in findings if each["rule"] == "release-path-not-found"] == [severity]


def test_a_name_that_no_file_can_have_is_not_looked_for(tmp_path):
    assert DISK.real_path(f"{tmp_path}/\ud800") == f"{tmp_path}/\ud800"
