"""Taking a snapshot: which kinds are listed, and the text that results. The same cluster gives the same text."""

import io
from typing import NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from kqlint.cluster.apiserver.policy.kinds import (
    BINDING,
    KYVERNO_CEL_EXCEPTION,
    KYVERNO_EXCEPTION,
    KYVERNO_KINDS,
    MUTATING_BINDING,
    MUTATING_POLICY,
    POLICY,
)
from kqlint.kube.kinds import GROUP_OF, KUEUE_GROUP, SCHEDULER_QUEUE_KINDS, written_kind
from kqlint.kube.target import show_version
from kqlint.sources.snapshot.controllers import (
    KARPENTER,
    OTHER_AUTOSCALER,
    adds_gpu_tolerations,
    find_kueue,
    find_schedulers,
    gpu_runtime_classes,
    has_cluster_autoscaler,
    runs,
)
from kqlint.sources.snapshot.kubectl import Kubectl
from kqlint.sources.snapshot.nodes import fold_nodes
from kqlint.sources.snapshot.privacy import anonymous_devices, essentials, number_slices
from kqlint.sources.snapshot.read import API_VERSION, parse_version
from kqlint.text.values import Fields, dig

_RECORDED = (
    *(kind for kind, group in GROUP_OF.items() if group == KUEUE_GROUP and kind != "Workload"),
    *("Namespace", "RuntimeClass", "PriorityClass", "LimitRange", "ResourceQuota", "NodePool"),
    *(POLICY, BINDING, MUTATING_POLICY, MUTATING_BINDING, *KYVERNO_KINDS, KYVERNO_EXCEPTION, KYVERNO_CEL_EXCEPTION),
    *SCHEDULER_QUEUE_KINDS,
    *("DeviceClass", "DeviceTaintRule", "ResourceSlice"),
)
_CONSULTED = ("Node", "DaemonSet", "Deployment", "Pod")
_NOT_STRINGS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_HEADING = "# A cluster's facts, written by `kqlint snapshot`. Take it again rather than edit it.\n"


class Taken(NamedTuple):
    """`forbidden` is what the user may not read, such as a kind."""

    text: str
    objects: int
    forbidden: list[str]


def take_snapshot(context: str | None) -> Taken:
    kubectl = Kubectl(context)
    version = kubectl.server_version()
    kinds = (*_RECORDED, *_CONSULTED)
    answers = dict(zip(kinds, kubectl.every_of([_resource(kind) for kind in kinds]), strict=True))
    listed = {kind: items for kind, items in answers.items() if items is not None}
    header, settings = _controllers(kubectl, listed, version)
    objects = [*settings, *_objects(listed)]
    forbidden = [kind for kind in kinds if kind not in listed]
    if header["autoscaled"] is None:
        forbidden.append("whether an autoscaler runs")
    return Taken(_HEADING + _as_yaml([header, *objects]), len(objects), forbidden)


def _resource(kind: str) -> str:
    """With its group, so that another project's Topology or NodePool is not taken for it."""
    word = written_kind(kind).lower()
    plural = f"{word[:-1]}ies" if word.endswith("y") else f"{word}es" if word.endswith("s") else f"{word}s"
    return f"{plural}.{GROUP_OF[kind]}".rstrip(".")


def _controllers(kubectl: Kubectl, listed: dict[str, list[Fields]], version: str) -> tuple[Fields, list[Fields]]:
    deployments, pods = listed.get("Deployment", []), listed.get("Pod", [])
    kueue = find_kueue(kubectl, deployments)
    schedulers = find_schedulers(kubectl, deployments, pods, version)
    complete = [kind for kind in (*_RECORDED, "Node") if kind in listed]
    complete += ["Configuration"] if kueue.configuration else []
    complete += ["Scheduler"] if schedulers.complete and "Deployment" in listed and "Pod" in listed else []
    kubernetes = parse_version(version)
    header = {
        "apiVersion": API_VERSION,
        "kind": "Snapshot",
        "kubernetesVersion": kubernetes and show_version(kubernetes),
        "kueueVersion": kueue.version,
        **_autoscaling(kubectl, listed),
        "gpuRuntimeClasses": gpu_runtime_classes(pods),
        "extendedResourceToleration": adds_gpu_tolerations(pods, version),
        "schedulers": schedulers.names,
        "complete": sorted(complete),
    }
    return header, [*([kueue.configuration] if kueue.configuration else []), *schedulers.configurations]


def _autoscaling(kubectl: Kubectl, listed: dict[str, list[Fields]]) -> Fields:
    """`otherAutoscaler`: nodes can be added that no recorded NodePool describes. None stands for unknown."""
    deployments, node_pools = listed.get("Deployment"), listed.get("NodePool")
    other = runs(OTHER_AUTOSCALER, deployments or ()) or has_cluster_autoscaler(kubectl, deployments)
    if not node_pools and runs(KARPENTER, deployments or ()):
        other = True
    elif node_pools is None and not other:
        other = None
    return {"autoscaled": bool(node_pools) or other, "otherAutoscaler": other}


def _objects(listed: dict[str, list[Fields]]) -> list[Fields]:
    kept = {kind: sorted(map(essentials, listed.get(kind, ())), key=_full_name) for kind in _RECORDED}
    needed_labels = {key for flavor in kept["ResourceFlavor"] for key in dig(flavor, "spec", "nodeLabels") or ()}
    needed_labels |= {level["nodeLabel"] for each in kept["Topology"] for level in dig(each, "spec", "levels") or ()}
    nodes = fold_nodes(listed.get("Node", ()), listed.get("DaemonSet", ()), needed_labels)
    # Where the nodes may not be listed, the slices still name them.
    named = {name for item in kept["ResourceSlice"] if (name := dig(item, "spec", "nodeName"))} - nodes.aliases.keys()
    aliases = nodes.aliases | {name: f"unlisted-{number}" for number, name in enumerate(sorted(named), 1)}
    anonymous_devices([*kept["ResourceSlice"], *kept["DeviceTaintRule"]], aliases)
    number_slices(kept["ResourceSlice"])
    return [*nodes.groups, *(item for kind in _RECORDED for item in kept[kind])]


def _full_name(item: Fields) -> tuple[str, str]:
    return item["metadata"].get("namespace", ""), item["metadata"]["name"]


class _Representer(SafeRepresenter):
    """Keeps the order of keys, and quotes whatever kubectl's older YAML could take for a number or a boolean."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def text(self, value: str) -> object:
        plain = value[:1].isalpha() and value.lower() not in _NOT_STRINGS
        return self.represent_scalar("tag:yaml.org,2002:str", value, None if plain else '"')

    def fields(self, value: Fields) -> object:
        return self.represent_mapping("tag:yaml.org,2002:map", list(value.items()))


_Representer.add_representer(str, _Representer.text)
_Representer.add_representer(dict, _Representer.fields)


def _as_yaml(documents: list[Fields]) -> str:
    yaml = YAML(typ="safe", pure=True)
    yaml.Representer = _Representer
    yaml.default_flow_style = False
    yaml.width = 4096
    text = io.StringIO()
    yaml.dump_all(documents, text)
    return text.getvalue()
