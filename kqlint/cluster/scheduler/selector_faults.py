"""Why a pod's selector and node affinity pick no node."""

from collections.abc import Mapping

from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.selection import select
from kqlint.cluster.scheduler.selector_requirements import show_requirement
from kqlint.cluster.scheduler.wording import label_field, show_nodes
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import FieldRef
from kqlint.kube.pod import REQUIRED_NODE_TERMS, Pod
from kqlint.kube.reasons import Message, Reason
from kqlint.kube.selectors import show_labels
from kqlint.model.nodes import NodePool, NodePools
from kqlint.text.values import Fields, Placeholder
from kqlint.text.words import Suggestion, closest, listed, suggesting


def selector_fault(needs: PodRequirements, opening: Message, node_pools: NodePools) -> Reason:
    pod = needs.batch.pod
    if not node_pools.pools and not node_pools.empty:
        help = "add the cluster's Nodes to the files given, or describe `nodePools` in .kqlint.yaml"
        return Reason("no-nodes", opening.because("the cluster has no nodes"), pod.at("spec"), help)
    for flavor in needs.batch.flavors:
        labels = flavor.spec.get("nodeLabels") or {}
        if labels.items() <= pod.node_selector.items() and (fault := flavor_fault(flavor.at("spec"), node_pools)):
            return fault
    if not select(node_pools, pod.node_selector).subsets:
        return _node_selector_fault(pod, opening, node_pools)
    terms = pod.required_node_terms
    if needs.profile.added_terms and (not terms or select(node_pools, pod.node_selector, terms).subsets):
        return Reason(
            "node-affinity-unmatched",
            opening.because("its scheduler's profile allows none of the nodes that it selects"),
            pod.at("spec", "schedulerName"),
            "use another scheduler, or select nodes that the profile allows",
            (needs.profile.added_terms._replace(label="the profile adds this node affinity"),),
        )
    return _affinity_fault(pod, (terms or [{}])[0], opening, node_pools)


def flavor_fault(spec: FieldRef, node_pools: NodePools) -> Reason | None:
    """A ResourceFlavor whose own labels pick no node. It names no job, as it stops all that get the flavor."""
    labels = spec.at("nodeLabels").value or {}
    if select(node_pools, labels).subsets:
        return None
    key, alone = _unmatched_label(labels, node_pools)
    help, related = _advice(key, labels[key], node_pools)
    lacking = f"has {key}={labels[key]}" if alone else f"has all of {show_labels(labels)}"
    return Reason(
        "flavor-matches-no-node",
        Message(f"pods that get {spec.manifest.title}", "can never be scheduled", f"no node {lacking}"),
        spec.at("nodeLabels", key),
        help if alone else "remove one of the labels, or add nodes that have them all",
        related if alone else (),
    )


def _node_selector_fault(pod: Pod, opening: Message, node_pools: NodePools) -> Reason:
    def is_own(key: str) -> bool:
        return pod.at("spec", "nodeSelector", key).manifest is pod.owner

    selector = {key: pod.node_selector[key] for key in sorted(pod.node_selector, key=is_own)}
    key, alone = _unmatched_label(selector, node_pools)
    at = pod.at("spec", "nodeSelector", key)
    if alone and at.manifest is not pod.owner:
        opening = Message(f"pods that use {at.manifest.title}", "can never be scheduled")
    if alone:
        help, related = _advice(key, selector[key], node_pools)
        return Reason(
            "node-selector-unmatched", opening.because(f"no node has {key}={selector[key]}"), at, help, related
        )
    others = {other: selector[other] for other in list(selector)[: list(selector).index(key)]}
    return Reason(
        "node-selector-unmatched",
        opening.because(f"no node has {key}={selector[key]} together with {show_labels(others)}"),
        at,
        "drop one of the labels, or add nodes that have them all",
        tuple(_also_required(pod, other, node_pools) for other in others),
    )


def _also_required(pod: Pod, key: str, node_pools: NodePools) -> FieldRef:
    if node_pools.declarations:
        return pod.at("spec", "nodeSelector", key, label="also required")
    size = select(node_pools, {key: pod.node_selector[key]}).size
    return pod.at("spec", "nodeSelector", key, label=f"also required, and true of {show_nodes(size)}")


def _unmatched_label(selector: Mapping[str, str], node_pools: NodePools) -> tuple[str, bool]:
    """The label to blame, and whether no node has it at all (or only none along with the labels before it)."""
    entries = list(selector.items())
    for key, value in entries:
        if not select(node_pools, {key: value}).subsets:
            return key, True
    return next(
        key for i, (key, _) in enumerate(entries, 1) if not select(node_pools, dict(entries[:i])).subsets
    ), False


def _affinity_fault(pod: Pod, term: Fields, opening: Message, node_pools: NodePools) -> Reason:
    """Blames the first term, since the terms are alternatives and mending one is enough."""
    entries = [
        (field, index, requirement)
        for field in ("matchExpressions", "matchFields")
        for index, requirement in enumerate(term.get(field) or ())
    ]
    path = ("spec", *REQUIRED_NODE_TERMS, 0)
    at, cause = pod.at(*path), "no node matches its required node affinity"
    help = "loosen the affinity, or label the nodes"
    related: tuple[FieldRef, ...] = ()
    so_far: Fields = {}
    for field, index, requirement in entries:
        so_far = so_far | {field: [*so_far.get(field, ()), requirement]}
        if select(node_pools, pod.node_selector, [so_far]).subsets:
            continue
        at, cause = pod.at(*path, field, index), f"no node matches {show_requirement(requirement)}"
        if select(node_pools, {}, [{field: [requirement]}]).subsets:
            cause += " along with its other node requirements"
            related = tuple(_also_required(pod, key, node_pools) for key in pod.node_selector)
        elif field == "matchExpressions" and requirement.get("operator") in ("In", "Exists"):
            help, related = _advice(requirement.get("key", ""), (requirement.get("values") or [""])[0], node_pools)
        break
    details = ("none of its other terms matches a node either",) if len(pod.required_node_terms or ()) > 1 else ()
    return Reason("node-affinity-unmatched", opening.because(cause), at, help, related, details)


def _advice(key: str, value: str, node_pools: NodePools) -> tuple[str, tuple[FieldRef, ...]]:
    """Help for a label that no node has, and the place of the label that may have been meant."""
    known = node_pools.derive(_labels_in_use)
    if key not in known:
        same_value = (other for other in known if value in known[other] and other.endswith(key.rpartition("/")[2]))
        meant = closest(key, known) or next(same_value, None)
        if meant is None:
            return f"no node has a label {key}: label the nodes, or remove this requirement", ()
        example = known[meant].get(value) or next(iter(known[meant].values()))
        return suggesting(meant), (label_field(example, meant),)
    if meant := closest(value, known[key]):
        return Suggestion.of(meant, f"did you mean {key}={meant}?"), () if key == HOSTNAME else (
            label_field(known[key][meant], key),
        )
    return f"the nodes have {key} set to {listed(sorted(known[key]), 'or')}: use that, or add such nodes", ()


def _labels_in_use(node_pools: NodePools) -> dict[str, dict[str, NodePool]]:
    known: dict[str, dict[str, NodePool]] = {}
    for pool in node_pools.pools:
        choices = [(each["key"], each["values"]) for each in pool.requirements if each["operator"] == "In"]
        hostnames = (pool.hostnames or pool.node_names) if pool.own_hostnames else ()
        for key, values in (*((key, [value]) for key, value in pool.labels.items()), *choices, (HOSTNAME, hostnames)):
            for value in (value for value in values if type(value) is not Placeholder):
                known.setdefault(key, {}).setdefault(value, pool)
    return known
