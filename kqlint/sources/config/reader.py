"""Reads `.kqlint.yaml`. Every fault in it names its line."""

import os
from collections.abc import Iterator
from itertools import chain
from typing import Any, NoReturn

from kqlint.bundled import rule_ids
from kqlint.errors import CannotRun
from kqlint.kube.kinds import DECLARED_CLUSTER, DECLARED_POOL, GROUP_OF, NODE_GROUP, known_kinds_named, written_kind
from kqlint.kube.manifest import Location, Manifest
from kqlint.kube.quantity import amounts, parse_quantity
from kqlint.kube.requests import Amounts
from kqlint.kube.target import Version
from kqlint.kube.versions import parse_version
from kqlint.model.children.declared import PodsOfKind, parse_path
from kqlint.model.machines import Machine, new_machine
from kqlint.sources.config.helm import Globs, is_glob
from kqlint.sources.config.schema import config_faults, suggestion
from kqlint.sources.config.settings import Config
from kqlint.sources.files.provider import FileProvider
from kqlint.sources.origin import FileOrigin
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable
from kqlint.text.read import read_documents
from kqlint.text.values import Fields, KeyPath, dig, show_path
from kqlint.text.words import closest

FORMAT_VERSION = 1
_KINDS = frozenset(map(written_kind, GROUP_OF)) - {NODE_GROUP, DECLARED_CLUSTER, DECLARED_POOL} | {"Scheduler"}


def read_config(path: str, provider: FileProvider) -> Config:
    shown = os.path.relpath(path)
    try:
        text = decode(provider.read(path)).text
        documents = read_documents(text, lenient=True)
        for document in documents:
            if isinstance(document, Unreadable):
                raise document
    except OSError as error:
        raise CannotRun(f"cannot read {shown}: {error.strerror}") from error
    except Unreadable as problem:
        raise CannotRun(f"{shown}:{problem.line}: {problem.cause}; {problem.help}") from problem
    if len(documents) > 1:
        raise CannotRun(f"{shown}:{documents[1].line}: the config must be one YAML document")
    if not documents or isinstance(documents[0], Unreadable):
        return Config(path)
    return _Reader(FileOrigin(path, text, documents[0]), provider).read()


class _PoolOrigin:
    """An entry of `nodePools`, seen as the NodeGroup that is made of it."""

    def __init__(self, entry: FileOrigin) -> None:
        self._entry = entry
        self.file = entry.file

    @property
    def line(self) -> int:
        return self._entry.line

    def locate(self, path: KeyPath) -> Location:
        inner = tuple("maxNodes" if step == "size" else step for step in path[1:])
        return self._entry.locate(inner or ("name",))


class _Reader:
    def __init__(self, origin: FileOrigin, provider: FileProvider) -> None:
        self._origin = origin
        self._provider = provider
        self._data = origin.document.data
        self._folder = os.path.dirname(origin.file)
        self._globs = Globs(self._folder, provider)

    def read(self) -> Config:
        version = dig(self._data, "version")
        if type(version) is int and version > FORMAT_VERSION:
            self._refuse(("version",), f"this is a version {version} config, for a newer kqlint: upgrade kqlint")
        for path, _ in self._origin.document.duplicates:
            self._refuse(path, f"`{show_path(path)}` is there twice: merge the two")
        for path, message in config_faults(self._data):
            self._refuse(path, message)
        top = self._settings((), Config(self._origin.file))
        clusters = self._data.get("clusters") or {}
        return top._replace(clusters={name: self._settings(("clusters", name), top) for name in clusters})

    def _refuse(self, path: KeyPath, message: str) -> NoReturn:
        raise CannotRun(f"{os.path.relpath(self._origin.file)}:{self._origin.locate(path).span.line}: {message}")

    def _settings(self, at: KeyPath, base: Config) -> Config:
        """A cluster's lists and mappings add to the top level's; its other values, and its nodes, replace them."""
        given: Fields = {key: value for key, value in dig(self._data, *at).items() if value is not None}
        external = {
            known: names
            for kind, names in given.get("external", {}).items()
            for known in self._kinds_named(kind, (*at, "external", kind))
        }
        return self._with_charts((*at, "helm"), base)._replace(
            kueue_version=self._version((*at, "kueueVersion")) or base.kueue_version,
            kubernetes_version=self._version((*at, "kubernetesVersion")) or base.kubernetes_version,
            operator_versions={**base.operator_versions, **self._operator_versions((*at, "operatorVersions"))},
            namespace=given.get("namespace", base.namespace),
            exclude=(*base.exclude, *given.get("exclude", ())),
            context=(*base.context, *(self._existing(path) for path, _ in self._items((*at, "context")))),
            snapshot=self._existing((*at, "snapshot")) if "snapshot" in given else base.snapshot,
            complete=base.complete.union(
                *(self._kinds_named(kind, path) for path, kind in self._items((*at, "complete")))
            ),
            external={
                kind: (*base.external.get(kind, ()), *external.get(kind, ())) for kind in {*base.external, *external}
            },
            gpu_runtime_class=given.get("gpuRuntimeClass", base.gpu_runtime_class),
            extended_resource_toleration=given.get("extendedResourceToleration", base.extended_resource_toleration),
            node_pools=tuple(self._pool(*each) for each in self._items((*at, "nodePools"))) or base.node_pools,
            machine_types=(*(self._machine(*each) for each in self._items((*at, "machineTypes"))), *base.machine_types),
            kinds=(*base.kinds, *self._pods_of_kinds((*at, "kinds"))),
            policies=(*base.policies, *(self._policy(entry) for entry in given.get("policies", ()))),
            rules={**base.rules, **self._rules((*at, "rules"))},
            baseline=self._absolute(given["baseline"]) if "baseline" in given else base.baseline,
            paths=tuple(self._existing(path) for path, _ in self._items((*at, "paths"))),
        )

    def _items(self, path: KeyPath) -> list[tuple[KeyPath, Any]]:
        return [((*path, index), item) for index, item in enumerate(dig(self._data, *path) or ())]

    def _absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._folder, path))

    def _existing(self, at: KeyPath) -> str:
        path = self._absolute(dig(self._data, *at))
        if not self._provider.exists(path):
            self._refuse(at, f"there is no file or folder {dig(self._data, *at)}")
        return path

    def _operator_versions(self, at: KeyPath) -> dict[str, Version]:
        versions = {operator: self._version((*at, operator)) for operator in dig(self._data, *at) or ()}
        return {operator: version[:2] for operator, version in versions.items() if version}

    def _version(self, at: KeyPath) -> Version | None:
        written = dig(self._data, *at)
        if written is None:
            return None
        if not isinstance(written, str):
            # Unquoted, 1.30 is the number 1.3: take it as it was typed.
            span = self._origin.locate(at).span
            written = self._origin.text.split("\n")[span.end_line - 1][: span.end_column - 1].split()[-1]
        version = parse_version(written)
        if version is None:
            self._refuse(at, f'`{written}` is no version: write one such as "0.19" or "1.35"')
        return version

    def _kinds_named(self, kind: str, at: KeyPath) -> set[str]:
        """Refuses only a likely typo of a known kind, since a policy's parameters can be of any kind."""
        if kind not in _KINDS and closest(kind, _KINDS):
            self._refuse(at, f"there is no kind `{kind}`: {suggestion(kind, _KINDS)}")
        return known_kinds_named(kind) or {kind}

    def _pods_of_kinds(self, at: KeyPath) -> Iterator[PodsOfKind]:
        for kind, entries in (dig(self._data, *at) or {}).items():
            if not entries:
                yield PodsOfKind(kind, None)
            for entry in entries or ():
                yield PodsOfKind(kind, parse_path(entry["template"]), tuple(map(parse_path, entry.get("counts", ()))))

    def _rules(self, at: KeyPath) -> dict[str, str]:
        rules = dig(self._data, *at) or {}
        for rule in rules:
            if rule not in rule_ids():
                meant = closest(rule, rule_ids())
                advice = f"did you mean `{meant}`?" if meant else "`kqlint rules` lists them"
                self._refuse((*at, rule), f"there is no rule `{rule}`: {advice}")
        return {rule: severity or "off" for rule, severity in rules.items()}

    def _policy(self, entry: str) -> str:
        return self._absolute(entry) if self._provider.exists(self._absolute(entry)) else entry

    def _chart_folders(self, at: KeyPath, chart: str) -> list[str]:
        if self._provider.is_file(os.path.join(self._absolute(chart), "Chart.yaml")):
            return [self._absolute(chart)]
        folders = self._globs.charts(chart) if is_glob(chart) else []
        if not folders:
            self._refuse(at, f"{chart} is no chart: it has no Chart.yaml")
        return folders

    def _values_files(self, at: KeyPath, folder: str) -> list[str]:
        """An entry is looked for in its chart, then beside the config."""
        name = dig(self._data, *at)
        inside = os.path.normpath(os.path.join(folder, name))
        if self._provider.is_file(inside):
            return [inside]
        if self._provider.exists(self._absolute(name)):
            return [self._absolute(name)]
        return (self._globs.files(name, folder) or self._globs.files(name, self._folder)) if is_glob(name) else []

    def _with_charts(self, at: KeyPath, config: Config) -> Config:
        """Each file that a glob matches is a build, in which it takes the glob's place among the other files."""
        helm, helm_globs = dict(config.helm), dict(config.helm_globs)
        for chart in dig(self._data, *at) or ():
            folders = self._chart_folders((*at, chart), chart)
            entries = self._items((*at, chart))
            found = {folder: [self._values_files(path, folder) for path, _ in entries] for folder in folders}
            for index, (path, name) in enumerate(entries):
                if not any(by_entry[index] for by_entry in found.values()):
                    self._refuse(path, f"there is no file or folder {name}")
            for folder, by_entry in found.items():
                plain = [[] if is_glob(name) else files for (_, name), files in zip(entries, by_entry, strict=True)]
                helm[folder] = tuple(chain(*plain))
                helm_globs[folder] = {
                    file: tuple(chain(*plain[:index], [file], *plain[index:]))
                    for index, files in enumerate(by_entry)
                    for file in files
                    if file not in helm[folder]
                }
        return config._replace(helm=helm, helm_globs=helm_globs)

    def _amounts(self, at: KeyPath) -> Amounts:
        for resource, amount in dig(self._data, *at).items():
            if parse_quantity(amount) is None:
                self._refuse((*at, resource), f"`{amount}` is no quantity: write one such as 4 or 320Gi")
        return amounts(dig(self._data, *at))

    def _machine(self, at: KeyPath, machine: Fields) -> Machine:
        capacity = self._amounts((*at, "capacity"))
        if min(capacity.get("cpu", 0), capacity.get("memory", 0)) <= 0 or min(capacity.values()) < 0:
            self._refuse((*at, "capacity"), "a machine type needs some `cpu` and `memory`, and no amount below 0")
        architecture, model = machine.get("architecture") or "amd64", machine.get("gpuModel") or ""
        return new_machine(machine["name"], capacity, architecture, model, {})

    def _pool(self, at: KeyPath, pool: Fields) -> Manifest:
        self._amounts((*at, "allocatable"))
        spec = {key: pool[key] for key in ("labels", "taints", "allocatable") if pool.get(key)} | {"sketched": True}
        spec |= {} if pool.get("maxNodes") is None else {"size": pool["maxNodes"]}
        data = {"apiVersion": "kqlint/v1", "kind": NODE_GROUP, "metadata": {"name": pool["name"]}, "spec": spec}
        return Manifest(data, _PoolOrigin(self._origin._replace(prefix=at)))
