import json
import sys

import pytest

import kqlint
from tests.cli.support import CONFIG, EXAMPLES, piped
from tests.engine.map.projects import job, queues, stream
from tests.support import inside, run, write_files


@pytest.fixture
def project(tmp_path):
    """A queue of 8 GPUs, and a job that needs 9."""
    write_files(tmp_path, {".kqlint.yaml": CONFIG, "queues.yaml": queues(), "job.yaml": job(gpus=9)})
    with inside(tmp_path):
        yield tmp_path


def found(report):
    return [(each["rule"], each["file"]) for each in report["findings"]]


@pytest.mark.parametrize("command", ["check", "explain"])
def test_it_returns_what_the_command_prints_and_prints_nothing(command, capfd):
    printed = json.loads(run(command, "--format", "json", folder=EXAMPLES).stdout)
    with inside(EXAMPLES):
        assert getattr(kqlint, command)() == printed
    assert capfd.readouterr() == ("", "")


def test_paths_may_be_strings_or_path_objects(project):
    write_files(project, {"second.yaml": job("second", 10), "third.yaml": job("third", 11)})
    report = kqlint.check("job.yaml", project / "third.yaml")
    assert found(report) == [("quota-exceeded", "job.yaml"), ("quota-exceeded", "third.yaml")]


@pytest.mark.parametrize("text", [job("piped", 12), job("piped", 12).encode()])
def test_text_is_judged_with_the_project_in_view(project, text):
    (finding,) = kqlint.check(text=text)["findings"]
    assert (finding["file"], finding["line"]) == ("<stdin>", 1)
    assert "needs 12 nvidia.com/gpu, and at most 8" in finding["message"]


def test_empty_text_is_nothing_and_not_the_project(project):
    assert kqlint.explain(text="")["objects"] == []


def test_each_call_reads_the_files_anew(project):
    assert found(kqlint.check()) == [("quota-exceeded", "job.yaml")]
    write_files(project, {"queues.yaml": queues(9)})
    assert found(kqlint.check()) == []


@pytest.mark.parametrize("context", ["queues.yaml", ["queues.yaml"]])
def test_a_closed_world_has_only_the_paths_and_the_context(project, context):
    assert found(kqlint.check("job.yaml", closed_world=True)) == [("local-queue-not-found", "job.yaml")]
    assert found(kqlint.check("job.yaml", closed_world=True, context=context)) == [("quota-exceeded", "job.yaml")]


def test_policies_select_and_ignore_take_one_name_or_several(project):
    def rules(**keywords):
        return {rule for rule, _ in found(kqlint.check(**keywords))}

    assert rules(policies="gpu-cap") == {"quota-exceeded", "local-policy-failed"}
    assert rules(policies=["gpu-cap"], select="quota-exceeded") == {"quota-exceeded"}
    assert rules(policies=["gpu-cap"], ignore=["quota-exceeded"]) == {"local-policy-failed"}


def test_the_baseline_hides_its_findings(project):
    run("check", "--write-baseline", "--baseline", "known.json")
    report = kqlint.check(baseline=project / "known.json")
    assert (report["findings"], report["summary"]["baselined"]) == ([], 1)


def test_the_other_keywords_reach_the_run(project):
    clusters = "clusters: {east: {paths: [.]}, west: {paths: [.]}}"
    write_files(project, {"other.yml": clusters, "bare.yaml": job("bare", namespace=None)})
    versions = {"kueue_version": "v0.18.2", "kubernetes_version": "1.33"}
    result = kqlint.explain("bare.yaml", config=project / "other.yml", cluster="west", namespace="team", **versions)
    ((target,), (bare,)) = result["targets"], result["objects"]
    assert (target["cluster"], target["kueue"]["version"], target["kubernetes"]["version"]) == ("west", "0.18", "1.33")
    assert (bare["namespace"], bare["clusterQueue"]) == ("team", "gpu")


def test_a_broken_manifest_is_a_finding_and_no_exception(project):
    text = stream("apiVersion: v1\nkind: Pod\nspec: [", job("fine"))
    assert found(kqlint.check(text=text)) == [("invalid-yaml", "<stdin>")]


@pytest.mark.parametrize("function", [kqlint.check, kqlint.explain])
@pytest.mark.parametrize(
    ("paths", "keywords", "said"),
    [
        (["absent.yaml"], {}, "cannot read absent.yaml"),
        ([], {"config": "absent.yaml"}, "absent.yaml"),
        ([], {"kueue_version": "latest"}, "'latest' is no version"),
        ([], {"kubernetes_version": "1.2"}, "cannot judge Kubernetes 1.2"),
    ],
)
def test_a_run_that_cannot_be_done_raises(project, function, paths, keywords, said):
    with pytest.raises(kqlint.CannotRun, match=said):
        function(*paths, **keywords)


def test_an_unknown_keyword_is_a_type_error(project):
    with pytest.raises(TypeError, match="'select'"):
        kqlint.explain(select="quota-exceeded")


def test_importing_it_loads_no_engine_and_no_library():
    loaded = set(piped(sys.executable, "-c", "import kqlint, sys; print(*sys.modules)").stdout.split())
    assert "kqlint" in loaded
    assert loaded & {"kqlint.engine", "kqlint.cluster", "yaml", "click"} == set()
