import re
import shutil

import pytest

from tests.cli.support import EXAMPLES
from tests.engine.map.projects import POOL, cluster_queue, flavor, job, local_queue, stream
from tests.support import run, write_files


def rows(*paths, folder=EXAMPLES):
    """The lines, with single spaces."""
    result = run("explain", *paths, folder=folder)
    assert result.exit_code == 0, result.stderr
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_each_flavor_is_tried_in_order_with_why_it_was_passed_over(tmp_path):
    flavors = (
        flavor("other", nodeLabels={"zone": "b"}),
        flavor("tainted", nodeTaints=[{"key": "spot", "effect": "NoSchedule"}]),
        *map(flavor, ("small", "large", "unreached")),
    )
    queue = cluster_queue(quotas={"other": 8, "tainted": 8, "small": 2, "large": 8, "unreached": 8})
    objects = {"queues.yaml": stream(*flavors, queue, local_queue()), ".kqlint.yaml": ""}
    write_files(tmp_path, objects | {"job.yaml": job(gpus=4, pod={"nodeSelector": {"zone": "a"}})})
    assert [row for row in rows("job.yaml", folder=tmp_path) if row.startswith("flavor ")] == [
        "flavor other is ruled out by nodeSelector zone=a",
        "flavor tainted has the taint spot:NoSchedule, which the pods do not tolerate",
        "flavor small has only 2 nvidia.com/gpu of the 4 needed",
        "flavor large has the quota",
    ]


def test_own_and_borrowed_quota_are_told_apart():
    quota = "the queue has 8 of its own, 4 more to borrow from cohort labs"
    assert f"needs 4 nvidia.com/gpu; {quota}" in rows("jobs/ablation.yaml")
    assert f"needs 12 nvidia.com/gpu, and borrows 4; {quota}" in rows("jobs/finetune.yaml")


def test_the_nodes_that_fit_are_named_and_the_others_counted():
    shown = rows("jobs/ablation.yaml")
    assert shown[shown.index("schedule main: 2 of 2 pods can be placed") :][1:3] == [
        "pool a100 (4 nodes): room for 2 pods each",
        "12 nodes: ruled out by accelerator=a100",
    ]


@pytest.mark.parametrize(("name", "largest"), [("ablation", 6), ("train", 3), ("preprocess", 30)])
def test_the_largest_parallelism_is_admitted_and_one_more_is_not(tmp_path, name, largest):
    path = f"jobs/{name}.yaml"
    assert f"the largest parallelism that would be admitted is {largest}" in rows(path)
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    for parallelism in (largest, largest + 1):
        write_files(tmp_path, {path: re.sub(r"(?<=parallelism: )\d+", str(parallelism), (EXAMPLES / path).read_text())})
        assert ("unadmittable" in rows(path, folder=tmp_path)[0]) == (parallelism > largest)


def test_a_stopped_job_ends_with_its_finding_and_says_nothing_twice():
    shown = rows("jobs/train.yaml")
    assert shown[0] == "Job research/train: unadmittable (jobs/train.yaml:1)"
    assert shown[-7].startswith("error Job research/train can never be admitted: it needs 16 nvidia.com/gpu")
    assert shown[-6] == "jobs/train.yaml:23:13 [quota-exceeded]" and shown[-5].startswith("help: lower parallelism")
    assert shown[-4] == "queues no LocalQueue in view in its namespace would admit it"
    assert shown.count("flavor t4 is ruled out by nodeSelector accelerator=a100") == 1


def test_what_is_not_in_view_and_what_cannot_be_read_are_said(tmp_path):
    write_files(tmp_path, {".kqlint.yaml": POOL, "job.yaml": job(), "bad.yaml": "apiVersion: v1\nkind: Pod\nspec: ["})
    shown = "\n".join(rows(folder=tmp_path))
    assert re.search(r"(?m)^not judged a LocalQueue .*not in view; .*kqlint snapshot", shown)
    assert re.search(r"(?m)^bad.yaml:3:\d+: error\[invalid-yaml\]", shown)
    assert shown.endswith("Explained 1 object: 1 unknown")


def test_an_object_with_nothing_to_tell_takes_one_line():
    assert rows("queues/flavors.yaml", "--config", ".without-nodes.yaml")[:4] == [
        "ResourceFlavor cpu: ok (queues/flavors.yaml:1)",
        "ResourceFlavor a100: ok (queues/flavors.yaml:9)",
        "ResourceFlavor t4: ok (queues/flavors.yaml:19)",
        "",
    ]
