"""Templates that a script beside them fills in with `envsubst`, from the variables of their folder's `.env`."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.kube.manifest import Manifest
from kqlint.sources.documents import read_manifests
from kqlint.sources.files.listing import ENV_FILE, is_git_ignored
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.infra.places import ByteRange, RenderedOrigin, Segment, SourceText
from kqlint.sources.origin import FileOrigin
from kqlint.sources.renderers.build import Build, Builds, Needs
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.scope import Scope

_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)")
_ASSIGNED = re.compile(r"(?m)^[^#\n]*?\b([A-Za-z_]\w*)=")
# Not indented, and so not conditional. Its value is a plain word, or has one as its default: `${NAME:-word}`.
_PLAIN_ASSIGNMENT = re.compile(
    r"""(?m)^(?:export +)?(?P<name>[A-Za-z_]\w*)=(?P<quote>["']?)(?P<default>\$\{(?P=name):[-=])?"""
    r"""(?P<value>[\w./:@-]+)(?(default)\})(?P=quote)[ \t]*(?:[ \t]#.*)?$"""
)
# A finding may quote a value.
_CONFIDENTIAL = re.compile(r"(?i)secret|token|pass|key|credential")


class EnvVariable(NamedTuple):
    value: str
    place: ByteRange


def fill_templates(templates: Sequence[SourceFile], scope: Scope, needs: Needs) -> Builds:
    """A template that is not YAML once it is filled in is judged as it stands."""
    inputs = Inputs(scope.root, scope.provider)
    folders = {os.path.dirname(each.path) for each in templates} if needs.templated else set()
    variables = {folder: _variables_of(folder, inputs) for folder in folders}
    builds = []
    for template in templates:
        folder = os.path.dirname(template.path)
        manifests = tuple(_filled(template, variables[folder])) if variables.get(folder) else ()
        if manifests:
            # Builds that share an input are taken to go to different clusters, so `.env` is not among them.
            builds.append(Build(template.path, manifests, frozenset({template.path}), made=True))
    return Builds(tuple(builds), frozenset(build.folder for build in builds))


def _variables_of(folder: str, inputs: Inputs) -> dict[str, EnvVariable]:
    """Those that are set once, and that no script sets anew. A git-ignored file is one person's, not the project's."""
    path = os.path.join(folder, ENV_FILE)
    if is_git_ignored(path, inputs.provider):
        return {}
    names = (name for name, _ in inputs.provider.entries(folder) if name.endswith(".sh") or name == "Makefile")
    texts = (_source(os.path.join(folder, name), inputs.read(os.path.join(folder, name))).text for name in names)
    scripts = [text for text in texts if "envsubst" in text and re.search(r"(?<!\w)\.env\b", text)]
    if not scripts:
        return {}
    source = _source(path, inputs.read(path))
    times_set = Counter(name for text in (source.text, *scripts) for name in _ASSIGNED.findall(text))
    return {
        found["name"]: EnvVariable(found["value"], _range(source, *found.span()))
        for found in _PLAIN_ASSIGNMENT.finditer(source.text)
        if times_set[found["name"]] == 1 and not _CONFIDENTIAL.search(found["name"])
    }


def _filled(template: SourceFile, variables: dict[str, EnvVariable]) -> Iterator[Manifest]:
    pieces: list[str] = []
    segments = []
    offset = 0
    for text, place, is_literal in _pieces(_source(template.path, template.raw), variables):
        pieces.append(text)
        segments.append(Segment(offset, place, is_literal))
        offset += len(text)
    read = read_manifests("".join(pieces), template.path, namespace=template.namespace, templated=True)
    if read.notes or all(each.literal for each in segments):
        return
    for manifest in read.manifests:
        if isinstance(manifest.origin, FileOrigin):
            manifest.origin = RenderedOrigin(manifest.origin, tuple(segments))
        yield manifest


def _pieces(source: SourceText, variables: dict[str, EnvVariable]) -> Iterator[tuple[str, ByteRange, bool]]:
    """The filled-in text, each piece with its place and whether it is the template's own. None spans two lines."""
    start = 0
    for line in source.text.splitlines(keepends=True):
        position, end = 0, start + len(line.encode())
        for found in _VARIABLE.finditer(line):
            variable = variables.get(found[1] or found[2])
            if variable:
                yield line[position : found.start()], ByteRange(source, start, end), True
                yield variable.value, variable.place, False
                start += len(line[position : found.end()].encode())
                position = found.end()
        yield line[position:], ByteRange(source, start, end), True
        start = end


def _source(path: str, raw: bytes | None) -> SourceText:
    text = (raw or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return SourceText(path, text, text.encode())


def _range(source: SourceText, start: int, end: int) -> ByteRange:
    return ByteRange(source, len(source.text[:start].encode()), len(source.text[:end].encode()))
