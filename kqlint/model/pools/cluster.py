"""All the pools that one cluster's declarations make."""

from collections.abc import Callable, Iterator, Sequence

from kqlint.kube import node_labels as keys
from kqlint.kube.kinds import DECLARED_CLUSTER, DECLARED_POOL
from kqlint.kube.manifest import Manifest
from kqlint.model.gpu_sharing import GpuSetup
from kqlint.model.machines import GPU, Catalog, Machine
from kqlint.model.nodes import NodePool
from kqlint.model.pools.builder import Context, PoolBuilder
from kqlint.model.pools.declaration import UNKNOWN_POOL, PoolDeclaration
from kqlint.model.pools.fields import entries_at, items_at, mappings_at, text_at
from kqlint.model.pools.gke import read_auto_provisioning, read_compute_class
from kqlint.model.pools.karpenter import read_auto_mode_pool, read_node_pool
from kqlint.model.pools.node_groups import read_node_group
from kqlint.text.values import Placeholder

_SWITCHES = ("autopilot", "autoProvisioning", "autoMode")
_ON_DEMAND_SETTINGS = (*_SWITCHES, "platform", "limits", "autoModePools", "fargate", "mentions", "unknown")


def read_pools(
    manifests: Sequence[Manifest],
    machine_types: tuple[Machine, ...],
    setup: GpuSetup,
    *,
    has_every_node_class: bool,
    is_one_cluster: bool,
) -> list[NodePool]:
    """From DeclaredClusters, DeclaredPools, Karpenter's NodePools and node classes, and ComputeClasses."""
    by_kind: dict[str, list[Manifest]] = {}
    for manifest in manifests:
        by_kind.setdefault(manifest.known_kind, []).append(manifest)
    clusters, groups = by_kind.get(DECLARED_CLUSTER, []), by_kind.get(DECLARED_POOL, [])
    context = Context(Catalog(machine_types), _for_unlabelled_nodes(_with_mentions(setup, manifests), manifests))
    pools = [pool for group in groups for pool in read_node_group(group, context)]
    made_on_demand = [pool for cluster in _distinct(clusters) for pool in _made_on_demand(cluster, context, by_kind)]
    if clusters and not made_on_demand and all(pool.machine and pool.machine.count(GPU) for pool in pools):
        pools = [pool for group in groups for pool in read_node_group(group, context._replace(taints_gpu_nodes=False))]
    node_classes = {each.name: each for each in by_kind.get("EC2NodeClass", ())}
    for node_pool in by_kind.get("NodePool", ()):
        pools += read_node_pool(node_pool, node_classes, context._replace(has_every_node_class=has_every_node_class))
    made_by_hand = {pool.labels.get(keys.COMPUTE_CLASS) for pool in pools}
    is_autopilot = any(cluster.spec.get("autopilot") is True for cluster in clusters)
    is_partly_read = any(
        pool.declaration.gap or pool.declaration.has_unknown_labels for pool in pools if pool.declaration
    )
    has_every_pool = is_one_cluster and bool(clusters and groups) and not made_on_demand and not is_partly_read
    has_every_pool = has_every_pool and Placeholder not in map(type, made_by_hand)
    for compute_class in by_kind.get("ComputeClass", ()):
        has_no_pool = has_every_pool and compute_class.name not in made_by_hand
        of_class = _read_once(
            read_compute_class, compute_class, context, is_autopilot=is_autopilot, has_no_pool=has_no_pool
        )
        if compute_class.name in made_by_hand:
            of_class = [pool for pool in of_class if pool.sized and pool.declaration and not pool.declaration.gap]
        pools += of_class
    return pools + made_on_demand


def _distinct(clusters: Sequence[Manifest]) -> Iterator[Manifest]:
    """Less those that make the same nodes on demand as an earlier one, as the clusters of many examples do."""
    seen = set()
    for cluster in clusters:
        settings = repr([cluster.spec.get(field) for field in _ON_DEMAND_SETTINGS])
        if settings not in seen:
            seen.add(settings)
            yield cluster


def _read_once(
    read: Callable[..., list[NodePool]], manifest: Manifest, context: Context, **options: bool
) -> list[NodePool]:
    """These make a pool for each of a thousand machine types, and many folders may see one manifest."""
    key = (read, repr(context), *options.items())
    if key not in manifest.derived:
        manifest.derived[key] = read(manifest, context, **options)
    pools: list[NodePool] = manifest.derived[key]
    return pools


def _made_on_demand(cluster: Manifest, context: Context, by_kind: dict[str, list[Manifest]]) -> list[NodePool]:
    spec = cluster.spec
    unknown = [text_at(each) for each in items_at(cluster.at("spec", "unknown"))]
    if spec.get("platform") == "gke" and (spec.get("autopilot") is True or spec.get("autoProvisioning") is True):
        return _read_once(read_auto_provisioning, cluster, context)
    if spec.get("autoMode") is True and "general-purpose" in (spec.get("autoModePools") or ()):
        return read_auto_mode_pool(cluster, context)
    has_karpenter = spec.get("autoProvisioning") is True or "karpenter" in (spec.get("mentions") or ())
    if (has_karpenter and "NodePool" not in by_kind) or spec.get("fargate") is True or set(unknown) & set(_SWITCHES):
        # Something adds nodes, and what it may add is not in view.
        builder = PoolBuilder(cluster.name, PoolDeclaration(f"cluster {cluster.name}", cluster.at(), ""), context)
        builder.declaration.gap = UNKNOWN_POOL
        builder.declaration.has_unknown_labels = True
        builder.declaration.decided.discard(keys.KARPENTER_POOL)
        builder.add_unknown(cluster.at())
        return builder.pools
    return []


def _with_mentions(setup: GpuSetup, manifests: Sequence[Manifest]) -> GpuSetup:
    """With what Terraform's Helm releases set."""
    mentions = {text_at(each) for manifest in manifests for each in items_at(manifest.at("spec", "mentions"))}
    strategies = {name for name in ("single", "mixed") if f"mig-{name}" in mentions}
    may_share = setup.may_share or "time-slicing" in mentions
    return setup._replace(may_share=may_share, mig_strategies=setup.mig_strategies | strategies)


def _for_unlabelled_nodes(setup: GpuSetup, manifests: Sequence[Manifest]) -> GpuSetup:
    """Where some pool picks the device plugin's configuration by a label, the pools without one are not shared."""
    for manifest in manifests:
        holders = [manifest.at("spec", "labels"), manifest.at("spec", "template", "metadata", "labels")]
        if any(key == keys.DEVICE_PLUGIN_CONFIG for holder in holders for key, _ in entries_at(holder)):
            return setup._replace(may_share=False)
        # GKE's own device plugin takes its settings from the pool.
        if any(each.at("sharing").value for each in mappings_at(manifest.at("spec", "accelerators"))):
            return setup._replace(may_share=bool(setup.configs))
    return setup
