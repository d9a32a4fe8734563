"""An operator's rule that an object breaks, and the rules that several operators share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.names import LONGEST_LABEL, dns1035_label_fault
from kqlint.kube.operator_releases import OperatorRelease
from kqlint.kube.severity import Severity
from kqlint.kube.target import show_version
from kqlint.text.values import Placeholder
from kqlint.text.words import closest, listed, suggesting

MULTIKUEUE = "kueue.x-k8s.io/multikueue"
LARGEST_INT32 = 2**31 - 1
_RANDOM_SUFFIX = "xxxxx"


class RuleViolation(NamedTuple):
    """`why` follows what becomes of the object, which depends on who enforces the rule: a webhook or a controller.

    `effect` replaces those words. With a `doubt` it is at most a warning. Unless it `stops` the object it is a remark.
    """

    rule: str
    at: FieldRef
    why: str
    help: str
    related: tuple[FieldRef, ...] = ()
    effect: str = ""
    doubt: str = ""
    stops: bool = True
    severity: Severity = "error"


Violations = Iterator[RuleViolation]


def since(first: tuple[int, int], release: OperatorRelease, violations: Iterable[RuleViolation]) -> Violations:
    """For rules that came with release `first`, against what earlier releases ran."""
    if not release.certain:
        doubt = f"only {release.operator} {show_version(first)} and later refuse it; `operatorVersions` would settle it"
        yield from (each._replace(doubt=doubt) for each in violations)
    elif release.version >= first:
        yield from violations


def stored_name(manifest: Manifest) -> str | None:
    """The name once the API server has completed a generateName, or None where it is a placeholder."""
    if type(manifest.name) is Placeholder or not manifest.name:
        return None
    if manifest.metadata.get("name"):
        return manifest.name
    return manifest.name[: LONGEST_LABEL - len(_RANDOM_SUFFIX)] + _RANDOM_SUFFIX


def name_at(manifest: Manifest) -> FieldRef:
    return manifest.at("metadata", "name" if manifest.metadata.get("name") else "generateName")


def check_own_name(manifest: Manifest, longest: int = LONGEST_LABEL) -> Violations:
    """Operators name a Service after the object, so its name must be one that a Service may have."""
    name = stored_name(manifest)
    if name is None:
        return
    fault = dns1035_label_fault(name)
    if len(name) > longest:
        fault = f"has {len(name)} characters, and may have at most {longest}"
    if fault:
        help = f"use at most {longest} lower-case letters, digits and '-', starting with a letter"
        yield RuleViolation("invalid-name", name_at(manifest), f"a {manifest.kind}'s name {fault}", help)


def check_generated_name(manifest: Manifest, suffix: str, what: str, *related: FieldRef) -> Violations:
    """`what` gets the object's name with `suffix` added, which must be a DNS label that starts with a letter."""
    name = stored_name(manifest)
    fault = name and dns1035_label_fault(name + suffix)
    if not name or not fault:
        return
    help = "use only lower-case letters, digits and '-' in the name, starting with a letter"
    if len(name + suffix) > LONGEST_LABEL:
        help = f"shorten the name to {max(LONGEST_LABEL - len(suffix), 1)} characters"
    why = f"the name of {what}, {name + suffix}, {fault}"
    yield RuleViolation("generated-name-invalid", name_at(manifest), why, help, related)


def check_at_least(least: int, *fields: FieldRef) -> Violations:
    for at in fields:
        if type(at.value) is int and at.value < least:
            why = f"{at.path[-1]} is {at.value}, and must be at least {least}"
            yield RuleViolation("invalid-value", at, why, f"make it at least {least}")


def check_choice(at: FieldRef, choices: Sequence[str], rule: str = "invalid-value") -> Violations:
    value = at.value
    if value is not None and value not in choices and type(value) is not Placeholder:
        field = next(step for step in reversed(at.path) if isinstance(step, str))
        yield RuleViolation(rule, at, f"{field} cannot be {value!r}", suggestion(value, choices))


def check_distinct(what: str, fields: Iterable[FieldRef]) -> Violations:
    first: dict[object, FieldRef] = {}
    for at in fields:
        if first.setdefault(at.value, at) is not at:
            earlier = first[at.value]._replace(label="first here")
            why = f"it has the {what} {at.value} twice"
            yield RuleViolation("duplicate-entry", at, why, "remove or change one of the two", (earlier,))


def check_has_container(pod_spec: FieldRef, name: str, holder: str) -> Violations:
    containers = pod_spec.at("containers")
    names = [each.get("name") for each in containers.value or ()]
    if name not in names and Placeholder not in map(type, names):
        at = containers.at(0, "name") if names else containers
        help = f"name the main container {name}"
        yield RuleViolation("required-container-missing", at, f"{holder} has no container named {name}", help)


def conflict(at: FieldRef, why: str, other: FieldRef, help: str = "") -> RuleViolation:
    return RuleViolation("conflicting-fields", at, why, help or f"remove {at.path[-1]}", (other,))


def suggestion(word: str, choices: Sequence[str]) -> str:
    meant = closest(word, choices)
    if meant:
        return suggesting(meant)
    return f"use {listed(choices, 'or')}" if choices else "remove it"
