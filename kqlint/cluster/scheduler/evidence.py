"""How much a misfit proves, where the nodes in view may not be all the nodes."""

from collections.abc import Iterator, Sequence

from kqlint.cluster.scheduler.node_pools import NOT_TIED
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.selected_labels import SelectedLabel, selected_labels
from kqlint.cluster.scheduler.selection import select
from kqlint.kube import node_labels as keys
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Reason
from kqlint.kube.taints import tolerates
from kqlint.model.machines import is_accelerator
from kqlint.model.nodes import NodePools
from kqlint.model.pools.declaration import UNKNOWN_MACHINE, PoolDeclaration
from kqlint.model.pools.gpus import is_product_name
from kqlint.text.near_miss import is_near_miss, likeness_of
from kqlint.text.values import Placeholder

_MOST_RELATED = 4
# A pool that lists its families or GPUs can get newer sizes, but no other family or GPU.
_OF_A_FAMILY = ("instance-family", "gpu-name")
_ABOUT_ONE_POOL = ("node-pool-impossible", "too-few-nodes")
_FOR_SYSTEM_PODS = "CriticalAddonsOnly"
# Nearly every node has these, so a pool that has another value says little about the nodes that are not in view.
_ON_ANY_NODE = (keys.ARCH, keys.OS, keys.ZONE, keys.REGION)
# No cluster has such nodes unless it asks for them.
_OF_SPECIAL_NODES = {
    (keys.ARCH, "arm64"),
    (keys.AKS_PRIORITY, "spot"),
    (keys.CAPACITY_TYPE, "spot"),
    (keys.EKS_CAPACITY_TYPE, "SPOT"),
    (keys.GKE_FLEX_START, "true"),
    (keys.GKE_PREEMPTIBLE, "true"),
    (keys.GKE_PROVISIONING, "spot"),
    (keys.GKE_SPOT, "true"),
}
# EKS Auto Mode and AKS make these themselves.
_BUILT_IN_NODE_POOLS = frozenset({"default", "general-purpose", "system", "system-surge"})


def weigh(reason: Reason, needs: PodRequirements, nodes: NodePools) -> Reason | Gap:
    """The reason as it stands, doubted, or a gap where the pods may well be meant for other nodes."""
    if not nodes.doubt:
        return reason
    if _awaits_its_values(reason, needs):
        return PLACEHOLDER_GAP
    if needs.selection.by_shape and not needs.best_nodes():
        # Only ComputeClasses that it does not select have its labels.
        return NOT_TIED
    ways = selected_labels(needs.batch.pod)
    if any(_may_get_a_new_pool(way, needs, nodes) for way in ways):
        return NOT_TIED
    weighed = weigh_labels(reason, ways, nodes)
    if weighed != NOT_TIED:
        return weighed
    if any(pool.declaration is None for pool in nodes.pools):
        return reason.doubted(nodes.doubt)
    if _wants_a_declared_accelerator(needs, nodes) and not any(_selects_undeclared_nodes(way, nodes) for way in ways):
        return _pointing_at_pools(reason, ways[0], nodes).doubted(nodes.doubt)
    return NOT_TIED


def weigh_labels(reason: Reason, ways: Sequence[Sequence[SelectedLabel]], nodes: NodePools) -> Reason | Gap:
    """As `weigh`, on the evidence of the selected labels alone."""
    if any(_selects_undeclared_nodes(way, nodes) for way in ways):
        return NOT_TIED
    unmatched = [[label for label in way if not _is_matched(label, nodes)] for way in ways]
    if any(
        _may_be_a_newer_machine(label, way, nodes)
        for way, labels in zip(ways, unmatched, strict=True)
        for label in labels
    ):
        return UNKNOWN_MACHINE
    reason = _pointing_at_pools(reason, ways[0], nodes)
    if any(way and all(_may_be_the_drivers_name(label, nodes) for label in way) for way in unmatched):
        reason = reason.doubted("the driver may have another name for the GPU")
    if all(any(is_tied(label, nodes) for label in way) for way in ways):
        return reason
    if all(any(_is_surely_wrong(label, nodes) for label in way) for way in unmatched):
        return reason
    if all(any(_setters(label.key, nodes) and label.key not in _ON_ANY_NODE for label in way) for way in unmatched):
        return reason.doubted(nodes.doubt)
    return NOT_TIED


def is_tied(label: SelectedLabel, nodes: NodePools) -> bool:
    """Whether the label leads to declared pools and to no others."""
    declared = [any((label.key, value) in each.ties for each in nodes.own_declarations) for value in label.values]
    if nodes.has_every_pool and all((label.key, value) in _OF_SPECIAL_NODES for value in label.values):
        return _is_matched(label, nodes)
    return any(declared) if nodes.has_every_pool else all(declared)


def _awaits_its_values(reason: Reason, needs: PodRequirements) -> bool:
    """A chart's defaults may select a GPU machine, and leave the GPUs and tolerations to each release's values."""
    if reason.rule != "node-taint-not-tolerated" or type(needs.batch.pod.owner.name) is not Placeholder:
        return False
    pools = (each.pool for each in needs.selection.by_shape.values())
    return any(is_accelerator(taint.get("key", "")) for pool in pools for taint in needs.untolerated_taints(pool))


def _may_be_the_drivers_name(label: SelectedLabel, nodes: NodePools) -> bool:
    """Only the name of another GPU is surely wrong, unless the pools set the label themselves."""
    if label.key != keys.GPU_PRODUCT or all(map(is_product_name, label.values)):
        return False
    return not any(label.key in pool.labels for pool in nodes.pools)


def _as_selector(way: Sequence[SelectedLabel]) -> dict[str, str]:
    return {label.key: label.values[0] for label in way}


def _is_matched(label: SelectedLabel, nodes: NodePools) -> bool:
    return any(select(nodes, {label.key: value}).subsets for value in label.values)


def _setters(key: str, nodes: NodePools) -> list[PoolDeclaration]:
    """A ComputeClass is left out: only pods that select it get its nodes."""
    setting = (each for each in nodes.own_declarations if key in each.labels_at)
    return [each for each in setting if each.at.manifest.known_kind != "ComputeClass"]


def _pointing_at_pools(reason: Reason, way: Sequence[SelectedLabel], nodes: NodePools) -> Reason:
    """Where the labels select no node, the lines at which pools set theirs have a part in the cause."""
    if reason.rule in _ABOUT_ONE_POOL or select(nodes, _as_selector(way)).subsets:
        return reason
    unmatched = [label for label in way if not _is_matched(label, nodes)]
    places = list(_labels_that_differ(way, nodes))
    places += (place for label in unmatched or way for place in _nearest_labels(label, nodes))
    return reason._replace(
        related=tuple(dict.fromkeys([*reason.related, *list(dict.fromkeys(places))[:_MOST_RELATED]]))
    )


def _labels_that_differ(way: Sequence[SelectedLabel], nodes: NodePools) -> Iterator[FieldRef]:
    """In each pool that one label leads to, the lines that rule out another."""
    tied = [each for each in nodes.own_declarations if not each.ties.isdisjoint(_as_selector(way).items())]
    for label in way:
        having = {each.pool.declaration for each in select(nodes, _as_selector([label])).subsets}
        for declaration in (each for each in tied if each not in having):
            # A label that follows from the machine type is set by what chooses the type.
            key = keys.INSTANCE_TYPE if label.key in declaration.machine_labels else label.key
            at = declaration.labels_at.get(label.key) or declaration.labels_at.get(key)
            if at:
                yield at._replace(label=f"{declaration.title} sets {label.key} here")
            else:
                yield declaration.at._replace(label=f"{declaration.title} does not set {label.key}")


def _nearest_labels(label: SelectedLabel, nodes: NodePools) -> list[FieldRef]:
    """Where pools set the label's value under another key, and where they set its key: the most alike first."""
    key = label.key
    found = [
        (each, other) for each in nodes.own_declarations for other, value in sorted(each.ties) if value in label.values
    ]
    found = [] if label.values[0] == "true" else found[:2]
    # A label that follows from the machine type is set by what chooses the type.
    setters = [(each, key) for each in _setters(key, nodes)] or [
        (each, keys.INSTANCE_TYPE) for each in _setters(keys.INSTANCE_TYPE, nodes) if key in each.machine_labels
    ]

    def likeness(pool: PoolDeclaration) -> tuple[bool, float]:
        names = [pool.title.rpartition(" ")[2], *(value for other, value in pool.ties if other == key)]
        return _FOR_SYSTEM_PODS not in pool.taints_at, max(likeness_of(label.values[0], name) for name in names)

    found += sorted(setters, key=lambda each: likeness(each[0]), reverse=True)
    places = [each.labels_at[other]._replace(label=f"{each.title} sets {other} here") for each, other in found]
    if not any(place.value for place in places):
        # A switch that is off may be a module's default, which each pool leaves as it is.
        places[1:] = (each.at._replace(label=f"{each.title} does not set {key}") for each, _ in found)
    return places


def _is_surely_wrong(label: SelectedLabel, nodes: NodePools) -> bool:
    """For a label that no pool has: it is a slip for one that a pool has, or every pool of the cluster is in view."""
    for declaration in nodes.own_declarations:
        for key, value in declaration.ties:
            if key == label.key and any(is_near_miss(each, value) for each in label.values):
                return True
            if value in label.values and is_near_miss(label.key, key):
                return True
    if label.key == keys.KARPENTER_POOL:
        # NodePools are applied apart from the cluster.
        return nodes.has_every_node_pool and _BUILT_IN_NODE_POOLS.isdisjoint(label.values)
    is_set = bool(_setters(label.key, nodes)) or label.key in (keys.ARCH, keys.GKE_GPU, keys.GKE_TPU)
    return nodes.has_every_pool and is_set


def _selects_undeclared_nodes(way: Sequence[SelectedLabel], nodes: NodePools) -> bool:
    """A ComputeClass that is not in view, or SageMaker HyperPod's nodes, which join a cluster outside its pools."""
    for label in way:
        is_hyperpod = label.key == keys.INSTANCE_TYPE and any(value.startswith("ml.") for value in label.values)
        is_hyperpod = is_hyperpod or label.key.startswith("sagemaker.amazonaws.com/")
        if (label.key == keys.COMPUTE_CLASS or is_hyperpod) and not is_tied(label, nodes):
            return True
    return False


def _may_be_a_newer_machine(label: SelectedLabel, way: Sequence[SelectedLabel], nodes: NodePools) -> bool:
    """Whether a pool that is not confined to a list of types may allow one that the table lacks."""
    open_ended = [each for each in nodes.declarations if each.open_ended and label.key in each.machine_labels]
    if all(each.key != keys.COMPUTE_CLASS for each in way):
        open_ended = [each for each in open_ended if keys.COMPUTE_CLASS not in each.taints_at]
    if label.key.endswith(_OF_A_FAMILY):
        open_ended = [each for each in open_ended if not any(key.endswith(_OF_A_FAMILY) for key, _ in each.ties)]
    others = _as_selector([each for each in way if len(each.values) == 1 and _is_matched(each, nodes)])
    selected = {each.pool.declaration for each in select(nodes, others).subsets}
    if selected.isdisjoint(open_ended) or label.key not in keys.NAMING_A_MACHINE:
        return False
    return not all(nodes.catalog.with_label(label.key, value) for value in label.values)


def _may_get_a_new_pool(way: Sequence[SelectedLabel], needs: PodRequirements, nodes: NodePools) -> bool:
    """GKE's auto-provisioning makes a pool with any label that a pod both selects and tolerates as a taint."""
    if not nodes.auto_provisions:
        return False
    if any(label.key in (keys.GKE_POOL, keys.COMPUTE_CLASS) for label in way):
        return False
    custom = [label for label in way if not label.key.partition("/")[0].endswith(("google.com", "kubernetes.io"))]
    taints = [{"key": label.key, "value": label.values[0], "effect": "NoSchedule"} for label in custom]
    return bool(taints) and all(any(tolerates(each, taint) for each in needs.tolerations) for taint in taints)


def _wants_a_declared_accelerator(needs: PodRequirements, nodes: NodePools) -> bool:
    vendors = {name.partition("/")[0] for name in needs.requests if is_accelerator(name)}
    own = set(nodes.own_declarations)
    # A pod that selects no class never gets a ComputeClass's nodes.
    pools = (pool for pool in nodes.pools if pool.declaration in own and keys.COMPUTE_CLASS not in pool.labels)
    return bool(vendors) and any(name.partition("/")[0] in vendors for pool in pools for name in pool.allocatable)
