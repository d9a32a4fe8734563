"""A JobSet as its operator sees it, whether it is written as one or Trainer builds it."""

from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.model.jobs.job import entries, number_at
from kqlint.model.workload import PodSet
from kqlint.text.values import Fields


class ReplicatedJob(NamedTuple):
    """`at` is its entry in replicatedJobs. `job_spec` is the spec of its Jobs, whose pods are those of `pod_set`."""

    at: FieldRef
    job_spec: Fields
    pod_set: PodSet

    @property
    def name(self) -> str:
        return self.at.at("name").value or ""

    @property
    def replicas(self) -> int:
        return number_at(self.at.at("replicas"))

    @property
    def is_indexed(self) -> bool:
        return bool(self.job_spec.get("completionMode", "Indexed") == "Indexed")


class JobSet(NamedTuple):
    """`owner` gives it its name. `at` has its `metadata` and `spec`: the object itself, or a runtime's template."""

    owner: Manifest
    at: FieldRef
    jobs: tuple[ReplicatedJob, ...]


def claim_templates(spec: FieldRef) -> list[FieldRef]:
    return [each for policy in entries(spec.at("volumeClaimPolicies")) for each in entries(policy.at("templates"))]
