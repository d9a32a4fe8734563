"""Admission checks: whether each can become active, and whether a ClusterQueue's set of them is allowed."""

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.cluster.kueue.admission.references import follow
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.view import View
from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Note, Notes, Reason, stoppers
from kqlint.kube.selectors import may_equal
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.flavors import Reference, reference
from kqlint.model.queues import MULTIKUEUE, PROVISIONING, AdmissionCheckRule, ClusterQueue
from kqlint.text.values import Placeholder, dig
from kqlint.text.words import listed

_PARAMETERS = {MULTIKUEUE: "MultiKueueConfig", PROVISIONING: "ProvisioningRequestConfig"}


class Checks(NamedTuple):
    """`elsewhere` are the flavors whose pods go to another cluster, or to nodes that are yet to be added."""

    notes: Notes = ()
    elsewhere: frozenset[str] = frozenset()


def queue_checks(queue: ClusterQueue, has_topology: bool, view: View) -> Checks:
    """`has_topology` says that one of the queue's flavors has one."""
    flavors = frozenset(flavor.name for group in queue.groups for flavor in group.flavors)
    notes: list[Note] = []
    by_controller: dict[str, list[AdmissionCheckRule]] = {MULTIKUEUE: [], PROVISIONING: []}
    elsewhere: set[str] = set()
    for use in queue.checks:
        check, problems = follow("AdmissionCheck", use.check, view)
        notes += view.remember(check_notes, check) if check else problems
        controller = check.spec.get("controllerName", "") if check else ""
        by_controller.setdefault(controller, []).append(use)
        if not check or controller in _PARAMETERS or type(controller) is Placeholder:
            elsewhere.update(use.on_flavors or flavors)
    multikueue, provisioning = by_controller[MULTIKUEUE], by_controller[PROVISIONING]
    notes += _conflicts(
        queue.manifest, flavors, multikueue, provisioning, has_topology, kueue_config(queue.manifest, view)
    )
    return Checks(tuple(notes), frozenset(elsewhere))


def check_notes(check: Manifest, view: View) -> Notes:
    """Why one of Kueue's own checks never becomes active. A check of any other controller is taken to pass."""
    controller = check.spec.get("controllerName", "")
    if controller not in _PARAMETERS:
        return ()
    kind, parameters = _PARAMETERS[controller], check.at("spec", "parameters")
    name = reference(parameters.at("name"))
    wanted = {"kind": kind, "apiGroup": KUEUE_GROUP}
    wrong = [field for field, value in wanted.items() if not may_equal(parameters.at(field).value, value)]
    if wrong or not name:
        message = f"{check.title} never becomes active: its parameters must name a {kind}"
        help = f"set parameters to {{apiGroup: {KUEUE_GROUP}, kind: {kind}, name: ...}}"
        return (Reason("admission-check-inactive", message, parameters.at(*wrong[:1]), help),)
    config, problems = follow(kind, name, view)
    if not config or controller == PROVISIONING:
        return problems
    workers = worker_notes(config, view)
    if not all(stoppers(notes) for notes in workers):
        return ()
    return _least_certain(tuple(reason for notes in workers for reason in stoppers(notes)))


def worker_notes(config: Manifest, view: View) -> list[Notes]:
    """For each cluster that a MultiKueueConfig lists, why it cannot be used. One usable cluster is enough."""
    clusters = config.at("spec", "clusters")
    workers = []
    for index, name in enumerate(clusters.value or ()):
        cluster, problems = follow("MultiKueueCluster", Reference(name or "", clusters.at(index)), view)
        workers.append(credential_notes(cluster, view) if cluster else problems)
    return workers


def credential_notes(cluster: Manifest, view: View) -> Notes:
    source = cluster.at("spec", "clusterSource") if "clusterSource" in cluster.spec else cluster.at("spec")
    secret = reference(source.at("kubeConfig", "location"))
    if not secret or (dig(source.value, "kubeConfig", "locationType") or "Secret") != "Secret":
        return ()
    namespace = kueue_config(cluster, view).namespace
    all_in_view = view.settings.closed_world or view.complete("Secret", cluster)
    if not all_in_view or view.peek("Secret", secret.name, cluster, namespace):
        return ()
    message = f"{cluster.title} cannot connect: Secret {namespace}/{secret.name} does not exist"
    return (Reason("worker-cluster-unusable", message, secret.at, "create the Secret, with a `kubeconfig` key"),)


def _least_certain(reasons: tuple[Reason, ...]) -> Notes:
    """For reasons that stop something only together: if one is in doubt, all are."""
    doubt = next((reason.doubt for reason in reasons if reason.doubt), "")
    return tuple(reason.doubted(doubt) for reason in reasons)


def _conflicts(
    queue: Manifest,
    flavors: frozenset[str],
    multikueue: list[AdmissionCheckRule],
    provisioning: list[AdmissionCheckRule],
    has_topology: bool,
    config: KueueConfig,
) -> Iterator[Reason]:
    def conflict(use: AdmissionCheckRule, why: str, help: str, *others: AdmissionCheckRule) -> Reason:
        related = tuple(other.check.at.at(label="a MultiKueue check") for other in others)
        return Reason("admission-checks-conflict", f"{queue.title} admits nothing: {why}", use.check.at, help, related)

    if len(multikueue) > 1:
        why = f"it may have one MultiKueue check, and has {listed(use.check.name for use in multikueue)}"
        yield conflict(multikueue[1], why, "keep one, and list every cluster in its MultiKueueConfig", multikueue[0])
    if multikueue and has_topology and not config.has(changes.MULTIKUEUE_WITH_TOPOLOGY):
        why = "this release of Kueue cannot combine MultiKueue with a flavor that has a topology"
        reason = conflict(multikueue[0], why, "remove topologyName from the flavor, or upgrade Kueue")
        yield reason.doubted(config.release.doubt(changes.MULTIKUEUE_WITH_TOPOLOGY))
    if multikueue and provisioning and config.has(changes.MULTIKUEUE_WITHOUT_PROVISIONING):
        why = f"the ProvisioningRequest check {provisioning[0].check.name} cannot be combined with MultiKueue"
        yield conflict(provisioning[0], why, "move this check to the worker clusters' queues", multikueue[0])
    for use in multikueue:
        left_out = sorted(flavors.difference(use.on_flavors))
        if use.on_flavors and left_out and Placeholder not in map(type, (*use.on_flavors, *flavors)):
            why = f"the MultiKueue check {use.check.name} must apply to every flavor, and omits {listed(left_out)}"
            yield conflict(use, why, "remove onFlavors from this check")
