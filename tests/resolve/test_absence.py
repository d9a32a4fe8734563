"""A name that resolves nowhere."""

import pytest

from kqlint.text.near_miss import could_become, is_near_miss
from tests.resolve.objects import (
    FLAVOR_LINE,
    KUEUE,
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
)
from tests.support import check_project

NO_QUEUE = ("local-queue-not-found", "job.yaml", QUEUE_LINE)
NO_FLAVOR = ("flavor-not-found", "pool.yaml", FLAVOR_LINE)
CHECK = f"{KUEUE}kind: AdmissionCheck\nmetadata: {{name: budget}}\nspec: {{controllerName: example.com/budget}}\n"


def generator(name):
    rule = f"{{name: add, generate: {{kind: LocalQueue, name: '{name}', namespace: '{{{{request.name}}}}'}}}}"
    return f"apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {{name: queues}}\nspec: {{rules: [{rule}]}}\n"


@pytest.mark.parametrize("pattern", ["burst", "bu*", "research/burst", "'*/burst'"])
def test_an_external_name_exists_even_where_its_kind_is_complete(tmp_path, pattern):
    config = f"complete: [LocalQueue]\nexternal: {{LocalQueue: [{pattern}]}}\n"
    report = check_project(tmp_path, {".kqlint.yaml": config, "job.yaml": job(99, "burst"), "q.yaml": queues()})
    assert said(report) == []
    assert "exists outside the project" in gaps(report)


def test_an_external_name_of_another_namespace_does_not_count(tmp_path):
    files = {".kqlint.yaml": "external: {LocalQueue: [speech/burst]}", "job.yaml": job(1, "burst"), "q.yaml": queues()}
    assert errors(check_project(tmp_path, files)) == [NO_QUEUE]


def test_a_name_of_a_complete_kind_is_an_error_whatever_may_define_it(tmp_path):
    files = {".kqlint.yaml": "complete: [LocalQueue]", "job.yaml": job(), "q.yaml": local_queue("${NAME}")}
    assert errors(check_project(tmp_path, files)) == [NO_QUEUE]


@pytest.mark.parametrize(
    "opaque",
    [
        {"more.yaml": local_queue("${NAME}")},
        {"more.yaml": generator("{{request.name}}")},
        {"kustomization.yaml": "resources: [https://git.example/queues, job.yaml]"},
    ],
)
def test_something_opaque_as_near_as_the_evidence_makes_it_a_warning(tmp_path, opaque):
    report = check_project(tmp_path, {"job.yaml": job(queue="trainng"), "q.yaml": queues()} | opaque)
    assert said(report) == [("warning", *NO_QUEUE)]


@pytest.mark.parametrize(
    "opaque",
    [
        {"far/more.yaml": together(local_queue("${NAME}"))},
        {"far/more.yaml": generator("{{request.name}}")},
        {"far/kustomization.yaml": "resources: [https://git.example/queues]"},
        {"team/more.yaml": local_queue("${TEAM}-burst")},
        {"team/more.yaml": local_queue("${NAME}", namespace="speech")},
    ],
)
def test_something_opaque_that_is_farther_or_cannot_define_it_leaves_the_error(tmp_path, opaque):
    report = check_project(tmp_path, {"team/job.yaml": job(queue="trainng"), "team/q.yaml": queues()} | opaque)
    assert errors(report) == [("local-queue-not-found", "team/job.yaml", QUEUE_LINE)]


@pytest.mark.parametrize("definition", [generator("burst"), local_queue("burst", namespace="${TEAM}")])
def test_a_template_or_generator_with_a_literal_name_defines_it(tmp_path, definition):
    files = {"job.yaml": job(queue="burst"), "q.yaml": queues(), "far/away/made.yaml": definition}
    assert said(check_project(tmp_path, files)) == []


def test_a_slip_for_a_generated_name_is_an_error(tmp_path):
    report = check_project(tmp_path, {"job.yaml": job(queue="trainng"), "policy.yaml": generator("training")})
    assert errors(report) == [NO_QUEUE]
    assert "did you mean `training`" in report["findings"][0]["help"]


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        (job(queue="trainng", namespace=None), "did you mean `training`"),
        (job(queue="pool", namespace=None), "`pool` is a ClusterQueue: use `training`"),
        (job(namespace="speech"), "run this in research"),
        (job(queue="weekend"), "use `training`"),
    ],
)
def test_a_queue_that_the_project_plainly_manages_is_an_error_whose_help_names_external(tmp_path, wrong, advice):
    report = check_project(tmp_path, {"job.yaml": wrong, "queues/q.yaml": queues()})
    assert errors(report) == [NO_QUEUE]
    assert advice in report["findings"][0]["help"]
    assert "external: {LocalQueue:" in report["findings"][0]["help"]


def test_a_flavor_is_an_error_where_the_queues_other_names_resolve_beside_it(tmp_path):
    pool = cluster_queue(more="admissionChecksStrategy: {admissionChecks: [{name: budget}]}")
    assert said(check_project(tmp_path, {"pool.yaml": pool, "far/check.yaml": CHECK})) == [("warning", *NO_FLAVOR)]
    assert said(check_project(tmp_path, {"check.yaml": CHECK})) == [("error", *NO_FLAVOR)]


def test_a_name_that_only_a_kueue_object_gives_is_a_warning(tmp_path):
    assert said(check_project(tmp_path, {"q.yaml": local_queue()})) == [
        ("warning", "cluster-queue-not-found", "q.yaml", 7)
    ]


def test_a_name_with_no_evidence_is_not_judged(tmp_path):
    report = check_project(tmp_path, {"job.yaml": job(queue="weekend", namespace="speech"), "q.yaml": queues()})
    assert said(report) == []
    assert "a LocalQueue that is named is not in view" in gaps(report)


def test_one_added_word_counts_only_for_a_flavor_that_nothing_else_uses(tmp_path):
    files = {"pool.yaml": cluster_queue(flavor="spot"), "flavors/spot.yaml": flavor("spot-flavor")}
    assert said(check_project(tmp_path, files)) == [("error", *NO_FLAVOR)]
    user = {"user.yaml": cluster_queue("other", flavor="spot-flavor")}
    assert said(check_project(tmp_path, user)) == [("warning", *NO_FLAVOR)]


def test_a_dangling_name_that_stops_nothing_is_a_warning(tmp_path):
    unused = flavor(spec="{nodeLabels: {pool: a}, topologyName: racks}")
    report = check_project(tmp_path, {".kqlint.yaml": "complete: [Topology]", "flavor.yaml": unused})
    assert said(report) == [("warning", "topology-not-found", "flavor.yaml", 4)]


@pytest.mark.parametrize(
    "pair",
    ["trainng training", "trianng training", "spto spot", "gpu_queue gpu-queue", "gpuqueue gpu-queue", "mai main"],
)
def test_slips(pair):
    assert is_near_miss(*pair.split())


@pytest.mark.parametrize(
    "pair",
    ["team-a team-b", "cpu-queue gpu-queue", "a100 h100", "queue-1 queue-2", "team-east team-west", "btach batchy"],
)
def test_siblings_and_strangers(pair):
    assert not is_near_miss(*pair.split())


@pytest.mark.parametrize(
    ("template", "fits"),
    [("${A}", True), ("{{ a }}-queue", True), ("TEAM_NAME-queue", True), ("${A}-pool", False), ("cq-<a>", False)],
)
def test_a_placeholder_name_can_become_only_what_its_fixed_text_allows(template, fits):
    assert could_become(template, "vision-queue") is fits


@pytest.mark.parametrize(("name", "expected"), [("burst", []), ("{{ .name }}", [("warning", *NO_QUEUE)])])
@pytest.mark.parametrize("chart", [{}, {"Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}"}])
def test_a_template_that_cannot_be_read_still_shows_its_names(tmp_path, chart, name, expected):
    unreadable = local_queue(name) + '  more: [{{ fail "no" }}\n  {{ .closing }}\n'
    files = {"job.yaml": job(queue="burst"), "queues/q.yaml": queues(), "more/templates/q.yaml": unreadable}
    assert said(check_project(tmp_path, files | {f"more/{key}": text for key, text in chart.items()})) == expected


def test_a_definition_that_is_not_yaml_is_one_finding(tmp_path):
    broken = queues().replace("  namespaceSelector", "\tnamespaceSelector")
    assert said(check_project(tmp_path, {"q.yaml": broken.encode()})) == [("error", "invalid-yaml", "q.yaml", 5)]


@pytest.mark.parametrize("name", ["kaiwo", "hyperpod-ns-vision-clusterqueue"])
def test_a_cluster_queue_that_a_platform_makes_is_not_judged(tmp_path, name):
    report = check_project(tmp_path, {"q.yaml": local_queue(leads_to=name), "job.yaml": job()})
    assert said(report) == []
    assert "a ClusterQueue that is named is not in view" in gaps(report)
