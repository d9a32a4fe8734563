"""Mutating policies run before validation and before Kueue, on workloads and on their pods."""

import pytest

from tests.cluster.apiserver.policy.objects import (
    QUEUE_LABEL,
    applying,
    as_yaml,
    files,
    gaps,
    job,
    kyverno_cel,
    line_with,
    mutating_policy,
    patching,
    places,
)
from tests.support import check_project, run, write_files

TOLERATE = '[JSONPatch{op: "add", path: "/spec/tolerations/-", value: {"key": "pool", "operator": "Exists"}}]'
CRON_JOB = """\
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly, namespace: lab}
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "app:1", resources: {requests: {cpu: 9}}}]
"""
JOB_SET = """\
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train, namespace: lab}
spec:
  replicatedJobs:
  - name: workers
    template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: "app:1"}]}}}}
"""
POD = """\
apiVersion: v1
kind: Pod
metadata: {name: shell, namespace: lab}
spec: {containers: [{name: main, image: "app:1", resources: {requests: {cpu: 9}}}]}
"""


def queue_of(value):
    return applying(f'Object{{metadata: Object.metadata{{labels: {{"{QUEUE_LABEL}": {value}}}}}}}')


def test_a_job_is_held_to_the_quota_of_the_queue_that_a_policy_gives_it(tmp_path):
    policy = mutating_policy("Job", queue_of('"main"'))
    report = check_project(tmp_path, files(policy, job(cpu=9)))
    assert places(report) == [("error", "quota-exceeded", "job.yaml", 12)]
    related = [(each["file"], each["line"]) for each in report["findings"][0]["related"]]
    assert ("policy.yaml", line_with(policy, "expression")) in related


def test_a_fault_in_a_value_that_a_policy_sets_is_on_the_policys_line(tmp_path):
    policy = mutating_policy("Job", queue_of('"mian"'))
    report = check_project(tmp_path, files(policy, job()), "job.yaml")
    assert places(report) == [("error", "local-queue-not-found", "policy.yaml", line_with(policy, "expression"))]
    assert ("job.yaml", 3) in [(each["file"], each["line"]) for each in report["findings"][0]["related"]]


def test_a_job_keeps_the_labels_that_it_inherits_when_a_policy_adds_one(tmp_path):
    policy = mutating_policy("Job", applying('Object{metadata: Object.metadata{labels: {"team": "a"}}}'))
    written = job().replace("  template:\n", f"  template:\n    metadata: {{labels: {{{QUEUE_LABEL}: mian}}}}\n")
    assert places(check_project(tmp_path, files(policy, written))) == [
        ("error", "local-queue-not-found", "job.yaml", 6)
    ]


@pytest.mark.parametrize(("kind", "workload", "line"), [("Job", CRON_JOB, 11), ("Pod", POD, 4)])
def test_a_cron_jobs_jobs_and_a_bare_pod_get_the_queue_too(kind, workload, line, tmp_path):
    report = check_project(tmp_path, files(mutating_policy(kind, queue_of('"main"')), workload))
    assert places(report) == [("error", "quota-exceeded", "job.yaml", line)]


def test_pods_get_the_toleration_that_their_nodes_need(tmp_path):
    untouched = check_project(tmp_path, files("", job(), nodes=True))
    assert [each["rule"] for each in untouched["findings"]] == ["node-taint-not-tolerated"]
    report = check_project(tmp_path, files(mutating_policy("Pod", patching(TOLERATE)), job(), nodes=True))
    assert (places(report), gaps(report)) == ([], [])


def test_a_policy_on_jobs_changes_the_pods_of_a_job_set(tmp_path):
    patch = '[JSONPatch{op: "add", path: "/spec/template/spec/tolerations", value: [{"operator": "Exists"}]}]'
    report = check_project(tmp_path, files(mutating_policy("Job", patching(patch)), JOB_SET, nodes=True))
    assert (places(report), gaps(report)) == ([], [])


def test_a_finding_stays_on_its_container_when_a_policy_puts_another_before_it(tmp_path):
    patch = '[JSONPatch{op: "add", path: "/spec/template/spec/containers/0", value: {"name": "side", "image": "s"}}]'
    report = check_project(tmp_path, files(mutating_policy("Job", patching(patch)), job(9, f"{QUEUE_LABEL}: main")))
    assert places(report) == [("error", "quota-exceeded", "job.yaml", 12)]


def test_a_policy_may_supply_a_field_that_validation_requires(tmp_path):
    patch = '[JSONPatch{op: "replace", path: "/spec/template/spec/restartPolicy", value: "Never"}]'
    written = job().replace("restartPolicy: Never", "")
    assert [each[0] for each in places(check_project(tmp_path, files("", written)))] == ["error"]
    assert places(check_project(tmp_path, files(mutating_policy("Job", patching(patch)), written))) == []


def test_an_apply_configuration_may_not_set_tolerations(tmp_path):
    atomic = 'Object{spec: Object.spec{tolerations: [Object.spec.tolerations{operator: "Exists"}]}}'
    (finding,) = check_project(tmp_path, files(mutating_policy("Pod", applying(atomic)), job()))["findings"]
    assert finding["message"] == (
        "Job lab/train cannot create its pods, which policy defaults refuses: "
        "its expression fails, as it sets spec.tolerations, which is atomic"
    )
    assert finding["help"].startswith("set it with a JSONPatch")


UNKNOWN_USER = "request.userInfo.username == 'ci'"


@pytest.mark.parametrize(
    "policy",
    [
        mutating_policy("Pod", patching(TOLERATE), matchConditions=[{"name": "who", "expression": UNKNOWN_USER}]),
        mutating_policy("Pod", patching(f"{UNKNOWN_USER} ? {TOLERATE} : []")),
        kyverno_cel(
            "MutatingPolicy", "Pod", mutations=[patching(f"resource.Get('v1', 'a', '', 'b').on ? {TOLERATE} : []")]
        ),
        as_yaml(
            {
                "apiVersion": "mutations.gatekeeper.sh/v1",
                "kind": "Assign",
                "metadata": {"name": "defaults"},
                "spec": {"applyTo": [{"kinds": ["Pod"]}], "location": "spec.tolerations"},
            }
        ),
    ],
    ids=["condition", "expression", "function of Kyverno", "Gatekeeper"],
)
def test_a_mutation_that_cannot_be_evaluated_makes_only_its_fields_unknown(policy, tmp_path):
    report = check_project(tmp_path, files(policy, job(), nodes=True), "job.yaml")
    assert places(report) == []
    (gap,) = gaps(report)
    assert "defaults may change an object in a way that kqlint cannot tell" in gap
    too_large = check_project(tmp_path, files(policy, job(cpu=65), nodes=True), "job.yaml")
    assert places(too_large) == [("error", "pod-too-large", "job.yaml", 12)]


def test_kyvernos_mutating_policy_changes_a_jobs_template_and_so_what_kueue_charges(tmp_path):
    more = 'Object{spec: Object.spec{containers: [Object.spec.containers{name: "main", resources: %s}]}}'
    policy = kyverno_cel("MutatingPolicy", "Pod", mutations=[applying(more % '{"requests": {"cpu": "9"}}')])
    given = files(policy, job(labels=f"{QUEUE_LABEL}: main"))
    expected = [("error", "quota-exceeded", "policy.yaml", line_with(policy, "expression"))]
    assert places(check_project(tmp_path, given)) == expected
    assert places(check_project(tmp_path, given, policies=("policy.yaml",))) == expected


def test_explain_shows_each_mutation(tmp_path):
    policies = (
        mutating_policy("Job", queue_of('"main"')) + "---\n" + mutating_policy("Pod", patching(TOLERATE), name="b")
    )
    write_files(tmp_path, files(policies, job()))
    (tmp_path / ".git").mkdir()
    shown = " ".join(run("explain", "job.yaml", folder=tmp_path).stdout.split())
    assert f'MutatingAdmissionPolicy defaults changes it sets metadata.labels[{QUEUE_LABEL}] to "main"' in shown
    assert 'MutatingAdmissionPolicy b changes its pods sets spec.tolerations[2] to {"key": "pool"' in shown


@pytest.mark.parametrize(
    ("api_version", "kind", "gap"),
    [
        ("constraints.gatekeeper.sh/v1beta1", "K8sRequiredLabels", "a Gatekeeper policy is not run"),
        ("policies.kyverno.io/v1", "ImageValidatingPolicy", "Kyverno's ImageValidatingPolicy is not run"),
    ],
)
def test_a_policy_that_is_not_run_is_counted(api_version, kind, gap, tmp_path):
    policy = as_yaml({"apiVersion": api_version, "kind": kind, "metadata": {"name": "rule"}})
    assert gaps(check_project(tmp_path, files(policy, job()))) == [gap]
