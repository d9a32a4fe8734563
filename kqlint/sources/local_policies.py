"""The policies that `--policy` and the config name: files, folders, or kqlint's ready ones by name."""

import os
from collections.abc import Sequence

from kqlint.bundled import RULES
from kqlint.cluster.apiserver.policy.kinds import RUNNABLE
from kqlint.errors import CannotRun
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.sources.files.listing import discover
from kqlint.sources.files.provider import FileProvider
from kqlint.sources.files.source_file import SourceFile
from kqlint.text.words import listed

_READY = os.path.join(RULES, "policies")


def ready_policies() -> list[str]:
    return sorted(name.removesuffix(".yaml") for name in os.listdir(_READY) if name.endswith(".yaml"))


def read_policies(given: Sequence[str], provider: FileProvider) -> tuple[Manifest, ...]:
    manifests: dict[str, list[Manifest]] = {}
    for entry in given:
        found = {path: _manifests(path, provider) for path in discover([_path(entry, provider)], provider)}
        if not any(found.values()):
            raise CannotRun(f"{entry} holds no ValidatingAdmissionPolicy, nor any other policy")
        manifests |= found
    read = tuple(manifest for each in manifests.values() for manifest in each)
    if not any(manifest.known_kind in RUNNABLE for manifest in read):
        raise CannotRun(f"{listed(given)} holds no ValidatingAdmissionPolicy, nor any other policy")
    return read


def _path(entry: str, provider: FileProvider) -> str:
    if provider.exists(entry):
        return entry
    if entry in ready_policies():
        return os.path.join(_READY, f"{entry}.yaml")
    ready = listed(ready_policies(), most=20)
    raise CannotRun(f"the policy {entry} is no file or folder, and not one of the ready policies: {ready}")


def _manifests(path: str, provider: FileProvider) -> list[Manifest]:
    """A policy that cannot be read stops the run: passing over it would turn its rule off unseen."""
    file = SourceFile.load(path, provider, namespace=None, templated=False, named=True)
    assert file is not None
    read = file.read()
    for note in read.notes:
        if isinstance(note, Reason) and note.rule in ("invalid-yaml", "unreadable-file"):
            raise CannotRun(f"{path}:{note.at.manifest.origin.line}: {note.message}")
    return read.manifests
