"""What a ResourceClaim or its template asks for, in whichever API version it is written."""

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.kube.quantity import amounts
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.kube.requests import Amounts
from kqlint.text.values import Fields, Placeholder
from kqlint.text.words import plural

MOST_DEVICES_PER_CLAIM = 32

TEMPLATE = "ResourceClaimTemplate"

_UNREAD = Gap("a device claim uses derived attributes or an early alpha API, which are not modelled")


class SubRequest(NamedTuple):
    """One way to meet a request: its `exactly`, or an entry of its `firstAvailable`. A `size` of None means all."""

    request: str
    name: str
    class_name: str
    size: int | None
    at: FieldRef
    selectors: tuple[FieldRef, ...] = ()
    tolerations: tuple[Fields, ...] = ()
    capacity: Amounts = {}  # noqa: RUF012
    admin: bool = False

    @property
    def description(self) -> str:
        return f"{'all devices' if self.size is None else plural(self.size, 'device')} of class {self.class_name}"


class Constraint(NamedTuple):
    """The devices of these requests (of all, if none is named) must agree in an attribute, or differ in it."""

    attribute: str
    distinct: bool
    requests: frozenset[str]
    at: FieldRef

    def covers(self, choice: SubRequest) -> bool:
        return not self.requests or choice.request in self.requests or choice.name in self.requests


class Claim(NamedTuple):
    """Each request is its choices, in order of preference. `shared` is a ResourceClaim, which all its pods use."""

    requests: tuple[tuple[SubRequest, ...], ...]
    constraints: tuple[Constraint, ...] = ()
    shared: Manifest | None = None

    @property
    def choices(self) -> Iterator[SubRequest]:
        return (choice for request in self.requests for choice in request)


def entries(ref: FieldRef) -> list[FieldRef]:
    return [ref.at(index) for index in range(len(ref.value or ()))]


def devices_field(manifest: Manifest) -> FieldRef:
    return manifest.at("spec", "spec", "devices") if manifest.kind == TEMPLATE else manifest.at("spec", "devices")


def selectors_of(holder: FieldRef) -> tuple[FieldRef, ...]:
    """The CEL expressions of a class or a request."""
    return tuple(each.at("cel", "expression") for each in entries(holder.at("selectors")))


@once_per_manifest
def read_claim(manifest: Manifest) -> Claim | Gap:
    devices = devices_field(manifest)
    if any(path[:1] != ("metadata",) for path in manifest.unknown_paths) or _is_templated(devices.value):
        return PLACEHOLDER_GAP
    claim = Claim(
        tuple(map(_choices, entries(devices.at("requests")))),
        tuple(map(_constraint, entries(devices.at("constraints")))),
        None if manifest.kind == TEMPLATE else manifest,
    )
    is_early = manifest.api_version.endswith(("v1alpha1", "v1alpha2"))
    return _UNREAD if is_early or any(each.at.value.get("derivedAttributes") for each in claim.choices) else claim


def _is_templated(value: object) -> bool:
    """A driver's own `config` decides nothing here."""
    if isinstance(value, dict):
        return any(_is_templated(key) or _is_templated(item) for key, item in value.items() if key != "config")
    return any(map(_is_templated, value)) if isinstance(value, list) else type(value) is Placeholder


def _choices(request: FieldRef) -> tuple[SubRequest, ...]:
    name = request.value.get("name", "")
    if listed := entries(request.at("firstAvailable")):
        return tuple(_choice(name, f"{name}/{each.value.get('name')}", each) for each in listed)
    return (_choice(name, name, request.at("exactly") if "exactly" in request.value else request),)


def _choice(request: str, name: str, at: FieldRef) -> SubRequest:
    fields = at.value
    return SubRequest(
        request,
        name,
        fields.get("deviceClassName", ""),
        None if fields.get("allocationMode") == "All" else fields.get("count") or 1,
        at,
        selectors_of(at),
        tuple(fields.get("tolerations") or ()),
        amounts(at.at("capacity", "requests").value),
        bool(fields.get("adminAccess")),
    )


def _constraint(at: FieldRef) -> Constraint:
    field = "matchAttribute" if "matchAttribute" in at.value else "distinctAttribute"
    requests = frozenset(at.value.get("requests") or ())
    return Constraint(at.value.get(field, ""), field == "distinctAttribute", requests, at.at(field))
