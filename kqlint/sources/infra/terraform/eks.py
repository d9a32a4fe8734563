"""EKS clusters and node groups: the aws provider's resources, and terraform-aws-modules' and Cloud Posse's modules."""

from collections.abc import Iterator

from kqlint.kube.node_labels import AUTOSCALER_TAG
from kqlint.sources.infra.declarations import (
    Declaration,
    is_all_spot,
    is_equal,
    is_given,
    kubelet_settings,
    new_cluster,
    new_pool,
    unread_pools,
    whole_number,
    with_node_template,
)
from kqlint.sources.infra.terraform.clusters import ClusterResource, Readers, cluster_of
from kqlint.sources.infra.terraform.modules import Resource
from kqlint.sources.infra.values import Value, joined, merged, unknown

_MODULE = "terraform-aws-modules/eks/aws"
_DEFAULT_MANAGED_TYPE = "t3.medium"
_DEFAULT_DISK_GIB = 20
_USER_DATA_INPUTS = (
    *("bootstrap_extra_args", "pre_bootstrap_user_data", "post_bootstrap_user_data"),
    *("cloudinit_pre_nodeadm", "cloudinit_post_nodeadm", "kubelet_additional_options"),
)
# With any of these, the nodes may have EFA interfaces that the module knows nothing of.
_INTERFACE_INPUTS = ("network_interfaces", "launch_template_id", "launch_template_name")
# Before version 18, the module took its groups under these names.
_OLDER_GROUP_INPUTS = ("node_groups", "worker_groups", "worker_groups_launch_template")
_CLUSTER_TAG = "kubernetes.io/cluster/"


def _cluster_name(arguments: Value) -> Value:
    return arguments.get("cluster_name").otherwise(arguments.get("name"))


def _cluster(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    arguments = resource.arguments
    if _is_turned_off(arguments):
        return
    name = _cluster_name(arguments)
    cluster = new_cluster("eks", name, resource.label, arguments.place)
    if resource.block.type == "resource":
        cluster.text("version", arguments.get("version"))
    else:
        cluster.text("version", arguments.get("kubernetes_version").otherwise(arguments.get("cluster_version")))
    compute = arguments.get("compute_config").otherwise(arguments.get("cluster_compute_config"))
    cluster.flag("autoMode", compute.get("enabled"))
    cluster.texts("autoModePools", compute.get("node_pools"))
    cluster.flag("fargate", is_given(arguments.get("fargate_profiles")))
    yield cluster
    for prefix, managed in (("eks_managed", True), ("self_managed", False)):
        groups = arguments.get(f"{prefix}_node_groups")
        defaults = arguments.get(f"{prefix}_node_group_defaults")
        for key, group in groups.entries():
            given = {str(field): value for field, value in group.entries() if value.data is not None}
            inputs = merged([defaults, Value(given, group.place, partial=group.incomplete)], group.place)
            yield from _module_group(inputs, str(key), name, managed)
        if groups.incomplete:
            yield unread_pools("eks", resource.label, groups.place)
    if any(arguments.get(older).data for older in _OLDER_GROUP_INPUTS):
        yield unread_pools("eks", resource.label, arguments.place)


def _group_module(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    cluster = cluster_of(resource.arguments.get("cluster_name"), clusters)
    managed = not resource.type.endswith("self-managed-node-group")
    yield from _module_group(resource.arguments, resource.label, cluster.name, managed)


def _module_group(inputs: Value, label: str, cluster: Value, managed: bool) -> Iterator[Declaration]:
    if _is_turned_off(inputs):
        return
    name = inputs.get("name").otherwise(label)
    pool = _pool(name, label, inputs, cluster, managed)
    if inputs.get("use_name_prefix").data is not False:
        pool.unknown.add("name")  # the module appends a timestamp
    if inputs.get("create").unknown:
        pool.unknown.add("exists")
    pool.number("minSize", inputs.get("min_size").otherwise(1))
    pool.number("maxSize", inputs.get("max_size").otherwise(3))
    pool.number("desiredSize", inputs.get("desired_size"))
    pool.flag("compact", inputs.get("create_placement_group").otherwise(inputs.get("enable_efa_support")))
    user_data = [inputs.get(each) for each in _USER_DATA_INPUTS]
    if inputs.get("user_data_template_path").data:
        user_data.append(unknown(inputs.place))
    labels, taints = kubelet_settings(user_data, inputs.place)
    template = _launch_template(inputs.get("launch_template_id"))
    if managed:
        types = inputs.get("instance_types").otherwise(template.get("instance_type"), _DEFAULT_MANAGED_TYPE)
        pool.flag("spot", is_equal(inputs.get("capacity_type"), "SPOT"))
        own_labels = inputs.get("labels").otherwise(inputs.get("kubernetes_labels"))
        own_taints = inputs.get("taints").otherwise(inputs.get("kubernetes_taints"))
        labels, taints = merged([labels, own_labels], own_labels.place), joined([own_taints, taints], own_taints.place)
    else:
        mix = inputs.get("mixed_instances_policy")
        types = _mixed_types(mix).otherwise(inputs.get("instance_type"), template.get("instance_type"), "m6i.large")
        pool.flag("spot", _is_spot(inputs, mix))
        pool.texts("zones", inputs.get("availability_zones"))
        pool.mapping("tags", merged([inputs.get("tags"), inputs.get("autoscaling_group_tags")], inputs.place))
    if all(inputs.get(each).data is None for each in _INTERFACE_INPUTS):
        pool.flag("efa", inputs.get("enable_efa_support").otherwise(False))
    if not any(each.data for each in user_data):
        pool.number("diskGiB", _largest_volume(inputs.get("block_device_mappings")))
    pool.texts("machineTypes", types)
    pool.mapping("labels", labels)
    pool.taints(taints)
    yield pool


def _node_group(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    arguments = resource.arguments
    cluster = cluster_of(arguments.get("cluster_name"), clusters)
    pool = _pool(arguments.get("node_group_name"), resource.label, arguments, cluster.name, managed=True)
    reference = arguments.get("launch_template")
    template = _launch_template(reference.get("id").otherwise(reference.get("name")))
    types = arguments.get("instance_types").otherwise(template.get("instance_type"), _DEFAULT_MANAGED_TYPE)
    pool.texts("machineTypes", types)
    for field, argument in (("minSize", "min_size"), ("maxSize", "max_size")):
        pool.number(field, arguments.get("scaling_config", argument).otherwise(unknown(arguments.place)))
    pool.number("desiredSize", arguments.get("scaling_config", "desired_size"))
    pool.flag("spot", is_equal(arguments.get("capacity_type"), "SPOT"))
    pool.number("diskGiB", arguments.get("disk_size"))
    labels, taints = kubelet_settings([template.get("user_data")], arguments.place)
    pool.mapping("labels", merged([labels, arguments.get("labels")], arguments.get("labels").place))
    pool.taints(joined([arguments.get("taint"), taints], arguments.get("taint").place))
    yield pool


def _auto_scaling_group(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    """It is a node group only if its tags say so."""
    arguments = resource.arguments
    tags = _tag_blocks(arguments.get("tag"))
    if not any(key.startswith((_CLUSTER_TAG, AUTOSCALER_TAG)) for key in tags.data) and not (tags.partial and clusters):
        return
    named = [Value(key, tag.place) for key, tag in tags.data.items() if key.startswith(_CLUSTER_TAG)]
    cluster = cluster_of(named[0] if named else unknown(arguments.place), clusters)
    pool = _pool(arguments.get("name"), resource.label, arguments, cluster.name, managed=False)
    mix = arguments.get("mixed_instances_policy")
    reference = arguments.get("launch_template").otherwise(mix.get("launch_template", "launch_template_specification"))
    fields = [reference.get(field) for field in ("id", "launch_template_id", "name", "launch_template_name")]
    template = _launch_template(fields[0].otherwise(*fields[1:], unknown(arguments.place)))
    pool.texts("machineTypes", _mixed_types(mix).otherwise(template.get("instance_type"), unknown(arguments.place)))
    pool.number("minSize", arguments.get("min_size"))
    pool.number("maxSize", arguments.get("max_size"))
    pool.flag("spot", _is_spot(template, mix))
    pool.texts("zones", arguments.get("availability_zones"))
    pool.mapping("tags", tags)
    user_data = template.get("user_data").otherwise(unknown(arguments.place))
    labels, taints = with_node_template(*kubelet_settings([user_data], arguments.place), tags)
    pool.mapping("labels", labels)
    pool.taints(taints)
    yield pool


def _pool(name: Value, label: str, arguments: Value, cluster: Value, managed: bool) -> Declaration:
    pool = new_pool("eks", name, label, arguments.place)
    pool.text("cluster", cluster)
    pool.flag("managed", Value(managed, arguments.place))
    image = arguments.get("ami_type")
    if not arguments.get("ami_id").data:
        pool.text("image", image)
    if str(image.data).startswith("WINDOWS"):
        pool.text("os", Value("windows", image.place))
    return pool


def _largest_volume(mappings: Value) -> Value:
    sizes = [whole_number(each.get("ebs", "volume_size")) for _, each in mappings.entries()]
    if not sizes or mappings.incomplete or not all(type(size.data) is int for size in sizes):
        return Value(None, mappings.place)
    largest = max(sizes, key=lambda size: size.data)
    # A small one may be Bottlerocket's root volume, beside the default one for data.
    return largest if largest.data >= _DEFAULT_DISK_GIB else Value(None, mappings.place)


def _is_turned_off(inputs: Value) -> bool:
    return any(inputs.get(switch).data in (False, "false") for switch in ("create", "enabled"))


def _launch_template(reference: Value) -> Value:
    """The arguments of the aws_launch_template whose id this is; unknown for one that is made elsewhere."""
    if reference.data is None:
        return reference
    resource = reference.resource
    return unknown(reference.place) if resource is None else Value(resource.data, resource.place)


def _mixed_types(mix: Value) -> Value:
    overrides = mix.get("launch_template", "override").otherwise(mix.get("override"))
    types = [each.get("instance_type").otherwise(unknown(each.place)) for _, each in overrides.entries()]
    return Value(types or None, overrides.place) if not overrides.incomplete else unknown(overrides.place)


def _is_spot(template: Value, mix: Value) -> Value:
    distribution = mix.get("instances_distribution")
    base, share = (
        distribution.get(f"on_demand_{each}") for each in ("base_capacity", "percentage_above_base_capacity")
    )
    return is_all_spot(base, share).otherwise(is_equal(template.get("instance_market_options", "market_type"), "spot"))


def _tag_blocks(blocks: Value) -> Value:
    pairs = [(block.get("key"), block.get("value")) for _, block in blocks.entries()]
    tags = {key.data: value for key, value in pairs if type(key.data) is str}
    # A key such as "kubernetes.io/cluster/${var.name}" cannot be a node-template tag, whatever the name is.
    may_be_any = [key for key, _ in pairs if key.unknown and not key.data.startswith(_CLUSTER_TAG)]
    return Value(tags, blocks.place, partial=blocks.incomplete or bool(may_be_any))


def _fargate_profile(resource: Resource, clusters: list[ClusterResource]) -> Iterator[Declaration]:
    pool = unread_pools("eks", resource.label, resource.arguments.place)
    pool.text("cluster", cluster_of(resource.arguments.get("cluster_name"), clusters).name)
    yield pool


READERS = Readers(
    dict.fromkeys(("aws_eks_cluster", _MODULE), _cluster_name),
    {
        "aws_eks_cluster": _cluster,
        "aws_eks_node_group": _node_group,
        "aws_eks_fargate_profile": _fargate_profile,
        "aws_autoscaling_group": _auto_scaling_group,
        _MODULE: _cluster,
        f"{_MODULE}//modules/eks-managed-node-group": _group_module,
        f"{_MODULE}//modules/self-managed-node-group": _group_module,
        "cloudposse/eks-node-group/aws": _group_module,
    },
)
