"""GKE clusters and node pools: the google provider's resources, and the terraform-google-modules modules."""

import re
from collections.abc import Iterator

from kqlint.sources.infra.declarations import (
    Declaration,
    is_equal,
    is_given,
    new_cluster,
    new_pool,
    split_list,
    unread_pools,
    whole_number,
)
from kqlint.sources.infra.terraform.clusters import ClusterResource, Readers, cluster_of
from kqlint.sources.infra.terraform.modules import Resource
from kqlint.sources.infra.values import Value, constant, joined, merged, unknown

_MODULE = "terraform-google-modules/kubernetes-engine/google"
_STANDARD_MODULES = [
    _MODULE,
    *(
        f"{_MODULE}//modules/{name}-cluster{variant}"
        for name in ("private", "beta-private", "beta-public", "safer")
        for variant in ("", "-update-variant")
    ),
]
_AUTOPILOT_MODULES = [
    f"{_MODULE}//modules/{name}-cluster"
    for name in ("beta-autopilot-private", "beta-autopilot-public", "gke-autopilot")
]
_STANDARD_CLUSTER_MODULE = f"{_MODULE}//modules/gke-standard-cluster"
_DEFAULT_MACHINE_TYPE = "e2-medium"
_DEFAULT_ZONES_OF_A_REGION = 3
_DEFAULT_DISK_GIB = 100
_LOCAL_STORAGE_BLOCKS = ("ephemeral_storage_local_ssd_config", "ephemeral_storage_config")
_ZONE = re.compile(r"[a-z]+-[a-z]+\d+-\w+")


def _cluster(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    arguments = resource.arguments
    own = ClusterResource(arguments.get("name"), arguments)
    cluster = new_cluster("gke", own.name, resource.label, arguments.place)
    cluster.text("region", _region(_location(arguments)))
    cluster.text("version", arguments.get("min_master_version").otherwise(arguments.get("kubernetes_version")))
    autopilot = arguments.get("enable_autopilot").otherwise(resource.type in _AUTOPILOT_MODULES)
    cluster.flag("autopilot", autopilot)
    _auto_provisioning(cluster, arguments.get("cluster_autoscaling"))
    yield cluster
    if autopilot.is_true:
        return
    if resource.type in _STANDARD_MODULES:
        yield from _module_pools(own, resource.label)
        return
    inline = arguments.get("node_pool")
    yield from (_pool(block, resource.label, own) for _, block in inline.entries())
    if inline.incomplete:
        yield unread_pools("gke", resource.label, inline.place)
    removed = arguments.get("remove_default_node_pool").otherwise(resource.type == _STANDARD_CLUSTER_MODULE)
    if not removed.is_true and not inline.entries():
        settings = {name: arguments.get(name) for name in ("initial_node_count", "node_config")}
        pool = _pool(constant({"name": "default-pool", **settings}, arguments.place), resource.label, own)
        if removed.unknown or autopilot.unknown or inline.incomplete:
            pool.unknown.add("exists")
        yield pool


def _auto_provisioning(cluster: Declaration, settings: Value) -> None:
    cluster.flag("autoProvisioning", settings.get("enabled"))
    limits = {"cpu": settings.get("max_cpu_cores"), "memory": settings.get("max_memory_gb")}
    listed = joined([settings.get("resource_limits"), settings.get("gpu_resources")], settings.place)
    types = [(item.get("resource_type"), item.get("maximum")) for item in listed.data]
    limits |= {str(name.data): maximum for name, maximum in types if not name.unknown}
    cluster.numbers("limits", limits, listed.partial or any(name.unknown for name, _ in types), settings.place)


def _node_pool(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    arguments = resource.arguments
    if resource.block.type == "module" and "autoscaling" not in arguments.data:
        default = {"autoscaling": {"min_node_count": 1, "max_node_count": 100}}
        arguments = merged([arguments, constant(default, arguments.place)], arguments.place)
    yield _pool(arguments, resource.label, cluster_of(arguments.get("cluster"), clusters))


def _pool(arguments: Value, label: str, cluster: ClusterResource) -> Declaration:
    """`arguments` are those of a google_container_node_pool."""
    config = arguments.get("node_config")
    pool = new_pool("gke", arguments.get("name"), label, arguments.place)
    pool.text("cluster", cluster.name)
    pool.texts("machineTypes", config.get("machine_type").otherwise(_DEFAULT_MACHINE_TYPE))
    accelerators = config.get("guest_accelerator")
    attached = [_accelerator(each) for _, each in accelerators.entries() if each.get("count").data not in (0, "0")]
    pool.records("accelerators", Value(attached, accelerators.place, partial=accelerators.incomplete))
    pool.mapping("labels", config.get("labels"))
    pool.taints(config.get("taint"))
    pool.flag("spot", config.get("spot"))
    pool.flag("preemptible", config.get("preemptible"))
    pool.flag("flexStart", config.get("flex_start"))
    pool.flag("queuedProvisioning", arguments.get("queued_provisioning", "enabled"))
    pool.text("tpuTopology", arguments.get("placement_policy", "tpu_topology"))
    if arguments.get("placement_policy", "policy_name").data and "tpuTopology" not in pool.spec:
        pool.unknown.add("tpuTopology")  # a workload policy may set it
    pool.flag("compact", is_equal(arguments.get("placement_policy", "type"), "COMPACT"))
    pool.text("placementPolicy", arguments.get("placement_policy", "policy_name"))
    pool.text("image", config.get("image_type"))
    if str(config.get("image_type").data).upper().startswith("WINDOWS"):
        pool.text("os", Value("windows", config.get("image_type").place))
    pool.text("sandbox", config.get("sandbox_config", "sandbox_type").otherwise(config.get("sandbox_config", "type")))
    if not any(config.get(each).data for each in _LOCAL_STORAGE_BLOCKS):
        pool.number(
            "diskGiB", config.get("disk_size_gb").otherwise(config.get("boot_disk", "size_gb"), _DEFAULT_DISK_GIB)
        )
    default_max_pods = cluster.arguments.get("default_max_pods_per_node")
    pool.number("maxPods", arguments.get("max_pods_per_node").otherwise(default_max_pods))
    _sizes_and_zones(pool, arguments, cluster.arguments)
    return pool


def _accelerator(block: Value) -> Value:
    sharing = block.get("gpu_sharing_config")
    strategy = sharing.get("gpu_sharing_strategy")
    if isinstance(strategy.data, str) and not strategy.unknown:
        strategy = Value(strategy.data.lower().replace("_", "-"), strategy.place)
    fields = {
        "type": block.get("type"),
        "count": whole_number(block.get("count")),
        "partition": block.get("gpu_partition_size"),
        "sharing": strategy,
        "clients": whole_number(sharing.get("max_shared_clients_per_gpu")),
    }
    given = {name: value for name, value in fields.items() if value.data not in (None, "")}
    is_known = all(type(value.data) in (str, int) for value in given.values()) and {"type", "count"} <= given.keys()
    return Value(given, block.place) if is_known else unknown(block.place)


def _sizes_and_zones(pool: Declaration, arguments: Value, cluster: Value) -> None:
    """Counts are for each zone, unless their names say `total`."""
    location = _location(cluster)
    if location.unknown or location.data is None:
        location = arguments.get("location").otherwise(location)
    zones = _zones(arguments.get("node_locations"), cluster, location)
    pool.texts("zones", zones)
    pool.text("region", _region(location))
    zone_count = None if zones.incomplete else len(zones.entries()) or None
    if "tpuTopology" in pool.spec:
        zone_count = 1  # a slice is in one zone
    elif zones.data is None and _region(location).data == location.data and type(location.data) is str:
        zone_count = _DEFAULT_ZONES_OF_A_REGION

    scaling = arguments.get("autoscaling")
    autoscaled = is_given(scaling).otherwise(False)
    pool.flag("autoscaled", autoscaled)
    total = scaling.get("total_max_node_count")
    if total.data or (total.data == 0 and scaling.get("max_node_count").data is None):
        pool.number("minSize", scaling.get("total_min_node_count").otherwise(0))
        pool.number("maxSize", total)
        return
    least = most = arguments.get("node_count").otherwise(arguments.get("initial_node_count"), unknown(arguments.place))
    if autoscaled.data:
        least, most = scaling.get("min_node_count").otherwise(0), scaling.get("max_node_count").otherwise(most)
    pool.number("maxSizePerZone", most)
    for field, per_zone in (("minSize", whole_number(least)), ("maxSize", whole_number(most))):
        if per_zone.unknown or (per_zone.data and zone_count is None):
            pool.unknown.add(field)
        else:
            pool.number(field, per_zone.as_scalar(per_zone.data * (zone_count or 1)))


def _location(cluster: Value) -> Value:
    """A resource's `location`, or what the cluster modules make of `regional`, `region` and `zones`."""
    regional = cluster.get("regional")
    if regional.data is None or regional.is_true:
        return cluster.get("location").otherwise(cluster.get("region"))
    zones = cluster.get("zones").entries()
    return zones[0][1] if zones and not regional.unknown else unknown(cluster.place)


def _zones(own: Value, cluster: Value, location: Value) -> Value:
    """Null where GKE chooses them."""
    if own.entries() or own.incomplete:
        return own
    listed = cluster.get("node_locations").otherwise(cluster.get("zones"))
    if type(location.data) is str and _ZONE.fullmatch(location.data):
        others = [zone for _, zone in listed.entries() if zone.data != location.data]
        return Value([location, *others], location.place, partial=listed.incomplete)
    return listed if listed.entries() or listed.incomplete else Value(None, own.place)


def _region(location: Value) -> Value:
    if type(location.data) is str and _ZONE.fullmatch(location.data):
        return Value(location.data.rpartition("-")[0], location.place)
    return location


def _module_pools(cluster: ClusterResource, label: str) -> Iterator[Declaration]:
    pools = cluster.arguments.get("node_pools").otherwise([{"name": "default-node-pool"}])
    for _, written in pools.entries():
        yield _pool(_as_resource(written, cluster.arguments), label, cluster)
    if pools.incomplete or cluster.arguments.get("windows_node_pools").data:
        yield unread_pools("gke", label, pools.place)


def _as_resource(pool: Value, module: Value) -> Value:
    """An entry of the module's `node_pools`, as the arguments that the module gives its resource."""
    name = pool.get("name")

    def for_this_pool(argument: str) -> list[Value]:
        by_pool = module.get(argument)
        own = unknown(name.place) if name.unknown and by_pool.data else by_pool.get(str(name.data))
        return [by_pool.get("all"), own]

    labels = {
        key: value
        for key, value in (("cluster_name", module.get("name")), ("node_pool", name))
        if module.get("node_pools_labels", "default_values", key).data not in (False, "false")
    }
    accelerator = {
        "type": pool.get("accelerator_type"),
        "count": pool.get("accelerator_count").otherwise(0),
        "gpu_partition_size": pool.get("gpu_partition_size"),
    }
    strategy = pool.get("gpu_sharing_strategy")
    if strategy.data:
        clients = pool.get("max_shared_clients_per_gpu").otherwise(2)
        sharing = {"gpu_sharing_strategy": strategy, "max_shared_clients_per_gpu": clients}
        accelerator["gpu_sharing_config"] = constant(sharing, strategy.place)
    copied = ("machine_type", "spot", "preemptible", "flex_start", "image_type", "disk_size_gb")
    config = {field: pool.get(field) for field in copied} | {
        "labels": merged([constant(labels, pool.place), *for_this_pool("node_pools_labels")], pool.place),
        "taint": joined(for_this_pool("node_pools_taints"), pool.place),
        "guest_accelerator": constant([accelerator], pool.get("accelerator_type").place),
    }
    if any("ephemeral" in str(field) and value.data for field, value in pool.entries()):
        config["disk_size_gb"] = unknown(pool.place)
    sandboxed = pool.get("sandbox_enabled").otherwise(module.get("sandbox_enabled"))
    if sandboxed.is_true:
        config["sandbox_config"] = constant({"sandbox_type": "gvisor"}, sandboxed.place)
    arguments = {
        "name": name,
        "node_config": config,
        "node_locations": split_list(pool.get("node_locations")),
        "node_count": pool.get("node_count").otherwise(1),
        "autoscaling": _module_autoscaling(pool),
        "max_pods_per_node": pool.get("max_pods_per_node"),
        "placement_policy": {field: pool.get(field) for field in ("tpu_topology", "policy_name")}
        | {"type": pool.get("placement_policy")},
        "queued_provisioning": {"enabled": pool.get("queued_provisioning")},
    }
    return constant(arguments, pool.place)


def _module_autoscaling(pool: Value) -> Value:
    enabled = pool.get("autoscaling").otherwise(True)
    if not enabled.is_true:
        return enabled if enabled.unknown else Value(None, enabled.place)
    counts = {
        "min_node_count": pool.get("min_count").otherwise(1),
        "max_node_count": pool.get("max_count").otherwise(100),
        "total_min_node_count": pool.get("total_min_count"),
        "total_max_node_count": pool.get("total_max_count"),
    }
    return Value(counts, pool.place)


_CLUSTERS = ("google_container_cluster", _STANDARD_CLUSTER_MODULE, *_STANDARD_MODULES, *_AUTOPILOT_MODULES)
READERS = Readers(
    dict.fromkeys(_CLUSTERS, lambda arguments: arguments.get("name")),
    {
        **dict.fromkeys(_CLUSTERS, _cluster),
        "google_container_node_pool": _node_pool,
        f"{_MODULE}//modules/gke-node-pool": _node_pool,
    },
)
