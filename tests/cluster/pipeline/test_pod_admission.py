"""What the API server does with the pods that a controller makes."""

import pytest

from tests.cluster.apiserver.objects import check, job, only, place
from tests.support import check_project, explain


def namespaced(kind, spec):
    return f"---\napiVersion: v1\nkind: {kind}\nmetadata: {{name: cap, namespace: research}}\nspec: {spec}\n"


def limit_range(item):
    return namespaced("LimitRange", f"{{limits: [{item}]}}")


def quota(hard, more=""):
    return namespaced("ResourceQuota", f"{{hard: {{{hard}}}, {more}}}")


def security(level, mode="enforce"):
    labels = f"{{pod-security.kubernetes.io/{mode}: {level}}}"
    return f"---\napiVersion: v1\nkind: Namespace\nmetadata: {{name: research, labels: {labels}}}\n"


def runtime_class(fields):
    return f"---\napiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {{name: kata}}\nhandler: kata\n{fields}\n"


def cpu(amount, spec="", pod=""):
    return job(spec, pod, f"resources: {{requests: {{cpu: {amount}}}}}")


def outcome(text):
    return explain(text, closed_world=False)["Job/train"]["outcome"]


@pytest.mark.parametrize(
    ("resources", "bounds", "help"),
    [
        ("limits: {cpu: 5}", "type: Container, max: {cpu: 4}", "set the cpu limit to at most 4"),
        ("limits: {cpu: 5}", "type: Pod, max: {cpu: 4}", "set the cpu limit to at most 4"),
        ("requests: {cpu: 50m}", "type: Container, min: {cpu: 100m}", "set the cpu request to at least 100m"),
        (
            "requests: {cpu: 1}, limits: {cpu: 3}",
            "type: Container, maxLimitRequestRatio: {cpu: 2}",
            "lower the limit to 2, or raise the request",
        ),
    ],
)
def test_a_limit_range_refuses_pods_outside_its_bounds(resources, bounds, help):
    text = job(container=f"resources: {{{resources}}}") + limit_range(f"{{{bounds}}}")
    finding = only(text)
    assert (place(finding), finding["help"]) == (("error", "limit-range-violated", 13), help)
    assert outcome(text) == "uncreatable"


def test_a_pod_at_the_bound_is_accepted():
    assert check(cpu(4) + limit_range("{type: Container, max: {cpu: 4}, min: {cpu: 4}}")) == []


def test_a_default_limit_below_the_request_refuses_the_pods():
    finding = only(cpu(4) + limit_range("{type: Container, default: {cpu: 2}}"))
    assert place(finding) == ("error", "request-above-limit", 13)
    assert "limit of 2 that LimitRange research/cap gives it" in finding["message"]


def test_a_limit_range_binds_only_its_own_namespace():
    assert check(cpu(5) + limit_range("{type: Container, max: {cpu: 4}}").replace("research", "other")) == []


def test_a_quota_that_takes_some_of_the_pods_is_a_warning_on_the_parallelism():
    text = cpu(3, "parallelism: 4") + quota("requests.cpu: 10")
    finding = only(text)
    assert place(finding) == ("warning", "resource-quota-exceeded", 5)
    assert finding["help"] == "run at most 3 pods at once, or raise the quota to 12"
    assert outcome(text) == "partial"


def test_a_quota_counts_the_overhead_of_the_runtime_class():
    text = cpu(4, pod="runtimeClassName: kata") + quota("requests.cpu: 4")
    finding = only(text + runtime_class("overhead: {podFixed: {cpu: 250m}}"))
    assert place(finding) == ("error", "resource-quota-exceeded", 13)
    assert "needs 4250m of requests.cpu" in finding["message"]


def test_a_scoped_quota_binds_only_the_pods_in_its_scope():
    scoped = quota("pods: 0", "scopes: [Terminating]")
    assert check(cpu(1) + scoped) == []
    assert "allows no such pods" in only(cpu(1, pod="activeDeadlineSeconds: 60") + scoped)["message"]


def test_a_count_quota_rejects_the_job_itself():
    text = job() + quota("count/jobs.batch: 0")
    assert (place(only(text)), outcome(text)) == (("error", "resource-quota-exceeded", 2), "rejected")


def test_a_limit_range_supplies_what_a_quota_makes_compulsory():
    text = job() + quota("limits.memory: 8Gi")
    assert place(only(text)) == ("error", "resource-quota-needs-resources", 11)
    assert check(text + limit_range("{type: Container, default: {memory: 1Gi}}")) == []


@pytest.mark.parametrize(("mode", "severity"), [("enforce", "error"), ("warn", "warning")])
def test_pod_security_follows_the_mode_of_the_namespace(mode, severity):
    finding = only(job(container="securityContext: {privileged: true}") + security("baseline", mode))
    assert (place(finding), finding["help"]) == ((severity, "pod-security-violated", 13), "remove privileged")


def test_the_restricted_level_is_one_finding_that_lists_every_change():
    assert "breaks 4 rules" in only(job() + security("restricted"))["message"]
    pod = "securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}"
    container = "securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}"
    assert check(job(pod=pod, container=container) + security("restricted")) == []


def test_a_runtime_class_refuses_another_value_for_its_selector():
    pinned = runtime_class("scheduling: {nodeSelector: {pool: safe}}")
    pod = "runtimeClassName: kata\n      nodeSelector: {pool: %s}"
    assert place(only(job(pod=pod % "general") + pinned)) == ("error", "runtime-class-conflict", 10)
    assert check(job(pod=pod % "safe") + pinned) == []


@pytest.mark.parametrize(
    ("kind", "fields", "rule", "line"),
    [
        ("RuntimeClass", {"pod": "runtimeClassName: absent"}, "runtime-class-not-found", 9),
        ("PriorityClass", {"pod": "priorityClassName: absent"}, "priority-class-not-found", 9),
        ("ServiceAccount", {"pod": "serviceAccountName: absent"}, "reference-not-found", 9),
        ("Secret", {"container": "envFrom: [{secretRef: {name: absent}}]"}, "reference-not-found", 13),
    ],
)
def test_a_missing_object_is_an_error_only_where_its_kind_is_complete(kind, fields, rule, line, tmp_path):
    assert check_project(tmp_path, {"job.yaml": job(**fields)})["findings"] == []
    (finding,) = check_project(tmp_path, {".kqlint.yaml": f"complete: [{kind}]"})["findings"]
    assert place(finding) == ("error", rule, line)


def test_an_optional_secret_may_be_missing(tmp_path):
    text = job(container="envFrom: [{secretRef: {name: absent, optional: true}}]")
    assert check_project(tmp_path, {"job.yaml": text, ".kqlint.yaml": "complete: [Secret]"})["findings"] == []
