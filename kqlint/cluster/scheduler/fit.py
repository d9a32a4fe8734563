"""Fitting pods to nodes where room may be short, or the pods have rules among themselves."""

from collections.abc import Sequence

from kqlint.cluster.scheduler.faults import faults
from kqlint.cluster.scheduler.inter_pod import InterPodRule, read_rules
from kqlint.cluster.scheduler.machines.checks import with_machine_facts
from kqlint.cluster.scheduler.pod_counts import PodCount, count_pods
from kqlint.cluster.scheduler.pod_requirements import PodRequirements, has_inter_pod_rules
from kqlint.cluster.scheduler.proof import open_questions
from kqlint.cluster.scheduler.selected_labels import selected_labels
from kqlint.cluster.scheduler.steps import steps
from kqlint.cluster.scheduler.wording import subject
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.node_labels import ARCH, COMPUTE_CLASS
from kqlint.kube.reasons import Gap, Note, Notes, Reason, Step, stoppers
from kqlint.kube.requests import is_extended
from kqlint.model.nodes import NodePools

_TOO_MANY = Gap("a workload has too many pods, with too many rules among them, to place one by one")
_MAYBE_TOLERATED = (
    "many clusters add this toleration to pods that ask for the resource; "
    "set `extendedResourceToleration` in .kqlint.yaml to say whether yours does"
)


def examine(
    naming_machines: Sequence[Batch],
    all_needs: list[PodRequirements],
    several: bool,
    nodes: NodePools | Gap,
    view: View,
    settled: tuple[int, Notes],
) -> tuple[int, Notes]:
    """Adds to the pods and notes that are `settled`: first the fit to the nodes in view, then facts about machines."""
    running, notes = settled
    if all_needs and isinstance(nodes, NodePools):
        fitted, said = _fit(all_needs, several, nodes, view)
        running, notes = running + fitted, notes + said
    return with_machine_facts(naming_machines, running, notes, view)


def _fit(all_needs: list[PodRequirements], several: bool, nodes: NodePools, view: View) -> tuple[int, Notes]:
    """How many of the pods run, with the reasons, gaps and `explain` steps."""
    settings = view.settings
    wanted = sum([needs.batch.size for needs in all_needs])
    rules: list[Sequence[InterPodRule]] = [()] * len(all_needs)
    notes: list[Note] = []
    for position, needs in enumerate(all_needs):
        if has_inter_pod_rules(needs.batch.pod):
            rules[position], gaps = read_rules(needs, all_needs, view)
            notes += gaps
    tolerates_resources = settings.extended_resource_toleration
    if tolerates_resources is None and nodes.platforms:
        # GKE, EKS and AKS all run the ExtendedResourceToleration plugin.
        tolerates_resources = True
    if tolerates_resources:
        all_needs = [_tolerating_its_resources(needs) for needs in all_needs]
    if "gke" in nodes.platforms:
        all_needs = [_tolerating_its_selection(needs) for needs in all_needs]
    counts = count_pods(all_needs, rules, nodes)
    running = _running(counts)
    if running < wanted:
        doubt = ""
        if tolerates_resources is None and not settings.closed_world:
            lenient = [_tolerating_its_resources(needs) for needs in all_needs]
            at_best = count_pods(lenient, rules, nodes)
            if _running(at_best) == wanted:
                doubt = _MAYBE_TOLERATED
            else:
                all_needs, counts, running = lenient, at_best, _running(at_best)
        found = [
            each.doubted(doubt) if isinstance(each, Reason) else each
            for each in faults(all_needs, rules, counts, several, nodes)
        ]
        notes += found
        running = running if stoppers(found) else wanted
    elif nodes.declarations:
        for needs in all_needs:
            notes += open_questions(needs, subject(needs.batch, several), nodes)
    notes += (gap for needs in all_needs if needs.claims for gap in needs.claims.gaps)
    if not all(each.exact for each in counts):
        notes.append(_TOO_MANY)
    if settings.explain:
        notes += _steps(all_needs, counts, nodes)
    return running, tuple(notes)


def _running(counts: Sequence[PodCount]) -> int:
    return sum(each.running for each in counts)


def _tolerating_its_resources(needs: PodRequirements) -> PodRequirements:
    """What the ExtendedResourceToleration admission plugin makes of a pod."""
    added = [
        {"key": name, "operator": "Exists", "effect": "NoSchedule"} for name in needs.requests if is_extended(name)
    ]
    return needs._replace(tolerations=[*needs.tolerations, *added]) if added else needs


def _tolerating_its_selection(needs: PodRequirements) -> PodRequirements:
    """GKE gives a pod that selects a ComputeClass or Arm nodes the toleration for their taint."""
    added = [
        {"key": label.key, "value": value, "effect": "NoSchedule"}
        for way in selected_labels(needs.batch.pod)
        for label in way
        if label.key in (COMPUTE_CLASS, ARCH)
        for value in label.values
    ]
    return needs._replace(tolerations=[*needs.tolerations, *added]) if added else needs


def _steps(all_needs: Sequence[PodRequirements], counts: Sequence[PodCount], nodes: NodePools) -> list[Step]:
    return [step for needs, each in zip(all_needs, counts, strict=True) for step in steps(needs, each.running, nodes)]
