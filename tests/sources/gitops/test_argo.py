"""Argo CD clusters: destinations, sources and their options, and ApplicationSets."""

import pytest

from tests.resolve.objects import gaps, job, queues, said, too_big
from tests.sources.gitops.repositories import (
    URL,
    application,
    application_set,
    application_spec,
    chart,
    jobs,
    line_of,
)
from tests.support import check_project, needs

APPS = "argocd/apps.yaml"
HOMELESS = job(namespace=None)
TEAMS = {f"teams/{team}/job.yaml": HOMELESS for team in ("speech", "vision")}
QUEUES = {"argocd/queues.yaml": application("queues", "queues"), "queues/all.yaml": queues()}
SECRET = """apiVersion: v1
kind: Secret
metadata:
  name: {0}
  labels: {{argocd.argoproj.io/secret-type: cluster, gpus: "{1}"}}
stringData: {{name: {0}, server: "https://{0}.example.com"}}
---
"""


def test_the_destination_gives_a_namespace_only_to_objects_without_one(tmp_path):
    files = {APPS: application("a", "app", namespace="vision"), "app/a.yaml": HOMELESS, "app/b.yaml": job(name="own")}
    assert jobs(tmp_path, files) == ["prod research/own", "prod vision/train"]


@pytest.mark.parametrize(
    ("directory", "applied"),
    [
        ({}, "a"),
        ({"recurse": True}, "abc"),
        ({"recurse": True, "exclude": "old/*"}, "ab"),
        ({"recurse": True, "include": "{new/*,old/c.yaml}"}, "bc"),
    ],
)
def test_a_directorys_options_choose_its_files(tmp_path, directory, applied):
    files = {f"app/{path}.yaml": job(name=path[-1]) for path in ("a", "new/b", "old/c")}
    found = jobs(tmp_path, files | {APPS: application("a", "app", directory=directory)})
    assert [each for each in found if each.startswith("prod")] == [f"prod research/{name}" for name in applied]


@pytest.mark.parametrize(
    ("server", "secret", "is_same"),
    [("10.0.0.1", False, False), ("10.0.0.1", True, True), ("prod.example.com:6443", False, True)],
)
def test_a_server_is_a_named_cluster_by_its_secret_or_its_address(tmp_path, server, secret, is_same):
    by_server = {"destination": {"server": f"https://{server}", "namespace": "research"}}
    files = QUEUES | {APPS: application("a", "app", spec=by_server), "app/job.yaml": job(9)}
    files |= {"argocd/prod.yaml": SECRET.format("prod", "yes").replace("prod.example.com", server)} if secret else {}
    assert said(check_project(tmp_path, files)) == [too_big("app/job.yaml")] * is_same


def test_the_only_path_of_a_source_is_missing_if_it_is_a_typo_of_a_folder(tmp_path):
    files = {APPS: application("a", "jobs/trainnig"), "jobs/training/job.yaml": job()}
    line = line_of(files, APPS, "trainnig")
    assert said(check_project(tmp_path, files)) == [("error", "release-path-not-found", APPS, line)]
    assert said(check_project(tmp_path, {APPS: application("a", "jobs/serving")})) == []


def test_an_app_of_apps_that_manages_itself_is_followed_once(tmp_path):
    files = {
        "argocd/root.yaml": application("root", "argocd", "in-cluster"),
        APPS: application("a", "app", "in-cluster"),
    }
    assert jobs(tmp_path, files | {"app/job.yaml": job()}) == ["in-cluster research/train"]
    assert "each other" not in gaps(check_project(tmp_path))


@needs("helm")
def test_a_chart_of_applications_is_an_entry(tmp_path):
    files = chart(application("a", "app", "CLUSTER").replace("CLUSTER", "{{ .Values.cluster }}"), "cluster: lab")
    assert jobs(tmp_path, files | {"app/job.yaml": job()}) == ["lab research/train"]


@needs("helm")
@pytest.mark.parametrize(
    ("helm", "file", "text"),
    [
        ({"valueFiles": ["a.yaml", "../b.yaml"]}, "b.yaml", "gpus"),
        ({"valueFiles": ["/b.yaml", "a.yaml", "no.yaml"], "ignoreMissingValueFiles": True}, "chart/a.yaml", "gpus"),
        ({"valueFiles": ["a.*"]}, "chart/a.yaml", "gpus"),
        ({"valueFiles": ["a.yaml"], "values": "gpus: 11"}, APPS, "gpus: 11"),
        ({"values": "gpus: 11", "valuesObject": {"gpus": 12}}, APPS, "gpus: 12"),
        ({"valuesObject": {"gpus": 12}, "parameters": [{"name": "gpus", "value": "13"}]}, APPS, "'13'"),
    ],
)
def test_the_last_of_a_helm_sources_values_wins_and_gets_the_finding(tmp_path, helm, file, text):
    files = QUEUES | chart(job("{{ .Values.gpus }}"), "gpus: 1") | {"chart/a.yaml": "gpus: 9", "b.yaml": "gpus: 10"}
    files[APPS] = application("a", "chart", helm=helm)
    assert said(check_project(tmp_path, files)) == [too_big(file, line_of(files, file, text))]


@needs("helm")
def test_a_parameter_changes_one_item_of_a_list_and_a_source_file_overrides_it(tmp_path):
    helm = {
        "valuesObject": {"jobs": [{"name": "a"}, {"name": "b"}]},
        "parameters": [{"name": "jobs[1].name", "value": "c"}],
    }
    files = chart("{{ range .Values.jobs }}\n---\n" + job(name="{{ .name }}") + "{{ end }}")
    assert jobs(tmp_path, files | {APPS: application("a", "chart", helm=helm)}) == [
        "prod research/a",
        "prod research/c",
    ]
    override = {"chart/.argocd-source-a.yaml": "helm: {parameters: [{name: 'jobs[0].name', value: d}]}"}
    assert jobs(tmp_path, override) == ["prod research/b", "prod research/d"]


@needs("kustomize")
def test_a_kustomize_sources_options_are_added_to_its_kustomization(tmp_path):
    options = {"namePrefix": "a-", "nameSuffix": "-z", "namespace": "vision"}
    files = {"app/kustomization.yaml": "resources: [job.yaml]", "app/job.yaml": job()}
    assert jobs(tmp_path, files | {APPS: application("a", "app", kustomize=options)}) == ["prod vision/a-train-z"]


def test_a_namespace_that_argo_creates_has_known_labels(tmp_path):
    selective = queues().replace("namespaceSelector: {}", "namespaceSelector: {matchLabels: {team: a}}")
    files = QUEUES | {"queues/all.yaml": selective, "app/job.yaml": job(), APPS: application("a", "app")}
    assert said(check_project(tmp_path, files)) == []
    policy = {"syncOptions": ["CreateNamespace=true"]}
    report = check_project(tmp_path, {APPS: application("a", "app", spec={"syncPolicy": policy})})
    assert said(report) == [("error", "namespace-not-selected", "queues/all.yaml", 5)]
    policy["managedNamespaceMetadata"] = {"labels": {"team": "a"}}
    assert said(check_project(tmp_path, {APPS: application("a", "app", spec={"syncPolicy": policy})})) == []


def git(**fields):
    return {"git": {"repoURL": URL, **fields}}


def elements(*items):
    return {"list": {"elements": list(items)}}


def generated(folder, generators, cluster, namespace, path, go=False, files=None, **more):
    spec = application_spec(path, cluster, namespace)
    text = application_set(generators, f"{cluster}-{namespace}", spec, goTemplate=go, **more)
    return [each for each in jobs(folder, TEAMS | {APPS: text} | (files or {})) if not each.startswith("-")]


BOTH = ["prod speech/train", "prod vision/train"]
DIRECTORIES = git(directories=[{"path": "teams/*"}])


@pytest.mark.parametrize(
    ("go", "namespace", "path"),
    [
        (False, "{{path.basename}}", "{{ path }}"),
        (False, "{{path[1]}}", "teams/{{path.basenameNormalized}}"),
        (True, "{{.path.basename}}", "{{ .path.path }}"),
        pytest.param(True, "{{ index .path.segments 1 | upper | normalize }}", "{{ .path.path }}", marks=needs("helm")),
    ],
)
def test_the_directory_generator_in_both_template_styles(tmp_path, go, namespace, path):
    assert generated(tmp_path, [DIRECTORIES], "prod", namespace, path, go) == BOTH


def test_an_excluded_directory_generates_nothing(tmp_path):
    generator = git(directories=[{"path": "teams/speech", "exclude": True}, {"path": "teams/*"}])
    assert generated(tmp_path, [generator], "prod", "{{path.basename}}", "{{path}}") == BOTH[1:]


@pytest.mark.parametrize(("go", "dot"), [(False, ""), (True, ".")])
def test_the_file_generator_reads_mappings_and_lists(tmp_path, go, dot):
    files = {
        "config/a/team.json": '{"team": {"name": "speech"}}',
        "config/b/c/team.json": '[{"team": {"name": "vision"}}]',
    }
    name = "{{" + dot + "team.name}}"
    assert (
        generated(tmp_path, [git(files=[{"path": "config/**/team.json"}])], "prod", name, f"teams/{name}", go, files)
        == BOTH
    )


def test_a_matrixs_second_generator_uses_the_first_ones_parameters(tmp_path):
    first = elements({"cluster": "prod", "teams": "*"}, {"cluster": "test", "teams": "v*"})
    matrix = {"matrix": {"generators": [first, git(directories=[{"path": "teams/{{.teams}}"}])]}}
    found = generated(tmp_path, [matrix], "{{.cluster}}", "{{.path.basename}}", "{{.path.path}}", go=True)
    assert found == [*BOTH, "test vision/train"]


def test_a_merge_overrides_only_the_sets_that_its_first_generator_has(tmp_path):
    base = git(directories=[{"path": "teams/*"}], values={"cluster": "prod"})
    overrides = elements({"path": "teams/vision", "values.cluster": "test"}, {"path": "teams/x", "values.cluster": "x"})
    merge = {"merge": {"mergeKeys": ["path"], "generators": [base, overrides]}}
    found = generated(tmp_path, [merge], "{{values.cluster}}", "{{path.basename}}", "{{path}}")
    assert found == ["prod speech/train", "test vision/train"]


def test_a_selector_filters_and_a_generators_template_overrides(tmp_path):
    generator = elements({"team": "speech"}, {"team": "vision"}) | {"selector": {"matchLabels": {"team": "vision"}}}
    generator["list"]["template"] = {"metadata": {}, "spec": {"project": "", "destination": {"name": "test"}}}
    assert generated(tmp_path, [generator], "prod", "{{team}}", "teams/{{team}}") == ["test vision/train"]


@needs("helm")
def test_a_template_patch_is_merged_into_each_application(tmp_path):
    patch = '{{- if eq .path.basename "vision" }}\nspec: {destination: {name: test}}\n{{- end }}\n'
    found = generated(
        tmp_path, [DIRECTORIES], "prod", "{{.path.basename}}", "{{.path.path}}", True, templatePatch=patch
    )
    assert found == ["prod speech/train", "test vision/train"]


def test_the_cluster_generator_knows_only_the_secrets_in_the_repository(tmp_path):
    generators = [{"clusters": {"selector": {"matchLabels": {"gpus": "yes"}}}}]
    assert generated(tmp_path, generators, "{{name}}", "vision", "teams/vision") == []
    assert "needs a live cluster" in gaps(check_project(tmp_path))
    secrets = {"argocd/clusters.yaml": SECRET.format("prod", "yes") + SECRET.format("web", "no")}
    assert generated(tmp_path, generators, "{{name}}", "vision", "teams/vision", files=secrets) == BOTH[1:]


def test_a_generator_that_is_not_run_may_define_any_clusters_queues(tmp_path):
    live = application_set([{"pullRequest": {}}], "{{branch}}", application_spec("queues", "{{branch}}"))
    files = QUEUES | {APPS: application("a", "app"), "app/job.yaml": job(queue="night"), "argocd/live.yaml": live}
    assert [each[:2] for each in said(check_project(tmp_path, files))] == [("warning", "local-queue-not-found")]


@needs("kustomize")
def test_a_job_sees_the_queues_that_a_generator_which_is_not_run_may_deploy(tmp_path):
    live = application_set([{"clusters": {}}], "{{name}}", application_spec("queues", "{{name}}"))
    files = {
        "argocd/live.yaml": live,
        "queues/kustomization.yaml": "resources: [all.yaml]",
        "queues/all.yaml": queues(),
    }
    report = check_project(tmp_path, files | {APPS: application("a", "app"), "app/job.yaml": job(9)})
    assert said(report) == [too_big("app/job.yaml")]
