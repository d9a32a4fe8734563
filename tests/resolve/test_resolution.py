"""What a name means where it is defined more than once."""

import pytest

from tests.resolve.objects import (
    QUEUE_LINE,
    cluster_queue,
    errors,
    flavor,
    gaps,
    job,
    local_queue,
    queues,
    said,
    together,
    too_big,
)
from tests.support import check_project

LABS = "cohortName: labs\n  preemption: {reclaimWithinCohort: Any}"


def test_the_same_file_is_nearer_than_the_same_folder(tmp_path):
    files = {"job.yaml": together(job(4), queues(gpus=2)), "queues.yaml": queues(gpus=8)}
    assert said(check_project(tmp_path, files)) == [too_big()]


def test_the_deepest_shared_folder_wins(tmp_path):
    files = {f"{name}/jobs/job.yaml": job(4) for name in ("east", "west")}
    files |= {"east/queues/q.yaml": queues(gpus=2), "west/queues/q.yaml": queues(gpus=8), "q.yaml": queues(gpus=1)}
    assert said(check_project(tmp_path, files)) == [too_big("east/jobs/job.yaml")]


def test_each_hop_is_measured_from_the_object_that_holds_the_name(tmp_path):
    files = {
        "team/job.yaml": job(4),
        "team/sample.yaml": together(cluster_queue(gpus=8), flavor()),
        "platform/local.yaml": local_queue(),
        "platform/pool.yaml": together(cluster_queue(gpus=2), flavor()),
    }
    assert said(check_project(tmp_path, files)) == [too_big("team/job.yaml")]


def test_a_nearer_definition_in_another_namespace_does_not_count(tmp_path):
    files = {"a/job.yaml": job(4), "a/q.yaml": queues(gpus=8, namespace="speech"), "b/q.yaml": queues(gpus=2)}
    assert said(check_project(tmp_path, files)) == [too_big("a/job.yaml")]


def test_a_rejected_definition_hides_farther_ones(tmp_path):
    files = {"a/job.yaml": job(), "a/q.yaml": queues(more="cohort: labs"), "b/q.yaml": queues()}
    [finding] = check_project(tmp_path, files)["findings"]
    assert (finding["rule"], finding["file"], finding["line"]) == ("unknown-field", "a/q.yaml", 15)
    assert "train" in [each["name"] for each in finding["affects"]]


@pytest.mark.parametrize(("gpus", "expected"), [(4, []), (9, [too_big()])])
@pytest.mark.parametrize("quotas", [(2, 8), (8, 2)])
def test_a_finding_stands_only_if_it_holds_under_each_alternative(tmp_path, quotas, gpus, expected):
    files = {"job.yaml": job(gpus), "one.yaml": queues(gpus=quotas[0]), "two.yaml": queues(gpus=quotas[1])}
    assert said(check_project(tmp_path, files)) == expected


def test_a_broken_alternative_is_its_own_fault_and_not_the_jobs(tmp_path):
    files = {"job.yaml": job(), "one.yaml": queues(more="cohort: labs"), "two.yaml": queues()}
    [finding] = check_project(tmp_path, files)["findings"]
    assert finding["file"] == "one.yaml"
    assert "train" not in [each["name"] for each in finding["affects"]]


def test_a_job_too_big_for_each_of_very_many_alternatives_is_still_reported(tmp_path):
    files = {f"clusters/c{number}/q.yaml": queues() for number in range(100)}
    assert said(check_project(tmp_path, files | {"job.yaml": job(9)})) == [too_big()]


def test_two_definitions_in_one_file_clash_and_the_later_counts(tmp_path):
    report = check_project(tmp_path, {"job.yaml": job(4), "q.yaml": together(cluster_queue(gpus=8), queues(gpus=2))})
    assert said(report) == [too_big(), ("warning", "duplicate-object", "q.yaml", 19)]


@pytest.mark.parametrize(("gpus", "expected"), [(6, []), (7, [too_big()])])
def test_a_cohort_never_counts_both_of_two_alternatives(tmp_path, gpus, expected):
    lenders = {f"lender{size}.yaml": cluster_queue("lender", size, more=LABS) for size in (3, 4)}
    assert said(check_project(tmp_path, lenders | {"job.yaml": job(gpus), "q.yaml": queues(2, more=LABS)})) == expected


def test_a_cohort_counts_no_member_that_sits_nearer_to_a_rival(tmp_path):
    files = {f"{name}/q.yaml": queues(2, more=LABS) for name in ("east", "west")}
    files |= {f"{name}/job.yaml": job(6) for name in ("east", "west")}
    files |= {"shared.yaml": cluster_queue("small", 1, more=LABS), "west/lender.yaml": cluster_queue("big", more=LABS)}
    assert said(check_project(tmp_path, files)) == [too_big("east/job.yaml")]


def test_a_queue_alone_in_its_cohort_may_borrow_any_amount_until_queues_are_complete(tmp_path):
    assert said(check_project(tmp_path, {"job.yaml": job(64), "q.yaml": queues(2, more=LABS)})) == []
    assert said(check_project(tmp_path, {".kqlint.yaml": "complete: [ClusterQueue]"})) == [too_big()]


@pytest.mark.parametrize(("gpus", "expected"), [(5, []), (6, [too_big()])])
def test_only_its_borrowing_limit_bounds_a_queue_alone_in_its_cohort(tmp_path, gpus, expected):
    limited = queues(2, more=f"      borrowingLimit: 3\n  {LABS}")
    assert said(check_project(tmp_path, {"job.yaml": job(gpus), "q.yaml": limited})) == expected


@pytest.mark.parametrize(
    "more",
    [{".kqlint.yaml": "external: {ClusterQueue: [spare]}"}, {"t.yaml": cluster_queue("spare", more="cohortName: $C")}],
)
def test_a_cohort_that_may_have_more_members_has_unknown_room(tmp_path, more):
    files = {"job.yaml": job(9), "q.yaml": together(queues(2, more=LABS), cluster_queue("lender", 2, more=LABS))}
    assert said(check_project(tmp_path, files)) == [too_big()]
    assert said(check_project(tmp_path, more)) == []


@pytest.mark.parametrize(("ours", "theirs"), [(None, "research"), ("research", None), (None, None)])
def test_no_namespace_means_any_namespace(tmp_path, ours, theirs):
    files = {"job.yaml": job(9, namespace=ours), "q.yaml": queues(namespace=theirs)}
    assert said(check_project(tmp_path, files)) == [too_big()]


def test_a_job_with_no_namespace_may_use_the_queue_of_any(tmp_path):
    other = together(cluster_queue("large", 16), local_queue(namespace="speech", leads_to="large"))
    assert (
        said(check_project(tmp_path, {"job.yaml": job(9, namespace=None), "q.yaml": together(queues(), other)})) == []
    )


def test_the_option_or_the_config_gives_a_namespace(tmp_path):
    lost = [("local-queue-not-found", "job.yaml", QUEUE_LINE)]
    files = {"job.yaml": job(namespace=None), "q.yaml": queues()}
    assert errors(check_project(tmp_path, files, namespace="speech")) == lost
    assert errors(check_project(tmp_path, {".kqlint.yaml": "namespace: speech"})) == lost
    assert errors(check_project(tmp_path, namespace="research")) == []


@pytest.mark.parametrize(
    ("kind", "spec"),
    [
        ("LimitRange", "{limits: [{type: Container, max: {nvidia.com/gpu: 1}}]}"),
        ("ResourceQuota", "{hard: {requests.nvidia.com/gpu: 1}}"),
    ],
)
def test_a_limit_with_no_namespace_binds_nothing(tmp_path, kind, spec):
    def limit(where):
        return {"limit.yaml": f"apiVersion: v1\nkind: {kind}\nmetadata: {{name: cap{where}}}\nspec: {spec}\n"}

    jobs = {"job.yaml": job(2, queue=None), "anywhere.yaml": job(2, queue=None, namespace=None)}
    assert said(check_project(tmp_path, jobs | limit(""))) == []
    assert [each[1] for each in errors(check_project(tmp_path, limit(", namespace: research")))] == ["job.yaml"]


def test_an_unlisted_namespace_has_unknown_labels(tmp_path):
    choosy = queues().replace("namespaceSelector: {}", "namespaceSelector: {matchLabels: {team: vision}}")
    report = check_project(tmp_path, {"job.yaml": job(), "q.yaml": choosy})
    assert said(report) == []
    assert "labels are unknown" in gaps(report)
    listed = check_project(tmp_path, {"ns.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: research}\n"})
    assert [each[0] for each in errors(listed)] == ["namespace-not-selected"]


CLUSTERS = {
    ".kqlint.yaml": "clusters:\n  small: {paths: [jobs/, far/]}\n  large: {paths: [jobs/job.yaml, near.yaml]}\n",
    "jobs/job.yaml": job(4),
    "far/away/q.yaml": queues(gpus=2),
    "near.yaml": queues(gpus=8),
}


def test_clusters_replace_nearness(tmp_path):
    report = check_project(tmp_path, CLUSTERS)
    assert said(report) == [too_big("jobs/job.yaml")]
    assert report["findings"][0]["contexts"] == ["small"]


def test_one_cluster_can_be_picked(tmp_path):
    assert said(check_project(tmp_path, CLUSTERS, cluster="large")) == []
    assert said(check_project(tmp_path, cluster="small")) == [too_big("jobs/job.yaml")]


def test_a_fault_in_several_clusters_is_reported_once(tmp_path):
    [finding] = check_project(tmp_path, CLUSTERS | {"jobs/job.yaml": job(9)})["findings"]
    assert finding["contexts"] == ["large", "small"]


def test_a_fault_under_every_configuration_is_not_passed_over_in_silence(tmp_path):
    settings = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\nintegrations: {frameworks: [%s]}\n"
    files = {"job.yaml": job(9), "q.yaml": queues(), "a/c.yaml": settings % "pod", "b/c.yaml": settings % "batch/job"}
    report = check_project(tmp_path, files, "job.yaml")
    assert said(report) == []
    assert "a different fault under each" in gaps(report)


def test_classes_that_many_examples_define_do_not_multiply_the_alternatives(tmp_path):
    runtime = "apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: class-%d}\nhandler: runc\n"
    copies = {f"{folder}/{number}.yaml": runtime % number for folder in "ab" for number in range(9)}
    held = job(pod="schedulingGates: [{name: review}]")
    report = check_project(tmp_path, {"job.yaml": held, "q.yaml": queues(), **copies}, "job.yaml")
    assert [each[0] for each in said(report)] == ["warning"]
    assert "combinations" not in gaps(report)


def test_policies_that_many_clusters_define_do_not_hide_a_fault(tmp_path):
    policy = "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: p%d}\nspec: {rules: []}\n"
    files = {
        f"policies/{cluster}.yaml": together(*(policy % number for number in range(6) if number != cluster))
        for cluster in range(6)
    }
    report = check_project(tmp_path, files | {"team/job.yaml": job(9), "team/q.yaml": queues()}, "team/job.yaml")
    assert [each[:2] for each in said(report)] == [("error", "quota-exceeded")]


def test_an_example_with_its_own_nodes_does_not_get_those_that_its_neighbours_vie_over(tmp_path):
    def node(name, gpus):
        room = f"{{cpu: 8, memory: 8Gi, pods: 9, nvidia.com/gpu: {gpus}}}"
        return f"apiVersion: v1\nkind: Node\nmetadata: {{name: {name}}}\nstatus: {{allocatable: {room}}}\n"

    files = {
        "own.yaml": together(job(4, queue=""), node("small", 2)),
        "a.yaml": node("big", 8),
        "b.yaml": node("big", 8),
    }
    assert [each[2:] for each in said(check_project(tmp_path, files, "own.yaml"))] == [("own.yaml", 16)]
    (tmp_path / "b.yaml").unlink()
    assert said(check_project(tmp_path, {}, "own.yaml")) == []
