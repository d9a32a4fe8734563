"""What a ResourceQuota charges for a pod, and whether its scopes take the pod in."""

from collections.abc import Iterator

from kqlint.cluster.apiserver.validation.scheduling import PREFERRED, REQUIRED
from kqlint.kube.manifest import Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE, amounts
from kqlint.kube.requests import Amounts, Side, add_to, is_extended, pod_total
from kqlint.kube.selectors import meets
from kqlint.text.values import Fields, Placeholder, dig

_SIDES: tuple[Side, ...] = ("requests", "limits")
_LIMITED = ("cpu", "memory", "ephemeral-storage")


def pod_usage(pod: Pod) -> Amounts:
    """By the keys of a quota's `hard`."""
    usage = {"pods": ONE, "count/pods": ONE}
    for resource, amount in pod_total(pod.spec).items():
        usage[f"requests.{resource}"] = amount
        if not is_extended(resource):
            usage[resource] = amount
    limits = pod_total(pod.spec, "limits")
    return usage | {f"limits.{resource}": limits[resource] for resource in _LIMITED if resource in limits}


def claim_usage(spec: Fields) -> Amounts:
    """What one PersistentVolumeClaim is charged, in all and for its storage class."""
    size = amounts(dig(spec, "resources", "requests")).get("storage", 0)
    usage = {"persistentvolumeclaims": ONE, "requests.storage": size}
    if name := spec.get("storageClassName"):
        usage |= {f"{name}.storageclass.storage.k8s.io/{key}": amount for key, amount in usage.items()}
    return usage | {"count/persistentvolumeclaims": ONE}


def claims_made_first(pod: Pod) -> Amounts:
    """A StatefulSet makes no pod until it has made that pod's volume claims."""
    usage: Amounts = {}
    for template in pod.owner.spec.get("volumeClaimTemplates") or () if pod.owner.known_kind == "StatefulSet" else ():
        add_to(usage, claim_usage(template.get("spec") or {}))
    return usage


def scopes_of(quota: Manifest) -> list[Fields]:
    plain = [{"scopeName": name, "operator": "Exists"} for name in quota.spec.get("scopes") or ()]
    return [*plain, *(dig(quota.spec, "scopeSelector", "matchExpressions") or ())]


def in_scope(pod: Pod, scope: Fields) -> bool:
    name: str = scope.get("scopeName", "")
    if name in ("Terminating", "NotTerminating"):
        return ("activeDeadlineSeconds" in pod.spec) == (name == "Terminating")
    if name in ("BestEffort", "NotBestEffort"):
        return _is_best_effort(pod) == (name == "BestEffort")
    if name == "PriorityClass":
        priority = pod.spec.get("priorityClassName")
        return type(priority) is not Placeholder and meets(scope | {"key": name}, {name: priority} if priority else {})
    if name == "CrossNamespacePodAffinity":
        return any(term.get("namespaces") or "namespaceSelector" in term for term in _affinity_terms(pod))
    return False


def _is_best_effort(pod: Pod) -> bool:
    holders = [pod.spec] if states_own_resources(pod) else [container for _, container in pod.containers()]
    stated = (amounts(dig(holder, "resources", side), unknown=ONE) for holder in holders for side in _SIDES)
    return not any(each.get("cpu") or each.get("memory") for each in stated)


def states_own_resources(pod: Pod) -> bool:
    return any(dig(pod.spec, "resources", side) for side in _SIDES)


def _affinity_terms(pod: Pod) -> Iterator[Fields]:
    for kind in ("podAffinity", "podAntiAffinity"):
        yield from dig(pod.spec, "affinity", kind, REQUIRED) or ()
        yield from (each.get("podAffinityTerm") or {} for each in dig(pod.spec, "affinity", kind, PREFERRED) or ())
