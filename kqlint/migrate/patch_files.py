"""Which files are kustomize patches. Only a kustomization says so, and what a JSON patch is laid over."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from kqlint.migrate.patches import kind_selected
from kqlint.sources.files.listing import KUSTOMIZATION_NAMES
from kqlint.text.read import Document, read_documents
from kqlint.text.values import dig


def patch_files(texts: Mapping[str, str]) -> dict[str, str | None]:
    """The real path of each patch, with the Kueue kind that its target picks, if it has such a target."""
    found: dict[str, str | None] = {}
    for path, text in texts.items():
        if "atch" not in text or (os.path.basename(path) not in KUSTOMIZATION_NAMES and "Transformer" not in text):
            continue
        for document in read_documents(text, templated=True):
            for name, target in _entries(document.data) if isinstance(document, Document) else ():
                if isinstance(name, str) and name.isprintable():
                    patch = os.path.realpath(os.path.join(os.path.dirname(path), name))
                    found[patch] = found.get(patch) or kind_selected(target)
    return found


def _entries(data: Any) -> Iterator[tuple[Any, Any]]:
    if dig(data, "apiVersion") == "builtin":
        yield dig(data, "path"), dig(data, "target")
    for key in ("patches", "patchesJson6902", "patchesStrategicMerge"):
        entries = dig(data, key)
        for entry in entries if isinstance(entries, list) else ():
            yield (entry.get("path"), entry.get("target")) if isinstance(entry, dict) else (entry, None)
