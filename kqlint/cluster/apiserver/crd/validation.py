"""A custom resource against its CustomResourceDefinition, where that is in view."""

from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import Notes, Reason, stoppers
from kqlint.kube.schema.validate import other_release_doubt
from kqlint.text.values import Placeholder, copied, dig
from kqlint.text.words import listed


def definition_of(group: str, kind: str, referrer: Manifest, view: View) -> Manifest | None:
    if "." not in group or kind == "CustomResourceDefinition":
        return None
    return view.every("CustomResourceDefinition", referrer).derive(_by_kind).get((group, kind))


def _by_kind(definitions: Listing) -> dict[tuple[str, str], Manifest]:
    return {(str(each.spec.get("group")), str(dig(each.spec, "names", "kind"))): each for each in definitions.items}


def settled_by_crd(notes: Notes, manifest: Manifest, view: View) -> Notes:
    """Less the doubts about which release of its operator is installed, where the CRD in view takes the object."""
    doubt = other_release_doubt(manifest.kind)
    sure = tuple(note for note in notes if not (isinstance(note, Reason) and note.doubt == doubt))
    if len(sure) == len(notes) or definition_of(manifest.group, manifest.kind, manifest, view) is None:
        return notes
    return notes if stoppers(check_custom_resource(Manifest(copied(manifest.data), manifest.origin), view)) else sure


def check_custom_resource(manifest: Manifest, view: View) -> Notes:
    """Gives the manifest its CRD's defaults, in place."""
    definition = definition_of(manifest.group, manifest.kind, manifest, view)
    if definition is None or definition.unknown_paths or definition.api_version != "apiextensions.k8s.io/v1":
        return ()
    versions = definition.at("spec", "versions")
    served = {each.get("name"): index for index, each in enumerate(versions.value or ()) if each.get("served")}
    version = manifest.api_version.rpartition("/")[2]
    if version not in served and Placeholder in map(type, served):
        return ()
    if version not in served:
        help = f"use {listed(map(str, served), 'or')}" if served else "set `served: true` on a version of the CRD"
        why = f"its CRD does not serve version {version}"
        return (refusal("api-not-served", manifest.at("apiVersion"), why, help, versions),)
    from kqlint.cluster.apiserver.crd.rules import check_rules
    from kqlint.cluster.apiserver.crd.schema import check_schema

    entry = versions.at(served[version])
    schema = entry.at("schema", "openAPIV3Schema")
    if not isinstance(schema.value, dict):
        return ()
    # With a status subresource, the server drops the status of a new object.
    ignored = ("status",) if entry.at("subresources", "status").value is not None else ()
    notes = check_schema(manifest, schema, ignored)
    return notes if stoppers(notes) else (*notes, *check_rules(manifest, schema))
