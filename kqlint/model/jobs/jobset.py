"""JobSet."""

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import Job, Kind, entries, number_at, pod_set, pods_at_once, with_volumes_for
from kqlint.model.workload import PodSet

JOBSET = Kind(
    "jobset.x-k8s.io/jobset", "suspend", ("spec", "suspend"), may_be_prebuilt=True, checks_topology_groups=True
)


def read(manifest: Manifest) -> Job:
    spec = manifest.at("spec")
    replicated = list(entries(spec.at("replicatedJobs")))
    pod_sets = tuple(_pod_set(each, spec) for each in replicated)
    return Job(JOBSET, manifest.at(), pod_sets, unread=tuple(each.at("template", "metadata") for each in replicated))


def replicated_pod(replicated: FieldRef, jobset_spec: FieldRef) -> Pod:
    policies = jobset_spec.at("volumeClaimPolicies").value or ()
    claims = [template for policy in policies for template in policy.get("templates") or ()]
    return with_volumes_for(Pod.of(replicated.at("template", "spec", "template")), claims)


def _pod_set(replicated: FieldRef, spec: FieldRef) -> PodSet:
    replicas = replicated.at("replicas")
    each, each_at = pods_at_once(replicated.at("template", "spec"))
    name, pod = replicated.at("name"), replicated_pod(replicated, spec)
    return pod_set(name.value or "", number_at(replicas) * each, pod, replicas, each_at, name_at=name)
