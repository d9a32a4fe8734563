"""A policy in a folder of samples binds only that folder."""

import pytest

from tests.resolve.objects import job
from tests.support import check_project

POLICY = """\
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: owner}
spec:
  rules:
    - name: owner
      match: {any: [{resources: {kinds: [Job]}}]}
      validate: {failureAction: Enforce, pattern: {metadata: {labels: {owner: "?*"}}}}
"""


def denied(tmp_path, policy_folder, job_folder, **options):
    files = {f"{policy_folder}/policy.yaml": POLICY, f"{job_folder}/job.yaml": job(queue=None)}
    return [(each["rule"], each["file"]) for each in check_project(tmp_path, files, **options)["findings"]]


@pytest.mark.parametrize("folder", ["kyverno/sample-policies", "examples", "policies/tests/owner"])
def test_a_sample_policy_does_not_bind_the_rest_of_the_project(tmp_path, folder):
    assert denied(tmp_path, folder, "jobs") == []


@pytest.mark.parametrize(
    ("policy_folder", "job_folder"),
    [("policies", "examples"), ("examples/policies", "examples/jobs"), ("clusters/test", "jobs")],
)
def test_any_other_policy_does(tmp_path, policy_folder, job_folder):
    assert denied(tmp_path, policy_folder, job_folder) == [("policy-denied", f"{job_folder}/job.yaml")]


def test_a_sample_policy_binds_all_when_it_is_given_as_context(tmp_path):
    assert denied(tmp_path, "examples", "jobs", context=("examples",)) == [("policy-denied", "jobs/job.yaml")]
