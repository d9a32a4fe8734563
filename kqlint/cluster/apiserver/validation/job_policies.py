"""A Job's podFailurePolicy and successPolicy."""

import re

from kqlint.cluster.apiserver.validation.checks import (
    LABEL_KEY,
    NOT_NEGATIVE,
    Check,
    containers,
    did_you_mean,
    each,
    entries,
    exactly_one,
    may_be_among,
    one_of,
    shape,
)
from kqlint.text.values import Fields, Fix, KeyPath, Placeholder, dig

_MOST_RULES = 20
_LONGEST_INDEX_LIST = 64 * 1024


def check_failure_policy(spec: Fields, path: KeyPath, check: Check) -> None:
    policy, policy_path = spec["podFailurePolicy"], (*path, "podFailurePolicy")
    _FAILURE_POLICY(policy, policy_path, check)
    names = [container.get("name", "") for _, container in containers(dig(spec, "template", "spec") or {})]
    for rule_path, rule in entries(policy, "rules", policy_path):
        if rule.get("action") == "FailIndex" and "backoffLimitPerIndex" not in spec:
            check.require((*path, "backoffLimitPerIndex"), "action FailIndex", check.at(*rule_path, "action"))
        name = dig(rule, "onExitCodes", "containerName")
        if name is not None and names and not may_be_among(name, names):
            help = did_you_mean(name, names, "name one of its containers, or leave containerName out")
            check.invalid((*rule_path, "onExitCodes", "containerName"), name, "is no container of the pod", help)


def _check_exit_codes(on_exit: Fields, path: KeyPath, check: Check) -> None:
    codes = on_exit.get("values") or []
    check.distinct(entries(on_exit, "values", path), "the exit code")
    if on_exit.get("operator") == "In" and 0 in codes:
        check.invalid((*path, "values", codes.index(0)), 0, "means success, so In cannot list it", "remove the 0")
    if codes != sorted(codes):
        check.invalid((*path, "values"), codes, "must be in rising order", f"write {sorted(codes)}")
        order = sorted(range(len(codes)), key=codes.__getitem__)
        unsorted = check.reasons.pop()
        check.reasons.append(unsorted._replace(fixes=(Fix("reorder", unsorted.at.path, tuple(order)),)))


_FAILURE_RULE = shape(
    exactly_one("onExitCodes onPodConditions"),
    required="action",
    action=one_of("FailJob FailIndex Ignore Count"),
    onExitCodes=shape(
        _check_exit_codes, required="operator values", operator=one_of("In NotIn"), values=each(most=255)
    ),
    onPodConditions=each(shape(required="type", type=LABEL_KEY, status=one_of("True False Unknown")), most=20),
)
_FAILURE_POLICY = shape(rules=each(_FAILURE_RULE, most=_MOST_RULES))
_SUCCESS_POLICY = shape(required="rules", rules=each(shape(succeededCount=NOT_NEGATIVE), most=_MOST_RULES))


def check_success_policy(spec: Fields, path: KeyPath, check: Check) -> None:
    policy, policy_path = spec["successPolicy"], (*path, "successPolicy")
    _SUCCESS_POLICY(policy, policy_path, check)
    completions_at = check.at(*path, "completions")
    for rule_path, rule in entries(policy, "rules", policy_path):
        indexes, most = rule.get("succeededIndexes"), spec["completions"]
        if indexes is None and "succeededCount" not in rule:
            check.refuse(
                "missing-field", rule_path, "a success rule is empty", "add succeededIndexes or succeededCount"
            )
        elif indexes is not None and type(indexes) is not Placeholder:
            counted = _count_indexes(indexes, most)
            if isinstance(counted, str):
                help = f'list indexes below {most} in rising order, as in "0,2-3"'
                check.invalid((*rule_path, "succeededIndexes"), indexes[:80], counted, help, completions_at)
                continue
            most = counted
        if (count := rule.get("succeededCount", 0)) > most:
            fault = f"is more than the {most} indexes that could succeed"
            check.invalid((*rule_path, "succeededCount"), count, fault, f"lower it to {most}", completions_at)


def _count_indexes(text: str, completions: int) -> int | str:
    """How many indexes a list such as `0,2-3` has, or what is wrong with it."""
    if len(text) > _LONGEST_INDEX_LIST:
        return f"has more than {_LONGEST_INDEX_LIST} characters"
    total, previous = 0, -1
    for part in text.split(",") if text else ():
        found = re.fullmatch(r"\+?([0-9]{1,18})(?:-\+?([0-9]{1,18}))?", part)
        if not found:
            return f"has {part[:20]!r}, which is no index or range"
        first, last = int(found[1]), int(found[2] or found[1])
        if last >= completions:
            return f"has index {last}, and the Job's last is {completions - 1}"
        if first <= previous or (found[2] and last <= first):
            return f"is not in rising order at {part}"
        total, previous = total + last - first + 1, last
    return total
