"""The API server's admission of one pod: first what changes it, then what may refuse it."""

from typing import NamedTuple

from kqlint.cluster.apiserver.plugins.classes import with_priority, with_runtime_class
from kqlint.cluster.apiserver.plugins.gpus import gpu_runtime_remarks
from kqlint.cluster.apiserver.plugins.limit_range_checks import limit_range_faults
from kqlint.cluster.apiserver.plugins.limit_ranges import limit_ranges, with_limit_defaults
from kqlint.cluster.apiserver.plugins.namespace_defaults import with_namespace_defaults
from kqlint.cluster.apiserver.plugins.pod_defaults import defaulted_spec, with_default_tolerations
from kqlint.cluster.apiserver.plugins.pod_security import pod_security_notes
from kqlint.cluster.apiserver.plugins.pod_validation import validation_notes
from kqlint.cluster.apiserver.plugins.references import service_account_notes
from kqlint.cluster.apiserver.plugins.resource_quota import single_pod_notes
from kqlint.cluster.view import View
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Notes, stoppers


class Created(NamedTuple):
    """The pod as it is stored, unless `notes` has a stopper."""

    pod: Pod
    notes: Notes = ()


def mutate_pod(pod: Pod, view: View, *, made: bool) -> Created:
    """All that happens before Kueue's webhook sees the pod. `made` says that it comes from a template."""
    pod = Pod(pod.metadata, defaulted_spec(pod.spec), pod.owner, pod.written, pod.moved)
    if ranges := limit_ranges(pod.owner, view):
        pod = with_limit_defaults(pod, ranges)
    pod, priority_notes = with_priority(pod, view, made)
    pod = with_default_tolerations(pod, bool(view.settings.extended_resource_toleration))
    pod, namespace_notes = with_namespace_defaults(pod, view)
    pod, runtime_notes = with_runtime_class(pod, view, made)
    notes = service_account_notes(pod, view, made) + priority_notes + namespace_notes + runtime_notes
    return Created(pod, notes)


def check_pod(pod: Pod, view: View, *, made: bool) -> Notes:
    """All that happens after Kueue's webhook, for a pod as `mutate_pod` returned it."""
    ranges = limit_ranges(pod.owner, view)
    notes = validation_notes(pod, view, made, got_defaults=bool(ranges))
    if stoppers(notes):
        return notes
    later: Notes = ()
    if ranges:
        later = tuple(limit_range_faults(pod, ranges, made))
    found = later + pod_security_notes(pod, view, made) + single_pod_notes(pod, view, made)
    if not pod.spec.get("runtimeClassName"):
        found += gpu_runtime_remarks(pod, view)
    return notes + found
