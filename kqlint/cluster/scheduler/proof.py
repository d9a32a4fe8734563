"""Whether pods that fit declared pools are sure to run, or only may: `ok` must not rest on something unknown."""

from collections.abc import Sequence

from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.selected_labels import selected_labels
from kqlint.cluster.scheduler.selection import IdenticalNodes
from kqlint.cluster.scheduler.selector_requirements import as_requirements, node_in_terms
from kqlint.cluster.scheduler.wording import show_pool
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.manifest import FieldRef
from kqlint.kube.node_labels import ALIASES, NODE_TEMPLATE_TAG
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Message, Notes, Reason
from kqlint.kube.requests import request_field
from kqlint.kube.selectors import meets
from kqlint.model.machines import GPU
from kqlint.model.nodes import NodePool, NodePools
from kqlint.model.pools.declaration import UNKNOWN_LABEL, UNKNOWN_MACHINE, UNKNOWN_POOL, UNKNOWN_RESOURCE
from kqlint.text.values import Fields, Placeholder

# Pods on a running node put these there, so no autoscaler knows of them.
_DISCOVERED_LABELS = ("nvidia.com/", "feature.node.kubernetes.io/")
_ASSUMED_ENOUGH = ("pods", "ephemeral-storage")


def open_questions(needs: PodRequirements, who: str, nodes: NodePools) -> Notes:
    """Nothing if the pods fit the nodes that surely can exist. Else a gap, or a warning about scaling from zero."""
    proven: dict[object, int] = {}
    doubts: list[Reason | Gap] = []
    for each in needs.selection.by_shape.values():
        if not needs.per_node(each.pool):
            continue
        doubt = _unseen_by_autoscaler(needs, each.pool, who, nodes) or unknown_about(needs, each.pool)
        doubt = doubt or _without_driver(needs, each.pool, who, nodes)
        if doubt:
            doubts.append(doubt)
            continue
        room, owner = least_size(each) * needs.per_node(each.pool.at_worst()), each.pool.declaration or object()
        proven[owner] = max(proven.get(owner, 0), room)
        if sum(proven.values()) >= needs.batch.size:
            return ()
    if proven or not doubts:
        return (UNKNOWN_POOL,)
    return (next((doubt for doubt in doubts if isinstance(doubt, Gap)), doubts[0]),)


def least_size(nodes: IdenticalNodes) -> int:
    """How many of them there can surely be."""
    least = nodes.pool.declaration.least_nodes if nodes.pool.declaration else None
    return nodes.size if least is None else min(nodes.size, least)


def unknown_about(needs: PodRequirements, pool: NodePool) -> Gap | None:
    """What the pods need of a pool, and its declaration leaves open."""
    if pool.declaration is None:
        return None
    if pool.declaration.gap:
        return pool.declaration.gap
    if not pool.sized:
        return UNKNOWN_MACHINE
    if any(name not in pool.allocatable and name not in _ASSUMED_ENOUGH for name in needs.requests_of(pool)):
        return UNKNOWN_RESOURCE
    pod = needs.batch.pod
    doubt = _unknown_label(as_requirements(pod.node_selector), pool)
    matching = [term for term in pod.required_node_terms or () if node_in_terms([term], pool, 0)]
    doubts = [
        UNKNOWN_LABEL if term.get("matchFields") else _unknown_label(term["matchExpressions"], pool)
        for term in matching
    ]
    return doubt or (doubts[0] if doubts and all(doubts) else None)


def _unknown_label(requirements: Sequence[Fields], pool: NodePool) -> Gap | None:
    """A label that is not known to be there is taken to be absent for NotIn and DoesNotExist."""
    for requirement in requirements:
        written: str = requirement.get("key", "")
        if Placeholder in map(type, (written, *(requirement.get("values") or ()))):
            return PLACEHOLDER_GAP
        key = ALIASES.get(written, written)
        is_discovered = key in pool.discovered and meets(requirement, pool.discovered)
        is_settled = is_discovered or (pool.declaration and key in pool.declaration.chosen)
        if is_settled or requirement.get("operator") in ("NotIn", "DoesNotExist"):
            continue
        if key == HOSTNAME or pool.label_is_unknown(key) or type(pool.labels.get(key)) is Placeholder:
            return UNKNOWN_LABEL
    return None


def _without_driver(needs: PodRequirements, pool: NodePool, who: str, nodes: NodePools) -> Reason | None:
    image = (
        pool.declaration.without_driver_at if pool.declaration in nodes.own_declarations and pool.declaration else None
    )
    if image is None or GPU not in needs.requests:
        return None
    cause = f"it needs {GPU}, and the AMI type of {show_pool(pool)}, {image.value}, has no NVIDIA driver"
    return Reason(
        "resource-not-on-nodes",
        Message(who, "can never be scheduled", cause),
        request_field(needs.batch.pod, GPU),
        "use an AMI type for NVIDIA GPUs, or install the GPU Operator",
        (image._replace(label="the pool's AMI type"),),
    ).doubted("something that is not in view may install the driver")


def _unseen_by_autoscaler(needs: PodRequirements, pool: NodePool, who: str, nodes: NodePools) -> Reason | None:
    """An autoscaler adds a pool's first node only if its picture of that node suits the pod."""
    declaration, pod = pool.declaration, needs.batch.pod
    if declaration is None or not declaration.scales_from_zero or declaration not in nodes.own_declarations:
        return None
    template = declaration.template

    def is_unseen(key: str, values: Sequence[str]) -> bool:
        if template is not None:
            is_literal = Placeholder not in map(type, (key, template.get(key), *values))
            return is_literal and template.get(key) not in ("", *values)
        return key.startswith(_DISCOVERED_LABELS) and key not in pool.labels and key not in declaration.chosen

    unseen = [[label for label in way if is_unseen(label.key, label.values)] for way in selected_labels(pod)]
    if all(unseen):
        label = unseen[0][0]
        tag_at = declaration.template_at.at(f"{NODE_TEMPLATE_TAG}label/{label.key}")
        return _not_scaled_up(who, pool, "label", label.key, label.at, tag_at if tag_at.value else declaration.at)
    for resource in needs.requests if template is not None else ():
        if resource not in (template or ()):
            return _not_scaled_up(who, pool, "resources", resource, request_field(pod, resource), declaration.at)
    return None


def _not_scaled_up(who: str, pool: NodePool, part: str, name: str, at: FieldRef, pool_at: FieldRef) -> Reason:
    what = f"the label {name}" if part == "label" else name
    help = f"add the label {name} to the pool itself"
    if pool.declaration and pool.declaration.template is not None:
        help = f"tag the group with {NODE_TEMPLATE_TAG}{part}/{name}"
    return Reason(
        "pool-not-scaled-from-zero",
        Message(
            who,
            f"will stay Pending while {show_pool(pool)} has no node",
            f"nothing tells its autoscaler that a new node would have {what}",
        ),
        at,
        help,
        (pool_at._replace(label="this pool can scale to zero"),),
    ).doubted("the pool may have a node for another reason")
