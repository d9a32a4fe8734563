"""A pod, or the template for one, which knows where each of its parts was written."""

from typing import Any, NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.text.values import Fields, KeyPath, dig

REQUIRED_NODE_TERMS = (
    "affinity",
    "nodeAffinity",
    "requiredDuringSchedulingIgnoredDuringExecution",
    "nodeSelectorTerms",
)


class Pod(NamedTuple):
    """`metadata` and `spec` have the pod schema's types. They may be shared: change a copy, with `with_spec`.

    `owner` is the workload that findings are about. `written` is the template (for a bare Pod, the object), and `moved`
    lists the parts that come from somewhere else, such as a nodeSelector entry that a flavor added.
    """

    metadata: Fields
    spec: Fields
    owner: Manifest
    written: FieldRef
    moved: tuple[tuple[KeyPath, FieldRef], ...] = ()

    @staticmethod
    def of(template: FieldRef) -> "Pod":
        fields = template.value or {}
        return Pod(fields.get("metadata") or {}, fields.get("spec") or {}, template.manifest, template)

    def at(self, *path: str | int, label: str = "") -> FieldRef:
        """Where a part of the pod was written; `path` starts at `metadata` or `spec`."""
        for start, ref in reversed(self.moved):
            if path[: len(start)] == start:
                return ref.at(*path[len(start) :], label=label)
        return self.written.at(*path, label=label)

    def with_spec(self, **fields: Any) -> "Pod":
        return Pod(self.metadata, self.spec | fields, self.owner, self.written, self.moved)

    def with_labels(self, labels: dict[str, str]) -> "Pod":
        return Pod(self.metadata | {"labels": self.labels | labels}, self.spec, self.owner, self.written, self.moved)

    def with_source(self, path: KeyPath, ref: FieldRef) -> "Pod":
        return Pod(self.metadata, self.spec, self.owner, self.written, (*self.moved, (path, ref)))

    @property
    def from_cluster(self) -> bool:
        """Whether it is a pod that was read from a cluster, and so has been through admission already."""
        return "uid" in self.metadata

    @property
    def labels(self) -> dict[str, str]:
        return self.metadata.get("labels") or {}

    @property
    def annotations(self) -> dict[str, str]:
        return self.metadata.get("annotations") or {}

    @property
    def node_selector(self) -> dict[str, str]:
        return self.spec.get("nodeSelector") or {}

    @property
    def tolerations(self) -> list[Fields]:
        return self.spec.get("tolerations") or []

    @property
    def required_node_terms(self) -> list[Fields] | None:
        terms: list[Fields] | None = dig(self.spec, *REQUIRED_NODE_TERMS)
        return terms

    def containers(self) -> list[tuple[KeyPath, Fields]]:
        """Every container with its path, init containers last."""
        spec = self.spec
        return [
            (("spec", field, index), container)
            for field in ("containers", "initContainers")
            if spec.get(field)
            for index, container in enumerate(spec[field])
        ]
