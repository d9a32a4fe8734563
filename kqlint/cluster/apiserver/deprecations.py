"""Pod fields, volume types and node labels that Kubernetes has deprecated."""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import REQUIRED_NODE_TERMS
from kqlint.kube.reasons import Message, Reason
from kqlint.kube.schema.walk import Trail, flat
from kqlint.kube.target import Target, Version, show_version
from kqlint.text.values import Fields, Fix, dig

_NODE_LABELS = {
    "beta.kubernetes.io/arch": "kubernetes.io/arch",
    "beta.kubernetes.io/os": "kubernetes.io/os",
    "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
    "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
    "node-role.kubernetes.io/master": "node-role.kubernetes.io/control-plane",
}
# The release in which a volume type stopped working, where it has. The others are served by a CSI driver or a plugin.
_VOLUME_TYPES: dict[str, Version | None] = {
    **dict.fromkeys(("awsElasticBlockStore", "azureDisk", "azureFile", "cinder", "flexVolume")),
    **dict.fromkeys(("gcePersistentDisk", "portworxVolume", "vsphereVolume")),
    **dict.fromkeys(("flocker", "quobyte", "storageos"), (1, 25)),
    **dict.fromkeys(("cephfs", "rbd"), (1, 31)),
    "photonPersistentDisk": (1, 16),
    "scaleIO": (1, 22),
    "glusterfs": (1, 26),
    "gitRepo": (1, 33),
}
_ANNOTATIONS = (
    ("seccomp.security.alpha.kubernetes.io/pod", (1, 19), "seccompProfile"),
    ("container.seccomp.security.alpha.kubernetes.io/", (1, 19), "seccompProfile"),
    ("container.apparmor.security.beta.kubernetes.io/", (1, 30), "appArmorProfile"),
)
_PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


def deprecated_pod_fields(manifest: Manifest, spec: Fields, trail: Trail, target: Target) -> list[Reason]:
    """`trail` leads to `spec`, a pod spec that has been through the schema walk."""
    ref = manifest.at(*flat(trail))
    annotations = manifest.at(*ref.path[:-1], "metadata", "annotations")
    reasons = [*_annotations(annotations, target)] if annotations.value else []
    if "nodeSelector" in spec:
        reasons += deprecated_node_labels(ref.at("nodeSelector"))
    reasons += _spec_fields(spec, ref, target)
    return reasons


def deprecated_node_labels(labels: FieldRef) -> Iterator[Reason]:
    for key in labels.value or ():
        yield from _node_label(key, labels.at(key))


def _spec_fields(spec: Fields, ref: FieldRef, target: Target) -> Iterator[Reason]:
    if spec.get("serviceAccount") and "serviceAccountName" not in spec:
        at = ref.at("serviceAccount")
        renaming = Fix("move", at.path, (*ref.path, "serviceAccountName"))
        yield _deprecated(at, "the field serviceAccount", "use serviceAccountName")._replace(fixes=(renaming,))
    for index, volume in enumerate(spec.get("volumes", ())):
        for source in volume:
            if source in _VOLUME_TYPES:
                yield _volume_type(source, ref.at("volumes", index, source), target)
    for key in _label_keys(spec, ref):
        yield from _node_label(key.value, key)


def _label_keys(spec: Fields, ref: FieldRef) -> Iterator[FieldRef]:
    """Where affinities and spread constraints name a node label."""
    for index in range(len(spec.get("topologySpreadConstraints", ()))):
        yield ref.at("topologySpreadConstraints", index, "topologyKey")
    if "affinity" not in spec:
        return
    preferred = ("affinity", "nodeAffinity", _PREFERRED)
    for path, within in ((REQUIRED_NODE_TERMS, ()), (preferred, ("preference",))):
        for index, term in enumerate(dig(spec, *path) or ()):
            for place in range(len(dig(term, *within, "matchExpressions") or ())):
                yield ref.at(*path, index, *within, "matchExpressions", place, "key")
    for side in ("podAffinity", "podAntiAffinity"):
        for when, terms in spec["affinity"].get(side, {}).items():
            within = ("podAffinityTerm",) if when == _PREFERRED else ()
            yield from (ref.at("affinity", side, when, index, *within, "topologyKey") for index in range(len(terms)))


def _node_label(key: str, at: FieldRef) -> Iterator[Reason]:
    if key in _NODE_LABELS:
        yield _deprecated(at, f"the node label {key}", f"use {_NODE_LABELS[key]}")


def _volume_type(source: str, at: FieldRef, target: Target) -> Reason:
    ended = _VOLUME_TYPES[source]
    more = f" and does not work from Kubernetes {show_version(ended)}" if ended and ended <= target.kubernetes else ""
    help = "clone into an emptyDir from an init container" if source == "gitRepo" else "use a claim on a CSI driver"
    return _deprecated(at, f"the volume type {source}", help, more)


def _annotations(ref: FieldRef, target: Target) -> Iterator[Reason]:
    for key in ref.value:
        for prefix, since, field in _ANNOTATIONS:
            if since <= target.kubernetes and key.startswith(prefix):
                yield _deprecated(ref.at(key), f"the annotation {key}", f"use securityContext.{field}")


def _deprecated(at: FieldRef, what: str, help: str, more: str = "") -> Reason:
    says = Message(at.manifest.title, f"uses {what}, which is deprecated{more}")
    return Reason("deprecated-field", says, at, help).as_remark()
