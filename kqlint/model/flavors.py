"""A ResourceFlavor, and the name by which one of Kueue's objects refers to another."""

from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.text.values import Fields


class Reference(NamedTuple):
    name: str
    at: FieldRef


class Flavor(NamedTuple):
    manifest: Manifest
    labels: dict[str, str]
    taints: list[Fields]
    tolerations: list[Fields]
    topology: Reference | None


def reference(ref: FieldRef) -> Reference | None:
    name = ref.value
    return Reference(name, ref) if name else None


@once_per_manifest
def read_flavor(manifest: Manifest) -> Flavor:
    spec = manifest.spec
    return Flavor(
        manifest,
        labels=spec.get("nodeLabels") or {},
        taints=spec.get("nodeTaints") or [],
        tolerations=spec.get("tolerations") or [],
        topology=reference(manifest.at("spec", "topologyName")),
    )
