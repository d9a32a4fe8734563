"""Whether the target serves an object's API version and kind, and for how much longer."""

from functools import lru_cache
from typing import NamedTuple

from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Message, Notes, Reason
from kqlint.kube.schema.validate import schema_of, stand_in_schema
from kqlint.kube.served import (
    KUEUE_GROUPS,
    Lifetime,
    group_of,
    is_builtin,
    lifetime,
    maturity,
    product_of,
    release_for,
    served_kinds,
    serving,
)
from kqlint.kube.target import Target, show_version
from kqlint.text.values import Placeholder
from kqlint.text.words import closest

_OTHER_SUCCESSORS = {
    "Endpoints": "use discovery.k8s.io/v1 EndpointSlice",
    "PodSecurityPolicy": "use the namespace labels of Pod Security Admission",
    "Queue": "use a LocalQueue",
}
# Kubeflow's training operator has an MPIJob of its own, which Kueue does not manage.
_UNBUNDLED = {("kubeflow.org/v1", "MPIJob")}
# Other tools' files use these core kinds, which no cluster has.
_LOOKALIKES = ("Config", "Template")
_RELEASES_IN_USE = 4


class _ApiFault(NamedTuple):
    """What is wrong with an API version and kind. One that `is_served` is only deprecated."""

    why: str
    help: str
    field: str = "apiVersion"
    doubt: str = ""
    is_served: bool = False


def api_notes(manifest: Manifest, target: Target) -> Notes:
    if type(manifest.api_version) is Placeholder or type(manifest.kind) is Placeholder:
        return (PLACEHOLDER_GAP,) if manifest.known_kind else ()
    found = _api_fault(manifest.api_version, manifest.kind, target)
    if found is None:
        return ()
    if isinstance(found, Gap):
        return (found,)
    at = manifest.at(found.field)
    if found.is_served:
        return (Reason("deprecated-api", Message(manifest.title, found.why), at, found.help).as_remark(),)
    return (refusal("api-not-served", at, found.why, found.help).doubted(found.doubt),)


@lru_cache(maxsize=512)
def _api_fault(api_version: str, kind: str, target: Target) -> _ApiFault | Gap | None:
    life = lifetime(api_version, kind)
    if life is None:
        return _never_served(api_version, kind, target)
    group = group_of(api_version)
    release = release_for(group, target)
    if not life.covers(release):
        return _not_in_this_release(api_version, kind, life, target)
    if target.stock and _is_switched_off(api_version, kind, target):
        why = f"a stock cluster has {api_version} switched off"
        return _ApiFault(why, _successor(api_version, kind, target))
    if life.deprecated and life.deprecated <= release:
        gone = f" and not served from {show_version(life.removed)}" if life.removed else ""
        why = f"uses {api_version}, which is deprecated since {product_of(group)} {show_version(life.deprecated)}{gone}"
        return _ApiFault(why, _successor(api_version, kind, target), is_served=True)
    if schema_of(api_version, kind, target) is None and stand_in_schema(group, kind, target):
        return _no_schema(api_version, kind)
    return None


def _is_switched_off(api_version: str, kind: str, target: Target) -> bool:
    """A cluster that has an alpha or beta API for want of a stable one is taken to have switched it on."""
    group = group_of(api_version)
    if not is_builtin(group) or group.startswith("flowcontrol") or all(maturity(api_version)[:2]):
        return False
    return any(group_of(each) == group and all(maturity(each)[:2]) for each in serving(kind, target))


def _not_in_this_release(api_version: str, kind: str, life: Lifetime, target: Target) -> _ApiFault:
    group = group_of(api_version)
    product, release = product_of(group), release_for(group, target)
    why = f"{product} {show_version(release)} does not serve {kind} as {api_version}"
    help = _successor(api_version, kind, target)
    if life.removed and life.removed <= release:
        why += f", which was removed in {show_version(life.removed)}"
        if target.kubernetes_assumed and is_builtin(group) and release[1] - life.removed[1] < _RELEASES_IN_USE:
            return _ApiFault(
                why, help, doubt="the cluster may run an older Kubernetes; `kubernetesVersion` would settle it"
            )
    elif life.since:
        why += f", which came with {show_version(life.since)}"
        help += f", or set --{product.lower()}-version if the cluster runs {show_version(life.since)} or newer"
    return _ApiFault(why, help, doubt=target.kueue_doubt if group in KUEUE_GROUPS else "")


def _successor(api_version: str, kind: str, target: Target) -> str:
    group = group_of(api_version)
    others = [
        each
        for each in serving(kind, target)
        if each != api_version and (group_of(each) == group or group == "extensions")
    ]
    if not others:
        return _OTHER_SUCCESSORS.get(kind, "remove the object")
    if group in KUEUE_GROUPS and api_version.endswith("v1beta1") and others[0].endswith("v1beta2"):
        return "run `kqlint migrate`, which rewrites it as v1beta2"
    return f"use {others[0]}"


def _never_served(api_version: str, kind: str, target: Target) -> _ApiFault | Gap | None:
    """An API that kqlint has not heard of is someone else's, unless it is plainly a typo for one that it has."""
    if not api_version or not kind or kind.endswith("List") or kind in _LOOKALIKES:
        return None
    group = group_of(api_version)
    api_versions = serving(kind, target) or [each for each, kinds in served_kinds().items() if kind in kinds]
    if same_group := [each for each in api_versions if group_of(each) == group]:
        return _wrong_version(api_version, kind, same_group[0], target)
    if meant := next((each for each in api_versions if _is_typo_for(group, group_of(each))), None):
        return _ApiFault(f"there is no {kind} in {api_version}", f"use {meant}")
    kinds = {name for each, names in served_kinds().items() if group_of(each) == group for name in names}
    meant = closest(kind, kinds)
    if meant or group == KUEUE_GROUP:
        help = f"did you mean {meant}?" if meant else "check the kind and its apiVersion"
        return _ApiFault(f"there is no kind {kind} in {api_version}", help, "kind")
    return None


def _wrong_version(api_version: str, kind: str, served: str, target: Target) -> _ApiFault | Gap:
    finding = _ApiFault(f"there is no {kind} in {api_version}", f"use {served}")
    group = group_of(api_version)
    if target.stock or is_builtin(group) or group in KUEUE_GROUPS:
        return finding
    if (api_version, kind) in _UNBUNDLED:
        return _no_schema(api_version, kind)
    return finding._replace(doubt=f"another release of the {kind} operator may serve it")


def _is_typo_for(group: str, known_group: str) -> bool:
    """Whether `group` must mean `known_group`. An unrelated group may have a kind of the same name."""
    if group in ("", "core", "apps", "batch", *KUEUE_GROUPS):
        return True
    if not known_group or not group:
        return False
    first, _, domain = group.partition(".")
    # A Kubernetes project tries a kind out under x-k8s.io, and goes on serving it there once Kubernetes has its own.
    if domain in ("x-k8s.io", "sigs.k8s.io") and is_builtin(known_group):
        return False
    is_upstream = domain in ("", "io", "k8s.io", "x-k8s.io", "sigs.k8s.io", "kubernetes.io")
    return (is_upstream and first == known_group.partition(".")[0]) or closest(group, [known_group]) is not None


def _no_schema(api_version: str, kind: str) -> Gap:
    return Gap(f"kqlint has no schema for {kind} in {api_version}")
