"""Patches that no kustomization names: commented out, left behind, or meant for `kubectl patch`."""

import os
import re
from collections.abc import Iterable, Iterator, Set
from typing import Any

from kqlint.kube.kinds import WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap
from kqlint.sources.source_file import SourceFile
from kqlint.text.values import dig

STRAY_PATCH = Gap("a file looks like a patch, and no kustomization uses it", "list it under `patches`, or remove it")

_PATCH = re.compile(r"(?<![a-z])patch(?:es)?(?![a-z])")


def stray_patches(files: Iterable[SourceFile], kustomized: Set[str]) -> Iterator[str]:
    """`kustomized` are the folders that have a kustomization. Any two of three signs make a patch."""
    for file in files:
        folder = file.path.rpartition(os.sep)[0]
        parent = folder.rpartition(os.sep)[0]
        named = "patch" in file.path and _PATCH.search(file.path, len(parent)) is not None
        beside = folder in kustomized or (named and parent in kustomized)
        manifests = file.read().manifests if (named or beside) and file.kinds else ()
        if manifests and ((named and beside) or any(map(_is_fragment, manifests))):
            yield file.path


def _is_fragment(manifest: Manifest) -> bool:
    """Whether it lacks what every whole object of its kind has."""
    if manifest.role in WORKLOAD_KINDS - {"TrainJob", "SparkApplication"}:
        containers = list(_containers(manifest.spec))
        unselected = manifest.group == "apps" and "selector" not in manifest.spec
        return unselected or not any(dig(each, "image") for each in containers)
    return manifest.role == "CustomResourceDefinition" and "names" not in manifest.spec


def _containers(value: Any) -> Iterator[Any]:
    for key, item in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        yield from item if key == "containers" and isinstance(item, list) else _containers(item)
