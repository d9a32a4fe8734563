"""The parameter sets that an ApplicationSet's generators give."""

import os
from collections.abc import Iterator
from typing import Any

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap
from kqlint.kube.selectors import selects
from kqlint.sources.nested import documents_in_string
from kqlint.sources.origin import FileOrigin
from kqlint.sources.renderers.argo.destinations import registered_clusters
from kqlint.sources.renderers.argo.templates import Templates, as_text, flattened, normalize
from kqlint.sources.renderers.gitops.releases import (
    REMOTE_SOURCE,
    ControllerView,
    NotFollowed,
    items,
    mapping,
    render_failed,
    text_at,
)
from kqlint.sources.renderers.gitops.repository import matches, normal_url
from kqlint.sources.renderers.helm.charts import text_of
from kqlint.sources.renderers.helm.values import Values
from kqlint.sources.traced import FieldOrigin, field_of
from kqlint.text.read import Document, read_documents
from kqlint.text.values import Fields, dig

MOST_APPLICATIONS = 1000
_DEEPEST = 3

_TOO_MANY = Gap(
    f"an ApplicationSet generates more than {MOST_APPLICATIONS} Applications, so it was not expanded",
    "split it, or pipe what it deploys to `kqlint check -`",
)
LIVE_GENERATOR = Gap(
    "an ApplicationSet's generator needs a live cluster or a remote service, so what it deploys is not followed",
    "for a `clusters` generator, commit the cluster Secrets' names and labels",
)


class ParameterGenerators:
    """`files` gains those that parameters were read from."""

    def __init__(self, application_set: Manifest, templates: Templates, view: ControllerView) -> None:
        self.files: set[str] = set()
        self._owner = application_set
        self._templates = templates
        self._view = view

    def generate(self, generator: FieldRef, depth: int = 0) -> list[Values]:
        """Raises NotFollowed for a generator that cannot be run here."""
        kinds = [kind for kind in mapping(generator.manifest, *generator.path) if kind != "selector"]
        readers = {"list": self._list, "git": self._git, "clusters": self._clusters}
        if not kinds or depth > _DEEPEST or kinds[0] not in (*readers, "matrix", "merge"):
            raise NotFollowed(LIVE_GENERATOR)
        spec = generator.at(kinds[0])
        if kinds[0] == "matrix":
            generated = self._matrix(spec, depth)
        elif kinds[0] == "merge":
            generated = self._merge(spec, depth)
        else:
            generated = readers[kinds[0]](spec)
        sets = []
        for parameters in generated:
            sets.append(parameters)
            if len(sets) > MOST_APPLICATIONS:
                raise NotFollowed(_TOO_MANY)
        if kinds[0] in ("git", "clusters"):
            self._add_values(spec, sets)
        selector = generator.at("selector").value
        return [each for each in sets if not selector or _is_selected(selector, self._labels(each))]

    def _labels(self, parameters: Values) -> dict[str, str]:
        return {name: as_text(dig(parameters.merged, *path)) for name, path in flattened(parameters).items()}

    def _list(self, spec: FieldRef) -> Iterator[Values]:
        holder = spec.manifest
        for path, element in items(holder, *spec.path, "elements"):
            yield _parameters(element, field_of(holder, *path))
        for origin in documents_in_string(
            text_at(spec.at("elementsYaml")), holder.origin, (*spec.path, "elementsYaml"), False
        ):
            elements = origin.inner.document.data
            for index, element in enumerate(elements if isinstance(elements, list) else ()):
                yield _parameters(element, FieldOrigin(origin, (index,)))

    def _clusters(self, spec: FieldRef) -> Iterator[Values]:
        """Only the clusters whose Secrets are in the repository."""
        clusters = registered_clusters(self._view.written)
        selected = [each for each in clusters if _is_selected(spec.at("selector").value, each.secret.labels)]
        if not clusters or spec.at("flatList").value:
            raise NotFollowed(LIVE_GENERATOR)
        for name, server, secret in selected:
            self.files.add(secret.origin.file)
            metadata = {"labels": secret.labels, "annotations": secret.annotations}
            known = {"name": name, "nameNormalized": normalize(name), "server": server, "project": ""}
            yield _parameters(known | {"metadata": metadata}, secret.origin)

    def _git(self, spec: FieldRef) -> Iterator[Values]:
        repository, url = self._view.repository, text_at(spec.at("repoURL"))
        field = "directories" if spec.at("directories").value else "files"
        entries = [(spec.manifest.at(*path, "path"), each) for path, each in items(spec.manifest, *spec.path, field)]
        for pattern, _ in entries:
            repository.note_path(normal_url(url), text_at(pattern))
        top = repository.top_of(normal_url(url), url, self._owner.origin.file)
        if top is None:
            raise NotFollowed(REMOTE_SOURCE)
        # For files, Argo CD by default lets `*` match across folders, as git does.
        of_files = field == "files"
        excluded = [text_at(pattern) for pattern, entry in entries if entry.get("exclude") is True]
        found = {
            os.path.relpath(path, top).replace(os.sep, "/"): pattern
            for pattern, entry in entries
            if entry.get("exclude") is not True
            for path in repository.glob(top, text_at(pattern), of_files)
            if repository.is_folder(path) != of_files
        }
        for path in sorted(found):
            is_hidden = not of_files and "/." in f"/{path}"
            if is_hidden or any(matches(pattern, path, of_files) for pattern in excluded):
                continue
            for parameters in self._in_file(os.path.join(top, path), found[path]) if of_files else [Values()]:
                described = self._path_parameters(path, of_files, text_at(spec.at("pathParamPrefix")))
                parameters.merge(described, field_of(spec.manifest, *found[path].path))
                yield parameters

    def _in_file(self, file: str, pattern: FieldRef) -> Iterator[Values]:
        """A file holds one set of parameters, or a list of them."""
        self.files.add(file)
        text = text_of(file, self._view.repository.inputs)
        document = next(iter(read_documents(text)), Document({}, 1, 0, 0))
        if not isinstance(document, Document) or not isinstance(document.data, dict | list):
            cause = f"`{os.path.basename(file)}`, which its generator reads, is not a YAML or JSON mapping"
            raise NotFollowed(render_failed(self._owner, cause, pattern, f"mend {os.path.relpath(file)}"))
        origin = FileOrigin(file, text, document)
        if isinstance(document.data, dict):
            yield _parameters(document.data, origin)
        else:
            yield from (_parameters(each, FieldOrigin(origin, (index,))) for index, each in enumerate(document.data))

    def _path_parameters(self, path: str, is_file: bool, prefix: str) -> Fields:
        folder = os.path.dirname(path) or "." if is_file else path
        names = {"basename": os.path.basename(folder)} | ({"filename": os.path.basename(path)} if is_file else {})
        names |= {f"{key}Normalized": normalize(name) for key, name in names.items()}
        if self._templates.is_go:
            described = {"path": {"path": folder, "segments": folder.split("/"), **names}}
            return {prefix: described} if prefix else described
        start = f"{prefix}.path" if prefix else "path"
        segments = {f"{start}[{index}]": segment for index, segment in enumerate(folder.split("/"))}
        return {start: folder, **segments, **{f"{start}.{key}": name for key, name in names.items()}}

    def _add_values(self, spec: FieldRef, sets: list[Values]) -> None:
        """A generator's `values` are templates over its own parameters."""
        if values := mapping(spec.manifest, *spec.path, "values"):
            filled = self._templates.fill({"values": values}, field_of(spec.manifest, *spec.path), sets)
            for parameters, (data, origin) in zip(sets, filled, strict=True):
                parameters.merge(data, origin)

    def _children(self, spec: FieldRef) -> list[FieldRef]:
        return [spec.manifest.at(*path) for path, _ in items(spec.manifest, *spec.path, "generators")]

    def _matrix(self, spec: FieldRef, depth: int) -> Iterator[Values]:
        """The second generator may use the parameters of the first, which also win where both have one."""
        children = self._children(spec)
        if len(children) != 2:
            cause = f"a matrix takes two generators, and this has {len(children)}"
            raise NotFollowed(render_failed(self._owner, cause, spec, "nest one matrix in another"))
        firsts = self.generate(children[0], depth + 1)
        own_parts = {key: value for key, value in children[1].value.items() if isinstance(value, dict)}
        # A generator's `values` and `template` are filled in later, with its own parameters too.
        later = {kind: {key: part.get(key) for key in ("values", "template")} for kind, part in own_parts.items()}
        now = {kind: {key: part[key] for key in part if key not in later[kind]} for kind, part in own_parts.items()}
        filled = self._templates.fill(now, field_of(spec.manifest, *children[1].path), firsts)
        for first, (data, origin) in zip(firsts, filled, strict=True):
            seconds = self.generate(Manifest(data, origin).at(), depth + 1)
            combined = [first.over(second) for second in seconds]
            for kind in own_parts.keys() & {"git", "clusters"}:
                self._add_values(children[1].at(kind), combined)
            yield from combined

    def _merge(self, spec: FieldRef, depth: int) -> Iterator[Values]:
        """The first generator's sets, each overridden by the later ones' that agree on the merge keys."""
        keys = [key for _, key in items(spec.manifest, *spec.path, "mergeKeys", of=str)]

        def identity(parameters: Values) -> tuple[str | None, ...]:
            labels = self._labels(parameters)
            return tuple(labels.get(key) for key in keys)

        base, *overrides = [self.generate(child, depth + 1) for child in self._children(spec)] or [[]]
        by_identity = [{identity(each): each for each in sets} for sets in overrides]
        for parameters in base:
            key = identity(parameters)
            for override in by_identity:
                parameters = override[key].over(parameters) if key in override else parameters
            yield parameters


def _parameters(data: Any, origin: Any) -> Values:
    values = Values()
    values.merge(data, origin)
    return values


def _is_selected(selector: Any, labels: dict[str, str]) -> bool:
    if not isinstance(selector, dict):
        return True
    wanted = selector.get("matchLabels")
    expressions = selector.get("matchExpressions")
    well_formed = {
        "matchLabels": {key: as_text(value) for key, value in wanted.items()} if isinstance(wanted, dict) else {},
        "matchExpressions": [
            {"key": str(each.get("key")), "operator": str(each.get("operator")), "values": _texts(each.get("values"))}
            for each in (expressions if isinstance(expressions, list) else ())
            if isinstance(each, dict)
        ],
    }
    return selects(well_formed, labels)


def _texts(values: Any) -> list[str]:
    return [as_text(value) for value in values] if isinstance(values, list) else []
