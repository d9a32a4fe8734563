"""LimitRanges and ResourceQuotas."""

from itertools import combinations

from kqlint.cluster.apiserver.plugins.limit_ranges import default_sources
from kqlint.cluster.apiserver.validation.checks import (
    LABEL_KEY,
    Check,
    check_choice,
    did_you_mean,
    each,
    entries,
    one_of,
    shape,
)
from kqlint.cluster.apiserver.validation.resources import (
    PLAIN_RESOURCES,
    check_amount,
    check_resource_name,
    is_exclusive,
    stored_amount,
)
from kqlint.cluster.apiserver.validation.scheduling import SET_OPERATORS, requirement
from kqlint.kube.names import qualified_name_fault
from kqlint.kube.quantity import ONE
from kqlint.kube.requests import is_extended
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

_RISING = ("min", "defaultRequest", "default", "max")
_RATIO = "maxLimitRequestRatio"

COUNTED = (
    *("pods", "services", "services.nodeports", "services.loadbalancers", "replicationcontrollers"),
    *("resourcequotas", "secrets", "configmaps", "persistentvolumeclaims"),
)
_COMPUTE = [f"{side}{resource}" for resource in PLAIN_RESOURCES for side in ("", "requests.", "limits.")]
_STANDARD_KEYS = (*COUNTED, *_COMPUTE, "requests.storage")
_POD_KEYS = ("pods", *(key for key in _COMPUTE if not key.endswith("storage")))
_KEYS_OF_SCOPE = {
    "BestEffort": ("pods",),
    "NotBestEffort": _POD_KEYS,
    "Terminating": _POD_KEYS,
    "NotTerminating": _POD_KEYS,
    "PriorityClass": _POD_KEYS,
    "CrossNamespacePodAffinity": _POD_KEYS,
    "VolumeAttributesClass": ("persistentvolumeclaims", "requests.storage"),
}


def check_limit_range(check: Check) -> None:
    _LIMIT_RANGE(check.spec, ("spec",), check)


def _check_limit_type(kind: str, path: KeyPath, check: Check) -> None:
    if "/" in kind:
        LABEL_KEY(kind, path, check)
    else:
        check_choice(kind, ("Container", "Pod", "PersistentVolumeClaim"), path, check)


def _check_limit(item: Fields, path: KeyPath, check: Check) -> None:
    kind = item.get("type")
    written = {resource: field for field in (_RATIO, *_RISING) for resource in item.get(field) or ()}
    for resource, field in written.items():
        if kind in ("Container", "Pod"):
            check_resource_name(resource, (*path, field, resource), check)
        elif resource != "storage":
            _check_key(resource, (*path, field, resource), check)
        _check_order(item, resource, path, check)
        _check_ratio(item, resource, path, check)
    for field in ("default", "defaultRequest") if kind == "Pod" else ():
        if item.get(field):
            check.forbid((*path, field), "for type Pod: only containers get defaults")
    if kind == "PersistentVolumeClaim" and dig(item, "min", "storage") is dig(item, "max", "storage") is None:
        check.refuse("missing-field", path, "its limit on claims has no min or max storage", "add one of them")


def _check_order(item: Fields, resource: str, path: KeyPath, check: Check) -> None:
    """min, defaultRequest, default and max must rise in that order. What is left out is filled in, and fits."""
    stated = {field: amount for field in _RISING if (amount := stored_amount(dig(item, field, resource))) is not None}
    pair = next(((low, high) for low, high in combinations(stated, 2) if stated[low] > stated[high]), None)
    relation = "is above"
    if not pair and is_exclusive(resource):
        request, limit = (default_sources(item, field).get(resource) for field in ("defaultRequest", "default"))
        if request in stated and limit in stated and stated[request] != stated[limit]:
            pair, relation = (request, limit), "must equal"
    if pair:
        low, high = (f"{field} {item[field][resource]}" for field in pair)
        why, other = f"for {resource}, {low} {relation} {high}", check.at(*path, pair[1], resource)
        help = "keep min <= defaultRequest <= default <= max" if relation == "is above" else "remove defaultRequest"
        check.refuse("conflicting-fields", (*path, pair[0], resource), why, help, other)


def _check_ratio(item: Fields, resource: str, path: KeyPath, check: Check) -> None:
    ratio, least, most = (stored_amount(dig(item, field, resource)) for field in (_RATIO, "min", "max"))
    if ratio is None:
        return
    ratio_path, written = (*path, _RATIO, resource), item[_RATIO][resource]
    if ratio < ONE:
        check.invalid(ratio_path, written, "is below 1, and no limit can be below its request", "use 1 or more")
    elif least and most is not None and ratio * least > most * ONE:
        check.invalid(ratio_path, written, "is above max divided by min", f"use at most {most / least:.3g}")


_LIMIT_RANGE = shape(limits=each(shape(_check_limit, required="type", type=_check_limit_type), unique="type"))


def _is_standard(key: str) -> bool:
    return key in _STANDARD_KEYS or key.startswith(("hugepages-", "requests.hugepages-"))


def _check_key(key: str, path: KeyPath, check: Check) -> None:
    fault = qualified_name_fault(key) or (None if "/" in key or _is_standard(key) else "is not built in")
    if fault and type(key) is not Placeholder:
        otherwise = "for GPUs write requests.nvidia.com/gpu, and for objects a name such as count/jobs.batch"
        why = f"the resource name {key!r} {fault}"
        check.refuse("invalid-resource-name", path, why, did_you_mean(key, _STANDARD_KEYS, otherwise))


def _check_hard(hard: Fields, path: KeyPath, check: Check) -> None:
    for key, written in hard.items():
        _check_key(key, (*path, key), check)
        check_amount(key, written, (*path, key), check, whole=key in COUNTED or is_extended(key))
        device = key.removeprefix("limits.")
        counts_objects = key.startswith("count/") or ".k8s.io/" in key or "openshift.io/" in key
        if is_extended(key) and not counts_objects and f"requests.{device}" not in hard:
            says = f"does not limit {device}: the key {key} is accepted, and never enforced"
            check.remark("resource-quota-key-ignored", (*path, key), says, f"write requests.{device}")


def _check_scopes(scopes: list[tuple[KeyPath, str]], check: Check) -> None:
    names = [name for _, name in scopes]
    for path, name in scopes:
        allowed = _KEYS_OF_SCOPE.get(name)
        for key in check.spec.get("hard") or () if allowed else ():
            if _is_standard(key) and key not in (allowed or ()):
                why = f"scope {name} cannot limit {key}"
                help = f"move {key} to a ResourceQuota without that scope"
                check.refuse("conflicting-fields", ("spec", "hard", key), why, help, check.at(*path))
        if allowed and name.startswith("Not") and name.removeprefix("Not") in names:
            why = f"no pod can be both {name.removeprefix('Not')} and {name}"
            check.refuse("conflicting-fields", path, why, "keep one of the two scopes")


def _check_scope_operator(expression: Fields, path: KeyPath, check: Check) -> None:
    has_values = expression.get("scopeName") not in _KEYS_OF_SCOPE or expression["scopeName"].endswith("Class")
    counts = SET_OPERATORS if has_values else {"Exists": "none"}
    requirement(counts, "scopeName", scopeName=_SCOPE)(expression, path, check)


_SCOPE = one_of(" ".join(_KEYS_OF_SCOPE))
_QUOTA = shape(hard=_check_hard, scopes=each(_SCOPE), scopeSelector=shape(matchExpressions=each(_check_scope_operator)))


def check_resource_quota(check: Check) -> None:
    _QUOTA(check.spec, ("spec",), check)
    _check_scopes(list(entries(check.spec, "scopes", ("spec",))), check)
    expressions = entries(check.spec.get("scopeSelector") or {}, "matchExpressions", ("spec", "scopeSelector"))
    _check_scopes([((*path, "scopeName"), each.get("scopeName", "")) for path, each in expressions], check)
