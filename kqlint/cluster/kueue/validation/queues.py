"""Kueue's rules for a ClusterQueue or Cohort on its own."""

from collections.abc import Iterator

from kqlint.cluster.kueue.validation.releases import since
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import check_label_selector, check_unique, refusal, repeated
from kqlint.kube.names import qualified_name_fault
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target
from kqlint.kube.unknowns import is_unknown
from kqlint.model import release_changes as changes
from kqlint.model.releases import release_of
from kqlint.text.values import Fields, Fix, Placeholder, dig
from kqlint.text.words import closest, listed, suggesting

_MOST_IN_ALL_GROUPS = 256
_MOST_QUOTAS_IN_A_GROUP = 512
_LIMITS = ("borrowingLimit", "lendingLimit")


def check_cluster_queue(manifest: Manifest, target: Target) -> Iterator[Reason]:
    spec, ref = manifest.spec, manifest.at("spec")
    groups = spec.get("resourceGroups", [])
    cohort = "cohort" if manifest.api_version.endswith("v1beta1") else "cohortName"
    yield from _check_groups(groups, ref.at("resourceGroups"), ref.at(cohort))
    yield from _check_sizes(groups, ref.at("resourceGroups"))
    yield from check_label_selector(ref.at("namespaceSelector"))
    yield from _check_weight(ref.at("fairSharing", "weight"))
    yield from _check_preemption(spec.get("preemption", {}), ref.at("preemption"))
    yield from _check_preference(spec.get("flavorFungibility", {}), ref.at("flavorFungibility"))
    if not spec.get("admissionChecks"):
        yield from since(changes.ON_FLAVORS_CHECKED, target, _check_on_flavors(spec, ref))
    elif "admissionChecksStrategy" in spec and not release_of(target).has(changes.V1BETA2_CONVERSION):
        why = "it has both admissionChecks and admissionChecksStrategy"
        reason = refusal("conflicting-fields", ref.at("admissionChecks"), why, "keep only admissionChecksStrategy")
        yield reason.doubted(target.kueue_doubt)


def check_cohort(manifest: Manifest) -> Iterator[Reason]:
    ref = manifest.at("spec")
    yield from _check_groups(manifest.spec.get("resourceGroups", []), ref.at("resourceGroups"), ref.at("parentName"))
    yield from _check_weight(ref.at("fairSharing", "weight"))


def _check_groups(groups: list[Fields], ref: FieldRef, parent: FieldRef) -> Iterator[Reason]:
    """`parent` is the field that names the cohort above."""
    resources, flavors, limits = [], [], []
    for index, group in enumerate(groups):
        covered = ref.at(index, "coveredResources")
        for place, name in enumerate(group["coveredResources"]):
            resources.append(covered.at(place))
            if fault := qualified_name_fault(name):
                help = "write a name such as `cpu` or `nvidia.com/gpu`"
                yield refusal("invalid-resource-name", covered.at(place), f"the resource name {name!r} {fault}", help)
        yield from _check_coverage(group["flavors"], ref.at(index, "flavors"), covered)
        for place, flavor in enumerate(group["flavors"]):
            at = ref.at(index, "flavors", place)
            flavors.append(at.at("name"))
            for position, quota in enumerate(flavor["resources"]):
                yield from _check_quota(quota, at.at("resources", position))
                limits += [at.at("resources", position, field) for field in _LIMITS if field in quota]
    if limits and not parent.value and not is_unknown(parent):
        yield _limits_without_cohort(limits, str(parent.path[-1]))
    yield from _check_one_group_each(resources, flavors)


def _check_one_group_each(resources: list[FieldRef], flavors: list[FieldRef]) -> Iterator[Reason]:
    """A group for each flavor, all with the same resources, is one mistake however many names it repeats."""
    known = [each for each in resources if not is_unknown(each)]
    spread = [same for same in repeated(known) if len({each.path[:-1] for each in same}) > 1]
    if spread:
        refs = [each for same in spread for each in same]
        groups = len({each.path[:-1] for each in refs})
        at = spread[0][1]
        names = listed(same[0].value for same in spread)
        why = f"it covers {names} in {groups} resource groups, and a resource may be in only one"
        help = "list the flavors together in one group, which Kueue then tries in order"
        related = (each.at(label="first here" if each is spread[0][0] else "") for each in refs if each is not at)
        yield refusal("duplicate-entry", at, why, help, *related)
    spread_names = {same[0].value for same in spread}
    yield from check_unique("resource", (each for each in resources if each.value not in spread_names))
    yield from check_unique("flavor", flavors)


def _check_coverage(flavors: list[Fields], ref: FieldRef, covered: FieldRef) -> Iterator[Reason]:
    """Flavors that differ from coveredResources in the same way share one finding, unless each has a fix."""
    by_fault: dict[object, list[Reason]] = {}
    for index, flavor in enumerate(flavors):
        for reason in _check_flavor_resources(flavor, ref.at(index, "resources"), covered):
            names = frozenset(quota["name"] for quota in flavor["resources"])
            by_fault.setdefault(index if reason.fixes or reason.is_guess else names, []).append(reason)
    for first, *others in by_fault.values():
        yield first._replace(related=(*first.related, *(each.at.at(label="this flavor too") for each in others)))


def _check_flavor_resources(flavor: Fields, ref: FieldRef, covered_at: FieldRef) -> Iterator[Reason]:
    names, covered = [quota["name"] for quota in flavor["resources"]], covered_at.value
    if names == covered or len(set(covered)) < len(covered):
        return
    covers = covered_at._replace(label=f"covers {listed(covered)}")
    wrong = [
        index
        for index, (name, wanted) in enumerate(zip(names, covered, strict=False))
        if name != wanted and Placeholder not in (type(name), type(wanted))
    ]
    if not wrong and len(names) == len(covered):
        return
    missing, extra = [name for name in covered if name not in names], [name for name in names if name not in covered]
    if extra:
        meant = closest(extra[0], missing)
        why = f"flavor {flavor['name']} has quota for {extra[0]}, which its group does not cover"
        help = suggesting(meant) if meant else f"add {extra[0]} to coveredResources, or remove this quota"
        yield refusal("flavor-resources-mismatch", ref.at(names.index(extra[0]), "name"), why, help, covers)
    elif missing:
        why = f"flavor {flavor['name']} has no quota for {listed(missing)}, which its group covers"
        help = f"add {listed(missing)} to its resources; `nominalQuota: 0` is allowed"
        yield refusal("flavor-resources-mismatch", ref, why, help, covers)
    elif wrong:
        why = f"the resources of flavor {flavor['name']} are not in the order of coveredResources"
        help = f"list them as {', '.join(covered)}"
        reason = refusal("flavor-resources-mismatch", ref.at(wrong[0], "name"), why, help, covers)
        yield reason._replace(fixes=(Fix("reorder", ref.path, tuple(map(names.index, covered))),))


def _limits_without_cohort(limits: list[FieldRef], parent: str) -> Reason:
    first, *others = limits
    known = (each.at(label="needs a cohort too") for each in others if not is_unknown(each))
    why = f"it has a {first.path[-1]}, but no {parent} to share quota with"
    help = f"set spec.{parent}, or remove {'every such limit' if others else first.path[-1]}"
    return refusal("limit-without-cohort", first, why, help, *known)


def _check_quota(quota: Fields, ref: FieldRef) -> Iterator[Reason]:
    sizes = {field: parse_quantity(quota[field]) for field in ("nominalQuota", *_LIMITS) if field in quota}
    for field, size in sizes.items():
        if size is not None and size < 0:
            why = f"the {field} for {quota['name']} is negative"
            yield refusal("invalid-quantity", ref.at(field), why, "make it 0 or more")
    lent, own = sizes.get("lendingLimit"), sizes["nominalQuota"]
    if ref.manifest.known_kind == "ClusterQueue" and lent is not None and own is not None and lent > own >= 0:
        why = f"it would lend {quota['lendingLimit']} {quota['name']}, and has only {quota['nominalQuota']}"
        help = f"lower lendingLimit to {quota['nominalQuota']}, or remove it to lend everything"
        yield refusal("invalid-value", ref.at("lendingLimit"), why, help, ref.at("nominalQuota", label="its own"))


def _check_sizes(groups: list[Fields], ref: FieldRef) -> Iterator[Reason]:
    for field, what in (("flavors", "flavors"), ("coveredResources", "covered resources")):
        total = sum(len(group[field]) for group in groups)
        if total > _MOST_IN_ALL_GROUPS:
            why = f"it has {total} {what} in all, and may have at most {_MOST_IN_ALL_GROUPS}"
            yield refusal("invalid-value", ref, why, "split the queue")
    for index, group in enumerate(groups):
        total = sum(len(flavor["resources"]) for flavor in group["flavors"])
        if total > _MOST_QUOTAS_IN_A_GROUP:
            why = f"a group has {total} pairs of flavor and resource, and may have at most {_MOST_QUOTAS_IN_A_GROUP}"
            yield refusal("invalid-value", ref.at(index), why, "split the group")


def _check_weight(at: FieldRef) -> Iterator[Reason]:
    weight = None if at.value is None else parse_quantity(at.value)
    if weight is not None and (weight < 0 or weight == 1):
        why = f"its fair sharing weight {at.value} is {'negative' if weight < 0 else 'too close to 0'}"
        yield refusal("invalid-quantity", at, why, "use 0, or more than a billionth")


def _check_preemption(preemption: Fields, ref: FieldRef) -> Iterator[Reason]:
    policy = dig(preemption, "borrowWithinCohort", "policy") or "Never"
    if policy != "Never" and preemption.get("reclaimWithinCohort") == "Never":
        why = f"borrowWithinCohort.policy is {policy} while reclaimWithinCohort is Never (the default)"
        help = "set reclaimWithinCohort to LowerPriority or Any"
        at = ref.at("borrowWithinCohort", "policy")
        yield refusal("conflicting-fields", at, why, help, ref.at("reclaimWithinCohort"))


def _check_preference(fungibility: Fields, ref: FieldRef) -> Iterator[Reason]:
    for field in ("whenCanBorrow", "whenCanPreempt") if "preference" in fungibility else ():
        if fungibility[field] != "TryNextFlavor":
            why = f"it has a preference while {field} is {fungibility[field]}"
            help = f"set {field} to TryNextFlavor, or remove the preference"
            yield refusal("conflicting-fields", ref.at("preference"), why, help, ref.at(field))


def _check_on_flavors(spec: Fields, ref: FieldRef) -> Iterator[Reason]:
    checks = ref.at("admissionChecksStrategy", "admissionChecks")
    flavors = [flavor["name"] for group in spec.get("resourceGroups", ()) for flavor in group["flavors"]]
    if Placeholder in map(type, flavors) or any("resourceGroups" in path for path in ref.manifest.unknown_paths):
        return
    for index, check in enumerate(checks.value or ()):
        for place, name in enumerate(check.get("onFlavors", ())):
            if name not in flavors:
                meant = closest(name, flavors)
                why = f"check {check['name']} is for flavor {name}, which the queue does not list"
                help = suggesting(meant) if meant else "name one of the queue's flavors"
                yield refusal("invalid-value", checks.at(index, "onFlavors", place), why, help)
