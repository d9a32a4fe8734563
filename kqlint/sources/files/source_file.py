"""A file of the project. A byte search says which kinds it may hold, so that most files need not be parsed."""

import re
from collections.abc import Iterable, Set
from functools import lru_cache
from typing import NamedTuple

from kqlint.kube.kinds import DECLARED_KINDS, WORKLOAD_KINDS, known_kinds_named
from kqlint.kube.labels import POD_GROUP_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.operator_releases import PIN_WORDS
from kqlint.kube.reasons import ABRIDGED, Gap, Notes
from kqlint.kube.unknowns import MARKDOWN_ENDINGS
from kqlint.sources.documents import Read, read_file
from kqlint.sources.embedded import WORKFLOW_KINDS, embedded_manifests, in_values
from kqlint.sources.files.listing import TEMPLATE_ENDINGS, TERRAFORM_ENDINGS
from kqlint.sources.files.provider import DISK, STDIN, FileProvider
from kqlint.sources.origin import file_reason
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable

# Not a kind that anyone writes: it marks files whose Pods are looked up by their group.
POD_GROUP = "pod group"
# Nor is this: it marks files whose pods may count towards a gang scheduler's PodGroup.
_GANG_MEMBER = "gang member"
_NAMES_A_GANG = re.compile(rb"scheduling\.(?:(?:k8s\.io|volcano\.sh)/group-name|x-k8s\.io/pod-group)")

_KIND = re.compile(rb"""kind\\?["']?[ \t]*:\s*(?:[&!]\S+\s+)*\\?["']?(\w+(?:\\[xuU])?|[#*|>\\])""")
# Between `kind:` and its value there is a comment, an alias, a block scalar or an escape. Only parsing can tell.
_OBSCURED = re.compile(rb"\W")
_KUEUE_ITSELF = re.compile(rb"kueue(?:(?!\.x-k8s)|(?<=config\.kueue))")
_SETTINGS_HOLDERS = frozenset({"Application", "ConfigMap", "HelmRelease", "Kueue"})
_JOB_KINDS = WORKLOAD_KINDS - {"DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"}
_WORTH_READING = re.compile(rb"(?i)kueue|nvidia\.com/|amd\.com/gpu|google\.com/tpu|amazon\.com/neuron|karpenter\.sh/v")
GITOPS_APIS = frozenset({b".toolkit.fluxcd.io/v", b"argoproj.io/v1alpha1"})
GPU_SETUP_WORDS = frozenset({b"sharing", b"single", b"mixed", b"gpu-operator", b"gpu_operator", b"gfd"})
_GROUP_WORDS = frozenset({b"group-name", b"pod-group"})
# Every run looks for these in every file, so the answers are cached with its kinds.
_COMMONLY_SOUGHT = GITOPS_APIS.union(
    GPU_SETUP_WORDS, PIN_WORDS, _GROUP_WORDS, (b"kqlint:", b"runtimeClassName", b"$patch:", b"karpenter")
)
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_MAKE_READABLE = "make it readable, or add it to `exclude`"
_UNREAD_CONFIGURATION = Gap(
    "Kueue's Configuration in a ConfigMap is not YAML, or has no `kind`, so its settings are unknown",
    "pipe that text alone to `kqlint check -` to see why",
)
ARGO_SKIP_MARK = b"+argocd:skip-file-rendering"
_SKIPPED_BY_ARGO = Gap("a file is marked for Argo CD to skip", "if it is applied all the same, pass `--closed-world`")
_UNREAD_FOLDER = Gap("a folder or link could not be read", _MAKE_READABLE)
_LINKED_FOLDER = Gap("a link to a folder elsewhere was not followed", "name the link as a path, or add it to `exclude`")


class ByteSearch(NamedTuple):
    """What a file's bytes show. `kinds` is None if only parsing can tell. `words` are the common ones that it has."""

    about_kueue: bool
    kinds: frozenset[str] | None
    words: frozenset[bytes]


class SourceFile:
    """`raw` is for searching: it is UTF-8 even where the file is not. `about_kueue`: it names more than Kueue's API."""

    __slots__ = (
        "_abridged",
        "_read",
        "about_kueue",
        "kinds",
        "named",
        "namespace",
        "path",
        "raw",
        "templated",
        "words",
    )

    def __init__(
        self,
        path: str,
        raw: bytes,
        *,
        namespace: str | None,
        templated: bool,
        named: bool,
        provider: FileProvider = DISK,
    ) -> None:
        self.path = path
        self.raw = _as_utf8(raw) if raw.startswith(_UTF16_MARKS) else raw
        self.namespace = namespace
        self.templated = templated
        self.named = named
        self._read: Read | None = None
        self._abridged = 0
        if path.lower().endswith(MARKDOWN_ENDINGS):
            # Its patterns are slow to compile, and most runs read no Markdown.
            from kqlint.sources.markdown import yaml_of_markdown

            examples, self._abridged = yaml_of_markdown(self.raw.decode("utf-8-sig", "replace"))
            self.raw = examples.encode()
        self.about_kueue, kinds, self.words = provider.derive(search_bytes, path, self.raw)
        if kinds is None or (not kinds and b"apiVersion" in self.raw and b"metadata" in self.raw):
            parsed = read_file(path, self.raw, templated=templated).manifests
            spellings = (*_KIND.findall(self.raw), *(each.kind.encode() for each in parsed))
            kinds = _kinds(frozenset(each for each in spellings if not _OBSCURED.search(each)))
        self.kinds = kinds or frozenset()
        if "Pod" in self.kinds and POD_GROUP_NAME.encode() in self.raw:
            self.kinds |= {POD_GROUP}
        if self.words & _GROUP_WORDS and _NAMES_A_GANG.search(self.raw):
            self.kinds |= {_GANG_MEMBER}
        if self.about_kueue and (self.kinds & _SETTINGS_HOLDERS or self._is_values):
            self.kinds |= {"Configuration"}
        if path.endswith(TERRAFORM_ENDINGS) or ("ClusterConfig" in self.kinds and b"eksctl.io/" in self.raw):
            self.kinds |= DECLARED_KINDS

    @staticmethod
    def load(
        path: str, provider: FileProvider, *, namespace: str | None, templated: bool, named: bool, walked: bool = False
    ) -> "SourceFile | None":
        """None for a template with no job, queue, pool or accelerator. A file that was `walked` to is regular."""
        try:
            file = SourceFile(
                path,
                provider.read(path, walked),
                namespace=namespace,
                templated=templated,
                named=named,
                provider=provider,
            )
        except (OSError, Unreadable) as error:
            file = SourceFile(path, b"", namespace=namespace, templated=templated, named=named)
            file._read = Read([], _read_failure(path, error, provider))
            return file
        if named or not path.lower().endswith(TEMPLATE_ENDINGS):
            return file
        return file if file.kinds & (_JOB_KINDS | DECLARED_KINDS) or _WORTH_READING.search(file.raw) else None

    def has(self, word: bytes) -> bool:
        return word in (self.words if word in _COMMONLY_SOUGHT else self.raw)

    @property
    def defines_names(self) -> bool:
        return not self.kinds <= WORKLOAD_KINDS

    @property
    def _is_values(self) -> bool:
        return b"managerConfig" in self.raw

    def read(self) -> Read:
        """A file of workloads alone is not kept, so that memory does not grow with the project."""
        read = self._read
        if read is None:
            if self.templated and self.path != STDIN and ARGO_SKIP_MARK in self.raw:
                return Read([], (_SKIPPED_BY_ARGO,) if self.kinds else ())
            read = read_file(self.path, self.raw, namespace=self.namespace, templated=self.templated, named=self.named)
            if self.kinds & {"Configuration", "KubeSchedulerConfiguration", *WORKFLOW_KINDS}:
                read.manifests.extend(self._embedded(read.manifests))
                if not read.notes and self._lacks_its_configuration(read.manifests):
                    read = read._replace(notes=(_UNREAD_CONFIGURATION,))
            if self._abridged:
                read = read._replace(notes=read.notes + (ABRIDGED,) * self._abridged)
            if self.defines_names:
                self._read = read
        return read

    def _lacks_its_configuration(self, manifests: list[Manifest]) -> bool:
        """Whether a ConfigMap holds a Kueue Configuration that did not parse."""
        texts = (str(each.data.get("data")) for each in manifests if each.known_kind == "ConfigMap")
        has_text = any("apiVersion: config.kueue.x-k8s.io/" in text for text in texts)
        return has_text and all(each.known_kind != "Configuration" for each in manifests)

    def _embedded(self, manifests: list[Manifest]) -> list[Manifest]:
        if not manifests and self._is_values:
            return in_values(self.raw.decode("utf-8-sig", "replace"), self.path)
        return embedded_in(manifests)


def _read_failure(path: str, error: OSError | Unreadable, provider: FileProvider) -> Notes:
    """A folder or a broken link may well hold no manifest, so it gets a warning at most."""
    if isinstance(error, Unreadable):
        return (file_reason("unreadable-file", f"this cannot be read: {error.cause}", error.help, file=path),)
    if isinstance(error, IsADirectoryError) and provider.is_link(path):
        return (_LINKED_FOLDER,)
    fault = file_reason("unreadable-file", f"this cannot be read: {error.strerror}", _MAKE_READABLE, file=path)
    if provider.is_dir(path) or (provider.is_link(path) and not provider.exists(path)):
        return fault.as_warning(), _UNREAD_FOLDER
    return (fault,)


def files_with_any(words: Set[bytes], files: Iterable[SourceFile]) -> list[SourceFile]:
    if words <= _COMMONLY_SOUGHT:
        return [file for file in files if file.words & words]
    return [file for file in files if any(map(file.has, words))]


def embedded_in(manifests: list[Manifest] | tuple[Manifest, ...]) -> list[Manifest]:
    holders = [
        manifest for manifest in manifests if manifest.kind in _SETTINGS_HOLDERS or manifest.kind in WORKFLOW_KINDS
    ]
    if not holders:
        return []
    return [inner for holder in holders for inner in embedded_manifests(holder)]


def _as_utf8(raw: bytes) -> bytes:
    try:
        return decode(raw).text.encode()
    except Unreadable:
        return raw


def search_bytes(raw: bytes) -> ByteSearch:
    # `in` would first try to read each word as a number, which takes a third of the time on a small file.
    words = frozenset([word for word in _COMMONLY_SOUGHT if raw.find(word) >= 0])
    return _byte_search(_KUEUE_ITSELF.search(raw) is not None, frozenset(_KIND.findall(raw)), words)


@lru_cache(maxsize=1024)
def _byte_search(about_kueue: bool, spellings: frozenset[bytes], words: frozenset[bytes]) -> ByteSearch:
    """Most files give the same as many others, and then share one record, in the cache too."""
    return ByteSearch(about_kueue, _kinds(spellings), words)


def _kinds(spellings: frozenset[bytes]) -> frozenset[str] | None:
    """None if one of them is obscured."""
    if any(map(_OBSCURED.search, spellings)):
        return None
    written = frozenset(kind.decode().removesuffix("List") for kind in spellings) - {""}
    return written.union(*map(known_kinds_named, written))
