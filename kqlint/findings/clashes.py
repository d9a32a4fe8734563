"""Two objects with one name in one file or build: applying them leaves only the later."""

from collections.abc import Iterator, Sequence

from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.kube.unknowns import MARKDOWN_ENDINGS
from kqlint.text.values import Placeholder


def clashes(applied_together: Sequence[Manifest]) -> Iterator[Reason]:
    if applied_together[0].origin.file.lower().endswith(MARKDOWN_ENDINGS):
        # The examples on a page are applied one at a time, and often show one object in several ways.
        return
    first: dict[tuple[str, str | None, str], Manifest] = {}
    for manifest in applied_together:
        name = manifest.metadata.get("name")
        if not manifest.known_kind or type(name) is not str or type(manifest.namespace) is Placeholder:
            continue
        if "helm.sh/hook" in manifest.annotations:
            continue  # each hook is applied at a time of its own
        earlier = first.setdefault((manifest.known_kind, manifest.namespace, name), manifest)
        if earlier is not manifest:
            yield Reason(
                "duplicate-object",
                f"{manifest.title} is defined twice: this one is applied over the earlier one",
                manifest.at("metadata", "name", label="again"),
                "rename one of them, or remove it",
                (earlier.at("metadata", "name", label="first defined here"),),
            ).as_remark()
