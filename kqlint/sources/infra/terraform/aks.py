"""AKS clusters and node pools: the azurerm provider's resources, Azure's `aks` module and its verified module."""

from collections.abc import Iterator

from kqlint.sources.infra.declarations import Declaration, is_equal, new_cluster, new_pool, unread_pools
from kqlint.sources.infra.terraform.clusters import ClusterResource, Readers, cluster_of
from kqlint.sources.infra.terraform.modules import Resource
from kqlint.sources.infra.values import Value, constant, joined, unknown

_MODULES = ("azure/aks/azurerm", "azure/aks/azurerm//v4")
_VERIFIED_MODULE = "azure/avm-res-containerservice-managedcluster/azurerm"
# A node pool's arguments, and the inputs that the `aks` module takes them from for its default pool.
_DEFAULT_POOL_INPUTS = {
    "name": ("agents_pool_name", "nodepool"),
    "vm_size": ("agents_size", "Standard_D2s_v3"),
    "node_count": ("agents_count", 2),
    "min_count": ("agents_min_count", None),
    "max_count": ("agents_max_count", None),
    "max_pods": ("agents_max_pods", None),
    "node_labels": ("agents_labels", None),
    "node_taints": ("agents_taints", None),
    "zones": ("agents_availability_zones", None),
    "os_disk_size_gb": ("os_disk_size_gb", 50),
    "auto_scaling_enabled": ("auto_scaling_enabled", None),
    "enable_auto_scaling": ("enable_auto_scaling", None),
    "only_critical_addons_enabled": ("only_critical_addons_enabled", None),
}


def _cluster_name(arguments: Value) -> Value:
    prefix = arguments.get("prefix")
    from_prefix = Value(f"{prefix.data}-aks", prefix.place) if type(prefix.data) is str else prefix
    return arguments.get("name").otherwise(arguments.get("cluster_name"), from_prefix)


def _cluster(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    arguments = resource.arguments
    own = ClusterResource(_cluster_name(arguments), arguments)
    cluster = new_cluster("aks", own.name, resource.label, arguments.place)
    cluster.text("region", _region(arguments))
    cluster.text("version", arguments.get("kubernetes_version"))
    cluster.flag("autoProvisioning", is_equal(arguments.get("node_provisioning_profile", "mode"), "Auto"))
    yield cluster
    default_pool = arguments.get("default_node_pool").otherwise(arguments.get("default_agent_pool"))
    if resource.type in _MODULES:
        inputs = {
            name: arguments.get(each).otherwise(default) for name, (each, default) in _DEFAULT_POOL_INPUTS.items()
        }
        default_pool = constant(inputs, arguments.place)
    yield _pool(default_pool, "default", own, "system")
    pools = arguments.get("node_pools").otherwise(arguments.get("agent_pools"))
    for key, written in pools.entries():
        pool = _pool(written, str(key), own, "user")
        is_renamed = arguments.get("create_agentpools_before_destroy").data not in (None, False)
        if is_renamed or (resource.type in _MODULES and written.get("create_before_destroy").data is not False):
            pool.unknown.add("name")  # the module appends four random characters
        yield pool
    if pools.incomplete:
        yield unread_pools("aks", resource.label, pools.place)


def _node_pool(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    arguments = resource.arguments
    cluster = cluster_of(arguments.get("kubernetes_cluster_id").otherwise(arguments.get("parent_id")), clusters)
    pool = _pool(arguments, resource.label, cluster, "user")
    if arguments.get("create_before_destroy").data not in (None, False):
        pool.unknown.add("name")
    yield pool


def _api_resource(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    """The azapi provider sends any request of Azure's API. A pool that it makes is not read, but is known to exist."""
    if "/agentpools@" in str(resource.arguments.get("type").data).lower():
        yield unread_pools("aks", resource.label, resource.arguments.place)


def _pool(arguments: Value, label: str, cluster: ClusterResource, default_mode: str) -> Declaration:
    """Some arguments have two names: the provider's, and the Azure API's, which the verified module uses."""

    def either(name: str, other: str) -> Value:
        return arguments.get(name).otherwise(arguments.get(other))

    not_set = unknown(arguments.place)
    pool = new_pool("aks", arguments.get("name"), label, arguments.place)
    pool.text("cluster", cluster.name)
    pool.text("region", _region(cluster.arguments))
    pool.texts("machineTypes", arguments.get("vm_size").otherwise(not_set))
    pool.text("gpuInstance", either("gpu_instance", "gpu_instance_profile"))
    pool.mapping("labels", arguments.get("node_labels"))
    taints = [arguments.get("node_taints")]
    critical_only = arguments.get("only_critical_addons_enabled")
    if critical_only.is_true:
        taints.append(constant(["CriticalAddonsOnly=true:NoSchedule"], critical_only.place))
    elif critical_only.unknown:
        taints.append(critical_only)
    pool.taints(joined(taints, taints[0].place))
    autoscaled = either("auto_scaling_enabled", "enable_auto_scaling").otherwise(False)
    pool.flag("autoscaled", autoscaled)
    fixed = not_set if autoscaled.unknown else either("node_count", "count_of").otherwise(not_set)
    pool.number("minSize", arguments.get("min_count").otherwise(not_set) if autoscaled.is_true else fixed)
    pool.number("maxSize", arguments.get("max_count").otherwise(not_set) if autoscaled.is_true else fixed)
    pool.flag("spot", is_equal(either("priority", "scale_set_priority"), "Spot"))
    pool.texts("zones", either("zones", "availability_zones"))
    pool.text("mode", _lower(arguments.get("mode").otherwise(default_mode)))
    if is_equal(arguments.get("os_type"), "Windows").is_true:
        pool.text("os", _lower(arguments.get("os_type")))
    pool.number("maxPods", arguments.get("max_pods"))
    if arguments.get("kubelet_disk_type").data in (None, "OS"):
        pool.number("diskGiB", arguments.get("os_disk_size_gb"))
    return pool


def _lower(text: Value) -> Value:
    return Value(text.data.lower().replace(" ", ""), text.place) if type(text.data) is str else text


def _region(cluster: Value) -> Value:
    """`West Europe` is `westeurope`."""
    return _lower(cluster.get("location"))


_CLUSTERS = ("azurerm_kubernetes_cluster", *_MODULES, _VERIFIED_MODULE)
READERS = Readers(
    dict.fromkeys(_CLUSTERS, _cluster_name),
    {
        **dict.fromkeys(_CLUSTERS, _cluster),
        "azurerm_kubernetes_cluster_node_pool": _node_pool,
        f"{_VERIFIED_MODULE}//modules/agentpool": _node_pool,
        "azapi_resource": _api_resource,
    },
)
