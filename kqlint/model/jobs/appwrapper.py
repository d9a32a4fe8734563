"""AppWrapper: any objects, queued as one. Its pod sets are declared, or inferred for the kinds that it knows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.model.jobs.job import Job, Kind, entries, number_at, pod_set, pods_at_once, with_volumes_for
from kqlint.model.workload import PodSet
from kqlint.text.values import Fields

APPWRAPPER = Kind("workload.codeflare.dev/appwrapper", "suspend", ("spec", "suspend"), may_be_prebuilt=True)

# Kueue is shown only these fields, so it counts neither a RuntimeClass's overhead nor a sidecar as such.
_SEEN_IN_POD = ("affinity", "nodeName", "nodeSelector", "overhead", "priorityClassName", "tolerations")


class WrappedTemplate(NamedTuple):
    """A pod template inside a component. No schema has checked it yet."""

    template: FieldRef
    size: int
    size_at: tuple[FieldRef, ...]
    component: FieldRef


def read(manifest: Manifest) -> Job:
    """Read only once `wrapped_templates` have been checked against the pod schema."""
    pod_sets = tuple(
        _pod_set(f"{manifest.name}-{index}", each) for index, each in enumerate(wrapped_templates(manifest))
    )
    unread = tuple(each.at("template", "metadata") for each in entries(manifest.at("spec", "components")))
    return Job(APPWRAPPER, manifest.at(), pod_sets, unread=unread)


def wrapped_templates(manifest: Manifest) -> Iterator[WrappedTemplate]:
    for component in entries(manifest.at("spec", "components")):
        found = declared_templates(component) if component.at("podSets").value else inferred_templates(component)
        yield from (each for each in found if isinstance(each.template.at("spec").value, dict))


def declared_templates(component: FieldRef) -> Iterator[WrappedTemplate]:
    """One for each of its `podSets`, whether or not the path leads anywhere."""
    for declared in entries(component.at("podSets")):
        steps = re.findall(r"\[([0-9]{1,9})\]|([^.\[\]]+)", declared.at("path").value or "")
        template = component.at(*(int(index) if index else key for index, key in steps))
        yield WrappedTemplate(*_counted(template, declared), component.at("template"))


def inferred_templates(component: FieldRef) -> Iterator[WrappedTemplate]:
    return (WrappedTemplate(*found, component.at("template")) for found in _inferred(component.at("template")))


Found = Iterator[tuple[FieldRef, int, tuple[FieldRef, ...]]]


def _counted(template: FieldRef, holder: FieldRef) -> tuple[FieldRef, int, tuple[FieldRef, ...]]:
    return template, number_at(holder.at("replicas")), (holder.at("replicas"),)


def _inferred(wrapped: FieldRef) -> Found:
    spec, kind = wrapped.at("spec"), (wrapped.at("apiVersion").value, wrapped.at("kind").value)
    if kind == ("v1", "Pod"):
        yield wrapped, 1, ()
    elif kind in (("apps/v1", "Deployment"), ("apps/v1", "StatefulSet")):
        yield _counted(spec.at("template"), spec)
    elif kind == ("batch/v1", "Job"):
        size, size_at = pods_at_once(spec)
        yield spec.at("template"), size, (size_at,)
    elif kind == ("jobset.x-k8s.io/v1alpha2", "JobSet"):
        for job in entries(spec.at("replicatedJobs")):
            size, size_at = pods_at_once(job.at("template", "spec"))
            replicas = job.at("replicas")
            yield job.at("template", "spec", "template"), number_at(replicas) * size, (replicas, size_at)
    elif kind == ("kubeflow.org/v1", "PyTorchJob"):
        for role in (spec.at("pytorchReplicaSpecs", name) for name in ("Master", "Worker")):
            if role.at("template").value is not None:
                yield _counted(role.at("template"), role)
    elif kind in (("ray.io/v1", "RayCluster"), ("ray.io/v1", "RayJob")):
        cluster = spec if kind[1] == "RayCluster" else spec.at("rayClusterSpec")
        yield cluster.at("headGroupSpec", "template"), 1, ()
        for group in entries(cluster.at("workerGroupSpecs")):
            yield _counted(group.at("template"), group)


def _pod_set(name: str, wrapped: WrappedTemplate) -> PodSet:
    claims = [each.value for each in entries(wrapped.component.at("spec", "volumeClaimTemplates"))]
    pod = Pod.of(wrapped.template)
    pod = pod if isinstance(pod.metadata, dict) else pod._replace(metadata={})
    pod = with_volumes_for(pod, claims)
    return pod_set(name, wrapped.size, pod, *wrapped.size_at)._replace(charged_pod=lambda _: _as_seen(pod))


def _as_seen(pod: Pod) -> Pod:
    spec: Fields = {field: pod.spec[field] for field in _SEEN_IN_POD if field in pod.spec}
    for field in ("containers", "initContainers"):
        spec[field] = [
            {key: each[key] for key in ("name", "resources") if key in each} for each in pod.spec.get(field) or ()
        ]
    return pod._replace(spec=spec)
