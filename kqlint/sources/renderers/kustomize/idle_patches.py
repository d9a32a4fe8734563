"""Patches that find nothing to change. Kustomize skips some without a word, and fails the build for others."""

import re
from collections.abc import Iterator, Sequence

from kqlint.kube.kinds import KUEUE_GROUP, WORKLOAD_KINDS
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Reason
from kqlint.sources.renderers.gitops.kinds import RELEASE_KINDS, is_release
from kqlint.sources.renderers.kustomize.edits import Patch
from kqlint.sources.renderers.kustomize.parts import Part
from kqlint.text.near_miss import is_near_miss
from kqlint.text.values import dig
from kqlint.text.words import listed, suggesting

_MISSING_FIELD = re.compile(r"doc is missing (?:path|key): (/\S*?):? ")
_MISSING_OBJECT = re.compile(r"no matches for Id (\w+)\.[^/ ]*/(\S+)\.[^. ]+;")


def failed_patch(patches: Sequence[Patch], complaint: str) -> Iterator[Reason]:
    """The patch that kustomize complains of, if there is only one that it can mean."""
    found: list[tuple[FieldRef, str]] = []
    field, missing = _MISSING_FIELD.search(complaint), _MISSING_OBJECT.search(complaint)
    for patch in patches:
        holder, data = Manifest({}, patch.part.origin), patch.part.data
        if field and isinstance(data, list) and dig(patch.target, "kind") != "Secret":  # a generated one has no data
            places = (holder.at(index, "path") for index, each in enumerate(data) if dig(each, "path") == field[1])
            found += ((at, f"its object has nothing at {field[1]}") for at in places)
        elif missing and not patch.target and missing.groups() == (dig(data, "kind"), dig(data, "metadata", "name")):
            found.append((holder.at("metadata", "name"), f"there is no {missing[1]} {missing[2]}"))
    if len(found) == 1:
        [(at, cause)] = found
        message = f"this patch does not apply, so kustomize cannot build its overlay: {cause}"
        yield Reason("patch-target-not-found", message, at, "make it match what it patches, or remove it").as_remark()


def idle_patch(patch: Patch, sources: Sequence[Part], built: Sequence[Manifest]) -> Iterator[Reason]:
    """For a patch that has left its mark on nothing, as it also does if its object is deleted or replaced."""
    kind, name = dig(patch.target, "kind"), dig(patch.target, "name")
    if patch.entry is None or not re.fullmatch(r"[a-z0-9-]+", str(name or "")) or dig(patch.part.data, "$patch"):
        return
    others = [each.name for each in built if each.kind == kind and _matters(each)]
    written = (dig(part.data, "metadata", "name") for part in sources if dig(part.data, "kind") == kind)
    if not others or name in (*others, *written) or any(type(each) is not str for each in others):
        return
    meant = next((each for each in others if is_near_miss(str(name), each)), None)
    if meant is None and kind in RELEASE_KINDS:
        return  # overlays often share a list of patches for releases that only some of them have
    help = suggesting(meant, quoted=True) if meant else f"remove the patch, or name {listed(sorted(set(others)), 'or')}"
    at = Manifest({"target": patch.target}, patch.entry).at("target", "name")
    message = f"this patch changes nothing: there is no {kind} {name}"
    yield Reason("patch-target-not-found", message, at, help).as_remark()


def _matters(manifest: Manifest) -> bool:
    is_job = manifest.known_kind in WORKLOAD_KINDS and manifest.group != "apps"
    return is_job or manifest.group == KUEUE_GROUP or is_release(manifest)
