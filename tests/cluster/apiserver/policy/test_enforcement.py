import pytest

from kqlint.cluster.apiserver.policy.serialization import canonical_quantity
from tests.support import check, check_project, explain, report, run, write_files

JOB = """\
apiVersion: batch/v1
kind: Job
metadata: {name: train, namespace: research, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  parallelism: 3
  template:
    spec:
      restartPolicy: Never
      hostNetwork: false
      containers:
      - name: main
        image: app:1
        resources:
          limits:
            cpu: 0.5
"""
QUEUES = """\
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: shared, labels: {tier: small}}
spec:
  namespaceSelector: {}
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: any, resources: [{name: cpu, nominalQuota: 8}]}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: research}
spec: {clusterQueue: shared}
"""
JOB_SET = """\
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train, namespace: research}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        parallelism: 3
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: "app:1"}]}}
        completions: 3
"""


def policy(expression, group="batch", resource="jobs", action="Deny"):
    text = f"""\
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: rule}}
spec:
  matchConstraints:
    resourceRules: [{{apiGroups: ["{group}"], apiVersions: ["*"], operations: [CREATE], resources: [{resource}]}}]
  validations:
  - expression: "{expression}"
"""
    binding = f"""\
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{name: rule}}
spec: {{policyName: rule, validationActions: [{action}]}}
"""
    return text + binding if action else text


def places(findings):
    return [(each["rule"], each["severity"], each["line"]) for each in findings]


def locally(folder, expression, manifests=JOB + QUEUES):
    files = {".kqlint.yaml": "policies: [policies/]\n", "policies/rule.yaml": policy(expression, action=None)}
    return check_project(folder, files | {"jobs.yaml": manifests})


@pytest.mark.parametrize(
    ("action", "found"), [("Deny", ("policy-denied", "error", 5)), ("Audit", ("policy-warning", "warning", 5))]
)
def test_the_finding_is_on_the_field_that_was_read(action, found):
    assert places(check(JOB + policy("object.spec.parallelism <= 2", action=action), closed_world=False)) == [found]


def test_a_policy_with_no_binding_does_nothing():
    assert check(JOB + policy("false", action=None), closed_world=False) == []


def test_a_policy_sees_canonical_quantities_and_no_false_flags():
    spec = "object.spec.template.spec"
    expression = f"{spec}.containers[0].resources.limits.cpu == '500m' && !has({spec}.hostNetwork)"
    assert check(JOB + policy(expression), closed_world=False) == []
    assert places(check(JOB + policy(f"!({expression})"), closed_world=False))[0][0] == "policy-denied"


@pytest.mark.parametrize(
    ("written", "canonical"),
    [(0, "0"), (1000, "1k"), (0.5, "500m"), ("2000m", "2"), ("1.5Gi", "1536Mi"), ("0.5Ki", "512"), ("12e2", "1200")],
)
def test_canonical_quantity(written, canonical):
    assert canonical_quantity(written) == canonical


@pytest.mark.parametrize(
    "expression", ["request.userInfo.username == 'ada'", "authorizer.path('/').check('get').allowed()"]
)
def test_what_depends_on_the_user_is_not_judged(expression):
    assert check(JOB + policy(expression), closed_world=False) == []
    assert explain(JOB + QUEUES + policy(expression), closed_world=False)["Job/train"]["outcome"] == "unknown"


def test_a_costly_policy_is_not_judged():
    expression = "lists.range(999).all(a, lists.range(999).all(b, a + b >= 0))"
    found = report(JOB + policy(expression), closed_world=False)
    assert found["findings"] == []
    assert any("too many steps" in each["reason"] for each in found["notJudged"])


def test_a_policy_on_workloads_keeps_kueue_from_making_one():
    text = JOB + QUEUES + policy("object.spec.podSets.all(set, set.count <= 2)", "kueue.x-k8s.io", "workloads")
    assert places(check(text, closed_world=False)) == [("policy-denied", "error", 5)]
    verdict = explain(text, closed_world=False)["Job/train"]
    assert (verdict["outcome"], verdict["queued"]) == ("unadmittable", False)


def test_a_policy_on_jobs_reaches_the_jobs_of_a_job_set():
    text = JOB_SET + policy("object.spec.parallelism <= 2")
    (found,) = check(text, closed_world=False)
    assert (found["rule"], found["line"]) == ("policy-denied", 9)
    assert "cannot create its Jobs" in found["message"]
    assert explain(text, closed_world=False)["JobSet/train"]["outcome"] == "uncreatable"


@pytest.mark.parametrize(
    ("expression", "rules"),
    [
        ("'jobset.sigs.k8s.io/job-index' in object.metadata.labels", []),
        ("object.metadata.labels['jobset.sigs.k8s.io/job-index'] == '7'", []),
        ("'team' in object.metadata.labels", ["policy-denied"]),
    ],
)
def test_pods_have_their_operator_s_labels_with_unknown_values(expression, rules):
    found = check(JOB_SET + policy(expression, "", "pods"), closed_world=False)
    assert [each["rule"] for each in found] == rules


@pytest.mark.parametrize(
    ("expression", "line"),
    [
        ("kqlint.requests.cpu < 1.5", 15),
        ("kqlint.podSets.all(set, set.count < 3)", 5),
        ("kqlint.podSets[0].requests.cpu != 0.5", 15),
        ("kqlint.podSets[0].template.spec.containers[0].image != 'app:1'", 12),
    ],
)
def test_a_local_policy_reads_the_workload_s_facts(tmp_path, expression, line):
    assert places(locally(tmp_path, expression)["findings"]) == [("local-policy-failed", "error", line)]


def test_a_local_policy_reads_the_cluster_queue(tmp_path):
    (found,) = locally(tmp_path, "kqlint.clusterQueue.metadata.labels.tier != 'small'")["findings"]
    assert (found["rule"], found["object"]["kind"]) == ("local-policy-failed", "Job")


def test_a_cluster_queue_that_is_not_in_view_is_not_judged(tmp_path):
    found = locally(tmp_path, "kqlint.clusterQueue.metadata.labels.tier != 'small'", JOB)
    assert found["findings"] == []
    assert any("kqlint.clusterQueue" in each["reason"] for each in found["notJudged"])


def test_a_local_policy_that_does_not_compile_is_reported_even_from_outside_the_project(tmp_path):
    write_files(tmp_path, {"rule.yaml": policy("object.spec.parallelism =< 2", action=None), "project/job.yaml": JOB})
    found = check_project(tmp_path / "project", policies=(str(tmp_path / "rule.yaml"),))["findings"]
    assert places(found) == [("policy-does-not-compile", "error", 9)]


def test_an_unknown_policy_name_lists_the_ready_ones(tmp_path):
    result = run("check", "-", "--policy", "gpu-caps", folder=tmp_path, stdin=JOB)
    assert result.exit_code == 2
    assert "gpu-cap," in result.stderr


def test_a_file_with_no_policy_in_it_stops_the_run(tmp_path):
    write_files(tmp_path, {"job.yaml": JOB})
    result = run("check", "job.yaml", "--policy", "job.yaml", folder=tmp_path)
    assert result.exit_code == 2
    assert "holds no ValidatingAdmissionPolicy" in result.stderr
