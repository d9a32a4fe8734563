"""Flux clusters: entries, sources, variables and HelmReleases."""

import pytest

from tests.resolve.objects import GPU_LINE, QUEUE_LINE, cluster_queue, flavor, gaps, job, queues, said, too_big
from tests.sources.gitops.repositories import (
    SOURCE,
    URL,
    chart,
    config_map,
    document,
    flux_cluster,
    flux_source,
    helm_release,
    jobs,
    kustomization,
    line_of,
    related,
    with_remote,
)
from tests.support import check_project, needs

ALL = "clusters/prod/all.yaml"
JOB = "app/job.yaml"
APP = kustomization("app", "./app")
FROM_SETTINGS = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]}
OTHER_SOURCE = {"kind": "GitRepository", "name": "other"}


def with_variables(text, post_build, *more):
    return flux_cluster("prod", queues(), kustomization("app", "./app", postBuild=post_build), *more) | {JOB: text}


def test_a_shared_file_is_judged_in_each_cluster_and_reported_once(tmp_path):
    files = flux_cluster("prod", queues(8), APP) | flux_cluster("test", queues(4), APP)
    [finding] = check_project(tmp_path, files | {JOB: job(6)})["findings"]
    assert (finding["file"], finding["line"], finding["contexts"]) == (JOB, GPU_LINE, ["test"])
    [finding] = check_project(tmp_path, {JOB: job(9)})["findings"]
    assert finding["contexts"] == ["prod", "test"]


@pytest.mark.parametrize(
    ("entries", "names"),
    [
        (["clusters/prod/apps.yaml", "clusters/test/apps/all.yaml"], ["prod", "test"]),
        (["eu/clusters/prod/apps.yaml", "us/clusters/prod/apps.yaml"], ["eu/clusters/prod", "us/clusters/prod"]),
        (["flux/apps.yaml"], ["flux"]),
    ],
)
def test_without_a_bootstrap_file_the_outermost_folder_is_the_cluster(tmp_path, entries, names):
    assert jobs(tmp_path, dict.fromkeys(entries, APP) | {JOB: job()}) == [f"{name} research/train" for name in names]


def test_the_flux_operators_sync_is_an_entry(tmp_path):
    sync = {"sync": {"kind": "GitRepository", "url": URL, "path": "envs/lab"}}
    instance = document("fluxcd.controlplane.io/v1", "FluxInstance", "flux", "flux-system", spec=sync)
    files = {"setup/flux.yaml": instance, "envs/lab/app.yaml": APP, "envs/lab/more/job.yaml": job(name="other")}
    assert jobs(tmp_path, files | {JOB: job()}) == ["lab research/other", "lab research/train"]


def test_an_artifact_generators_copy_is_followed_to_its_folder(tmp_path):
    copy = [{"from": "@repo/apps/prod/**", "to": "@artifact/env/"}]
    spec = {"sources": [{"alias": "repo", **SOURCE}], "artifacts": [{"name": "apps", "copy": copy}]}
    generator = document("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "all", "flux-system", spec=spec)
    app = kustomization("app", "./env", sourceRef={"kind": "ExternalArtifact", "name": "apps"})
    assert jobs(tmp_path, flux_cluster("prod", generator, app) | {"apps/prod/job.yaml": job()}) == [
        "prod research/train"
    ]


def test_a_kube_config_sends_a_kustomization_to_another_cluster(tmp_path):
    app = kustomization("app", "./app", kubeConfig={"secretRef": {"name": "edge-kubeconfig"}})
    assert jobs(tmp_path, flux_cluster("prod", app) | {JOB: job()}) == ["edge research/train"]


def test_a_source_ignore_keeps_a_file_out_of_the_cluster(tmp_path):
    files = flux_cluster("prod", APP) | {JOB: job(), "app/old.yaml": job(name="old"), ".sourceignore": "old.yaml\n"}
    assert jobs(tmp_path, files) == ["- research/old", "prod research/train"]


@pytest.mark.parametrize(
    ("remote", "url", "cluster"),
    [
        (None, "https://git.example.com/ml/jobs", "prod"),
        ("git@git.example.com:ml/jobs.git", "https://git.example.com/ml/jobs", "prod"),
        ("https://git.example.com/someone/jobs", "ssh://git@git.example.com:22/ml/jobs.git", "prod"),
        (URL, "https://git.example.com/ml/jobs", "-"),
    ],
)
def test_a_source_is_this_repository_unless_a_remote_has_another_name(tmp_path, remote, url, cluster):
    app = kustomization("app", "./app", sourceRef=OTHER_SOURCE)
    files = flux_cluster("prod", flux_source("GitRepository", "other", url), app) | {JOB: job()}
    assert jobs(tmp_path, files | (with_remote(remote) if remote else {})) == [f"{cluster} research/train"]


@pytest.mark.parametrize(
    ("url", "found"),
    [
        ("https://github.com/cert-manager/cert-manager", [("error", "local-queue-not-found", JOB, QUEUE_LINE)]),
        ("https://git.example.com/ml/tenants", [("warning", "local-queue-not-found", JOB, QUEUE_LINE)]),
    ],
)
def test_only_a_source_that_could_hold_queues_casts_doubt(tmp_path, url, found):
    remote = flux_source("GitRepository", "other", url) + kustomization("other", "./", sourceRef=OTHER_SOURCE)
    report = check_project(tmp_path, flux_cluster("prod", queues(), APP, remote) | {JOB: job(queue="night")})
    assert said(report) == found
    assert ("another repository" in gaps(report)) == (found[0][0] == "warning")


def test_a_finding_on_a_variable_sits_where_it_is_set(tmp_path):
    files = with_variables(job("${GPUS}"), FROM_SETTINGS, config_map("settings", {"GPUS": "9"}))
    report = check_project(tmp_path, files)
    assert said(report) == [too_big(ALL, line_of(files, ALL, "GPUS"))]
    assert related(report["findings"][0])[0] == (JOB, GPU_LINE)


def test_an_inline_variable_wins_over_a_config_map_and_a_default(tmp_path):
    post_build = FROM_SETTINGS | {"substitute": {"GPUS": "10"}}
    files = with_variables(job("${GPUS:=1}"), post_build, config_map("settings", {"GPUS": "2"}))
    assert said(check_project(tmp_path, files)) == [too_big(ALL, line_of(files, ALL, "'10'"))]


def test_variables_may_come_from_a_config_map_that_another_kustomization_applies(tmp_path):
    files = with_variables(job("${GPUS}"), FROM_SETTINGS, kustomization("settings", "./settings"))
    files |= {
        "settings/kustomization.yaml": "resources: [a.yaml]",
        "settings/a.yaml": config_map("settings", {"GPUS": "9"}),
    }
    assert said(check_project(tmp_path, files)) == [too_big("settings/a.yaml", 8)]


@pytest.mark.parametrize("secret", ["", config_map("settings", {"GPUS": "OQ=="}, "Secret")])
def test_a_variable_from_a_secret_is_unknown_even_with_a_default(tmp_path, secret):
    files = with_variables(job("${GPUS:=9}"), {"substituteFrom": [{"kind": "Secret", "name": "settings"}]}, secret)
    report = check_project(tmp_path, files)
    assert said(report) == []
    assert "placeholder" in gaps(report)


def test_an_optional_config_map_that_is_absent_leaves_the_default(tmp_path):
    optional = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings", "optional": True}]}
    assert said(check_project(tmp_path, with_variables(job("${GPUS:=9}"), optional))) == [too_big(JOB)]


def test_a_config_map_that_terraform_makes_is_not_missing(tmp_path):
    files = with_variables(job("${GPUS}"), FROM_SETTINGS, config_map("dashboard", {}))
    line = line_of(files, ALL, "name: settings")
    assert said(check_project(tmp_path, files)) == [("error", "release-config-map-not-found", ALL, line)]
    made = 'resource "kubernetes_config_map" "this" {\n  metadata { name = "settings" }\n}\n'
    assert said(check_project(tmp_path, {"infra/flux.tf": made})) == []


def test_a_shells_variable_that_flux_empties_is_a_warning(tmp_path):
    text = job().replace("image: trainer:1", "image: trainer:1\n        args: ['${RANK}', '$${SIZE}']")
    [finding] = check_project(tmp_path, with_variables(text, {"substitute": {"TEAM": "a"}}))["findings"]
    assert (finding["severity"], finding["rule"], finding["line"]) == ("warning", "variable-not-set", 15)
    assert "$${RANK}" in finding["help"]


@needs("kustomize")
def test_a_finding_on_a_patched_value_sits_on_the_patch(tmp_path):
    patch = "- {op: replace, path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu, value: 9}"
    app = kustomization("app", "./app", patches=[{"target": {"kind": "Job"}, "patch": patch}])
    files = flux_cluster("prod", queues(), app) | {JOB: job()}
    assert said(check_project(tmp_path, files)) == [too_big(ALL, line_of(files, ALL, "op: replace"))]


def released(*more, template=None, **spec):
    files = chart(template or job("{{ .Values.gpus }}"), "gpus: 1\n")
    return files | flux_cluster("prod", queues(), helm_release("train", "./chart", **spec), *more)


@needs("helm")
def test_inline_values_win_over_values_from_and_a_target_path_over_both(tmp_path):
    values = config_map("values", {"values.yaml": "gpus: 9", "count": "11"})
    whole = {"kind": "ConfigMap", "name": "values"}
    one = whole | {"valuesKey": "count", "targetPath": "gpus"}
    for spec, text in (
        ({"valuesFrom": [whole]}, "gpus: 9"),
        ({"valuesFrom": [whole], "values": {"gpus": 10}}, "gpus: 10"),
        ({"valuesFrom": [one], "values": {"gpus": 10}}, "count:"),
    ):
        files = released(values, **spec)
        assert said(check_project(tmp_path, files)) == [too_big(ALL, line_of(files, ALL, text))]


@needs("helm")
def test_a_release_names_its_objects_and_their_namespace(tmp_path):
    files = released(template=job(name="{{ .Release.Name }}", namespace=None), targetNamespace="research")
    assert jobs(tmp_path, files) == ["prod research/research-train"]


@needs("helm")
@pytest.mark.parametrize("reference", [{}, {"valuesKey": "count", "targetPath": "gpus"}])
def test_a_value_that_a_secret_may_set_is_unknown(tmp_path, reference):
    template = job("{{ .Values.gpus | int | add 9 }}")
    report = check_project(
        tmp_path, released(template=template, valuesFrom=[{"kind": "Secret", "name": "a"} | reference])
    )
    assert said(report) == []
    assert "placeholder" in gaps(report)


@needs("helm")
def test_a_value_that_is_set_after_a_secret_is_known(tmp_path):
    files = released(valuesFrom=[{"kind": "Secret", "name": "tokens"}], values={"gpus": 9})
    assert said(check_project(tmp_path, files)) == [too_big(ALL, line_of(files, ALL, "gpus: 9"))]


@needs("helm")
def test_a_charts_values_files_replace_its_defaults_and_must_exist(tmp_path):
    files = released()
    files[ALL] = files[ALL].replace("chart: ./chart", "chart: ./chart\n      valuesFiles: [values/prod.yaml]")
    line = line_of(files, ALL, "valuesFiles")
    assert said(check_project(tmp_path, files)) == [("error", "release-path-not-found", ALL, line)]
    assert said(check_project(tmp_path, {"values/prod.yaml": "gpus: 9"})) == [too_big("values/prod.yaml", 1)]


def kueue(tag, **spec):
    source = flux_source("OCIRepository", "kueue", "oci://registry.k8s.io/kueue/charts/kueue", ref={"semver": tag})
    return source + helm_release("kueue", None, chartRef={"kind": "OCIRepository", "name": "kueue"}, **spec)


@pytest.mark.parametrize("old", ["0.14.4", "0.14.x", "~0.14.1", ">=0.14.0 <0.15.0"])
def test_each_cluster_has_the_release_of_kueue_that_it_installs(tmp_path, old):
    queue = kustomization("queues", "./queues")
    files = flux_cluster("prod", kueue(old), queue) | flux_cluster("test", kueue("0.18.1"), queue)
    [finding] = check_project(tmp_path, files | {"queues/flavor.yaml": flavor()})["findings"]
    assert (finding["severity"], finding["rule"], finding["contexts"]) == ("error", "api-not-served", ["prod"])
    assert related(finding) == [(ALL, line_of(files, ALL, "semver"))]


def test_an_open_range_pins_no_release(tmp_path):
    assert (
        said(check_project(tmp_path, flux_cluster("prod", cluster_queue(), "---\n", flavor(), kueue(">=0.14.0")))) == []
    )


def test_each_cluster_has_the_configuration_that_its_values_give(tmp_path):
    def values(framework):
        head = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n"
        return {
            "managerConfig": {"controllerManagerConfigYaml": f"{head}integrations: {{frameworks: [{framework}]}}\n"}
        }

    files = flux_cluster("prod", queues(), kueue("0.19.2", values=values("ray.io/rayjob")), APP)
    files |= flux_cluster("test", queues(), kueue("0.19.2", values=values("batch/job")), APP)
    [finding] = check_project(tmp_path, files | {JOB: job()})["findings"]
    assert (finding["rule"], finding["contexts"]) == ("integration-off", ["prod"])
    assert not any("not certain" in detail for detail in finding["details"])


def test_sources_of_one_name_with_different_urls_are_told_apart(tmp_path):
    ours = flux_source("GitRepository", "other", URL) + kustomization("a", "./app", sourceRef=OTHER_SOURCE)
    theirs = ours.replace(URL, "https://git.example.com/ml/theirs").replace("./app", "./deploy")
    report = check_project(tmp_path, flux_cluster("prod", ours) | flux_cluster("test", theirs) | {JOB: job()})
    assert said(report) == []
    assert "another repository" in gaps(report)


def test_a_cluster_may_be_the_whole_repository(tmp_path):
    sync = flux_source("GitRepository", "flux-system", URL) + kustomization("flux-system", "./")
    assert jobs(tmp_path, {"flux-system/gotk-sync.yaml": sync, JOB: job()}) == ["in-cluster research/train"]
    assert "another repository" not in gaps(check_project(tmp_path))
