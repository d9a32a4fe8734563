"""What Kueue charges for one pod of a pod set."""

from typing import NamedTuple

from kqlint.cluster.apiserver.plugins.limit_ranges import LimitRanges, with_limit_defaults
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE, counted, round_up
from kqlint.kube.reasons import PLACEHOLDER_GAP, Notes
from kqlint.kube.requests import Amounts, add_to, pod_total, request_field
from kqlint.model import release_changes as changes
from kqlint.model.configuration import KueueConfig
from kqlint.model.workload import PodSet
from kqlint.text.values import Fields, Placeholder, dig


class PodSetRequests(NamedTuple):
    """One pod of a pod set. `on_node` is what it takes of a node, and `charge` what it takes of the quota.

    `pod` has the defaults that Kueue applies.
    """

    pod_set: PodSet
    pod: Pod
    on_node: Amounts
    charge: Amounts
    notes: Notes = ()

    def ref(self, resource: str, config: KueueConfig, label: str = "") -> FieldRef:
        """The line that makes the pod be charged for a resource."""
        if resource == "pods":
            return next(iter(self.pod_set.size_at), self.pod.at()).at(label=label)
        if resource not in self.on_node:
            inputs = [name for name, each in config.transformations.items() if resource in each.outputs]
            source = next((name for name in inputs if name in self.on_node), None)
            return (
                request_field(self.pod, source, label) if source else self.pod.at("spec", "resourceClaims", label=label)
            )
        ref = request_field(self.pod, resource, label)
        if ref.value is None and dig(self.pod.spec, "overhead", resource) is not None:
            return self.pod.at("spec", "overhead", resource, label=label)
        return ref


def requests_of(pod_set: PodSet, ranges: LimitRanges | None, config: KueueConfig, view: View) -> PodSetRequests:
    """Unlike the API server, Kueue applies a LimitRange's defaults before it copies limits to missing requests."""
    pod = pod_set.charged_pod(config.release) if pod_set.charged_pod else pod_set.pod
    if "runtimeClassName" in pod.spec:
        pod = _with_overhead(pod, view)
    pod_level = config.has(changes.POD_LEVEL_DEFAULTS)
    if ranges:
        pod = with_limit_defaults(pod, ranges, pod_level=pod_level)
    spec = _limits_as_requests(pod.spec, pod_level)
    total = pod_total(spec)
    notes: Notes = ()
    if _has_placeholder(pod, total):
        notes = (PLACEHOLDER_GAP,)
        total = {resource: amount for resource, amount in total.items() if type(resource) is not Placeholder}
    on_node = charge = _counted(total, config)
    if config.excluded_prefixes or config.transformations:
        charge = _counted(_as_configured(total, config), config)
    if view.every("DeviceClass", pod.owner).items:
        # Only a cluster with DeviceClasses needs the model of claims.
        from kqlint.cluster.kueue.admission.extended_resources import as_charged

        charge, class_notes = as_charged(pod._replace(spec=spec), charge, config, view)
        notes += class_notes
    if pod.spec.get("resourceClaims"):
        # Loaded here because it brings in CEL.
        from kqlint.cluster.kueue.admission.device_quota import device_requests

        devices, device_notes = device_requests(pod, config, view)
        charge, notes = add_to(dict(charge), devices), notes + device_notes
    return PodSetRequests(pod_set, pod, on_node, charge, notes)


def _with_overhead(pod: Pod, view: View) -> Pod:
    name = pod.spec["runtimeClassName"]
    runtime_class: Manifest | None = None if pod.spec.get("overhead") else view.peek("RuntimeClass", name, pod.owner)
    if not runtime_class or not (fixed := runtime_class.at("overhead", "podFixed")).value:
        return pod
    return pod.with_spec(overhead=fixed.value).with_source(("spec", "overhead"), fixed)


def _limits_as_requests(spec: Fields, pod_level: bool) -> Fields:
    filled = dict(_with_requests(spec) if pod_level else spec)
    for field in ("containers", "initContainers"):
        if field in spec:
            filled[field] = [_with_requests(container) for container in spec[field]]
    return filled


def _with_requests(holder: Fields) -> Fields:
    resources = holder.get("resources")
    if not resources or not resources.get("limits"):
        return holder
    return holder | {"resources": {"requests": resources["limits"] | (resources.get("requests") or {})}}


def _has_placeholder(pod: Pod, total: Amounts) -> bool:
    """An unknown amount counts as zero, so only a resource that adds up to zero is worth a closer look."""
    zeros = [resource for resource, amount in total.items() if not amount] if 0 in total.values() else []
    return Placeholder in map(type, total) or Placeholder in [type(request_field(pod, each).value) for each in zeros]


def _counted(total: Amounts, config: KueueConfig) -> Amounts:
    """Releases that refuse a negative amount in a Workload count one that gets past them as 0."""
    amounts = {resource: counted(resource, amount) for resource, amount in total.items()}
    if amounts and min(amounts.values()) < 0 and config.has(changes.POD_SETS_CHECKED):
        return {resource: max(amount, 0) for resource, amount in amounts.items()}
    return amounts


def _as_configured(total: Amounts, config: KueueConfig) -> Amounts:
    """Exclusions come first, so an excluded resource is never transformed."""
    kept = {resource: amount for resource, amount in total.items() if not resource.startswith(config.excluded_prefixes)}
    charge = dict(kept)
    products: Amounts = {}
    for resource, amount in kept.items():
        rule = config.transformations.get(resource)
        if rule is None:
            continue
        if config.has(changes.EXACT_TRANSFORMATIONS):
            multiplied = units = amount * kept.get(rule.multiply_by, ONE)
        else:
            multiplied = amount * round_up(kept.get(rule.multiply_by, ONE), ONE)
            units = round_up(multiplied, ONE**2)
        add_to(products, {output: units * factor for output, factor in rule.outputs.items()})
        if rule.replaces:
            del charge[resource]
        elif not config.has(changes.RETAINED_INPUT_NOT_MULTIPLIED):
            charge[resource] = multiplied // ONE
    return add_to(charge, {output: -(-max(product, 0) // ONE**2) for output, product in products.items()})
