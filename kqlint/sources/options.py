"""What a run is asked to look at."""

from typing import NamedTuple

from kqlint.kube.target import Version
from kqlint.sources.files.provider import DISK, FileProvider


class Options(NamedTuple):
    """The options that the commands share. `stdin` is what the path `-` stands for, and `provider` has the files."""

    paths: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    config: str | None = None
    closed_world: bool = False
    cluster: str | None = None
    namespace: str | None = None
    kueue_version: Version | None = None
    kubernetes_version: Version | None = None
    policies: tuple[str, ...] = ()
    force_exclude: bool = False
    stdin: bytes = b""
    provider: FileProvider = DISK
    use_cache: bool = False
    # Whether findings may be left out by more than the config and comments: by a baseline, or by their rule.
    silences: bool = False
