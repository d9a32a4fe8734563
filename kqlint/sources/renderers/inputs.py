"""The files that a build may read, which are the project's own, and whether any of them can matter."""

import os
import re
from collections.abc import Collection, Iterable, Set
from typing import NamedTuple

from kqlint.cache.store import digest
from kqlint.kube.kinds import GROUP_OF, WORKLOAD_KINDS, written_kind
from kqlint.kube.target import Target
from kqlint.sources.files.listing import is_within
from kqlint.sources.files.provider import FileProvider
from kqlint.text.problems import Unreadable

LARGEST_INPUT = 64 * 2**20

# Nearly every application has these. They decide no verdict unless they name Kueue, a GPU or a scheduler.
_EVERYDAY_KINDS = frozenset(
    {"ConfigMap", "Configuration", "CustomResourceDefinition", "PersistentVolumeClaim", "Secret", "ServiceAccount"}
    | {"DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"}
)
# These decide a verdict only where a workload goes to their namespace.
_NAMESPACE_KINDS = frozenset({"LimitRange", "Namespace", "ResourceQuota"})
_RELEVANT_WORDS = (
    *(b"kueue.x-k8s.io/", b"kueue.openshift.io/v1", b"kind: Kueue", b"controllerManagerConfigYaml"),
    *(b"nvidia.com/", b"amd.com/gpu", b"google.com/tpu", b"runtimeClassName", b"schedulerName"),
)
_CRD = b"\nkind: CustomResourceDefinition"
_NAMESPACE = rb"""\bnamespace["']?: *["']?([a-z0-9-]+)"""
_NAME = rb"""\bname["']?: *["']?([a-z0-9-]+)"""
_SET_BY_KUSTOMIZE = rb"""(?m)^namespace: *["']?([a-z0-9-]+)"""
_KIND = rb"""kind["']?: *["']?(\w+)"""


def _spellings(kinds: Iterable[str]) -> frozenset[bytes]:
    return frozenset(written_kind(kind).encode() for kind in kinds)


_JOBS = _spellings(WORKLOAD_KINDS - _EVERYDAY_KINDS)
_SETS_UP_NAMESPACE = _spellings(_NAMESPACE_KINDS)


class NamespaceSetup(NamedTuple):
    """What the Namespaces, LimitRanges and ResourceQuotas of a file show. `names` may be those of their namespaces."""

    names: frozenset[bytes]
    has_spec: bool
    has_template: bool
    has_variable: bool


class InputSummary(NamedTuple):
    """What a file's bytes show, without parsing. `set_namespaces` are those that it sets as a kustomization."""

    kinds: frozenset[bytes]
    has_relevant_word: bool
    has_containers: bool
    job_namespaces: frozenset[bytes]
    set_namespaces: frozenset[bytes]
    setup: NamespaceSetup | None


def job_namespaces(raw: bytes) -> set[bytes]:
    """Where its workloads go, but for Deployments and the like that have nothing to do with Kueue or GPUs."""
    documents = (b"\n" + raw).split(b"\n---") if b"namespace" in raw else ()
    jobs = (each for each in documents if _JOBS & _kinds(each) or (b"containers" in each and _has_relevant_word(each)))
    return {name for each in jobs for name in re.findall(_NAMESPACE, each)}


def _has_relevant_word(raw: bytes) -> bool:
    return any(word in raw for word in _RELEVANT_WORDS)


class Inputs:
    """Reads each file once. `also` names everyday kinds that this run needs all the same.

    `target` has the versions that charts are rendered for.
    """

    def __init__(
        self, root: str, provider: FileProvider, also: Collection[str] = (), target: Target | None = None
    ) -> None:
        self.target = target or Target()
        self.root = root
        self.provider = provider
        self._real_root = provider.real_path(root)
        self._inside: dict[str, str | None] = {}
        self._contents: dict[str, bytes | None] = {}
        self._summaries: dict[str, InputSummary] = {}
        self._kinds = _spellings((GROUP_OF.keys() - _EVERYDAY_KINDS - _NAMESPACE_KINDS) | set(also))

    def inside(self, path: str) -> str | None:
        """The path with its links followed, or None where it leads out of the project."""
        if path not in self._inside:
            self._inside[path] = self._followed(path)
        return self._inside[path]

    def _followed(self, path: str) -> str | None:
        if "\0" in path:
            return None
        real = os.path.normpath(self.provider.real_path(path))
        if not is_within(real, self._real_root):
            return None
        if self.root == self._real_root:
            return real
        return os.path.normpath(os.path.join(self.root, real[len(self._real_root) :].lstrip(os.sep)))

    def read(self, path: str) -> bytes | None:
        """None for anything but a readable, regular file of the project."""
        if path not in self._contents:
            self._contents[path] = self._read(path)
        return self._contents[path]

    def digest(self, path: str) -> bytes:
        return self.provider.derive(digest, path, self.read(path) or b"")

    def _read(self, path: str) -> bytes | None:
        real = self.inside(path)
        if real is None or not self.provider.is_file(real):
            return None
        try:
            content = self.provider.read(real, regular=True)
        except (OSError, Unreadable):
            return None
        return content if len(content) <= LARGEST_INPUT else None

    def can_matter(self, paths: Iterable[str]) -> bool:
        """Whether the bytes of some file show a queue, a job, a GPU or something that the gates look up by name."""
        return any(each.has_relevant_word or each.kinds & self._kinds for each in map(self._summary, paths))

    def job_namespaces(self, paths: Iterable[str]) -> set[bytes]:
        return {name for each in map(self._summary, paths) for name in each.job_namespaces | each.set_namespaces}

    def sets_up(self, paths: Iterable[str], namespaces: Set[bytes]) -> bool:
        """Whether the files may set up one of these namespaces, or limit pods of their own."""
        files = list(map(self._summary, paths))
        setups = [each.setup for each in files if each.setup]
        if not setups:
            return False
        if any(each.has_spec for each in setups) and any(each.has_containers for each in files):
            return True
        named = frozenset().union(*(each.names for each in setups), *(each.set_namespaces for each in files))
        # A template may take the name from its values.
        return not namespaces.isdisjoint(named) or (bool(namespaces) and any(each.has_template for each in setups))

    def may_set_up(self, paths: Iterable[str], goes_there: bool) -> bool:
        """Whether they may set up a namespace that they do not spell out: one that they are sent to, or a variable."""
        return any(each.setup and (goes_there or each.setup.has_variable) for each in map(self._summary, paths))

    def _summary(self, path: str) -> InputSummary:
        if path not in self._summaries:
            self._summaries[path] = self.provider.derive(_summarize, path, self.read(path) or b"")
        return self._summaries[path]


def _summarize(content: bytes) -> InputSummary:
    # Without its zero bytes, UTF-16 can be searched like UTF-8. A CRD spells out every field, and sets none.
    raw = b"\n" + content.replace(b"\0", b"")
    if _CRD in raw:
        raw = b"".join(each for each in raw.split(b"\n---") if _CRD not in each)
    holders = [each for each in raw.split(b"\n---") if _SETS_UP_NAMESPACE & _kinds(each)]
    setup = None
    if holders:
        names = frozenset(
            name for each in holders for pattern in (_NAME, _NAMESPACE) for name in re.findall(pattern, each)
        )
        signs = (any(sign in each for each in holders) for sign in (b"\nspec:", b"{{", b"${"))
        setup = NamespaceSetup(names, *signs)
    return InputSummary(
        _kinds(raw),
        _has_relevant_word(raw),
        b"containers:" in raw,
        frozenset(job_namespaces(raw)),
        frozenset(re.findall(_SET_BY_KUSTOMIZE, raw)),
        setup,
    )


def _kinds(raw: bytes) -> frozenset[bytes]:
    """An indented `kind` in YAML is a reference to an object, unless the file is a List, JSON or in flow style."""
    indented_counts = any(sign in raw for sign in (b"kind: List", b"{apiVersion", b"{ apiVersion", b'"apiVersion"'))
    found = re.finditer(_KIND, raw)
    return frozenset(each[1] for each in found if indented_counts or raw[each.start() - 1] != ord(" "))
