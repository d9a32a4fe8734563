"""A slip is one finding, whose help says what was meant."""

import pytest

from tests.cluster.apiserver.objects import check, job, kueue, only, place, queue


@pytest.mark.parametrize(
    ("text", "rule", "line", "help"),
    [
        (job(spec="paralellism: 2"), "unknown-field", 5, "did you mean parallelism?"),
        (job(pod="nodeselector: {}"), "unknown-field", 9, "did you mean nodeSelector?"),
        (job(container="resources: {limit: {cpu: 1}}"), "unknown-field", 13, "did you mean limits?"),
        (job(spec="nodeSelector: {}"), "unknown-field", 5, "it belongs under spec.template.spec"),
        (job(container="tolerations: []"), "unknown-field", 13, "it belongs under spec.template.spec"),
        (job(container="resources: {cpu: 1}"), "unknown-field", 13, "it belongs under requests or limits"),
        (job(spec="replicas: 2"), "unknown-field", 5, "a Job's number of pods is its parallelism"),
        (
            kueue("ClusterQueue", "{namespaceSelector: {team: a}}"),
            "unknown-field",
            4,
            "if it is a label, it belongs under matchLabels",
        ),
        (queue("cohort: labs"), "unknown-field", 4, "run `kqlint migrate`, which finishes the change to v1beta2"),
        (queue("queueingStrategy: StrictFifo"), "invalid-value", 4, "did you mean StrictFIFO?"),
        (job(container="imagePullPolicy: always"), "invalid-value", 13, "did you mean Always?"),
        (job(container="resources: {limits: {memory: 8gi}}"), "invalid-quantity", 13, "did you mean 8Gi?"),
        (job(container="resources: {limits: {gpu: 1}}"), "invalid-resource-name", 13, "did you mean nvidia.com/gpu?"),
        (job(spec='parallelism: "2"'), "wrong-type", 5, "remove the quotes"),
        (job(pod="nodeSelector: {spot: yes}"), "wrong-type", 9, "put the value in quotes"),
        (kueue("Topology", "{levels: [rack]}"), "wrong-type", 4, 'write `nodeLabel: "rack"`'),
        (kueue("ResourceFlavour"), "api-not-served", 2, "did you mean ResourceFlavor?"),
        (kueue("ResourceFlavor").replace("x-k8s", "k8s"), "api-not-served", 1, "use kueue.x-k8s.io/v1beta2"),
        (job().replace("batch/v1", "apps/v1"), "api-not-served", 1, "use batch/v1"),
        (
            job(labels="kueue.x-k8s.io/podset-required-topology: a.io/rack"),
            "invalid-label",
            3,
            "move it to `annotations`",
        ),
        (
            job(pod="volumes: [{name: scratch}]", container="volumeMounts: [{name: tmp, mountPath: /tmp}]"),
            "volume-not-declared",
            13,
            "use scratch, or add tmp to the pod's volumes",
        ),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_help_says_what_was_meant(text, rule, line, help):
    finding = only(text)
    assert (place(finding), finding["help"]) == (("error", rule, line), help)


def test_a_misspelt_required_field_is_not_also_missing():
    finding = only(job().replace("containers:", "container:"))
    assert (place(finding), finding["help"]) == (("error", "unknown-field", 10), "did you mean containers?")


def test_a_required_field_that_is_missing_is_the_likeliest_guess():
    text = "apiVersion: ray.io/v1\nkind: RayService\nmetadata: {name: serve}\nspec: {rayClusterSpec: {}}\n"
    assert [(each["rule"], each["help"]) for each in check(text)] == [
        ("unknown-field", "did you mean rayClusterConfig?")
    ]


def test_a_field_like_no_other_gets_no_guess():
    assert only(job(spec="zebra: 2"))["help"].startswith("remove it; the fields here are ")


def test_a_command_in_one_string_is_to_be_split_into_words():
    assert "an entry for each word" in only(job(container="command: python train.py"))["help"]


def test_a_missing_cohort_is_one_finding_however_many_limits_need_it():
    cpu = "{name: cpu, nominalQuota: 1, borrowingLimit: 1, lendingLimit: 1}"
    quotas = f"[{cpu}, {{name: memory, nominalQuota: 1, borrowingLimit: 1}}]"
    finding = only(
        queue(f"resourceGroups: [{{coveredResources: [cpu, memory], flavors: [{{name: a, resources: {quotas}}}]}}]")
    )
    assert (place(finding), len(finding["related"])) == (("error", "limit-without-cohort", 4), 2)
