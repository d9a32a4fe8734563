"""What releases refer to and their cluster lacks: ConfigMaps, sources, and the releases that they depend on."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from graphlib import CycleError, TopologicalSorter

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Gap, Message, Note, Reason
from kqlint.sources.config.settings import Config
from kqlint.sources.renderers.gitops.kinds import HELM_RELEASE, KUSTOMIZATION, is_release
from kqlint.sources.renderers.gitops.releases import NOT_APPLIED, ControllerView, items, text_at
from kqlint.text.values import Placeholder
from kqlint.text.words import edits_between, suggesting

_NOT_IN_VIEW = Gap(
    "a release takes values from a ConfigMap that is not in the repository, so they are unknown",
    "commit the ConfigMap",
)


def missing_config_map(reference: FieldRef, view: ControllerView, config: Config, is_opaque: bool) -> Note:
    """An error only if the repository plainly lacks it: Terraform or a script often makes a cluster's variables."""
    owner, name = reference.manifest, text_at(reference.at("name"))
    external = (pattern.rpartition("/")[2] for pattern in config.external.get("ConfigMap", ()))
    if type(name) is Placeholder or any(fnmatchcase(name, pattern) for pattern in external):
        return _NOT_IN_VIEW
    says = Message(owner.title, NOT_APPLIED, f"its cluster has no ConfigMap `{name}`")
    if found := view.find_applied(reference) or view.find_written(reference):
        key = text_at(reference.at("valuesKey")) or "values.yaml"
        if "valuesFrom" in reference.path and found.at("data", key).value is None:
            says = says.because(f"ConfigMap `{name}` has no key `{key}`")
            return _fault(says, reference.at("valuesKey"), "name one of its keys in `valuesKey`", found.at("data"))
    applied = [each for (kind, _), named in view.applied.items() if kind == "ConfigMap" for each in named]
    if any(each.name == name and re.search("reflector|replicator", str(each.annotations)) for each in applied):
        return _NOT_IN_VIEW  # a controller copies it into other namespaces
    for other in applied:
        if help := _help_from(other, name, owner):
            return _fault(says, reference.at("name"), help, other.at("metadata", "name"))
    namesakes = view.written.may_define("ConfigMap", name)
    is_managed = "valuesFrom" in reference.path or (view.bootstrapped and (namesakes or bool(applied)))
    if is_opaque or not is_managed or view.repository.script_may_make(name):
        return _NOT_IN_VIEW
    help = f"add it; if it is made elsewhere, say so in .kqlint.yaml: `external: {{ConfigMap: [{name}]}}`"
    return _fault(says, reference.at("name"), help)


def _help_from(other: Manifest, name: str, owner: Manifest) -> str:
    if other.name == name:
        return f"it must be in namespace {owner.namespace}, as the {owner.kind} is, and not in {other.namespace}"
    if re.fullmatch(rf"{re.escape(name)}-[a-z0-9]{{10}}", other.name):
        return "kustomize adds a hash to its name: set `disableNameSuffixHash`, or configure a `nameReference`"
    return suggesting(other.name, quoted=True) if _is_slip(name, re.sub(r"-[a-z0-9]{10}$", "", other.name)) else ""


def _is_slip(name: str, other: str) -> bool:
    """Not as `vars-1` is to `vars-2`."""
    differs_in_letters = re.sub(r"[0-9]|\b[a-z]\b", "", name) != re.sub(r"[0-9]|\b[a-z]\b", "", other)
    return differs_in_letters and edits_between(name, other, 1) <= 1


def _fault(says: Message, at: FieldRef, help: str, *config_maps: FieldRef) -> Reason:
    related = tuple(each.at(label="this ConfigMap is there") for each in config_maps)
    return Reason("release-config-map-not-found", says, at, help, related, stops=False)


def unmet_dependencies(view: ControllerView) -> Iterator[Reason]:
    """Flux holds a release back until all of its `dependsOn` are ready."""
    applied = (each for (kind, _), named in view.applied.items() for each in named)
    owners = [each for each in applied if each.kind in (KUSTOMIZATION, HELM_RELEASE) and is_release(each)]
    by_name = {(each.kind, each.namespace, each.name): each for each in owners}
    needs: dict[Manifest, dict[Manifest, FieldRef]] = {owner: {} for owner in by_name.values()}
    for owner in needs:
        yield from _misspelt_source(owner, view)
        for path, _ in items(owner, "spec", "dependsOn"):
            name = owner.at(*path, "name")
            namespace = text_at(owner.at(*path, "namespace")) or owner.namespace
            if found := by_name.get((owner.kind, namespace, text_at(name))):
                needs[owner][found] = name
                continue
            similar = (each.name for each in owners if each.kind == owner.kind and _is_slip(text_at(name), each.name))
            if not view.written.named(owner.kind, text_at(name)) and (meant := next(similar, None)):
                cause = f"it depends on `{name.value}`, and there is no such {owner.kind}"
                yield _unmet(name, cause, suggesting(meant, quoted=True))
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        cause = f"it depends on itself: {' -> '.join(each.name for each in circle)}"
        yield _unmet(needs[circle[0]][circle[1]], cause, "take one of these out of `dependsOn`")


def _misspelt_source(owner: Manifest, view: ControllerView) -> Iterator[Reason]:
    for path in (("sourceRef",), ("chartRef",), ("chart", "spec", "sourceRef")):
        kind, name = text_at(owner.at("spec", *path, "kind")), owner.at("spec", *path, "name")
        if type(name.value) is not str or (kind, name.value) in view.applied or view.written.named(kind, name.value):
            continue
        if meant := next((other for of, other in view.applied if of == kind and _is_slip(name.value, other)), None):
            yield _unmet(name, f"there is no {kind} `{name.value}`", suggesting(meant, quoted=True))


def _unmet(at: FieldRef, cause: str, help: str) -> Reason:
    return Reason("release-dependency-unmet", Message(at.manifest.title, NOT_APPLIED, cause), at, help, stops=False)
