"""The verdict on one of Kueue's own objects that is no Workload."""

from collections.abc import Callable

from kqlint.cluster.kueue.admission.checks import check_notes, credential_notes, worker_notes
from kqlint.cluster.kueue.admission.cohort_names import misspelt_cohort
from kqlint.cluster.kueue.admission.namespaces import missing_selector, namespace_notes
from kqlint.cluster.kueue.admission.references import as_remarks, follow
from kqlint.cluster.kueue.admission.sharing import local_weight_remarks, sharing_remarks
from kqlint.cluster.kueue.admission.snapshot import ClusterQueueSnapshot, cycle_notes, route, snapshot_of
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.verdict import Outcome, Verdict
from kqlint.cluster.view import View
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Notes, Reason, is_stopped, is_unsure, stoppers
from kqlint.kube.requests import is_extended
from kqlint.model.flavors import Reference, read_flavor
from kqlint.model.queues import read_cohort
from kqlint.text.values import Placeholder
from kqlint.text.words import listed


def judge_queue(manifest: Manifest, view: View) -> Verdict:
    """Only a ClusterQueue or LocalQueue can be inactive. Faults of the other kinds stop the queues that use them."""
    if manifest.known_kind == "ClusterQueue":
        return _judge_cluster_queue(manifest, view)
    if manifest.known_kind == "LocalQueue":
        return _judge_local_queue(manifest, view)
    faults = _FAULTS.get(manifest.known_kind)
    return Verdict(manifest, "ok", as_remarks(faults(manifest, view), manifest) if faults else ())


def _outcome(notes: Notes) -> Outcome:
    if is_stopped(notes):
        return "inactive"
    return "unknown" if is_unsure(notes) else "ok"


def _judge_cluster_queue(manifest: Manifest, view: View) -> Verdict:
    snapshot = view.remember(snapshot_of, manifest)
    remarks: Notes = ()
    if snapshot.queue.namespace_selector is not None:
        remarks = _device_only(snapshot, view)
    elif not snapshot.queue.parent:
        # In a cohort, a queue that takes no work is there to lend its quota.
        remarks = (missing_selector(manifest).as_remark(),)
    remarks += misspelt_cohort(snapshot.queue, view)
    remarks += sharing_remarks(manifest, view)
    return Verdict(manifest, _outcome(snapshot.notes), snapshot.notes + remarks)


def _judge_local_queue(manifest: Manifest, view: View) -> Verdict:
    notes, snapshot = view.remember(route, manifest)
    if not snapshot:
        return Verdict(manifest, _outcome(notes), notes)
    remarks = tuple(reason.as_remark() for reason in stoppers(namespace_notes(snapshot.queue, manifest, view)))
    remarks += local_weight_remarks(manifest, snapshot.queue.manifest)
    return Verdict(manifest, _outcome(notes), notes + remarks, cluster_queue=snapshot.queue.manifest)


def _device_only(snapshot: ClusterQueueSnapshot, view: View) -> Notes:
    """A note on a queue that covers GPUs and not cpu or memory, which nearly every pod asks for too."""
    manifest = snapshot.queue.manifest
    config = kueue_config(manifest, view)
    blocking = [
        resource
        for resource in ("cpu", "memory")
        if resource not in snapshot.group_by_resource
        and resource not in config.transformations
        and not resource.startswith(config.excluded_prefixes)
    ]
    devices = [resource for resource in snapshot.group_by_resource if is_extended(resource)]
    templated = snapshot.queue.has_unknown_quotas or Placeholder in map(type, snapshot.group_by_resource)
    if not devices or not blocking or config.ignores_undeclared or templated:
        return ()
    message = (
        f"{manifest.title} covers {listed(devices)} but not {listed(blocking, 'or')}, "
        f"so it never admits a pod that also asks for {listed(blocking, 'or')}"
    )
    help = f"cover {listed(blocking)} with a generous quota, or set excludeResourcePrefixes in Kueue's configuration"
    at = snapshot.group_by_resource[devices[0]].at.at("coveredResources")
    return (Reason("queue-covers-only-devices", message, at, help).as_remark("note"),)


def _cohort_faults(cohort: Manifest, view: View) -> Notes:
    notes = cycle_notes(cohort, view) + sharing_remarks(cohort, view)
    for group in read_cohort(cohort).groups:
        for flavor in group.flavors:
            notes += follow("ResourceFlavor", Reference(flavor.name, flavor.at), view, "its quota cannot be used")[1]
    return notes


def _flavor_faults(flavor: Manifest, view: View) -> Notes:
    topology = read_flavor(flavor).topology
    return follow("Topology", topology, view)[1] if topology else ()


def _check_faults(manifest: Manifest, view: View) -> Notes:
    if manifest.known_kind == "MultiKueueConfig":
        return tuple(note for notes in worker_notes(manifest, view) for note in notes)
    return view.remember(check_notes if manifest.known_kind == "AdmissionCheck" else credential_notes, manifest)


_FAULTS: dict[str, Callable[[Manifest, View], Notes]] = {
    "Cohort": _cohort_faults,
    "ResourceFlavor": _flavor_faults,
    "AdmissionCheck": _check_faults,
    "MultiKueueConfig": _check_faults,
    "MultiKueueCluster": _check_faults,
}
