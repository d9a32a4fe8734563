"""Which of the gang schedulers a cluster runs, as its queues, its install, the config or the snapshot show."""

from collections.abc import Iterator

from kqlint.sources.project import Project

# What a manifest of each scheduler's own kinds, or of its install, has in it.
_SIGNS = {
    "volcano": ("scheduling.volcano.sh", "volcano-sh", "chart: volcano"),
    "kai-scheduler": ("scheduling.run.ai", "/kai-scheduler", "chart: kai-scheduler"),
    "scheduler-plugins-scheduler": (
        "scheduling.x-k8s.io/v1alpha1",
        "scheduler-plugins.sigs",
        "chart: scheduler-plugins",
    ),
}
_TELLING_KINDS = frozenset(
    ("Application", "ApplicationSet", "HelmRelease", "HelmRepository", "OCIRepository", "PodGroup", "Queue")
)


def gang_schedulers(project: Project) -> frozenset[str]:
    named = set(project.scope.config.external.get("Scheduler", ()))
    if project.snapshot:
        named.update(project.snapshot.schedulers)
    texts = list(_telling_texts(project))
    shown = (name for name, signs in _SIGNS.items() if any(sign in text for text in texts for sign in signs))
    return frozenset(named.intersection(_SIGNS).union(shown))


def _telling_texts(project: Project) -> Iterator[str]:
    for file in project.files:
        if not _TELLING_KINDS.isdisjoint(file.kinds):
            yield file.raw.decode(errors="replace")
    for build in project.builds:
        for manifest in build.manifests:
            if manifest.kind in _TELLING_KINDS:
                yield f"{manifest.api_version} {manifest.spec}".replace("'", "")
