"""The API server's rules for an object's own `metadata`."""

import re
from collections.abc import Callable, Iterator

from kqlint.kube.kinds import CLUSTER_SCOPED_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import check_annotations, check_labels, refusal
from kqlint.kube.names import dns_label_fault, dns_subdomain_fault, path_segment_fault, qualified_name_fault
from kqlint.kube.reasons import Reason
from kqlint.kube.served import is_builtin
from kqlint.text.values import Fields, Placeholder

NameRule = Callable[[str], str | None]

_NAMED_BY_LABEL = {("", "Namespace"), ("", "Service"), ("apps", "StatefulSet")}
_NAMED_BY_SUBDOMAIN = {"HorizontalPodAutoscaler", "Ingress", "NetworkPolicy", "PersistentVolume", "StorageClass"}
_STANDARD_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")
_KINDS_WITH_STRICT_FINALIZERS = ("", "apps", "batch")


def check_object_meta(manifest: Manifest) -> Iterator[Reason]:
    """For metadata that has been through the schema walk."""
    if manifest.known_kind == "Configuration":
        return
    metadata = manifest.metadata
    rule = _name_rule(manifest)
    if "generateName" in metadata or rule(metadata.get("name", "")) or not metadata.get("name"):
        yield from _check_name(manifest, metadata, rule)
    namespace = metadata.get("namespace")
    if namespace and manifest.known_kind not in CLUSTER_SCOPED_KINDS and (fault := dns_label_fault(namespace)):
        why = f"the namespace {namespace!r} {fault}"
        yield refusal("invalid-name", manifest.at("metadata", "namespace"), why, _renaming(namespace, dns_label_fault))
    if "labels" in metadata:
        yield from check_labels(manifest.at("metadata", "labels"))
    if "annotations" in metadata:
        yield from check_annotations(manifest.at("metadata", "annotations"))
    if "finalizers" in metadata:
        yield from _check_finalizers(manifest, metadata["finalizers"])
    if "ownerReferences" in metadata:
        yield from _check_owners(manifest, metadata["ownerReferences"])


def _name_rule(manifest: Manifest) -> NameRule:
    if (manifest.group, manifest.kind) in _NAMED_BY_LABEL:
        return dns_label_fault
    if manifest.known_kind or manifest.kind in _NAMED_BY_SUBDOMAIN or not is_builtin(manifest.group):
        return dns_subdomain_fault
    return path_segment_fault


def _check_name(manifest: Manifest, metadata: Fields, rule: NameRule) -> Iterator[Reason]:
    name, prefix = metadata.get("name"), metadata.get("generateName")
    # The server makes up a name for a LimitRange that has none.
    if not name and not prefix and manifest.known_kind != "LimitRange":
        yield refusal("missing-field", manifest.at("metadata", "name"), "it has no name", "add metadata.name")
    if name and (fault := rule(name)):
        yield refusal("invalid-name", manifest.at("metadata", "name"), f"its name {fault}", _renaming(name, rule))
    # A prefix may end in a dash. The server then puts a letter in place of the last two characters.
    if prefix and type(prefix) is not Placeholder and (fault := rule(re.sub(r".-\Z", "a", prefix))):
        at = manifest.at("metadata", "generateName")
        yield refusal("invalid-name", at, f"its generateName {fault}", _renaming(prefix, rule))


def _renaming(name: str, rule: NameRule) -> str:
    mended = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
    return f"use a name such as {mended}" if mended and not rule(mended) else "use a shorter or plainer name"


def _check_finalizers(manifest: Manifest, finalizers: list[str]) -> Iterator[Reason]:
    for index, finalizer in enumerate(finalizers):
        fault = qualified_name_fault(finalizer)
        is_bare = "/" not in finalizer and finalizer not in _STANDARD_FINALIZERS
        if fault or (is_bare and manifest.group in _KINDS_WITH_STRICT_FINALIZERS):
            why = f"the finalizer {finalizer!r} {fault or 'has no domain'}"
            yield refusal(
                "invalid-name", manifest.at("metadata", "finalizers", index), why, "write it as example.com/name"
            )
    if "orphan" in finalizers and "foregroundDeletion" in finalizers:
        why = "it has both the orphan and the foregroundDeletion finalizer"
        yield refusal("conflicting-fields", manifest.at("metadata", "finalizers"), why, "keep one of them")


def _check_owners(manifest: Manifest, owners: list[Fields]) -> Iterator[Reason]:
    ref = manifest.at("metadata", "ownerReferences")
    for index, owner in enumerate(owners):
        for field in ("apiVersion", "kind", "name", "uid"):
            if not owner.get(field):
                why = f"an owner reference has an empty {field}"
                yield refusal("missing-field", ref.at(index, field), why, "fill it in, or remove the reference")
    controllers = [ref.at(index, "controller") for index, owner in enumerate(owners) if owner.get("controller")]
    if len(controllers) > 1:
        first = controllers[0]._replace(label="the first")
        yield refusal("conflicting-fields", controllers[1], "two owners are its controller", "keep one", first)
