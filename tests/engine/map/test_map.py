import json
import re

import pytest

from kqlint.report.map_mermaid import MOST_CHARACTERS, MOST_EDGES
from tests.engine.map.projects import POOL, cluster_queue, cohort, flavor, job, local_queue, many_queues, queues, stream
from tests.support import ROOT, needs, run, write_files


def drawn(folder, files, *arguments, stdin=None):
    write_files(folder, {".kqlint.yaml": POOL} | files)
    result = run("map", *arguments, folder=folder, stdin=stdin)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def nodes(folder, files, *arguments, stdin=None):
    return json.loads(drawn(folder, files, "--format", "json", *arguments, stdin=stdin))["nodes"]


def chains(found):
    """Each leaf with all above it, top first. A state other than ok follows its name."""

    def chain(node):
        above = f"{chain(found[node['parent']])} > " if node["parent"] is not None else ""
        return above + node["name"] + ("" if node["state"] == "ok" else f":{node['state']}")

    parents = {node["parent"] for node in found}
    return [chain(node) for node in found if node["id"] not in parents and node["kind"] != "ResourceFlavor"]


def amounts(found, name):
    (node,) = [node for node in found if node["name"] == name]
    return [(each["own"], each["lendable"], each["borrowable"], each["largestJob"]) for each in node["quotas"]]


def test_the_example_is_drawn_with_bars_numbers_and_its_broken_link_in_red():
    text = run("map", "examples", folder=ROOT).stdout
    assert re.search(r"a100  nvidia.com/gpu  ████▒▒▒▒░░░░░░░░ +8 +4 +8 +16\n", text)
    assert "✓ Job research/finetune: ok on a100, borrowing\n" in text
    assert "✗ LocalQueue vision/trainnig: does not exist\n└─ ✗ Job vision/evaluate: unadmittable\n" in text
    assert (
        "\x1b[1;31mLocalQueue vision/trainnig" in run("map", folder=ROOT / "examples", env={"FORCE_COLOR": "1"}).stdout
    )


def test_the_largest_job_is_what_the_admit_gate_admits(tmp_path):
    mine = cluster_queue(cohort="low", quotas={"a100": {"nominalQuota": 4, "lendingLimit": 1}})
    other = cluster_queue("other", cohort="top", quotas={"a100": {"nominalQuota": 10, "lendingLimit": 6}})
    objects = [flavor(), cohort("low", "top", gpus=3), mine, other, local_queue(), job("most", 13), job("over", 14)]
    found = nodes(tmp_path, {"all.yaml": stream(*objects)})
    assert chains(found) == [
        "top > other",
        "top > low > gpu > main > most",
        "top > low > gpu > main > over:unadmittable",
    ]
    assert amounts(found, "gpu") == [("4", "1", "9", "13")]
    assert amounts(found, "other") == [("10", "6", "4", "14")]


@pytest.mark.parametrize(
    ("queue", "expected"),
    [
        (cluster_queue(cohort="far"), ("8", "8", None, None)),
        (cluster_queue(gpus="${GPUS}"), (None, "0", "0", None)),
        (cluster_queue(stopPolicy="Hold"), ("8", "0", "0", "0")),
        (cluster_queue(namespaceSelector=None), ("8", "0", "0", "0")),
    ],
)
def test_no_largest_job_is_promised_that_is_unknown_or_cannot_be_admitted(tmp_path, queue, expected):
    assert amounts(nodes(tmp_path, {"all.yaml": stream(flavor(), queue)}), "gpu") == [expected]


@pytest.mark.parametrize(
    ("objects", "arguments", "expected"),
    [
        ([job()], [], ["main:unseen > train:unknown"]),
        ([job()], ["--closed-world"], ["main:missing > train:unadmittable"]),
        ([local_queue(), job()], ["--closed-world"], ["gpu:missing > main:inactive > train:unadmittable"]),
        ([cluster_queue(gpus=-1), local_queue()], [], ["gpu:rejected > main:inactive"]),
        ([flavor(), cluster_queue(), local_queue(), job(parallelism="x")], [], ["gpu > main > train:rejected"]),
        ([job(queue=None)], [], ["train"]),
    ],
)
def test_each_object_hangs_from_what_it_names_even_where_that_is_broken(tmp_path, objects, arguments, expected):
    assert chains(nodes(tmp_path, {"all.yaml": stream(*objects)}, *arguments)) == expected


def test_a_missing_flavor_is_marked_and_its_cause_told_once(tmp_path):
    text = drawn(tmp_path, {"all.yaml": stream(cluster_queue(), local_queue(), job())}, "--closed-world")
    assert re.search(r"a100 \(does not exist\)  nvidia.com/gpu .* none\n", text)
    assert text.count("names ResourceFlavor a100") == 1


@pytest.mark.parametrize("cycle", [[cohort("a", "a")], [cohort("a", "b"), cohort("b", "a")]])
def test_a_cycle_of_cohorts_is_drawn_once_and_broken(tmp_path, cycle):
    found = nodes(tmp_path, {"all.yaml": stream(flavor(), *cycle, cluster_queue(cohort="a"))})
    assert [node["broken"] for node in found if node["kind"] != "ResourceFlavor"] == [True] * (len(cycle) + 1)


def test_namesakes_get_their_own_trees_and_files(tmp_path):
    def site(gpus):
        return stream(flavor(), cluster_queue(gpus=gpus, cohort="all"), cluster_queue("b", 1, "all"), local_queue())

    files = {"dev/q.yaml": site(2), "prod/q.yaml": site(8), "dev/j.yaml": job(gpus=6), "prod/j.yaml": job(gpus=6)}
    assert chains(nodes(tmp_path, files)) == [
        *("all > b", "all > gpu > main > train:unadmittable"),
        *("all > b", "all > gpu > main > train"),
    ]
    assert "ClusterQueue gpu (prod/q.yaml)" in drawn(tmp_path, files)


def test_each_cluster_is_drawn_apart(tmp_path):
    config = POOL + "clusters: {dev: {paths: [jobs/, dev/]}, prod: {paths: [jobs/, prod/]}}"
    files = {".kqlint.yaml": config, "jobs/j.yaml": job(gpus=6), "dev/q.yaml": queues(4), "prod/q.yaml": queues()}
    assert chains(nodes(tmp_path, files)) == ["gpu > main > train:unadmittable", "gpu > main > train"]
    assert chains(nodes(tmp_path, files, "--cluster", "prod")) == ["gpu > main > train"]
    assert "ClusterQueue gpu (dev)" in drawn(tmp_path, files)


@needs("kustomize")
def test_each_overlay_is_drawn_apart(tmp_path):
    files = {"base/kustomization.yaml": "resources: [all.yaml]", "base/all.yaml": queues(4) + stream(job(gpus=6))}
    files |= {"dev/kustomization.yaml": "resources: [../base]", "prod/more.yaml": cluster_queue(gpus=8)}
    files["prod/kustomization.yaml"] = "resources: [../base]\npatches: [{path: more.yaml}]"
    found = nodes(tmp_path, files)
    assert chains(found) == ["gpu > main > train:unadmittable", "gpu > main > train"]
    assert [node["verdict"]["context"] for node in found if node["kind"] == "Job"] == ["dev", "prod"]


def test_a_path_draws_what_is_above_below_and_beside_it(tmp_path):
    files = {
        "mine.yaml": stream(cluster_queue(cohort="all")),
        "rest.yaml": stream(flavor(), cluster_queue("b", 1, "all"), cluster_queue("apart"), local_queue("of-b", "b")),
        "jobs.yaml": stream(local_queue(), job()),
    }
    assert chains(nodes(tmp_path, files, "mine.yaml")) == ["all > b", "all > gpu > main > train"]
    assert chains(nodes(tmp_path, files, "-", stdin=job("piped"))) == ["all > b", "all > gpu > main > piped"]


def test_the_snapshot_gives_the_queues_that_the_project_does_not_define(tmp_path):
    snapshot = "apiVersion: kqlint/v1\nkind: Snapshot\n" + queues(4) + stream(cluster_queue("theirs"))
    files = {
        ".kqlint.yaml": POOL + "snapshot: cluster.yaml",
        "cluster.yaml": snapshot,
        "j.yaml": stream(cluster_queue(), job()),
    }
    found = nodes(tmp_path, files)
    assert [chain for chain in chains(found) if "train" in chain or "theirs" in chain] == [
        "gpu > main > train",
        "theirs",
    ]
    assert amounts(found, "gpu") == [("8", "0", "0", "8")]


def test_only_workloads_that_are_fine_are_cut_short(tmp_path):
    text = drawn(tmp_path, {"all.yaml": queues() + stream(*(job(f"a{n}") for n in range(20)), job("z", 9))})
    assert "Job team/z: unadmittable" in text and "└─ and 8 more: 8 ok\n" in text


def test_without_nodes_a_workload_is_still_shown_as_admitted(tmp_path):
    text = drawn(tmp_path, {".kqlint.yaml": "", "all.yaml": queues() + stream(job())})
    assert "? Job team/train: admitted on a100; nodes unknown\n" in text and "no nodes are in view" in text


def test_an_empty_or_unreadable_project_is_not_drawn_as_a_healthy_one(tmp_path):
    assert "Mapped nothing" in drawn(tmp_path, {})
    assert "q.yaml:" in drawn(tmp_path, {"q.yaml": "apiVersion: v1\nkind: Pod\nspec: [\n"})


def test_mermaid_has_the_tree_and_its_broken_links_in_red():
    text = run("map", "--format", "mermaid", folder=ROOT / "examples").stdout
    names = dict(re.findall(r'(n\d+)\W+"\w+ ([\w/]+)', text))
    edges = [(names[start], names[end]) for start, end in re.findall(r"(n\d+) -[-.]+> (n\d+)", text)]
    red = [edges[int(number)] for number in re.search(r"linkStyle (\S+)", text)[1].split(",")]
    assert {("labs", "research"), ("research", "a100"), ("research", "research/training")} <= set(edges)
    assert red == [("research/training", "research/train"), ("vision/trainnig", "vision/evaluate")]
    assert "a100: ▒▒▒▒▒░░░ 8 nvidia.com/gpu of its own<br>largest job: 12 nvidia.com/gpu" in text


def test_names_stay_text_in_mermaid_and_the_terminal(tmp_path):
    files = {"j.yaml": job('a"]\n```\n<b>%%{x}%% \x1b[2J', queue=None).encode()}
    text = drawn(tmp_path, files, "--format", "markdown")
    shown = text.replace("#92;#8203;", "#92;")
    assert "#92;n" not in text
    assert '("Job team/a#34;#93;#92;n#96;#96;#96;#92;n#60;b#62;#37;#37;#123;x#125;#37;#37; #92;x1b#91;2J<br>' in shown
    assert "\x1b" not in drawn(tmp_path, files)


def test_a_large_map_stays_within_what_mermaid_draws_and_still_counts_every_workload(tmp_path):
    text = drawn(tmp_path, many_queues(200), "--format", "mermaid")
    assert len(text) <= MOST_CHARACTERS and text.count("->") <= MOST_EDGES
    assert text.count('["ClusterQueue team-') == 200
    assert sum(map(int, re.findall(r"(\d+) (?:ok|unadmittable)", text))) == 400


@pytest.mark.parametrize(
    ("name", "start"), [("m.html", "<!doctype"), ("m.md", "```mermaid"), ("m.txt", "ClusterQueue")]
)
def test_the_ending_of_the_output_picks_the_format(tmp_path, name, start):
    drawn(tmp_path, {"q.yaml": queues()}, "-o", name)
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
