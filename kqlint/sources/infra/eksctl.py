"""The cluster and the node groups of an eksctl ClusterConfig."""

from collections.abc import Sequence

from kqlint.kube.manifest import Manifest
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.infra.declarations import (
    Declaration,
    is_all_spot,
    is_given,
    kubelet_settings,
    new_cluster,
    new_pool,
    node_template_tags,
    unread_pools,
)
from kqlint.sources.infra.values import Value, constant, from_document, joined, merged, unknown
from kqlint.sources.renderers.build import Build, Builds, Needs
from kqlint.sources.scope import Scope

_DEFAULT_MACHINE_TYPE = "m5.large"
_DEFAULT_SIZE = 2
_DEFAULT_DISK_GIB = 80
_MAY_SET_UP_DISKS = ("preBootstrapCommands", "overrideBootstrapCommand", "launchTemplate", "additionalVolumes", "ami")


def read_eksctl(files: Sequence[SourceFile], scope: Scope, needs: Needs) -> Builds:
    """A build for each ClusterConfig. Its file is still read as YAML, for whatever else it holds."""
    return Builds(
        tuple(
            Build(file.path, tuple(_declared(manifest)), frozenset({file.path}), made=True)
            for file in files
            for manifest in file.read().manifests
            if (manifest.group, manifest.kind) == ("eksctl.io", "ClusterConfig")
        )
    )


def _declared(config: Manifest) -> list[Manifest]:
    document = from_document(config.data, config.origin, uncertain=config.unknown_paths)
    name = document.get("metadata", "name")
    cluster = new_cluster("eks", name, "eksctl", name.place)
    cluster.text("version", document.get("metadata", "version"))
    cluster.flag("fargate", is_given(document.get("fargateProfiles")))
    auto_mode = document.get("autoModeConfig")
    cluster.flag("autoMode", auto_mode.get("enabled"))
    if auto_mode.get("enabled").is_true:
        cluster.texts("autoModePools", auto_mode.get("nodePools").otherwise(["general-purpose", "system"]))
    declarations = [cluster]
    for field, managed in (("managedNodeGroups", True), ("nodeGroups", False)):
        groups = document.get(field)
        declarations += [_node_group(group, managed, document) for _, group in groups.entries()]
        if groups.incomplete:
            declarations.append(unread_pools("eks", field, groups.place))
    for declaration in declarations:
        declaration.text("cluster", name)
        declaration.text("region", document.get("metadata", "region"))
    return [declaration.manifest("eksctl", config.origin.file) for declaration in declarations]


def _node_group(group: Value, managed: bool, document: Value) -> Declaration:
    name = group.get("name")
    pool = new_pool("eks", name, "nodegroup", name.place)
    pool.flag("managed", Value(managed, group.place))
    pool.texts("machineTypes", _machine_types(group))
    sizes = group.get("scalingConfig").otherwise(group)
    least = sizes.get("minSize").otherwise(sizes.get("desiredCapacity"), _DEFAULT_SIZE)
    most = sizes.get("desiredCapacity").otherwise(least)
    if managed and most.data == 0:
        most = Value(1, most.place)
    pool.number("minSize", least)
    pool.number("maxSize", sizes.get("maxSize").otherwise(most))
    pool.number("desiredSize", sizes.get("desiredCapacity"))
    pool.flag("compact", is_given(group.get("placement")).otherwise(group.get("efaEnabled")))
    mix = group.get("instancesDistribution")
    spot_mix = is_all_spot(mix.get("onDemandBaseCapacity"), mix.get("onDemandPercentageAboveBaseCapacity"))
    pool.flag("spot", group.get("spot").otherwise(spot_mix))
    pool.texts("zones", group.get("availabilityZones"))
    pool.text("image", group.get("amiFamily"))
    if str(group.get("amiFamily").data).startswith("Windows"):
        pool.text("os", Value("windows", group.get("amiFamily").place))
    if not group.get("launchTemplate").entries():
        pool.flag("efa", group.get("efaEnabled").otherwise(False))
    pool.number("maxPods", group.get("maxPodsPerNode"))
    if all(group.get(each).data is None for each in _MAY_SET_UP_DISKS):
        pool.number("diskGiB", group.get("volumeSize").otherwise(_DEFAULT_DISK_GIB))

    labels, taints = group.get("labels"), _taints(group.get("taints"))
    added = {"alpha.eksctl.io/cluster-name": document.get("metadata", "name"), "alpha.eksctl.io/nodegroup-name": name}
    script_labels, script_taints = kubelet_settings([group.get("overrideBootstrapCommand")], group.place)
    pool.mapping("labels", merged([constant(added, group.place), script_labels, labels], labels.place))
    pool.taints(joined([taints, script_taints], taints.place))

    tags = [document.get("metadata", "tags"), group.get("tags")]
    autoscaler = group.get("iam", "withAddonPolicies", "autoScaler")
    if autoscaler.is_true:
        tags.append(constant({"k8s.io/cluster-autoscaler/enabled": "true"}, autoscaler.place))
    if group.get("propagateASGTags").is_true:
        tags.append(node_template_tags(labels, taints))
    pool.mapping("tags", merged(tags, group.get("tags").place))
    return pool


def _machine_types(group: Value) -> Value:
    listed = group.get("instanceTypes").otherwise(group.get("instancesDistribution", "instanceTypes"))
    named = listed.otherwise(group.get("instanceType"))
    chosen_elsewhere = group.get("instanceSelector").entries() or group.get("launchTemplate").entries()
    if named.data == "mixed" or (named.data is None and chosen_elsewhere):
        return unknown(group.place)
    return named.otherwise(_DEFAULT_MACHINE_TYPE)


def _taints(written: Value) -> Value:
    """A list of objects, or the older map of `key: value:Effect`."""
    if not isinstance(written.data, dict):
        return written
    items = [Value(f"{key}={_value_and_effect(item)}", item.place) for key, item in written.entries()]
    return Value(items, written.place, partial=written.partial)


def _value_and_effect(item: Value) -> str:
    text = str(item.data)
    return text if ":" in text else f":{text}"
