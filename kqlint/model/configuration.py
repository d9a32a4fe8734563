"""Kueue's Configuration, in either version and with its defaults."""

from collections.abc import Mapping
from typing import NamedTuple

from kqlint.kube.labels import NAMESPACE_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import amounts
from kqlint.kube.requests import Amounts
from kqlint.kube.target import Target, Version
from kqlint.model.release_changes import Change
from kqlint.model.releases import Release, release_of
from kqlint.text.values import Fields, Placeholder, dig

# Fair sharing's strategies, in the order that Kueue uses by default.
PREEMPTION_STRATEGIES = ("LessThanOrEqualToFinalShare", "LessThanInitialShare")
DEFAULT_NAMESPACE = "kueue-system"
BUILT_ON_PODS = frozenset({"deployment", "statefulset", "leaderworkerset.x-k8s.io/leaderworkerset"})


class Transformation(NamedTuple):
    """An entry of `resources.transformations`.

    Each unit of the input resource, times the amount of `multiply_by`, is charged as `outputs`. If it `replaces`, the
    input itself is not charged.
    """

    outputs: Amounts
    replaces: bool
    multiply_by: str
    at: FieldRef


class KueueConfig(NamedTuple):
    """How Kueue is set up. `manifest` is None where it runs with its shipped Configuration.

    `frameworks` are the listed integrations; `implies_pods` says that one of them turns on the pod webhook.
    `transformations` is keyed by input resource. `device_resources` gives the quota resource for each mapped
    DeviceClass, and `device_class_mappings` are the entries as written.

    `doubt` is set where the Configuration may be another cluster's: pass it to `Reason.doubted` for any reason that
    depends on a setting. `assumed` means that none is in view, so every integration is taken to be on.
    """

    manifest: Manifest | None
    version: Version
    release: Release
    feature_gates: Mapping[str, bool]
    frameworks: frozenset[str]
    implies_pods: bool
    manages_unlabelled: bool
    namespace: str
    namespace_selector: Fields
    excluded_prefixes: tuple[str, ...]
    transformations: Mapping[str, Transformation]
    device_class_mappings: tuple[Fields, ...]
    device_resources: Mapping[str, str]
    ignores_undeclared: bool
    fair_sharing: bool
    doubt: str = ""
    assumed: bool = False

    def feature_enabled(self, name: str) -> bool:
        return self.feature_gates[name] if name in self.feature_gates else self.release.default(name)

    def has(self, change: Change) -> bool:
        return change in self.release.changes

    def at(self, *path: str | int, label: str = "") -> FieldRef | None:
        return self.manifest.at(*path, label=label) if self.manifest else None

    def refs(self, *path: str | int, label: str = "") -> tuple[FieldRef, ...]:
        """The field as a tuple for a reason's `related`: empty where there is no Configuration."""
        return (self.manifest.at(*path, label=label),) if self.manifest else ()


def read_configuration(
    manifest: Manifest | None, target: Target, *, doubt: str = "", assumed: bool = False
) -> KueueConfig:
    """The settings in an accepted Configuration, or else the shipped ones."""
    data = manifest.data if manifest else {}
    known = release_of(target)
    feature_gates = data.get("featureGates") or {}
    resources = data.get("resources") or {}
    namespace = data.get("namespace") or DEFAULT_NAMESPACE
    mappings = tuple(resources.get("deviceClassMappings") or ())
    frameworks = _frameworks(data, known, as_shipped=manifest is None, assumed=assumed)
    selector = data.get("managedJobsNamespaceSelector")
    return KueueConfig(
        manifest=manifest,
        version=target.kueue,
        release=known,
        feature_gates=feature_gates,
        frameworks=frameworks,
        implies_pods=not frameworks.isdisjoint(BUILT_ON_PODS),
        manages_unlabelled=data.get("manageJobsWithoutQueueName") is True,
        namespace=namespace,
        namespace_selector=_all_but("kube-system", namespace) if selector is None else selector,
        excluded_prefixes=tuple(resources.get("excludeResourcePrefixes") or ()),
        transformations=_transformations(manifest.at("resources", "transformations")) if manifest else {},
        device_class_mappings=mappings,
        device_resources={
            name: each.get("name", "") for each in mappings for name in each.get("deviceClassNames") or ()
        },
        ignores_undeclared=resources.get("quotaCheckStrategy") == "IgnoreUndeclared"
        and feature_gates.get("QuotaCheckStrategy", known.default("QuotaCheckStrategy")),
        fair_sharing=manifest is not None and is_switched_on(manifest, "fairSharing"),
        doubt=doubt,
        assumed=assumed,
    )


def is_switched_on(configuration: Manifest, section: str) -> bool:
    """In v1beta1 a section has an `enable` field. In v1beta2 it is on by being there."""
    fields = configuration.data.get(section)
    return fields is not None and (not configuration.api_version.endswith("v1beta1") or fields.get("enable") is True)


def _frameworks(data: Fields, known: Release, *, as_shipped: bool, assumed: bool) -> frozenset[str]:
    listed = dig(data, "integrations", "frameworks") or ()
    if assumed or any(type(name) is Placeholder for name in listed):
        return frozenset(known.integrations)
    return frozenset(listed or (known.shipped_integrations if as_shipped else ("batch/job",)))


def _all_but(*namespaces: str) -> Fields:
    return {"matchExpressions": [{"key": NAMESPACE_NAME, "operator": "NotIn", "values": list(namespaces)}]}


def _transformations(listed: FieldRef) -> dict[str, Transformation]:
    return {
        each.get("input", ""): Transformation(
            amounts(each.get("outputs")),
            each.get("strategy") == "Replace",
            each.get("multiplyBy", ""),
            listed.at(index),
        )
        for index, each in enumerate(listed.value or ())
    }
