"""A custom resource against its CustomResourceDefinition, where that is in view."""

from kqlint.cluster.view import Decoded, Listing, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import Gap, Notes, Reason, stoppers
from kqlint.kube.schema.validate import other_release_doubt
from kqlint.text.values import Placeholder, dig
from kqlint.text.words import listed

_UNREAD_CRD = Gap("a CRD is partly a template, or is no v1 CRD, so its objects are not checked against it")


def definition_of(group: str, kind: str, referrer: Manifest, view: View) -> Manifest | None:
    if "." not in group or kind == "CustomResourceDefinition":
        return None
    return view.every("CustomResourceDefinition", referrer).derive(_by_kind).get((group, kind))


def _by_kind(definitions: Listing) -> dict[tuple[str, str], Manifest]:
    return {(str(each.spec.get("group")), str(dig(each.spec, "names", "kind"))): each for each in definitions.items}


def settled_by_crd(notes: Notes, manifest: Manifest, view: View) -> Notes:
    """Drops the faults that depend on the operator's release, if the CRD in view accepts the object."""
    doubt = other_release_doubt(manifest.kind)
    sure = tuple(note for note in notes if not (isinstance(note, Reason) and note.doubt == doubt))
    if len(sure) == len(notes) or definition_of(manifest.group, manifest.kind, manifest, view) is None:
        return notes
    return notes if stoppers(check_custom_resource(manifest, view).notes) else sure


def check_custom_resource(manifest: Manifest, view: View) -> Decoded:
    """The object with its CRD's defaults, and what the CRD refuses in it."""
    definition = definition_of(manifest.group, manifest.kind, manifest, view)
    if definition is None:
        return Decoded(manifest)
    if definition.unknown_paths or definition.api_version != "apiextensions.k8s.io/v1":
        return Decoded(manifest, (_UNREAD_CRD,))
    versions = definition.at("spec", "versions")
    served = {each.get("name"): index for index, each in enumerate(versions.value or ()) if each.get("served")}
    version = manifest.api_version.rpartition("/")[2]
    if version not in served and Placeholder in map(type, served):
        return Decoded(manifest, (_UNREAD_CRD,))
    if version not in served:
        help = f"use {listed(map(str, served), 'or')}" if served else "set `served: true` on a version of the CRD"
        why = f"its CRD does not serve version {version}"
        reason = refusal("api-not-served", manifest.at("apiVersion"), why, help, versions)
        return Decoded(manifest, (reason,))
    entry = versions.at(served[version])
    schema = entry.at("schema", "openAPIV3Schema")
    if not isinstance(schema.value, dict):
        return Decoded(manifest)
    # With a status subresource, the server drops the status of a new object.
    ignored = ("status",) if entry.at("subresources", "status").value is not None else ()
    # jsonschema and CEL are slow to load, and only a project with CRDs needs them.
    from kqlint.cluster.apiserver.crd.rules import check_schema_and_rules

    return check_schema_and_rules(manifest, schema, ignored)
