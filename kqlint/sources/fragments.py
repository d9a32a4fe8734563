"""Files that hold only parts of objects: patches that no kustomization names, a test's assertions, pod templates."""

import os
import re
from collections.abc import Iterator, Sequence, Set

from kqlint.kube.manifest import Manifest
from kqlint.kube.partial import lacks_essentials
from kqlint.sources.files.listing import KUSTOMIZATION_NAMES
from kqlint.sources.files.source_file import SourceFile

_PATCH = r"(?<![a-z])patch(?:es)?(?![a-z])"
_ASSERTION = r"assert|expected|result|errors"
_KUTTL_ASSERTION = r"[/\\]\d+-(?:assert|errors)[^/\\]*$"
_START = 500
_CHAINSAW = "chainsaw-test.yaml"
# Tests share their assertions from up to so many folders above them.
_SHARED_FROM_ABOVE = 2


def fragments(files: Sequence[SourceFile], used: Set[str]) -> Iterator[str]:
    """The files with two of three signs: where they lie, what they are called, and a required field that they lack."""
    names = (*KUSTOMIZATION_NAMES, _CHAINSAW)
    markers = [os.path.split(file.path) for file in files if file.path.endswith(names)]
    kustomized = {folder for folder, name in markers if name in KUSTOMIZATION_NAMES}
    tested = {folder for folder, name in markers if name == _CHAINSAW}
    for _ in range(_SHARED_FROM_ABOVE):
        tested |= set(map(os.path.dirname, tested))
    for file in files:
        says_patch = file.has(b"$patch:") and file.raw.find(b"$patch:", 0, _START) >= 0
        if not (markers or says_patch or _has_word(file.path)):
            continue
        folder, _, name = file.path.rpartition(os.sep)
        parent = folder.rpartition(os.sep)[0]
        ending = file.path[len(parent) :]
        beside = folder in kustomized or folder in tested or says_patch
        if not (beside or _has_word(ending)) or not file.kinds or file.path in used:
            continue
        is_patch = re.search(_PATCH, ending)
        is_assertion = (folder in tested and re.search(_ASSERTION, name)) or re.search(_KUTTL_ASSERTION, ending)
        is_sure = is_assertion or (is_patch and (folder in kustomized or parent in kustomized))
        is_template = "template" in ending
        if not (is_sure or beside or is_patch or is_template):
            continue
        for manifest in file.read().manifests:
            if is_sure or _is_partial(manifest) or (is_template and _has_blanks(manifest)):
                yield file.path


def _has_word(path: str) -> bool:
    return "patch" in path or "template" in path or "assert" in path or "errors" in path


def _is_partial(manifest: Manifest) -> bool:
    return "$patch" in manifest.data or (
        not manifest.unknown_paths and lacks_essentials(manifest.known_kind, manifest.spec)
    )


def _has_blanks(manifest: Manifest) -> bool:
    """Whether it has empty values, as a skeleton does that a program fills in."""
    return manifest.metadata.get("name", "") is None or (not manifest.known_kind and None in manifest.spec.values())
