"""Finds how NVIDIA's device plugin is set up, in ConfigMaps, Helm values and the GPU Operator's ClusterPolicy."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from kqlint.model.gpu_sharing import GpuSetup, Sharing
from kqlint.sources.files.listing import TERRAFORM_ENDINGS
from kqlint.sources.files.source_file import GPU_SETUP_WORDS, SourceFile, files_with_any
from kqlint.sources.origin import PointOrigin
from kqlint.text.document import Document
from kqlint.text.read import read_documents
from kqlint.text.values import Span, dig

_MIG_STRATEGY = rb"""(?:migStrategy|MIG_STRATEGY|mig\.strategy|strategy)\W{1,40}(?:value\W{1,9})?(single|mixed)\b"""
_DEFAULT_CONFIG = rb"""(?:\bdefault["']?[ \t]*:|config\.default"[\s,]*value\s*=)[ \t]*["']?([\w.-]+)"""
_HEREDOC = r"""(?s)([\w.-]{1,99})"?[ \t]*=[ \t]*\[?\s{0,99}<<-?(\w+)\n(.{0,9999}?\n)[ \t]*\2\b"""
_SHARING = rb"""\b(?:timeSlicing|mps)\\?["']?[ \t]*[:=]"""
_SHARING_METHODS = ("timeSlicing", "mps")
_DISCOVERY = rb"""\bgfd\W{1,40}enabled\W{1,40}(?:value\W{1,9})?true"""
_EMPTY_CONFIG = "version: v1"
_DEEPEST = 24
_MOST_LINES = 2


def read_gpu_setup(files: Sequence[SourceFile]) -> GpuSetup:
    telling = files_with_any(GPU_SETUP_WORDS, files)
    if not telling:
        return GpuSetup()
    naming_mig = [file for file in files_with_any({b"mixed", b"single"}, telling) if b"mig" in file.raw.lower()]
    strategies = [(file, found) for file in naming_mig for found in re.finditer(_MIG_STRATEGY, file.raw)]
    sharing = [file for file in files_with_any({b"sharing"}, telling) if re.search(_SHARING, file.raw)]
    configs = {
        name: config._replace(lines=_lines_of(name, config, file))
        for file in sharing
        for name, config in _configs(_documents_of(file), 0)
    }
    defaults = {name.decode() for file in (files if configs else ()) for name in re.findall(_DEFAULT_CONFIG, file.raw)}
    named = sorted(defaults & configs.keys())
    has_operator = any(re.search(rb"gpu-operator|gpu_operator\s*=\s*true", file.raw) for file in telling)
    return GpuSetup(
        configs,
        named[0] if len(named) == 1 else "",
        bool(sharing),
        frozenset(found[1].decode() for _, found in strategies),
        tuple(_line_at(file, found.start(1)) for file, found in strategies[:_MOST_LINES]),
        has_operator,
        has_operator or any(re.search(_DISCOVERY, file.raw) for file in files_with_any({b"gfd"}, telling)),
    )


def _lines_of(name: str, config: Sharing, file: SourceFile) -> tuple[PointOrigin, ...]:
    """The first lines after the configuration's name that set its replicas, and rename the resource."""
    start = re.search(re.escape(name.encode(errors="replace")) + rb"""["']?[ \t]*[:=][ \t]*[|><]""", file.raw)
    words = [word for word, is_set in ((b"replicas", config.replicas > 1), (b"renameBy", config.renamed)) if is_set]
    offsets = [file.raw.find(word, start.end()) for word in words] if start else []
    return tuple(_line_at(file, offset) for offset in offsets if offset >= 0)


def _text_of(file: SourceFile) -> str:
    return file.raw.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _line_at(file: SourceFile, offset: int) -> PointOrigin:
    text = _text_of(file)
    number = file.raw.count(b"\n", 0, offset) + 1
    line = text.split("\n", number)[number - 1].rstrip()
    return PointOrigin(file.path, text, Span(number, len(line) - len(line.lstrip()) + 1, number, len(line) + 1))


def _documents_of(file: SourceFile) -> list[Any]:
    """In Terraform, each heredoc is a string under the name that it is given."""
    text = _text_of(file)
    if not file.path.endswith(TERRAFORM_ENDINGS):
        return _parsed(text)
    return [{name: body} for name, _, body in re.findall(_HEREDOC, text)]


def _parsed(text: str) -> list[Any]:
    return [each.data for each in read_documents(text, templated=True) if isinstance(each, Document)]


def _configs(value: Any, depth: int) -> Iterator[tuple[str, Sharing]]:
    """Each configuration that is written as a string under its name, at any depth and inside other such strings."""
    if depth > _DEEPEST or not isinstance(value, dict | list):
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if not isinstance(item, str):
            yield from _configs(item, depth + 1)
        elif "version" in item and ("\n" in item or item == _EMPTY_CONFIG):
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
