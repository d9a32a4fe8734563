"""Finds how NVIDIA's device plugin is set up, in ConfigMaps, Helm values and the GPU Operator's ClusterPolicy."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from kqlint.model.gpu_sharing import GpuSetup, Sharing
from kqlint.sources.files.source_file import GPU_SETUP_WORDS, SourceFile, files_with_any
from kqlint.text.document import Document
from kqlint.text.read import read_documents
from kqlint.text.values import dig

_MIG_STRATEGY = rb"""(?:migStrategy|MIG_STRATEGY|mig\.strategy|strategy)\W{1,40}(?:value\W{1,9})?(single|mixed)\b"""
_DEFAULT_CONFIG = rb"""\bdefault["']?[ \t]*:[ \t]*["']?([\w.-]+)"""
_SHARING = rb"""\b(?:timeSlicing|mps)\\?["']?[ \t]*[:=]"""
_SHARING_METHODS = ("timeSlicing", "mps")
_DEEPEST = 24


def read_gpu_setup(files: Sequence[SourceFile]) -> GpuSetup:
    if not files_with_any(GPU_SETUP_WORDS, files):
        return GpuSetup()
    texts = [file.raw for file in files]
    naming_strategy = [raw for raw in texts if (b"mixed" in raw or b"single" in raw) and b"mig" in raw.lower()]
    strategies = {name.decode() for raw in naming_strategy for name in re.findall(_MIG_STRATEGY, raw)}
    sharing = [raw for raw in texts if b"sharing" in raw and re.search(_SHARING, raw)]
    configs: dict[str, Sharing] = {}
    for raw in sharing:
        configs.update(_configs(_parsed(raw.decode("utf-8-sig", "replace")), 0))
    defaults = {name.decode() for raw in (texts if configs else ()) for name in re.findall(_DEFAULT_CONFIG, raw)}
    named = sorted(defaults & configs.keys())
    return GpuSetup(configs, named[0] if len(named) == 1 else "", bool(sharing), frozenset(strategies))


def _parsed(text: str) -> list[Any]:
    return [each.data for each in read_documents(text, templated=True) if isinstance(each, Document)]


def _configs(value: Any, depth: int) -> Iterator[tuple[str, Sharing]]:
    """Each configuration that is written as a string under its name, at any depth and inside other such strings."""
    if depth > _DEEPEST or not isinstance(value, dict | list):
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if not isinstance(item, str):
            yield from _configs(item, depth + 1)
        elif "version" in item and "\n" in item:
            documents = _parsed(item)
            if dig(documents, 0, "version") != "v1":
                yield from _configs(documents, depth + 1)
            elif sharing := _sharing(documents[0]):
                yield str(key), sharing


def _sharing(config: Any) -> Sharing | None:
    """None where it shares some devices only, or in a way that is not known."""
    for method in _SHARING_METHODS:
        resources = dig(config, "sharing", method, "resources")
        if not resources:
            continue
        replicas = dig(resources, 0, "replicas")
        is_plain = isinstance(resources, list) and len(resources) == 1 and dig(resources, 0, "devices") in (None, "all")
        if not is_plain or type(replicas) is not int or replicas < 1 or dig(resources, 0, "name") != "nvidia.com/gpu":
            return None
        return Sharing(replicas, dig(config, "sharing", method, "renameByDefault") is True)
    return Sharing()
