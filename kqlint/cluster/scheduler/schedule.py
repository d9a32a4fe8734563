"""The schedule gate: how many of a workload's pods get a node on an idle cluster, and why the rest do not."""

from collections.abc import Sequence
from typing import NamedTuple

from kqlint.cluster.dra.extended import needs_devices
from kqlint.cluster.scheduler.contradictions import contradiction
from kqlint.cluster.scheduler.node_pools import node_pools_in_view
from kqlint.cluster.scheduler.pod_requirements import PodRequirements, has_inter_pod_rules, requirements_of
from kqlint.cluster.scheduler.profiles import DEFAULT_PROFILE, Profile, find_profile
from kqlint.cluster.scheduler.unscheduled import foreign_scheduling_gate, named_node
from kqlint.cluster.scheduler.wording import scheduling_outcome, subject
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.node_labels import NAMING_A_MACHINE
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Gap, Note, Notes, stoppers
from kqlint.model.nodes import NodePools


class Placement(NamedTuple):
    """How many pods get a node. Pods that could not be judged count as running, with a Gap among the notes.

    `requirements` are those of the batches that were fitted to nodes.
    """

    running: int
    notes: Notes = ()
    requirements: Sequence[PodRequirements] = ()


def schedule(batches: Sequence[Batch], view: View) -> Placement:
    """Schedules the batches of one workload, which compete for the same nodes."""
    batches = [batch for batch in batches if batch.size > 0]
    if not batches:
        return Placement(0)
    nodes = node_pools_in_view(batches[0].pod.owner, view)
    several = len(batches) > 1 and any(batch.name != batches[0].name for batch in batches)
    running, all_needs = 0, []
    notes: list[Note] = []
    for batch in batches:
        found = _needs(batch, several, nodes, view)
        if isinstance(found, PodRequirements):
            all_needs.append(found)
        elif found:
            notes += found
            running += 0 if stoppers(found) else batch.size
        else:
            running += batch.size
    said = tuple(notes)
    wanted = sum([needs.batch.size for needs in all_needs])
    names_machine = (isinstance(nodes, Gap) or bool(nodes.doubt)) and any(
        _names_a_machine(each.pod) for each in batches
    )
    if names_machine or not _plainly_fit(all_needs, wanted, nodes, view):
        from kqlint.cluster.scheduler.fit import examine

        running, said = examine(batches if names_machine else (), all_needs, several, nodes, view, (running, said))
    else:
        running += wanted
    return Placement(running, tuple(dict.fromkeys(said)) if stoppers(said) else said, all_needs)


def _names_a_machine(pod: Pod) -> bool:
    if not NAMING_A_MACHINE.isdisjoint(pod.node_selector):
        return True
    terms = pod.required_node_terms if "affinity" in pod.spec else None
    return any(
        each.get("key") in NAMING_A_MACHINE for term in terms or () for each in term.get("matchExpressions") or ()
    )


def _needs(batch: Batch, several: bool, nodes: NodePools | Gap, view: View) -> PodRequirements | Notes:
    """What the batch needs of a node, or the notes that settle its result before any node is tried."""
    spec = batch.pod.spec
    if batch.stuck:
        return (batch.stuck,)
    if spec.get("nodeName"):
        return (nodes,) if isinstance(nodes, Gap) else named_node(batch, subject(batch, several), nodes)
    profile = find_profile(batch.pod, view)
    judged = profile if isinstance(profile, Profile) else DEFAULT_PROFILE
    notes: Notes = () if isinstance(profile, Profile) else profile
    if "schedulingGates" in spec:
        gated = foreign_scheduling_gate(batch, subject(batch, several))
        if gated:
            notes += (gated,)
    if "affinity" in spec and "NodeAffinity" not in judged.disabled:
        fault = contradiction(batch, subject(batch, several))
        if fault:
            notes += (fault,)
    if notes:
        return notes
    needs = nodes if isinstance(nodes, Gap) else requirements_of(batch, judged, nodes)
    if needs_devices(batch.pod, view) and "DynamicResources" not in judged.disabled:
        return _with_claims(needs, batch, several, view)
    return (needs,) if isinstance(needs, Gap) else needs


def _with_claims(needs: PodRequirements | Gap, batch: Batch, several: bool, view: View) -> PodRequirements | Notes:
    from kqlint.cluster.dra.plugin import DynamicResources, claims_of

    claims = claims_of(batch.pod, view, scheduling_outcome(subject(batch, several), 0, batch.size))
    if not isinstance(claims, DynamicResources):
        return claims
    if isinstance(needs, Gap):
        return (needs,)
    needs = needs._replace(claims=claims)
    claims.choose_among(
        (subset.pool, subset.members) for subset in needs.selection.subsets if needs.per_node(subset.pool)
    )
    return needs


def _plainly_fit(all_needs: Sequence[PodRequirements], wanted: int, nodes: NodePools | Gap, view: View) -> bool:
    if not all_needs or isinstance(nodes, Gap):
        return True
    return (
        not view.settings.explain and not nodes.declarations and all(has_ample_room(each, wanted) for each in all_needs)
    )


def has_ample_room(needs: PodRequirements, pods: int) -> bool:
    """True if the batch runs wherever the other pods of a workload of `pods` pods land.

    False means that the full fit must run.
    """
    if needs.claims or has_inter_pod_rules(needs.batch.pod) or needs.room(needs.batch.size) < needs.batch.size:
        return False
    return pods == needs.batch.size or needs.nodes_that_fit(pods) >= pods
