"""Whether Kueue would ever admit a Workload, and on which flavors."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from kqlint.cluster.kueue.admission.resource_bounds import checked_requests
from kqlint.cluster.kueue.admission.result import Admission, all_doubted
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.view import Absent, View
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Message, Notes, Reason, is_lost
from kqlint.model.configuration import KueueConfig
from kqlint.model.workload import Workload

if TYPE_CHECKING:
    from kqlint.cluster.kueue.admission.assignment import AdmissionRequest


def admit(workload: Workload, view: View) -> Admission:
    """A refusal is in doubt if the cluster may run another release of Kueue, which would admit the Workload."""
    config = kueue_config(workload.manifest, view)
    admission = _admit_with(config, workload, view)
    if not is_lost(admission.notes) or admission.cluster_queue is None:
        return admission
    if all(is_lost(other.notes) for other in _in_other_releases(config, workload, view)):
        return admission
    return admission._replace(notes=all_doubted(admission.notes, config.release.uncertainty))


def admit_to(local_queue: Manifest, workload: Workload, view: View) -> Admission:
    """What would become of the Workload in this LocalQueue."""
    return _admit_with(kueue_config(workload.manifest, view), workload, view, local_queue)


def flavors_doubt(request: AdmissionRequest) -> str:
    """Set if the cluster may run another release of Kueue, which would admit the Workload on other flavors."""
    config, workload, view = request.config, request.workload, request.view
    others = [_flavors(each) for each in _in_other_releases(config, workload, view) if each.rounds]
    if others and any(flavors != _flavors(_admit_with(config, workload, view)) for flavors in others):
        return config.release.uncertainty
    return ""


def _flavors(admission: Admission) -> list[Mapping[str, Manifest]]:
    return [pod_set.flavors for each in admission.rounds for pod_set in each.assignments]


def _in_other_releases(config: KueueConfig, workload: Workload, view: View) -> Iterator[Admission]:
    distinct = {other.changes: other for other in config.release.alternatives}
    for other in distinct.values():
        if other.changes != config.release.changes:
            yield _admit_with(config._replace(release=other), workload, view)


def _admit_with(config: KueueConfig, workload: Workload, view: View, local_queue: Manifest | None = None) -> Admission:
    found = local_queue or _find_local_queue(workload, view)
    if isinstance(found, Manifest):
        # Only a project whose queues are in view needs flavor assignment.
        from kqlint.cluster.kueue.admission.reservation import reserve_quota

        return reserve_quota(found, workload, config, view)
    if is_lost(found):
        return Admission(found)
    return Admission(found + checked_requests(workload, config, view)[1])


def _find_local_queue(workload: Workload, view: View) -> Manifest | Notes:
    manifest, name = workload.manifest, workload.queue
    if not name:
        message = Message(manifest.title, "can never be admitted", "it names no LocalQueue")
        help = "set spec.queueName" if manifest.known_kind == "Workload" else f"add the label {QUEUE_NAME}"
        return (Reason("local-queue-not-found", message, workload.queue_at, help),)
    found = view.find("LocalQueue", name, manifest)
    if isinstance(found, Manifest):
        return found
    if not isinstance(found, Absent):
        return (found,)
    place = f" in namespace {manifest.namespace}" if manifest.namespace else ""
    effect = "may never be admitted" if found.doubt else "can never be admitted"
    message = Message(manifest.title, effect, f"there is no LocalQueue {name}{place}")
    help = "create the LocalQueue, or correct the name"
    return found.reasons("local-queue-not-found", message, workload.queue_at, help)
