"""The versions that charts are rendered for. They are needed before the project has been read whole."""

from collections.abc import Iterable

from kqlint.kube.target import DEFAULT_KUBERNETES, DEFAULT_KUEUE, Target
from kqlint.kube.versions import kueue_pins
from kqlint.sources.config.settings import Config
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.options import Options
from kqlint.sources.snapshot.read import Snapshot


def render_target(options: Options, config: Config, snapshot: Snapshot | None, files: Iterable[SourceFile]) -> Target:
    kubernetes = options.kubernetes_version or config.kubernetes_version or (snapshot and snapshot.kubernetes)
    kueue = options.kueue_version or config.kueue_version or (snapshot and snapshot.kueue)
    if not kueue:
        texts = (file.raw.decode(errors="replace") for file in files if file.about_kueue)
        pinned = {version[:2] for text in texts for version, _ in kueue_pins(text)}
        kueue = pinned.pop() if len(pinned) == 1 else DEFAULT_KUEUE
    return Target(kueue[:2], (kubernetes or DEFAULT_KUBERNETES)[:2])
