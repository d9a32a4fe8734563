"""The creation of one object, as a policy sees it: `object`, `request`, `namespaceObject` and `kqlint`."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from kqlint.cel.inputs import as_json, as_value, mark_holes
from kqlint.cel.run import Lazy
from kqlint.cel.values import Locate, Record, Unknown
from kqlint.cluster.apiserver.crd.validation import definition_of
from kqlint.cluster.apiserver.policy.conversion import converted_spec
from kqlint.cluster.apiserver.policy.serialization import as_serialized
from kqlint.cluster.view import View
from kqlint.kube.kinds import CLUSTER_SCOPED_KINDS, known_kind
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.kube.served import is_builtin, serving
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

_WHO_ASKS = Unknown(Gap("a policy depends on who applies an object, or on what they may do"))
_SET_BY_SERVER = Unknown(Gap("a policy reads a field that only the cluster can fill in"))
_NO_NAMESPACE = Unknown(Gap("a policy reads the namespace of an object that names none", "pass `--namespace`"))

# Stands for the random end of a generated name.
_NAME_SUFFIX = "x7k2p"
_LONGEST_NAME_PREFIX = 58
_TEMPLATE_PATHS: dict[str, KeyPath] = {
    **dict.fromkeys(("DaemonSet", "Deployment", "Job", "ReplicaSet", "StatefulSet"), ("spec", "template")),
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
}
_OTHER_CLUSTER_SCOPED = re.compile(
    "APIService|CertificateSigningRequest|Cluster(Role|RoleBinding|TrustBundle)|CSI(Driver|Node)|FlowSchema|IPAddress"
    "|(Ingress|Storage|VolumeAttributes)Class|PersistentVolume|PriorityLevelConfiguration|ServiceCIDR|VolumeAttachment"
)


def is_cluster_scoped(group: str, kind: str, referrer: Manifest, view: View) -> bool:
    if known := known_kind(group, kind):
        return known in CLUSTER_SCOPED_KINDS
    if definition := definition_of(group, kind, referrer, view):
        return bool(definition.spec.get("scope") == "Cluster")
    return is_builtin(group) and bool(_OTHER_CLUSTER_SCOPED.fullmatch(kind))


class Request:
    """The request that creates `body` or, with `old`, the update by which Kueue starts a job.

    `at` leads from a path in `body` to the line of a manifest. `rewritten` says that a webhook or a controller has
    written the object out from its Go types. `facts` gives the value of the `kqlint` variable.
    """

    def __init__(
        self,
        body: Fields,
        at: Locate,
        referrer: Manifest,
        view: View,
        rewritten: bool,
        facts: Callable[[], Fields] | None = None,
        old: "Request | None" = None,
    ) -> None:
        self.operation, self._old = "UPDATE" if old else "CREATE", old
        self.at, self.referrer, self.view, self.facts = at, referrer, view, facts
        self._body, self._rewritten = body, rewritten
        self.template_path: KeyPath = ()
        self.controller: Request | None = None
        self._metadata = body.get("metadata") or {}
        self.kind: str = body.get("kind", "")
        self.group, _, self._version = body.get("apiVersion", "").rpartition("/")
        self.is_namespaced = not is_cluster_scoped(self.group, self.kind, referrer, view)
        self.namespace = referrer.namespace if self.is_namespaced and type(referrer.namespace) is str else None
        labels = self._metadata.get("labels")
        self.labels: Fields = labels if isinstance(labels, dict) else {}

    @cached_property
    def name(self) -> str:
        name: str = self._metadata.get("name", "")
        prefix: str = self._metadata.get("generateName", "")
        return name or (prefix if type(prefix) is Placeholder else prefix[:_LONGEST_NAME_PREFIX] + _NAME_SUFFIX)

    @cached_property
    def resource(self) -> str:
        """The plural that rules name the kind by."""
        is_known = bool(known_kind(self.group, self.kind))
        definition = None if is_known else definition_of(self.group, self.kind, self.referrer, self.view)
        word = self.kind.lower()
        guess = (
            word if word == "endpoints" else re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|ch)$", r"\1e", word)) + "s"
        )
        return str(dig(definition.spec, "names", "plural")) if definition else guess

    @cached_property
    def versions(self) -> tuple[str, ...]:
        return (self._version, *_served_versions(self.group, self.kind, self.referrer, self.view))

    @cached_property
    def more_labels(self) -> Gap | None:
        """Set where a template may add labels."""
        if isinstance(written := self._metadata.get("labels"), Unknown):
            return written.gap
        labels = self.at(("metadata", "labels"))
        is_open = any(
            labels.path[: len(path)] == path or path[:-1] == labels.path for path in labels.manifest.unknown_paths
        )
        return PLACEHOLDER_GAP if is_open or Placeholder in map(type, self.labels) else None

    @property
    def plural_noun(self) -> str:
        return "pods" if self.kind == "Pod" else f"{self.kind}s"

    @cached_property
    def as_json(self) -> Fields:
        """`object` as plain data, with a Placeholder for each unknown value."""
        value = as_json(self._object)
        whole = {"apiVersion": self._body["apiVersion"], "kind": self.kind}
        return (value if isinstance(value, dict) else {value: value}) | whole

    @cached_property
    def header(self) -> Fields:
        """The part of `as_json` that policies match on, which is far quicker to make."""
        metadata = {field: as_json(as_value(self._metadata.get(field))) for field in ("annotations", "labels")}
        if self.more_labels:
            metadata["labels"] = as_json(as_value({**self.labels, Placeholder(): ""}))
        return {"apiVersion": self._body["apiVersion"], "kind": self.kind, "metadata": metadata | {"name": self.name}}

    @cached_property
    def template(self) -> "Request | None":
        """A controller's pod template as a request for a Pod, which is how Kyverno's derived rules see it."""
        path = _TEMPLATE_PATHS.get(known_kind(self.group, self.kind))
        template = dig(self._body, *path) if path and not self._old else None
        if not path or not isinstance(template, dict):
            return None
        metadata = (template.get("metadata") or {}) | {"name": self.name}
        body = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template.get("spec") or {}}
        request = Request(body, lambda within: self.at((*path, *within)), self.referrer, self.view, True)
        request.template_path, request.controller = path, self
        return request

    def names(self, version: str) -> Fields:
        """The variables of a policy whose rules matched in this API version."""
        names: Fields = {"oldObject": None, "authorizer": _WHO_ASKS}
        names["object"] = self._object if version == self._version else self._converted(version)
        if self._old:
            names["oldObject"] = self._old.names(version)["object"]
        names["request"] = Lazy(lambda run: self._request(version), names)
        names["namespaceObject"] = Lazy(lambda run: self._namespace_object(), names)
        names["kqlint"] = Lazy(lambda run: self._facts, names)
        return names

    @cached_property
    def _facts(self) -> Fields:
        return self.facts() if self.facts else {}

    @cached_property
    def _object(self) -> Any:
        metadata = {**self._metadata, "name": self.name, "namespace": self.namespace or _NO_NAMESPACE}
        if not self.is_namespaced:
            del metadata["namespace"]
        metadata |= dict.fromkeys(("uid", "creationTimestamp", "managedFields"), _SET_BY_SERVER)
        if "spec" in self._body:
            metadata["generation"] = 2 if self._old else 1
        if self._old:
            metadata["resourceVersion"] = _SET_BY_SERVER
        target = self.view.target(self.referrer)
        value = as_value(as_serialized(self._body | {"metadata": metadata}, target, self._rewritten), self.at)
        return (
            mark_holes(value, self.at) if self.referrer.unknown_paths or self.at(()).manifest.unknown_paths else value
        )

    def _converted(self, version: str) -> Any:
        if not isinstance(self._object, Record):
            return self._object
        spec = converted_spec(self._object.get("spec"), self.group, self.kind, self._version, version)
        return {**self._object, "apiVersion": f"{self.group}/{version}", "spec": spec}

    def _request(self, version: str) -> Fields:
        matched, asked = ({"group": self.group, "version": each} for each in (version, self._version))
        return {
            "operation": self.operation,
            "name": as_value(self.name),
            **({"namespace": self.namespace or _NO_NAMESPACE} if self.is_namespaced else {}),
            **({"namespace": as_value(self.name)} if self.kind == "Namespace" else {}),
            "kind": matched | {"kind": self.kind},
            "resource": matched | {"resource": self.resource},
            "requestKind": asked | {"kind": self.kind},
            "requestResource": asked | {"resource": self.resource},
            "userInfo": _WHO_ASKS,
            "dryRun": False,
            "options": _WHO_ASKS,
        }

    def _namespace_object(self) -> Any:
        if not self.is_namespaced:
            return None
        labels = self.view.namespace_labels(self.referrer)
        metadata = Record(name=self.namespace or _NO_NAMESPACE)
        if isinstance(labels, Gap):
            metadata.more = labels
        else:
            metadata |= dict.fromkeys(("uid", "resourceVersion", "creationTimestamp"), _SET_BY_SERVER)
            metadata["labels"] = as_value(labels)
            written = self.view.peek("Namespace", self.namespace or "", self.referrer)
            if written and written.annotations:
                metadata["annotations"] = as_value(written.annotations)
        return {"metadata": metadata, "spec": {"finalizers": ["kubernetes"]}, "status": {"phase": "Active"}}


def _served_versions(group: str, kind: str, referrer: Manifest, view: View) -> list[str]:
    if not known_kind(group, kind) and (definition := definition_of(group, kind, referrer, view)):
        return [each.get("name") for each in definition.spec.get("versions") or () if each.get("served")]
    parts = (api_version.rpartition("/") for api_version in serving(kind, view.target(referrer)))
    # Kubernetes serves its own alpha and beta versions only on request.
    return [version for served_by, _, version in parts if served_by == group and not is_builtin(group)]
