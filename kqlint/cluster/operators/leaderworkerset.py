"""LeaderWorkerSet: one StatefulSet of leaders, and for each leader a StatefulSet of workers that is named after it."""

import re
from collections.abc import Iterator

from kqlint.cluster.operators.children import Reconciled, stateful_set_violations
from kqlint.cluster.operators.registry import Operator
from kqlint.cluster.operators.violations import (
    LARGEST_INT32,
    RuleViolation,
    Violations,
    check_at_least,
    check_own_name,
    conflict,
    name_at,
    stored_name,
)
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.names import LONGEST_LABEL
from kqlint.kube.target import Target, show_version
from kqlint.kube.unknowns import is_unknown
from kqlint.model.jobs.job import Job, number_at
from kqlint.model.jobs.placement import ExclusiveGroups, StartDependency
from kqlint.text.values import Placeholder

_EXCLUSIVE = "leaderworkerset.sigs.k8s.io/exclusive-topology"
_SUBGROUP_EXCLUSIVE = "leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology"
_REVISION_SUFFIX = "-0123456789"
_START_ORDINALS_SINCE = (1, 27)


def _admit(manifest: Manifest, _: Target) -> Violations:
    replicas, size = manifest.at("spec", "replicas"), manifest.at("spec", "leaderWorkerTemplate", "size")
    yield from check_own_name(manifest)
    yield from check_at_least(0, replicas)
    yield from check_at_least(1, size)
    if number_at(replicas) * number_at(size) > LARGEST_INT32:
        yield RuleViolation(
            "invalid-value", replicas, f"replicas times size is above {LARGEST_INT32}", "lower one of them"
        )
    yield from _check_rollout(manifest.at("spec", "rolloutStrategy", "rollingUpdateConfiguration"), replicas)
    yield from _check_subgroups(manifest, size)


def _check_rollout(update: FieldRef, replicas: FieldRef) -> Violations:
    if update.value is None:
        return
    unavailable, surge = update.at("maxUnavailable"), update.at("maxSurge")
    faults = list(check_at_least(0, unavailable, surge, update.at("partition")))
    for at in (unavailable, surge):
        if type(at.value) is str and not 0 <= _percent(at.value) <= 100:
            why = f"{at.path[-1]} is {at.value!r}, which is no percentage from 0% to 100%"
            faults.append(RuleViolation("invalid-value", at, why, "write a number without quotes, or as in 25%"))
    yield from faults
    groups = number_at(replicas)
    if faults or groups <= 0 or is_unknown(unavailable) or is_unknown(surge):
        return
    # A percentage of maxUnavailable is rounded down, and one of maxSurge up.
    down = _percent(unavailable.value) * groups // 100 if type(unavailable.value) is str else unavailable.value
    up = _percent(surge.value) if type(surge.value) is str else surge.value
    if down == up == 0:
        why = f"with {groups} replicas maxUnavailable and maxSurge both come to 0, so no group could ever be replaced"
        yield RuleViolation("conflicting-fields", unavailable, why, "set one of them to 1 or more", (surge, replicas))


def _percent(text: str) -> int:
    return int(text[:-1]) if re.fullmatch(r"[0-9]{1,18}%", text) else -1


def _check_subgroups(manifest: Manifest, size_at: FieldRef) -> Violations:
    policy = manifest.at("spec", "leaderWorkerTemplate", "subGroupPolicy")
    at, annotation = policy.at("subGroupSize"), manifest.at("metadata", "annotations", _SUBGROUP_EXCLUSIVE)
    if policy.value is None:
        if annotation.value is not None:
            why = "subgroups can be placed exclusively only with a subGroupPolicy"
            yield conflict(annotation, why, policy, "add subGroupPolicy.subGroupSize, or remove the annotation")
        return
    size, part = number_at(size_at), number_at(at, 0)
    if at.value is None:
        yield RuleViolation("missing-field", at, "its subGroupPolicy has no subGroupSize", "set subGroupSize")
    elif part < 1:
        yield from check_at_least(1, at)
    elif part > size:
        yield conflict(at, f"a subgroup of {part} is larger than the group of {size}", size_at, f"use at most {size}")
    elif (size - 1) % part and policy.at("subGroupPolicyType").value == "LeaderExcluded":
        why = f"without the leader, {size - 1} pods do not divide into subgroups of {part}"
        yield conflict(at, why, size_at, f"use a subGroupSize that divides {size - 1}")
    elif (size - 1) % part and size % part:
        why = f"neither {size} pods, nor {size - 1} without the leader, divide into subgroups of {part}"
        yield conflict(at, why, size_at, f"use a subGroupSize that divides {size} or {size - 1}")


def _reconcile(job: Job, target: Target, _: bool) -> Reconciled:
    manifest, group = job.manifest, job.written.at("spec", "leaderWorkerTemplate")
    size = number_at(group.at("size"))
    if job.copies <= 0:
        return Reconciled(job.pod_sets)
    violations = list(_check_revision_label(manifest, f"-{job.copies - 1}" if size > 1 else ""))
    for each in job.pod_sets:
        if each.size > 0:
            violations += stateful_set_violations(each.pod, group, "will have its StatefulSets refused", target)
    if size > 1 and target.kubernetes < _START_ORDINALS_SINCE:
        violations.append(_start_ordinals_missing(manifest, target))
    waits = job.written.at("spec", "startupPolicy").value == "LeaderReady" or _EXCLUSIVE in manifest.annotations
    dependencies = (StartDependency("worker", "leader"),) if waits and len(job.pod_sets) > 1 else ()
    own_services = job.written.at("spec", "networkConfig", "subdomainPolicy").value == "UniquePerReplica"
    objects = {"statefulsets.apps": 1 + job.copies * (size > 1), "services": job.copies if own_services else 1}
    return Reconciled(job.pod_sets, tuple(violations), dependencies, tuple(_exclusive_groups(job, size)), objects)


def _check_revision_label(manifest: Manifest, index: str) -> Violations:
    """A StatefulSet labels its pods with its own name and a hash. That of the workers ends in the group's index."""
    name, longest = stored_name(manifest), LONGEST_LABEL - len(index + _REVISION_SUFFIX)
    if name and len(name) > longest:
        why = f"its name has {len(name)} characters, too many for the label that holds each pod's revision"
        help = f"shorten the name to {longest} characters"
        effect = "will have its pods refused"
        yield RuleViolation("generated-name-invalid", name_at(manifest), why, help, effect=effect)


def _start_ordinals_missing(manifest: Manifest, target: Target) -> RuleViolation:
    why = f"its workers need StatefulSet start ordinals, which Kubernetes {show_version(target.kubernetes)} lacks"
    help = f"use Kubernetes {show_version(_START_ORDINALS_SINCE)} or later"
    doubt = "the feature gate StatefulSetStartOrdinal may be on" if target.kubernetes == (1, 26) else ""
    effect = "will never get its workers"
    return RuleViolation("kubernetes-too-old", name_at(manifest), why, help, effect=effect, doubt=doubt)


def _exclusive_groups(job: Job, size: int) -> Iterator[ExclusiveGroups]:
    key = job.annotation_at(_EXCLUSIVE)
    if key.value:
        yield ExclusiveGroups(key, job.copies, tuple((each.name, each.size) for each in job.pod_sets), "group")
    key = job.annotation_at(_SUBGROUP_EXCLUSIVE)
    part = number_at(job.written.at("spec", "leaderWorkerTemplate", "subGroupPolicy", "subGroupSize"), 0)
    workers = job.pod_sets[-1]
    if key.value and type(key.value) is not Placeholder and 0 < part <= workers.size:
        subgroups = (size - 1 if (size - 1) % part == 0 else size) // part
        yield ExclusiveGroups(key, job.copies * subgroups, ((workers.name, part),), "subgroup")


OPERATOR = Operator(_reconcile, _admit, rewrites=True)
