"""Typos that Flux, Argo CD, Helm or kustomize would refuse, or pass over without a word."""

import pytest

from tests.resolve.objects import cluster_queue, flavor, job, local_queue, queues, said, together
from tests.sources.gitops.repositories import (
    SOURCE,
    application,
    application_set,
    application_spec,
    chart,
    flux_cluster,
    helm_release,
    kustomization,
    line_of,
    related,
)
from tests.support import check_project, needs

ALL = "clusters/prod/all.yaml"
QUEUES = {"queues/all.yaml": queues()}
TEAMS = together(
    flavor(),
    "{{- range $name, $team := .Values.teams }}\n---\n" + cluster_queue("{{ $name }}", "{{ $team.gpus | default 1 }}"),
    local_queue(namespace="{{ $name }}", leads_to="{{ $name }}") + "# {{ toJson $team.extra }}\n{{ end }}",
)


def app(**spec):
    return kustomization("queues", "./queues", **spec)


@pytest.mark.parametrize(
    ("release", "severity", "rule", "line", "help"),
    [
        (app(targetNamspace="a"), "error", "unknown-field", "targetNamspace", "`targetNamespace`"),
        (app(substitute={"A": "b"}), "error", "unknown-field", "substitute:", "`spec.postBuild`"),
        (app(postBuild={"substitute": {"GPUS": 2}}), "error", "wrong-type", "GPUS", "quotes"),
        (app().replace("kind: Kustomization", "kind: Kustomisation"), "error", "api-not-served", "sation", "zation"),
        (app(sourceRef=SOURCE | {"name": "flux-sytem"}), "error", "release-dependency-unmet", "sytem", "flux-system"),
        (application("a", "queues", directory={"recurce": True}), "warning", "unknown-field", "recurce", "`recurse`"),
        (
            application_set([{"list": {"elements": [{}]}}], "a", application_spec("queues", targetRevison="main")),
            *("warning", "unknown-field", "targetRevison", "`targetRevision`"),
        ),
    ],
)
def test_a_typo_in_a_release_is_found_on_its_line(release, severity, rule, line, help, tmp_path):
    files = flux_cluster("prod", release) | QUEUES
    report = check_project(tmp_path, files)
    assert said(report) == [(severity, rule, ALL, line_of(files, ALL, line))]
    assert help in report["findings"][0]["help"]


def test_a_field_that_resembles_none_may_be_of_a_newer_release(tmp_path):
    assert said(check_project(tmp_path, flux_cluster("prod", app(somethingNew=True)) | QUEUES)) == []


@pytest.mark.parametrize(("gpus", "expected"), [(8, []), (1, [("warning", "duplicate-object", "copy/all.yaml", 3)])])
def test_two_releases_may_apply_one_queue_only_if_they_agree(gpus, expected, tmp_path):
    files = flux_cluster("prod", app(), kustomization("copy", "./copy")) | QUEUES | {"copy/all.yaml": queues(gpus)}
    assert said(check_project(tmp_path, files)) == expected


def teams_release(values):
    release = helm_release("teams", "./chart", values=values)
    return flux_cluster("prod", release) | chart(TEAMS, "teams: {}\n")


@needs("helm")
@pytest.mark.parametrize(
    ("values", "typo"),
    [
        ({"team": {"research": {"gpus": 4}}}, "team:"),
        ({"teams": {"research": {"gpu": 4}}}, "gpu:"),
        ({"teams": {"research": {"gpu": 4, "gpus": 4}}}, None),
        ({"teams": {"research": {"gpus": 4, "extra": {"gpu": 1}}}}, None),
        ({"teams": {"research": {"gpus[]": 1, "gpu": None}}}, None),
        ({"teams": {"gpu": {"gpus": 4}}, "owner": "ml"}, None),
    ],
)
def test_a_key_of_the_values_that_is_a_typo_of_one_that_is_read(values, typo, tmp_path):
    files = teams_release(values)
    expected = [("warning", "values-key-misspelt", ALL, line_of(files, ALL, typo))] if typo else []
    assert said(check_project(tmp_path, files)) == expected


@needs("helm")
def test_a_job_that_a_misspelt_key_stops_points_at_it(tmp_path):
    files = teams_release({"teams": {"research": {"gpu": 4}}}) | {"clusters/prod/job.yaml": job(2)}
    [stopped] = [each for each in check_project(tmp_path, files)["findings"] if each["rule"] == "quota-exceeded"]
    assert (ALL, line_of(files, ALL, "gpu:")) in related(stopped)


@needs("kustomize")
@pytest.mark.parametrize(
    ("target", "patch", "is_reported"),
    [
        ({"kind": "ClusterQueue", "name": "shared"}, "[{op: add, path: /spec/cohortName, value: a}]", True),
        ({"kind": "ClusterQueue", "name": "pool"}, "[{op: add, path: /spec/cohortName, value: a}]", False),
        ({"kind": "ClusterQueue", "name": "team-.*"}, "[{op: add, path: /spec/cohortName, value: a}]", False),
        ({"kind": "Kustomization", "name": "other"}, "[{op: add, path: /spec/suspend, value: true}]", False),
        ({"kind": "Job", "name": "train"}, "[{op: add, path: /spec/suspend, value: true}]", False),
        ({"kind": "LocalQueue", "name": "training"}, "{$patch: delete, kind: LocalQueue, metadata: {name: a}}", False),
    ],
)
def test_a_patch_whose_target_is_not_there(target, patch, is_reported, tmp_path):
    files = flux_cluster("prod", app(patches=[{"target": target, "patch": patch}])) | QUEUES
    files["queues/more.yaml"] = kustomization("queues", "./queues")
    expected = [("warning", "patch-target-not-found", ALL, line_of(files, ALL, "shared"))] if is_reported else []
    assert said(check_project(tmp_path, files)) == expected
