"""Kyverno's ClusterPolicy and Policy, and its ValidatingPolicy."""

import json
from textwrap import indent

import pytest

from kqlint.cluster.apiserver.kyverno.anchors import resolve_anchors
from kqlint.cluster.apiserver.kyverno.matching import TriggerResource
from kqlint.cluster.apiserver.kyverno.patterns import mismatch
from kqlint.cluster.apiserver.kyverno.variables import Variables
from kqlint.cluster.apiserver.mutation.merge import strategic_merge
from tests.cluster.apiserver.policy.objects import (
    CLUSTER,
    QUEUE_LABEL,
    TOLERATION,
    as_yaml,
    files,
    gaps,
    job,
    kyverno,
    kyverno_cel,
    line_with,
    places,
)
from tests.support import check_project

OVER_QUOTA = [("error", "quota-exceeded", "job.yaml", 12)]
QUEUED = f"{QUEUE_LABEL}: main"
ENFORCE = {"validationFailureAction": "Enforce"}
PINNED = {"message": "pin it", "pattern": {"spec": {"containers": [{"image": "*@sha256:*"}]}}}


def default_queue(queue="main"):
    return {"patchStrategicMerge": {"metadata": {"labels": {f"+({QUEUE_LABEL})": queue}}}}


def condition(key, operator, value):
    return {"all": [{"key": key, "operator": operator, "value": value}]}


@pytest.mark.parametrize(
    ("kind", "options", "applies"),
    [
        ("Job", {}, True),
        ("batch/v1/Job", {}, True),
        ("batch/*/Job", {}, True),
        ("batch.volcano.sh/*/Job", {}, False),
        ("Job/status", {}, False),
        ("Job", {"resources": {"names": ["tr*"], "namespaces": ["la?"]}}, True),
        ("Job", {"resources": {"operations": ["UPDATE"]}}, False),
        ("Job", {"resources": {"namespaceSelector": {"matchLabels": {"team": "v*"}}}}, True),
        ("Job", {"resources": {"namespaceSelector": {"matchLabels": {"team": "llm"}}}}, False),
        ("Job", {"resources": {"selector": {"matchExpressions": [{"key": "a", "operator": "Exists"}]}}}, False),
        ("Job", {"exclude": {"any": [{"resources": {"namespaces": ["lab"]}}]}}, False),
        ("Job", {"metadata": {"namespace": "lab"}}, True),
        ("Job", {"metadata": {"namespace": "other"}}, False),
        ("Job", {"spec": {"admission": False}}, False),
        ("Job", {"preconditions": condition("{{ request.operation }}", "AnyIn", ["CREATE"])}, True),
        ("Job", {"preconditions": condition("{{ request.object.spec.parallelism }}", "GreaterThan", 1)}, False),
        ("Job", {"preconditions": condition("{{ request.object.metadata.labels.a || '' }}", "Equals", "")}, True),
    ],
)
def test_a_rule_applies_where_it_matches(kind, options, applies, tmp_path):
    report = check_project(tmp_path, files(kyverno(kind, mutate=default_queue(), **options), job(cpu=9)))
    assert (places(report), gaps(report)) == (OVER_QUOTA if applies else [], [])


def test_a_finding_on_an_anchored_value_is_on_its_own_line_of_the_policy(tmp_path):
    policy = kyverno("Job", mutate=default_queue("mian"))
    expected = [("error", "local-queue-not-found", "policy.yaml", line_with(policy, "mian"))]
    assert places(check_project(tmp_path, files(policy, job()))) == expected
    assert places(check_project(tmp_path, files(policy, job(labels=QUEUED)))) == []


def test_a_variable_may_come_from_the_namespaces_labels(tmp_path):
    call = {"urlPath": "/api/v1/namespaces/{{ request.namespace }}", "jmesPath": "metadata.labels.team"}
    policy = kyverno("Job", context=[{"name": "team", "apiCall": call}], mutate=default_queue("{{ team }}-queue"))
    given = files(policy, job(cpu=9)) | {"cluster.yaml": CLUSTER.replace("name: main", "name: vision-queue")}
    assert places(check_project(tmp_path, given)) == OVER_QUOTA


def test_a_variable_that_is_unknown_leaves_the_queue_unknown(tmp_path):
    policy = kyverno("Job", mutate=default_queue("{{ request.userInfo.username }}"))
    report = check_project(tmp_path, files(policy, job(cpu=9)), "job.yaml")
    assert places(report) == []
    assert gaps(report) == [
        "rule first of ClusterPolicy defaults may change an object in a way that kqlint cannot tell"
    ]


def test_a_variable_that_is_not_set_is_a_doubtful_refusal(tmp_path):
    policy = kyverno("Job", mutate=default_queue("{{ request.object.metadata.labels.team }}"))
    (finding,) = check_project(tmp_path, files(policy, job()))["findings"]
    assert (finding["severity"], finding["rule"]) == ("warning", "policy-denied")
    assert finding["message"].endswith("`request.object.metadata.labels.team` is not set")


CONTAINERS = [{"name": "a", "image": "corp/a:latest"}, {"name": "b", "image": "b:1", "workingDir": "/"}]


@pytest.mark.parametrize(
    ("pattern", "changed"),
    [
        (
            {"containers": [{"(image)": "*:latest", "tty": True}]},
            {"containers": [CONTAINERS[0] | {"tty": True}, CONTAINERS[1]]},
        ),
        (
            {"containers": [{"(name)": "*", "+(workingDir)": "/w"}]},
            {"containers": [CONTAINERS[0] | {"workingDir": "/w"}, CONTAINERS[1]]},
        ),
        ({"containers": [{"<(image)": "corp/*"}], "hostname": "h"}, {"hostname": "h"}),
        ({"containers": [{"<(image)": "other/*"}], "hostname": "h"}, {}),
        ({"(hostNetwork)": True, "hostname": "h"}, {}),
        ({"containers": [{"name": "c"}]}, {"containers": [{"name": "c"}, *CONTAINERS]}),
        ({"containers": [{"name": "a", "$patch": "delete"}]}, {"containers": CONTAINERS[1:]}),
        ({"tolerations": [{"key": "new"}]}, {"tolerations": [{"key": "new"}]}),
        ({"+(tolerations)": [{"key": "new"}]}, {}),
    ],
)
def test_anchors_and_merge_keys(pattern, changed):
    spec = {"containers": CONTAINERS, "tolerations": [{"key": "old"}]}
    patch, doubt = resolve_anchors({"spec": pattern}, {"spec": spec})
    assert (strategic_merge({"spec": spec}, patch, merges_lists=True), doubt) == ({"spec": spec | changed}, None)


@pytest.mark.parametrize(
    ("value", "pattern", "fits"),
    [
        ("2Gi", "<=2048Mi", True),
        (9, "1-8", False),
        ("90s", ">1m & <2m", True),
        ("a", "!a | b", False),
        (False, "false", True),
        ({}, {"a": "?*"}, False),
        ({}, {"=(a)": 1}, True),
        ({"a": 1}, {"X(a)": None}, False),
        ({"a": [{"b": 1}, {"b": 2}]}, {"^(a)": [{"b": 2}]}, True),
        ({"a": [{"b": 1}, {"b": 2}]}, {"a": [{"b": 2}]}, False),
    ],
)
def test_patterns(value, pattern, fits):
    assert (mismatch(value, pattern) is None) == fits


@pytest.mark.parametrize(
    ("options", "charged"),
    [
        ({}, True),
        ({"metadata": {"annotations": {"pod-policies.kyverno.io/autogen-controllers": "none"}}}, False),
        ({"resources": {"names": ["*"]}}, False),
    ],
)
def test_a_rule_on_pods_changes_what_kueue_charges_only_if_it_is_derived_for_jobs(options, charged, tmp_path):
    each = {"name": "{{ element.name }}", "resources": {"requests": {"cpu": "9"}}}
    loop = {"list": "request.object.spec.containers", "patchStrategicMerge": {"spec": {"containers": [each]}}}
    policy = kyverno("Pod", mutate={"foreach": [loop]}, **options)
    expected = [("error", "quota-exceeded", "policy.yaml", line_with(policy, "cpu"))] if charged else []
    assert places(check_project(tmp_path, files(policy, job(labels=QUEUED)))) == expected


def test_a_json_patch_makes_the_parents_that_it_needs(tmp_path):
    operations = [{"op": "add", "path": "/spec/template/spec/tolerations/-", "value": TOLERATION}]
    policy = kyverno("Job", mutate={"patchesJson6902": json.dumps(operations)})
    report = check_project(tmp_path, files(policy, job(), nodes=True))
    assert (places(report), gaps(report)) == ([], [])


@pytest.mark.parametrize(
    ("policy", "severity", "rule"),
    [
        (kyverno("Pod", validate=PINNED, spec=ENFORCE), "error", "policy-denied"),
        (kyverno("Pod", validate=PINNED), "warning", "policy-warning"),
        (
            kyverno(
                "Pod",
                validate={"foreach": [{"list": "request.object.spec.containers", "pattern": {"image": "*@*"}}]},
                spec=ENFORCE,
            ),
            "error",
            "policy-denied",
        ),
        (
            kyverno(
                "Pod",
                validate={"cel": {"expressions": [{"expression": "object.spec.containers[0].image == ''"}]}},
                spec=ENFORCE,
            ),
            "error",
            "policy-denied",
        ),
        (
            kyverno_cel(
                "ValidatingPolicy", "Pod", validations=[{"expression": "object.spec.containers[0].image == ''"}]
            ),
            "error",
            "policy-denied",
        ),
    ],
    ids=["enforced", "audited", "foreach", "cel", "ValidatingPolicy"],
)
def test_a_validation_is_told_once_on_the_field_that_fails(policy, severity, rule, tmp_path):
    assert places(check_project(tmp_path / "a", files(policy, job()))) == [(severity, rule, "job.yaml", 11)]
    (tmp_path / "policy.yaml").write_text(policy)
    local = check_project(tmp_path / "b", files("", job()), policies=("../policy.yaml",))
    assert places(local) == [("error", "local-policy-failed", "job.yaml", 11)]


def test_a_policy_exception_lifts_a_rule(tmp_path):
    spec = {
        "exceptions": [{"policyName": "defaults", "ruleNames": ["first", "autogen-first"]}],
        "match": {"any": [{"resources": {"kinds": ["Job", "Pod"], "namespaces": ["lab"]}}]},
    }
    metadata = {"name": "lab", "namespace": "kyverno"}
    exception = as_yaml({"apiVersion": "kyverno.io/v2", "kind": "PolicyException", "metadata": metadata, "spec": spec})
    policy = kyverno("Pod", validate=PINNED, spec=ENFORCE) + "---\n" + exception
    assert places(check_project(tmp_path, files(policy, job()))) == []


@pytest.mark.parametrize(
    ("rule", "gap"),
    [
        ({"validate": {"manifests": {}}}, "a Kyverno rule has `validate.manifests`, which kqlint does not run"),
        (
            {"validate": {"podSecurity": {"level": "restricted", "exclude": [{"controlName": "Seccomp"}]}}},
            "a Kyverno rule has `validate.podSecurity` with exclusions, which kqlint does not run",
        ),
        ({"verifyImages": [{"imageReferences": ["*"]}]}, "a Kyverno rule verifies images, which kqlint does not do"),
        ({"mutate": {"patchesJson6902": "op: ["}}, "a Kyverno rule is malformed, so it is not run"),
        ({"mutate": {"patchStrategicmerge": {"a": 1}}}, "a Kyverno rule is malformed, so it is not run"),
        ({"mutate": ["patch"]}, "a Kyverno rule is malformed, so it is not run"),
    ],
)
def test_a_rule_that_is_not_run_is_counted(rule, gap, tmp_path):
    report = check_project(tmp_path, files(kyverno("Pod", spec=ENFORCE, **rule), job()), "job.yaml")
    assert (places(report), gaps(report)) == ([], [gap])


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("add(`2`, `3`)", 5),
        ("multiply(`2`, sum([`1`, `3`]))", 8),
        ("sum(['512Mi', '1536Mi'])", str(2 * 1024**3)),
        ("multiply(`3`, '500m')", "1500m"),
        ("images.containers.a.[registry, path, name, tag]", ["docker.io", "team/app", "app", "latest"]),
        ("images.initContainers.b.[registry, path, tag]", ["registry.example:5000", "x/app", "1"]),
    ],
)
def test_arithmetic_and_the_parts_of_images(query, value):
    spec = {
        "containers": [{"name": "a", "image": "team/app"}],
        "initContainers": [{"name": "b", "image": "registry.example:5000/x/app:1"}],
    }
    resource = TriggerResource({"apiVersion": "v1", "kind": "Pod", "spec": spec}, "lab", {})
    assert Variables.of(resource, lambda *_: None).query(query) == value


@pytest.mark.parametrize("kind", ["Pod", "Job"])
@pytest.mark.parametrize(("level", "rules"), [("baseline", []), ("restricted", ["policy-denied"])])
def test_a_rule_enforces_a_pod_security_level(kind, level, rules, tmp_path):
    policy = kyverno(kind, spec=ENFORCE, validate={"podSecurity": {"level": level, "version": "latest"}})
    report = check_project(tmp_path, files(policy, job()), "job.yaml")
    assert ([each[1] for each in places(report)], gaps(report)) == (rules, [])


def generating(team, cluster_queue="shared"):
    made = {
        "apiVersion": "kueue.x-k8s.io/v1beta2",
        "kind": "LocalQueue",
        "name": "{{request.object.metadata.labels.team}}",
    }
    made |= {"namespace": "{{request.object.metadata.name}}", "data": {"spec": {"clusterQueue": cluster_queue}}}
    return kyverno("Namespace", {"selector": {"matchLabels": {"team": team}}}, generate=made)


def test_a_generated_queue_is_as_good_as_a_written_one(tmp_path):
    report = check_project(tmp_path, files(generating("vision"), job(9, f"{QUEUE_LABEL}: vision")))
    assert (places(report), gaps(report)) == (OVER_QUOTA, [])


def test_a_fault_of_a_generated_queue_is_on_the_policys_line(tmp_path):
    policy = generating("vision", "shraed")
    report = check_project(tmp_path, files(policy, job(1, f"{QUEUE_LABEL}: vision")))
    assert places(report) == [("error", "cluster-queue-not-found", "policy.yaml", line_with(policy, "shraed"))]


def test_a_generated_value_points_at_the_label_that_it_came_from(tmp_path):
    policy = generating("vision", "{{request.object.metadata.labels.team}}")
    [finding] = check_project(tmp_path, files(policy, job(1, f"{QUEUE_LABEL}: vision")))["findings"]
    assert finding["rule"] == "cluster-queue-not-found"
    assert [each["line"] for each in finding["related"] if "`team`" in str(each)] == [
        line_with(CLUSTER, "team: vision")
    ]


def test_what_is_generated_for_a_namespace_out_of_view_is_unknown(tmp_path):
    written = job(9, f"{QUEUE_LABEL}: vision").replace("namespace: lab", "namespace: elsewhere")
    report = check_project(tmp_path, files(generating("vision"), written), "job.yaml")
    assert [(severity, rule) for severity, rule, *_ in places(report)] == [("warning", "local-queue-not-found")]


def test_a_patch_whose_whole_spec_is_unknown_leaves_the_pods_unknown(tmp_path):
    policy = kyverno("Pod", {"names": ["*"]}, mutate={"patchStrategicMerge": {"spec": "{{ shared.spec }}"}})
    report = check_project(tmp_path, files(policy, job(), nodes=True), "job.yaml")
    assert (places(report), len(gaps(report))) == ([], 1)


def test_a_policy_saved_on_windows_gives_the_same_result(tmp_path):
    patch = "- op: add\n  path: /metadata/labels/kueue.x-k8s.io~1queue-name\n  value: {{ request.object.a || 'main' }}"
    block = "|\n" + indent(patch, " " * 8)
    policy = kyverno("Job", mutate={"patchesJson6902": "PATCH"}).replace("PATCH\n", block)
    saved = b"\xef\xbb\xbf" + policy.replace("\n", "\r\n").encode()
    for content in (policy.encode(), saved):
        assert places(check_project(tmp_path, files("", job(cpu=9)) | {"policy.yaml": content})) == OVER_QUOTA
