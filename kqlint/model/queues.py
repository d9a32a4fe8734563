"""Kueue's queues, cohorts and checks, the same in both API versions. The readers take accepted manifests."""

from collections.abc import Iterator
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.kube.quantity import UNLIMITED, counted, parse_quantity
from kqlint.model.flavors import Reference, reference
from kqlint.text.values import Fields, dig

MULTIKUEUE = "kueue.x-k8s.io/multikueue"
PROVISIONING = "kueue.x-k8s.io/provisioning-request"


class Quota(NamedTuple):
    """One resource of one flavor. A placeholder counts as an UNLIMITED quota, or as no limit."""

    nominal: int
    borrowing_limit: int | None
    lending_limit: int | None
    at: FieldRef


class FlavorQuotasSpec(NamedTuple):
    name: str
    quotas: dict[str, Quota]
    at: FieldRef


class ResourceGroupSpec(NamedTuple):
    """Resources that a pod set takes from one and the same flavor. Kueue tries `flavors` in order."""

    resources: tuple[str, ...]
    flavors: tuple[FlavorQuotasSpec, ...]
    at: FieldRef


class AdmissionCheckRule(NamedTuple):
    """An admission check that a ClusterQueue names. It applies to every flavor where `on_flavors` is empty."""

    check: Reference
    on_flavors: tuple[str, ...] = ()


class Cohort(NamedTuple):
    manifest: Manifest
    parent: Reference | None
    groups: tuple[ResourceGroupSpec, ...]
    has_unknown_quotas: bool


class ClusterQueue(NamedTuple):
    """A ClusterQueue, whose `parent` is its cohort.

    One that `avoids_borrowing` tries later flavors before it borrows. `has_unknown_quotas` means that a template may
    add groups, flavors or resources to those that are written.
    """

    manifest: Manifest
    parent: Reference | None
    groups: tuple[ResourceGroupSpec, ...]
    has_unknown_quotas: bool
    namespace_selector: Fields | None
    checks: tuple[AdmissionCheckRule, ...]
    avoids_borrowing: bool


@once_per_manifest
def read_cluster_queue(manifest: Manifest) -> ClusterQueue:
    spec = manifest.spec
    return ClusterQueue(
        manifest,
        parent=reference(manifest.at("spec", "cohort" if "cohort" in spec else "cohortName")),
        groups=_read_groups(manifest),
        has_unknown_quotas=_has_unknown_quotas(manifest),
        namespace_selector=spec.get("namespaceSelector"),
        checks=_read_checks(manifest),
        avoids_borrowing=dig(spec, "flavorFungibility", "whenCanBorrow") == "TryNextFlavor",
    )


@once_per_manifest
def read_cohort(manifest: Manifest) -> Cohort:
    parent = manifest.at("spec", "parent" if "parent" in manifest.spec else "parentName")
    return Cohort(manifest, reference(parent), _read_groups(manifest), _has_unknown_quotas(manifest))


@once_per_manifest
def read_levels(topology: Manifest) -> tuple[str, ...]:
    """The node labels of a Topology, from the widest level to the narrowest."""
    return tuple(level.value.get("nodeLabel", "") for level in _entries(topology.at("spec", "levels")))


def quotas_of(member: ClusterQueue | Cohort) -> Iterator[tuple[tuple[str, str], Quota]]:
    """Each quota, by flavor and resource, in the order written."""
    for group in member.groups:
        for flavor in group.flavors:
            for resource, quota in flavor.quotas.items():
                yield (flavor.name, resource), quota


def stop_policy(queue: Manifest) -> str | None:
    """The stopPolicy of a ClusterQueue or LocalQueue, or None if it is not stopped."""
    policy = queue.spec.get("stopPolicy")
    return policy if policy in ("Hold", "HoldAndDrain") else None


def _entries(listing: FieldRef) -> list[FieldRef]:
    return [listing.at(index) for index, entry in enumerate(listing.value or ()) if entry is not None]


def _read_groups(manifest: Manifest) -> tuple[ResourceGroupSpec, ...]:
    return tuple(
        ResourceGroupSpec(
            tuple(resource.value for resource in _entries(group.at("coveredResources"))),
            tuple(map(_read_flavor_quotas, _entries(group.at("flavors")))),
            group,
        )
        for group in _entries(manifest.at("spec", "resourceGroups"))
    )


def _has_unknown_quotas(manifest: Manifest) -> bool:
    return any(path[:2] in ((), ("spec",), ("spec", "resourceGroups")) for path in manifest.unknown_paths)


def _read_flavor_quotas(flavor: FieldRef) -> FlavorQuotasSpec:
    quotas = {entry.value.get("name", ""): _read_quota(entry) for entry in _entries(flavor.at("resources"))}
    return FlavorQuotasSpec(flavor.value.get("name", ""), quotas, flavor.at("name"))


def _read_quota(entry: FieldRef) -> Quota:
    fields = entry.value

    def amount(field: str, default: int | None = None) -> int | None:
        written = fields.get(field, default)
        parsed = None if written is None else parse_quantity(written)
        return None if parsed is None else counted(fields.get("name", ""), parsed)

    nominal = amount("nominalQuota", 0)
    return Quota(UNLIMITED if nominal is None else nominal, amount("borrowingLimit"), amount("lendingLimit"), entry)


def _read_checks(manifest: Manifest) -> tuple[AdmissionCheckRule, ...]:
    # v1beta1's plain list replaces the strategy; the two are not merged.
    if plain := _entries(manifest.at("spec", "admissionChecks")):
        return tuple(AdmissionCheckRule(check) for entry in plain if (check := reference(entry)))
    return tuple(
        AdmissionCheckRule(check, tuple(rule.value.get("onFlavors") or ()))
        for rule in _entries(manifest.at("spec", "admissionChecksStrategy", "admissionChecks"))
        if (check := reference(rule.at("name")))
    )
