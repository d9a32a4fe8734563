"""Following a name from one of Kueue's objects to another, and what to say when it leads nowhere."""

from typing import NamedTuple

from kqlint.cluster.view import Absent, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Notes, Reason
from kqlint.model.flavors import Reference


class _Wording(NamedTuple):
    rule: str
    effect: str


_INACTIVE = "a ClusterQueue that uses it admits nothing"
_WORDING = {
    "ClusterQueue": _Wording("cluster-queue-not-found", "nothing that is sent to it is admitted"),
    "ResourceFlavor": _Wording("flavor-not-found", "the queue admits nothing, on any flavor"),
    "AdmissionCheck": _Wording("admission-check-not-found", "the queue admits nothing, on any flavor"),
    "Topology": _Wording("topology-not-found", _INACTIVE),
    "ProvisioningRequestConfig": _Wording("admission-check-inactive", _INACTIVE),
    "MultiKueueConfig": _Wording("admission-check-inactive", _INACTIVE),
    "MultiKueueCluster": _Wording("worker-cluster-unusable", "no work is sent to that cluster"),
}


def follow(kind: str, reference: Reference, view: View, effect: str = "") -> tuple[Manifest | None, Notes]:
    """The object, or else the reasons or the gap. `effect` replaces the usual consequence in the message."""
    holder = reference.at.manifest
    found = view.find(kind, reference.name, holder)
    if isinstance(found, Manifest):
        return found, ()
    if not isinstance(found, Absent):
        return None, (found,)
    wording = _WORDING[kind]
    verb = "is not defined here; without it" if found.doubt else "does not exist, so"
    message = f"{holder.title} names {kind} {reference.name}, which {verb} {effect or wording.effect}"
    return None, found.reasons(wording.rule, message, reference.at, f"create the {kind}, or correct the name")


def as_remarks(notes: Notes, holder: Manifest) -> Notes:
    """The holder's own faults as warnings, for an object whose faults stop only the queues that use it."""
    return tuple(note.as_remark() for note in notes if isinstance(note, Reason) and note.at.manifest is holder)
