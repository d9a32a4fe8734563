"""What the commands, the config, baselines and ignore comments make of assembled clusters."""

import json

import pytest

from tests.engine.diff.repositories import changed, verdicts
from tests.resolve.objects import GPU_LINE, QUEUE_LINE, cluster_queue, flavor, gaps, job, queues, said, too_big
from tests.sources.gitops.repositories import chart, flux_cluster, helm_release, kustomization, line_of
from tests.support import check_project, needs, run, write_files

ALL = "clusters/prod/all.yaml"
JOB = "app/job.yaml"
APP = kustomization("app", "./app", targetNamespace="research")


def two_clusters(gpus=1, in_test=4):
    return flux_cluster("prod", queues(8), APP) | flux_cluster("test", queues(in_test), APP) | {JOB: job(gpus)}


def test_the_cluster_option_picks_one_and_names_the_others(tmp_path):
    assert said(check_project(tmp_path, two_clusters(6), cluster="prod")) == []
    assert said(check_project(tmp_path, cluster="test")) == [too_big(JOB)]
    result = run("check", "--cluster", "lab", folder=tmp_path)
    assert result.exit_code == 2
    assert "prod and test" in result.stderr


def test_a_job_that_nothing_applies_must_fit_some_cluster_or_the_one_that_is_named(tmp_path):
    assert said(check_project(tmp_path, two_clusters() | {"try/job.yaml": job(6, name="try")})) == []
    assert said(check_project(tmp_path, {}, "try/job.yaml", cluster="test")) == [too_big("try/job.yaml")]
    assert said(check_project(tmp_path, {"try/job.yaml": job(9, name="try")})) == [too_big("try/job.yaml")]


def test_queues_that_are_applied_by_hand_serve_a_cluster_that_has_none(tmp_path):
    assert said(check_project(tmp_path, flux_cluster("prod", APP) | {JOB: job(9), "admin/queues.yaml": queues()})) == [
        too_big(JOB)
    ]


def test_checking_one_file_reports_what_it_breaks_elsewhere(tmp_path):
    assert said(check_project(tmp_path, two_clusters(6), "clusters/test/all.yaml")) == [too_big(JOB)]
    assert said(check_project(tmp_path, {}, ALL)) == []


@pytest.mark.parametrize("entry", ["test: {paths: [], ", "lab: {paths: [clusters/test], "])
def test_a_cluster_in_the_config_takes_over_by_name_or_by_folder(tmp_path, entry):
    config = "clusters: {" + entry + "rules: {quota-exceeded: warning}}}"
    [finding] = check_project(tmp_path, two_clusters(6) | {".kqlint.yaml": config})["findings"]
    assert (finding["severity"], finding["contexts"]) == ("warning", [entry.partition(":")[0]])


def test_a_diff_names_the_job_that_a_smaller_quota_stops(tmp_path):
    found = changed(tmp_path, two_clusters(4), two_clusters(4, in_test=2))
    assert verdicts(found) == [("train", "worse", "unknown", "unadmittable")]
    assert found["verdicts"][0]["contexts"] == ["test"]


def test_a_diff_of_a_new_cluster_has_nothing_before_it(tmp_path):
    found = changed(tmp_path, flux_cluster("prod", queues(), APP) | {JOB: job(6)}, two_clusters(6), "--cluster", "test")
    assert verdicts(found) == [("train", "worse", None, "unadmittable")]


def test_the_map_draws_each_cluster_once(tmp_path):
    check_project(tmp_path, two_clusters() | {"try/job.yaml": job(name="try")})
    lines = run("map", folder=tmp_path).stdout.splitlines()
    assert [line for line in lines if line.startswith("ClusterQueue")] == [
        "ClusterQueue pool (prod)",
        "ClusterQueue pool (test)",
    ]


def test_migrate_takes_only_the_files_of_the_named_cluster(tmp_path):
    old = flavor().replace("v1beta2", "v1beta1")
    check_project(tmp_path, flux_cluster("prod", old) | flux_cluster("test", old))
    assert run("migrate", "--cluster", "test", ".", folder=tmp_path).exit_code == 0
    assert (tmp_path / "clusters/test/all.yaml").read_text() == flavor()
    assert (tmp_path / ALL).read_text() == old


def test_a_fix_reaches_a_file_that_a_cluster_applies(tmp_path):
    check_project(tmp_path, two_clusters() | {JOB: job().replace("  labels:", "  annotations:")})
    run("check", "--fix", folder=tmp_path)
    assert "labels:" in (tmp_path / JOB).read_text()


def test_an_ignore_comment_for_one_cluster_is_not_idle_in_another(tmp_path):
    text = job(6).replace("6}", "6}  # kqlint: ignore[quota-exceeded] not run in test")
    assert said(check_project(tmp_path, two_clusters() | {JOB: text})) == []
    assert said(check_project(tmp_path, cluster="prod")) == []


@needs("helm")
def test_what_silenced_a_templates_line_still_does_once_a_release_gives_the_value(tmp_path):
    template = job("{{ .Values.gpus }}", name="{{ .Release.Name }}-job", namespace=None)
    # As kqlint 0.1.0 wrote it, for this chart with `gpus: 9` as its default.
    entry = {"rule": "quota-exceeded", "file": "chart/templates/all.yaml", "object": "Job ${release}-job"}
    baseline = {"version": 1, "findings": [entry | {"fingerprint": "736ba6835bf355a5311fbed7c86bb0f2"}]}
    write_files(tmp_path, chart(template, "gpus: 9") | {".kqlint-baseline.json": json.dumps(baseline)})
    release = helm_release("a", "./chart", targetNamespace="research", values={"gpus": 10})
    files = flux_cluster("prod", queues(), release)
    assert said(check_project(tmp_path, files)) == [too_big(ALL, line_of(files, ALL, "gpus: 10"))]
    assert run("check", "--baseline", ".kqlint-baseline.json", folder=tmp_path).exit_code == 0
    ignored = template.replace(" }}}", " }}}  # kqlint: ignore[quota-exceeded] more are on order")
    assert said(check_project(tmp_path, {"chart/templates/all.yaml": ignored})) == []


@needs("helm")
def test_the_cache_follows_a_change_to_values_and_to_their_lines(tmp_path):
    def lines_found(files):
        write_files(tmp_path, files)
        return [each["line"] for each in json.loads(run("check", "--format=json", folder=tmp_path).stdout)["findings"]]

    def released(gpus, comment=""):
        return flux_cluster("prod", comment, queues(), helm_release("a", "./chart", values={"gpus": gpus}))

    assert lines_found(chart(job("{{ .Values.gpus }}")) | released(1) | {".git/HEAD": ""}) == []
    assert lines_found(released(9)) == [line_of(released(9), ALL, "gpus: 9")]
    assert lines_found(released(9, "# More\n")) == [line_of(released(9), ALL, "gpus: 9") + 1]


def test_files_as_windows_saves_them_give_the_same_findings(tmp_path):
    files = two_clusters(6) | {"app/b.yaml": job(name="b", queue="night")}
    saved = {name: ("\ufeff" + text.replace("\n", "\r\n").rstrip()).encode() for name, text in files.items()}
    expected = [("error", "local-queue-not-found", "app/b.yaml", QUEUE_LINE), too_big(JOB, GPU_LINE)]
    assert said(check_project(tmp_path, saved)) == expected


def test_a_flavor_in_an_overlay_that_is_applied_by_hand_is_unknown_and_not_missing(tmp_path):
    files = {"admin/kustomization.yaml": "resources: [flavor.yaml]", "admin/flavor.yaml": flavor()}
    report = check_project(tmp_path, files | flux_cluster("prod", cluster_queue()))
    assert said(report) == []
    assert "neither Flux nor Argo CD applies" in gaps(report)


def test_a_misspelt_namespace_is_one_finding_for_all_its_jobs(tmp_path):
    namespace = "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: research}\n"
    files = flux_cluster("prod", queues(), namespace, APP.replace("research", "reserach"))
    report = check_project(tmp_path, files | {JOB: job(), "app/b.yaml": job(name="b")})
    assert said(report) == [("error", "release-namespace-not-found", ALL, line_of(files, ALL, "reserach"))]
