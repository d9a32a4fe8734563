"""Requests and limits, of a container or of the pod as a whole."""

from functools import lru_cache

from kqlint.cluster.apiserver.validation.checks import Check, containers, did_you_mean, entries, refused
from kqlint.kube.manifest import FieldRef
from kqlint.kube.names import qualified_name_fault
from kqlint.kube.quantity import MILLI, ONE, UNLIMITED, parse_quantity, round_up, show_quantity
from kqlint.kube.reasons import Reason
from kqlint.kube.requests import Side, containers_total, is_extended, is_pod_level
from kqlint.kube.unknowns import is_unknown
from kqlint.text.values import Fields, Fix, KeyPath, Placeholder, dig

POD_LEVEL_SINCE = (1, 34)
PLAIN_RESOURCES = ("cpu", "memory", "ephemeral-storage")
_SIDES: tuple[Side, ...] = ("requests", "limits")
_MEBIBYTE = 2**20 * ONE
_NAME_HELP = "use cpu, memory, ephemeral-storage, hugepages-<size>, or a name with a domain such as nvidia.com/gpu"


def stored_amount(written: str | int | float | None) -> int | None:
    """The amount as the API server keeps it, in whole thousandths. None where it is absent or a placeholder."""
    amount = None if written is None else parse_quantity(written)
    return amount if amount is None or amount < 0 else round_up(amount, MILLI)


def is_exclusive(resource: str) -> bool:
    """Whether it cannot be overcommitted, so that its request is its limit."""
    return is_extended(resource) or resource.startswith("hugepages-")


@lru_cache(maxsize=256, typed=True)
def _name_fault(resource: str) -> str | None:
    if resource in PLAIN_RESOURCES or type(resource) is Placeholder:
        return None
    if fault := qualified_name_fault(resource):
        return fault
    if "/" not in resource:
        return None if resource.startswith("hugepages-") else "is not built in, and has no domain"
    if resource.startswith("requests.") and "kubernetes.io/" not in resource:
        return "starts with `requests.`, which belongs only in a ResourceQuota"
    return None


def check_resource_name(resource: str, path: KeyPath, check: Check) -> bool:
    """Whether a container can ask for it."""
    fault = _name_fault(resource)
    if fault:
        meant = "nvidia.com/gpu" if "gpu" in resource.lower() and "/" not in resource else ""
        meant = meant or (resource.removeprefix("requests.") if resource.startswith("requests.") else "")
        help = f"did you mean {meant}?" if meant else did_you_mean(resource, PLAIN_RESOURCES, _NAME_HELP)
        check.refuse("invalid-resource-name", path, f"the resource name {resource!r} {fault}", help)
    return not fault


def check_amount(resource: str, written: str | int | float, path: KeyPath, check: Check, whole: bool = False) -> bool:
    """Whether the amount is valid: not negative, and whole where the resource cannot be split."""
    amount = stored_amount(written)
    if amount is not None and amount < 0:
        check.refuse("invalid-quantity", path, f"{resource} is {written}, which is negative", "use 0 or more")
    elif amount is not None and amount % ONE and whole:
        check.refuse("invalid-quantity", path, f"{resource} is {written}, which is not whole", "use a whole number")
    elif amount is not None and amount % ONE and is_extended(resource):
        help = f"use {round_up(amount, ONE) // ONE}; to share a GPU, set up time-slicing or MIG on the node"
        check.refuse("gpu-fraction", path, f"{resource} is {written}, and it comes only in whole units", help)
    else:
        return True
    return False


def check_resources(resources: Fields, path: KeyPath, check: Check) -> None:
    """A container's requests and limits. Its claims are checked with its mounts."""
    requests, limits = resources.get("requests") or {}, resources.get("limits") or {}
    if are_plainly_fine(requests, limits):
        return
    faulty = set()
    for side, stated in (("limits", limits), ("requests", requests)):
        for resource, written in stated.items():
            repeats_fault = resource in faulty and (written == limits[resource] or _name_fault(resource))
            if not repeats_fault and not _check_entry(resource, written, (*path, side, resource), check):
                faulty.add(resource)
    for resource, written in requests.items():
        if resource not in faulty:
            _check_against_limit(resource, written, limits.get(resource), path, check)
    names = (*limits, *requests)
    if "cpu" not in names and "memory" not in names and not check.unadmitted:
        _check_lone_huge_pages(names, path, check)


def are_plainly_fine(requests: Fields, limits: Fields) -> bool:
    """True if the resources are surely valid, as nearly all are. False means that the full check must run."""
    for resource, written in limits.items():
        if _usual_amount(resource, written) is None:
            return False
    for resource, written in requests.items():
        request = _usual_amount(resource, written)
        limit = _usual_amount(resource, limits[resource]) if resource in limits else 2 * UNLIMITED
        if request is None or limit is None or request > limit or (request < limit and resource not in PLAIN_RESOURCES):
            return False
    return True


@lru_cache(maxsize=4096, typed=True)
def _usual_amount(resource: str, written: str | int | float) -> int | None:
    """The amount of cpu, of a mebibyte or more of storage, or of whole devices. None for anything else."""
    amount = stored_amount(written)
    if amount is None or amount < 0 or _name_fault(resource):
        return None
    if resource in PLAIN_RESOURCES:
        return amount if resource == "cpu" or amount > _MEBIBYTE else None
    return amount if is_extended(resource) and amount % ONE == 0 else None


def check_overhead(overhead: Fields, path: KeyPath, check: Check) -> None:
    for resource, written in overhead.items():
        _check_entry(resource, written, (*path, resource), check)
    if "cpu" not in overhead and "memory" not in overhead:
        _check_lone_huge_pages(tuple(overhead), path, check)


def _check_entry(resource: str, written: str | int | float, path: KeyPath, check: Check) -> bool:
    if not check_resource_name(resource, path, check) or not check_amount(resource, written, path, check):
        return False
    if resource.startswith("hugepages-"):
        return _check_whole_pages(resource, written, path, check)
    if resource in ("memory", "ephemeral-storage") and 0 < (parse_quantity(written) or 0) < _MEBIBYTE:
        _remark_on_unit(resource, str(written), path, check)
    return True


def _remark_on_unit(resource: str, written: str, path: KeyPath, check: Check) -> None:
    if written.endswith("m"):
        says = f"asks for {written} of {resource}, where `m` means thousandths of a byte"
        check.remark("wrong-memory-unit", path, says, f"write {written[:-1]}Mi")
    elif written.isdigit() and path[-2] == "limits":
        says = f"limits {resource} to {written} bytes, too little for any container"
        check.remark("wrong-memory-unit", path, says, f"add a unit, as in {written}Mi or {written}Gi")


def _check_whole_pages(resource: str, written: str | int | float, path: KeyPath, check: Check) -> bool:
    page, amount = parse_quantity(resource.removeprefix("hugepages-")), parse_quantity(written)
    if not page or page < 0 or page % ONE:
        why = f"the resource name {resource!r} does not end in a page size"
        check.refuse("invalid-resource-name", path, why, "use hugepages-2Mi or hugepages-1Gi")
    elif amount is not None and round_up(amount, ONE) % page:
        why = f"{resource} is {written}, which is no whole number of pages"
        check.refuse("invalid-quantity", path, why, f"use {show_quantity(round_up(amount, page), resource)}")
    else:
        return True
    return False


def _check_lone_huge_pages(names: tuple[str, ...], path: KeyPath, check: Check) -> None:
    pages = next((name for name in names if name.startswith("hugepages-")), None)
    if pages and not any(type(name) is Placeholder for name in names):
        why = f"it asks for {pages} with neither cpu nor memory"
        check.refuse("missing-field", path, why, "add a cpu or memory request beside the huge pages")


def _check_against_limit(
    resource: str, written: str | int | float, written_limit: str | int | float | None, path: KeyPath, check: Check
) -> None:
    if written_limit is None:
        if is_exclusive(resource) and not check.unadmitted:
            check.reasons.append(_limit_missing(resource, written, path, check))
        return
    request, limit = stored_amount(written), stored_amount(written_limit)
    if request is None or limit is None or request == limit or (request < limit and not is_exclusive(resource)):
        return
    request_path = (*path, "requests", resource)
    limit_at = check.at(*path, "limits", resource, label=f"the limit is {written_limit}")
    origin = f" that {limit_at.manifest.title} gives it" if limit_at.manifest.known_kind == "LimitRange" else ""
    if is_exclusive(resource):
        why = f"it requests {written} {resource}, which must equal the limit of {written_limit}{origin}"
        check.refuse("gpu-request-unequal", request_path, why, "state the same amount as request and limit", limit_at)
    else:
        why = f"it requests {written} {resource}, more than the limit of {written_limit}{origin}"
        help = f"set a limit of at least {written}, or lower the request to {written_limit}"
        check.refuse("request-above-limit", request_path, why, help, limit_at)


def _limit_missing(resource: str, written: str | int | float, path: KeyPath, check: Check) -> Reason:
    at = check.at(*path, "requests", resource)
    message = refused(check.manifest, f"it requests {written} {resource} with no limit for it", check.made)
    help = f"add `{resource}: {written}` under limits"
    if at.manifest.known_kind == "LimitRange":
        return Reason("gpu-limit-missing", message, check.at(*path), help, (at.at(label="a default request"),))
    fixes = (Fix("set", (*at.path[:-2], "limits", resource), written),) if at.path[-2:-1] == ("requests",) else ()
    return Reason("gpu-limit-missing", message, at, help, _unknown_limits(check.at(*path, "limits")), fixes=fixes)


def _unknown_limits(limits: FieldRef) -> tuple[FieldRef, ...]:
    """The limits as a related place if a template may add to them, so that the reason counts as a guess."""
    depth = len(limits.path)
    has_unknown_entry = any(path[:depth] == limits.path for path in limits.manifest.unknown_paths)
    return (limits,) if is_unknown(limits) or has_unknown_entry else ()


def check_pod_resources(resources: Fields, path: KeyPath, check: Check) -> None:
    """`spec.resources`: a budget for all of the containers together."""
    if check.version < POD_LEVEL_SINCE:
        return
    if "claims" in resources:
        check.forbid((*path, "claims"), "for the pod as a whole")
    misplaced = {name: side for side in _SIDES for name in resources.get(side) or () if not is_pod_level(name)}
    for resource, side in misplaced.items():
        why = f"{resource} cannot be stated for the pod as a whole: only cpu, memory and huge pages can"
        check.refuse("invalid-resource-name", (*path, side, resource), why, "move it to a container's resources")
    if not misplaced:
        check_resources(resources, path, check)
        _check_budget(resources, path, check)


def _check_budget(resources: Fields, path: KeyPath, check: Check) -> None:
    for side in _SIDES:
        total = containers_total(check.spec, side)
        for resource, written in (resources.get(side) or {}).items():
            budget, needed = stored_amount(written), total.get(resource, 0)
            if budget is not None and 0 <= budget < needed and (side == "requests" or is_exclusive(resource)):
                shown = show_quantity(needed, resource)
                why = f"its containers' {side} come to {shown} {resource}, more than the pod's own {written}"
                check.refuse("pod-resources-too-small", (*path, side, resource), why, f"raise it to {shown}")
    for resource, written in (resources.get("limits") or {}).items():
        budget = stored_amount(written)
        for container_path, container in entries(check.spec, "containers", ("spec",)):
            own = dig(container, "resources", "limits", resource)
            if budget is not None and 0 <= budget < (stored_amount(own) or 0) and not is_exclusive(resource):
                why = f"container {container.get('name')} has a limit of {own} {resource}, above the pod's {written}"
                own_at = check.at(*container_path, "resources", "limits", resource, label="the container's limit")
                check.refuse("pod-resources-too-small", (*path, "limits", resource), why, f"raise it to {own}", own_at)


def check_all_resources(check: Check) -> None:
    """Only the requests and limits of a pod, for when defaults have changed nothing else."""
    for path, container in containers(check.spec):
        if "resources" in container:
            check_resources(container["resources"], (*path, "resources"), check)
    if "resources" in check.spec:
        check_pod_resources(check.spec["resources"], ("spec", "resources"), check)
