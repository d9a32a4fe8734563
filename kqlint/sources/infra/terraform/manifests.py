"""The Kubernetes objects that `kubectl_manifest` and the kubernetes provider's resources apply."""

from collections.abc import Iterator, Mapping

from kqlint.kube.manifest import Manifest
from kqlint.sources.infra.declarations import located
from kqlint.sources.infra.hcl.encodings import decode_documents
from kqlint.sources.infra.places import InfraPlace, PlacesOrigin
from kqlint.sources.infra.terraform.modules import Resource
from kqlint.sources.infra.values import EvaluationError, Value, constant, merged, to_number, to_string, unknown
from kqlint.text.values import KeyPath

# The provider's resources for kinds that jobs look up: the type, and each field with the argument that sets it.
_TYPED = {
    "kubernetes_namespace": ("v1", "Namespace", {}),
    "kubernetes_config_map": ("v1", "ConfigMap", {"data": "data"}),
    "kubernetes_priority_class": (
        "scheduling.k8s.io/v1",
        "PriorityClass",
        {"value": "value", "globalDefault": "global_default", "preemptionPolicy": "preemption_policy"},
    ),
}
MANIFEST_TYPES = ("kubectl_manifest", "kubernetes_manifest", *_TYPED, *(f"{name}_v1" for name in _TYPED))
# The provider converts a scalar to the type that the cluster's schema has. These are where that usually matters.
_STRING_FIELDS = frozenset(
    {"labels", "annotations", "data", "nodeLabels", "nodeSelector", "matchLabels", "values", "args", "command"}
    | {"env", "tolerations", "taints", "startupTaints", "nodeTaints", "dnsConfig", "httpHeaders", "sysctls"}
)
_NUMBER_FIELDS = frozenset({"replicas", "parallelism", "completions", "backoffLimit", "weight"})


def manifests_of(resource: Resource, namespace: str | None) -> list[Manifest] | None:
    """None if it is not even known which kinds of object they are."""
    try:
        documents = _documents(resource)
    except EvaluationError:
        return None
    if documents is None or not all(map(_is_typed, documents)):
        return None
    manifests = []
    for document in documents:
        override = resource.arguments.get("override_namespace")
        if override.data is not None:
            metadata = document.get("metadata")
            metadata = merged([metadata, constant({"namespace": override}, metadata.place)], metadata.place)
            document = merged([document, Value({"metadata": metadata}, document.place)], document.place)
        places: dict[KeyPath, InfraPlace] = {}
        manifest = Manifest(located(document, (), places), PlacesOrigin(places), namespace)
        manifest.unknown_paths = tuple(_partial_paths(document, ()))
        manifests.append(manifest)
    return manifests


def _documents(resource: Resource) -> list[Value] | None:
    arguments = resource.arguments
    if resource.type == "kubectl_manifest":
        return decode_documents(arguments.get("yaml_body"))
    if resource.type == "kubernetes_manifest":
        return [_converted(arguments.get("manifest"))]
    api_version, kind, fields = _TYPED[resource.type.removesuffix("_v1")]
    metadata = {name: arguments.get("metadata", name) for name in ("name", "namespace", "labels", "annotations")}
    metadata["name"] = metadata["name"].otherwise(unknown(arguments.place))
    document = {field: arguments.get(argument) for field, argument in fields.items()}
    document["metadata"] = Value(metadata, arguments.get("metadata").place)
    return [_converted(constant({"apiVersion": api_version, "kind": kind, **document}, arguments.place))]


def _converted(value: Value, field: str = "", within_strings: bool = False) -> Value:
    """As the kubernetes provider sends it: without nulls, and with `true` as a string where a label's value belongs."""
    within_strings = (within_strings or field in _STRING_FIELDS) and field not in ("tolerationSeconds", "valueFrom")
    if isinstance(value.data, list):
        return Value([_converted(item, "", within_strings) for item in value.data], value.place, partial=value.partial)
    if isinstance(value.data, Mapping):
        given = {key: item for key, item in value.data.items() if item.data is not None}
        entries = {key: _converted(item, key, within_strings) for key, item in given.items()}
        if value.get("kind").data == "PriorityClass" and "value" in given:
            entries["value"] = _as_number(given["value"])
        return Value(entries, value.place, partial=value.partial)
    if within_strings and value.data is not None:
        return value.as_scalar(to_string(value.data))
    return _as_number(value) if field in _NUMBER_FIELDS else value


def _as_number(value: Value) -> Value:
    return value.as_scalar(to_number(value.data)) if type(value.data) is str and value.data.isdecimal() else value


def _is_typed(document: Value) -> bool:
    fields = (document.get("apiVersion"), document.get("kind"))
    return isinstance(document.data, Mapping) and all(type(field.data) is str for field in fields)


def _partial_paths(value: Value, path: KeyPath) -> Iterator[KeyPath]:
    if value.partial:
        yield path
    for step, item in value.entries():
        yield from _partial_paths(item, (*path, step))
