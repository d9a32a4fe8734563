"""A namespace's LimitRanges merged into one, and the defaults that they give to a pod."""

from typing import NamedTuple

from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import parse_quantity
from kqlint.text.values import Fields, KeyPath

# Where a container's defaults come from when the LimitRange leaves them out, best first.
_CONTAINER_FALLBACKS = {"default": ("default", "max"), "defaultRequest": ("defaultRequest", "default", "max", "min")}


class LimitValue(NamedTuple):
    amount: int
    at: FieldRef


class Limits(NamedTuple):
    """By resource: the tightest bounds, and where the first default is written. A placeholder bounds nothing."""

    min: dict[str, LimitValue]
    max: dict[str, LimitValue]
    ratio: dict[str, LimitValue]
    default: dict[str, FieldRef]
    default_request: dict[str, FieldRef]


class LimitRanges(NamedTuple):
    container: Limits
    pod: Limits


def limit_ranges(referrer: Manifest, view: View) -> LimitRanges | None:
    """The LimitRanges of the referrer's namespace as one, or None where none is in view."""
    listing = view.every("LimitRange", referrer)
    return listing.derive(_merged) if listing.items else None


def default_sources(item: Fields, field: str) -> dict[str, str]:
    """For each resource, the field of a LimitRange's item that supplies its `default` or `defaultRequest`."""
    sources = _CONTAINER_FALLBACKS[field] if item.get("type") == "Container" else (field,)
    return {resource: source for source in reversed(sources) for resource in item.get(source) or ()}


def with_limit_defaults(pod: Pod, ranges: LimitRanges, *, pod_level: bool = False) -> Pod:
    """The pod with the default requests and limits that it lacks. Only Kueue also fills in `pod_level` resources."""
    moved: list[tuple[KeyPath, FieldRef]] = []
    changed: Fields = {}
    for field in ("containers", "initContainers"):
        if field in pod.spec:
            changed[field] = [
                _filled(container, ("spec", field, index), ranges.container, moved)
                for index, container in enumerate(pod.spec[field])
            ]
    spec = pod.spec | changed
    if pod_level and "resources" in spec:
        spec = _filled(spec, ("spec",), ranges.pod, moved)
    return pod._replace(spec=spec, moved=(*pod.moved, *moved)) if moved else pod


def _filled(holder: Fields, path: KeyPath, limits: Limits, moved: list[tuple[KeyPath, FieldRef]]) -> Fields:
    """A copy of a container or pod spec with the defaults. Where each one came from is added to `moved`."""
    resources = dict(holder.get("resources") or ())
    for side, defaults in (("limits", limits.default), ("requests", limits.default_request)):
        own = resources.get(side) or {}
        added = {resource: ref for resource, ref in defaults.items() if resource not in own}
        if added:
            resources[side] = own | {resource: ref.value for resource, ref in added.items()}
            moved += [((*path, "resources", side, resource), ref) for resource, ref in added.items()]
    return holder | {"resources": resources} if resources else holder


def _merged(listing: Listing) -> LimitRanges:
    by_type = {"Container": Limits({}, {}, {}, {}, {}), "Pod": Limits({}, {}, {}, {}, {})}
    for manifest in sorted(listing.items, key=lambda each: each.name):
        for index, item in enumerate(manifest.spec.get("limits") or ()):
            if item.get("type") in by_type:
                _merge(by_type[item["type"]], item, manifest.at("spec", "limits", index))
    return LimitRanges(by_type["Container"], by_type["Pod"])


def _merge(limits: Limits, item: Fields, at: FieldRef) -> None:
    for field, defaults in (("default", limits.default), ("defaultRequest", limits.default_request)):
        for resource, source in default_sources(item, field).items():
            defaults.setdefault(resource, at.at(source, resource))
    for field, bounds in (("min", limits.min), ("max", limits.max), ("maxLimitRequestRatio", limits.ratio)):
        tightest = max if field == "min" else min
        for resource, written in (item.get(field) or {}).items():
            if (amount := parse_quantity(written)) is not None:
                bound = LimitValue(amount, at.at(field, resource))
                bounds[resource] = tightest(bounds.get(resource, bound), bound, key=lambda each: each.amount)
