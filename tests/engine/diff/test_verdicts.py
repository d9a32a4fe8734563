import json
import re

import pytest
from markdown_it import MarkdownIt

from tests.engine.diff.repositories import (
    changed,
    commit,
    diff,
    from_examples,
    halve_the_a100_quota,
    is_empty,
    verdicts,
)
from tests.engine.map.projects import cluster_queue, flavor, job, local_queue, node, queues, stream
from tests.support import ROOT, needs, run, write_files

pytestmark = needs("git")


def quotas(found):
    return [(each["object"]["name"], *each["before"].values(), *each["after"].values()) for each in found["quotas"]]


def test_halving_a_quota_names_exactly_the_jobs_that_no_longer_fit_and_the_map_shows_them(tmp_path):
    def stopped():
        nodes = json.loads(run("map", "--format", "json", folder=tmp_path).stdout)["nodes"]
        return {node["name"] for node in nodes if node["state"] == "unadmittable"}

    assert is_empty(diff(from_examples(tmp_path)))
    before = stopped()
    halve_the_a100_quota(tmp_path)
    found = diff(tmp_path)
    assert found["worse"] and verdicts(found) == [("finetune", "worse", "ok", "unadmittable")]
    (reason,) = found["verdicts"][0]["reasons"]
    assert (reason["rule"], reason["file"], reason["line"]) == ("quota-exceeded", "jobs/finetune.yaml", 23)
    assert "needs 12 nvidia.com/gpu, and at most 8" in reason["message"]
    assert quotas(found) == [("research", "8", "12", "4", "8"), ("vision", "8", "16", "8", "12")]
    assert stopped() - before == {"finetune"}
    assert "✗ Job research/finetune: unadmittable" in run("map", folder=tmp_path).stdout


def test_the_docs_show_what_diff_prints(tmp_path):
    halve_the_a100_quota(from_examples(tmp_path))
    shown = re.search(r'(?ms)^```text title="kqlint (.+?)"\n(.*?)^```', (ROOT / "docs" / "diff.md").read_text())
    pattern = ".*".join(map(re.escape, shown[2].split("...\n")))
    assert re.fullmatch(pattern, run(*shown[1].split(), folder=tmp_path).stdout, re.DOTALL)


def test_what_gets_better_does_not_fail_the_run(tmp_path):
    before = {"queues.yaml": queues(4), "jobs.yaml": stream(job("fits", 6), job("never", 20))}
    found = changed(tmp_path, before, {"queues.yaml": queues(8)})
    assert not found["worse"] and verdicts(found) == [("fits", "better", "unadmittable", "unknown")]
    assert "unadmittable -> gets as far as the scheduler" in run("diff", "HEAD", folder=tmp_path).stdout
    write_files(tmp_path, {"node.yaml": node()})
    assert verdicts(diff(tmp_path)) == [("fits", "better", "unadmittable", "ok")]


def test_a_job_that_no_node_can_hold_is_worse_and_hiding_the_nodes_does_not_mend_it(tmp_path):
    pools = "nodePools: [{{name: gpu, allocatable: {{cpu: 8, memory: 8Gi, nvidia.com/gpu: {}}}}}]"
    before = {".kqlint.yaml": pools.format(8), "queues.yaml": queues(), "job.yaml": job(gpus=8)}
    found = changed(tmp_path, before, {".kqlint.yaml": pools.format(4)})
    assert verdicts(found) == [("train", "worse", "ok", "unschedulable")]
    found = changed(tmp_path, {}, {".kqlint.yaml": ""})
    assert verdicts(found) == [("train", "neither", "unschedulable", "unknown")]


def test_a_new_object_counts_only_if_it_is_stopped_and_a_removed_one_is_no_fault(tmp_path):
    after = {"old.yaml": None, "new.yaml": stream(job("fine"), job("large", 9), job("held", queue=None, suspend=True))}
    found = changed(
        tmp_path, {"queues.yaml": queues(), "node.yaml": node(), "old.yaml": job("old")}, after, "--closed-world"
    )
    assert verdicts(found) == [
        ("large", "worse", None, "unadmittable"),
        ("held", "neither", None, "unadmittable"),
        ("old", "neither", "ok", None),
    ]
    assert found["summary"] == {"objects": 7, "added": 3, "removed": 1}


def test_a_move_to_another_flavor_or_to_borrowing_is_listed_and_fails_nothing(tmp_path):
    def files(a100, t4):
        mine = cluster_queue(cohort="all", quotas={"a100": {"nominalQuota": a100, "borrowingLimit": 0}, "t4": t4})
        return {
            "queues.yaml": stream(
                flavor(), flavor("t4"), mine, cluster_queue("lender", 0, "all", {"t4": 8}), local_queue()
            )
        }

    found = changed(tmp_path, files(8, 2) | {"job.yaml": job(gpus=6)}, files(4, 2))
    (move,) = found["moves"]
    assert not found["worse"] and not found["verdicts"]
    assert move["before"] == {"clusterQueue": "gpu", "flavors": {"main": ["a100"]}, "borrows": False}
    assert move["after"] == {"clusterQueue": "gpu", "flavors": {"main": ["t4"]}, "borrows": True}
    assert "Job team/train: flavor a100 -> t4; now depends on borrowing" in run("diff", "HEAD", folder=tmp_path).stdout


def test_reachable_quota_is_unknown_where_the_lenders_are_not_in_view(tmp_path):
    before, after = ({"queues.yaml": stream(flavor(), cluster_queue(gpus=gpus, cohort="far"))} for gpus in (8, 4))
    assert quotas(changed(tmp_path, before, after)) == [("gpu", "8", None, "4", None)]


def test_a_file_that_stops_parsing_is_worse_and_deletes_nothing(tmp_path):
    before = {"queues.yaml": stream(flavor(), cluster_queue()), "local.yaml": local_queue(), "job.yaml": job()}
    found = changed(tmp_path, before, {"local.yaml": "apiVersion: kueue.x-k8s.io/v1beta2\nkind: LocalQueue\nspec: [\n"})
    assert found["worse"] and not found["deletedReferences"]
    assert [(each["rule"], each["file"]) for each in found["fileFaults"]] == [("invalid-yaml", "local.yaml")]
    assert not diff(commit(tmp_path))["worse"]


def test_moving_and_reordering_files_changes_nothing(tmp_path):
    before = {"queues.yaml": queues(), "jobs.yaml": stream(job("a", 9), job("b"))}
    after = {
        "queues.yaml": None,
        "jobs.yaml": None,
        "q/all.yaml": queues(),
        "j/new.yaml": stream(job("b"), job("a", 9)),
    }
    assert is_empty(changed(tmp_path, before, after))


def test_namesakes_in_other_folders_are_not_mixed_up(tmp_path):
    before = {
        f"{site}/{name}": text
        for site in ("dev", "prod")
        for name, text in [("q.yaml", queues()), ("j.yaml", job(gpus=6))]
    }
    found = changed(tmp_path, before, {"prod/q.yaml": queues(4)})
    assert [(each["file"], each["after"]) for each in found["verdicts"]] == [("prod/j.yaml", "unadmittable")]
    assert [each["file"] for each in found["quotas"]] == ["prod/q.yaml"]


@pytest.mark.parametrize(("arguments", "contexts"), [((), [["prod"]]), (("--cluster", "dev"), [])])
def test_each_cluster_is_compared_with_itself(tmp_path, arguments, contexts):
    config = "clusters: {dev: {paths: [jobs/, dev/]}, prod: {paths: [jobs/, prod/]}}"
    before = {".kqlint.yaml": config, "jobs/j.yaml": job(gpus=6), "dev/q.yaml": queues(), "prod/q.yaml": queues()}
    found = changed(tmp_path, before, {"prod/q.yaml": queues(4)}, *arguments)
    assert [each["contexts"] for each in found["verdicts"]] == contexts


@needs("kustomize")
def test_a_change_to_a_base_is_listed_once_for_the_overlays_that_it_hits(tmp_path):
    before = {
        "base/kustomization.yaml": "resources: [q.yaml, j.yaml]",
        "base/q.yaml": queues(),
        "base/j.yaml": job(gpus=6),
    }
    before |= {f"{name}/kustomization.yaml": "resources: [../base]" for name in ("dev", "test")}
    before["prod/kustomization.yaml"] = "resources: [../base]\npatches: [{path: more.yaml}]"
    before["prod/more.yaml"] = cluster_queue(gpus=16)
    found = changed(tmp_path, before, {"base/q.yaml": queues(4)})
    assert [(each["file"], each["contexts"]) for each in found["verdicts"]] == [("base/j.yaml", ["dev", "test"])]
    assert [each["contexts"] for each in found["quotas"]] == [["dev", "test"]]


def test_a_path_narrows_the_report_to_what_it_has_a_part_in(tmp_path):
    def team(name, gpus):
        return {f"{name}/q.yaml": stream(cluster_queue(name, gpus), local_queue(to=name, namespace=name))}

    jobs = {"flavor.yaml": flavor(), "jobs.yaml": stream(job("one", 6, namespace="a"), job("two", 6, namespace="b"))}
    found = changed(tmp_path, jobs | team("a", 8) | team("b", 8), team("a", 4) | team("b", 4), "a")
    assert verdicts(found) == [("one", "worse", "unknown", "unadmittable")]
    assert quotas(found) == [("a", "8", "8", "4", "4")]
    write_files(tmp_path, {"new/job.yaml": job("three", 9, namespace="a")})
    assert verdicts(diff(tmp_path, "new")) == [("three", "worse", None, "unadmittable")]


def test_what_could_not_be_judged_is_said(tmp_path):
    changed(tmp_path, {"job.yaml": job()}, {})
    text = run("diff", "HEAD", folder=tmp_path).stdout
    assert re.search(r"no verdict or quota changed\nNot judged:\n +1  a LocalQueue", text)


def test_names_stay_text_in_markdown(tmp_path):
    odd = "<img src=x> `a` **b** [c](d) @e |\n# f"
    commit(tmp_path, {"a|b`/q.yaml": queues(), "c/q.yaml": queues()})
    write_files(tmp_path, {"a|b`/q.yaml": queues(4), "c/q.yaml": queues(2), "j.yaml": job(odd).encode()})
    text = run("diff", "HEAD", "--format", "markdown", folder=tmp_path).stdout
    html = MarkdownIt("commonmark").enable("table").render(text)
    assert r"<code>Job team/&lt;img src=x&gt; `a` **b** [c](d) @e |\n# f</code>" in html
    assert "<td><code>gpu (a|b`/q.yaml)</code></td>" in html and "<td>8 → 4</td>" in html
    assert not re.search("<img|<a |<h1|@", re.sub("<code>.*?</code>", "", html))


def test_markdown_fits_in_a_comment(tmp_path):
    jobs = stream(*(job(f"job-{number}", 6) for number in range(60)))
    changed(tmp_path, {"q.yaml": queues(), f"{'d' * 200}/{'e' * 200}/{'f' * 200}/j.yaml": jobs}, {"q.yaml": queues(4)})
    text = run("diff", "HEAD", "--format", "markdown", folder=tmp_path).stdout
    assert len(text) < 65_536
    assert (
        text.startswith("### kqlint: 60 objects worse off")
        and text.count("- **`Job") + int(re.search(r"And (\d+) more", text)[1]) == 60
    )
