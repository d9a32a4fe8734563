"""The building blocks of built-in validation: a rule for each field, run only where the field is present."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.names import dns_label_fault, dns_subdomain_fault, label_value_fault, qualified_name_fault
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PODS_REFUSED, REJECTED, Message, Reason
from kqlint.kube.target import Version
from kqlint.text.values import Fields, KeyPath, Placeholder, show_path
from kqlint.text.words import closest, listed

LARGEST_INT32 = 2**31 - 1
_BLANK: tuple[object, ...] = (None, "", [])


class Check:
    """One object or pod under validation, and the reasons found so far. Paths start at `metadata` or `spec`.

    `made` is True for a pod that a controller makes from a template. `unadmitted` is True for a bare Pod before
    admission, when a LimitRange may still give it defaults.
    """

    __slots__ = ("at", "made", "manifest", "metadata", "reasons", "spec", "unadmitted", "version")

    def __init__(self, subject: Manifest | Pod, version: Version, made: bool = False, unadmitted: bool = False) -> None:
        self.at = subject.at
        self.metadata = subject.metadata
        self.spec = subject.spec
        self.manifest = subject if isinstance(subject, Manifest) else subject.written.manifest
        self.version = version
        self.made = made
        self.unadmitted = unadmitted
        self.reasons: list[Reason] = []

    def refuse(self, rule: str, path: KeyPath, why: str, help: str, *related: FieldRef) -> None:
        self.reasons.append(Reason(rule, refused(self.manifest, why, self.made), self.at(*path), help, related))

    def remark(self, rule: str, path: KeyPath, says: str, help: str) -> None:
        self.reasons.append(Reason(rule, Message(self.manifest.title, says), self.at(*path), help).as_remark())

    def require(self, path: KeyPath, because: str = "", *related: FieldRef) -> None:
        why = f"it has no {field_name(path)}" + (f", which {because} needs" if because else "")
        self.refuse("missing-field", path, why, f"set {path[-1]}", *related)

    def forbid(self, path: KeyPath, when: str, *related: FieldRef) -> None:
        why = f"{field_name(path)} cannot be set {when}"
        self.refuse("conflicting-fields", path, why, f"remove {path[-1]}", *related)

    def invalid(self, path: KeyPath, value: object, fault: str, help: str, *related: FieldRef) -> None:
        self.refuse("invalid-value", path, f"{field_name(path)} {value!r} {fault}", help, *related)

    def distinct(self, entries: Iterable[tuple[KeyPath, object]], what: str = "") -> None:
        """Refuse each value that an earlier entry already has."""
        first: dict[object, KeyPath] = {}
        for path, value in entries:
            if value not in _BLANK and first.setdefault(value, path) != path:
                why = f"{what or field_name(path)} {value!r} is used twice"
                earlier = self.at(*first[value], label="first used here")
                self.refuse("duplicate-entry", path, why, "change or remove one of the two", earlier)


Rule = Callable[[Any, KeyPath, Check], object]


def refused(manifest: Manifest, why: str, made: bool) -> Message:
    return Message(manifest.title, PODS_REFUSED if made else REJECTED, why)


def field_name(path: KeyPath) -> str:
    """The end of a path, enough to know the field by: `ports[0].protocol`."""
    keys = [index for index, step in enumerate(path) if isinstance(step, str)]
    start = keys[-2] if len(keys) > 1 and path[keys[-2]] != "spec" else keys[-1]
    return show_path(path[start:])


def entries(holder: Fields, field: str, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """The items of a list field, each with its path."""
    for index, item in enumerate(holder.get(field) or ()):
        yield (*path, field, index), item


def containers(spec: Fields) -> Iterator[tuple[KeyPath, Fields]]:
    yield from entries(spec, "containers", ("spec",))
    yield from entries(spec, "initContainers", ("spec",))


def may_be_among(name: str, names: Iterable[str]) -> bool:
    return type(name) is Placeholder or any(each == name or type(each) is Placeholder for each in names)


def did_you_mean(word: str, choices: Iterable[str], otherwise: str) -> str:
    meant = closest(word, choices)
    return f"did you mean {meant}?" if meant else otherwise


def shape(*across: Rule, required: str = "", **by_field: Rule) -> Rule:
    """A mapping: the fields that it must have, a rule for each field, and rules `across` its fields.

    An empty string counts as an absent field, as it does in most of the API, unless its rule is `even_if_empty`.
    """
    needed = required.split()

    def check_shape(fields: Fields, path: KeyPath, check: Check) -> None:
        for name in needed:
            if fields.get(name) in _BLANK:
                check.require((*path, name))
        for name, value in fields.items():
            rule = by_field.get(name)
            if rule and (value != "" or type(rule) is even_if_empty):
                rule(value, (*path, name), check)
        for rule in across:
            rule(fields, path, check)

    return check_shape


class even_if_empty:
    """For the optional fields in which the API server tells an empty string from none."""

    __slots__ = ("rule",)

    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    def __call__(self, value: Any, path: KeyPath, check: Check) -> None:
        self.rule(value, path, check)


def each(rule: Rule | None = None, unique: str = "", most: int = 0) -> Rule:
    """A list: a rule for its items, the fields that must differ between them, and how many there may be."""

    def check_list(items: list[Any], path: KeyPath, check: Check) -> None:
        if 0 < most < len(items):
            why = f"{field_name(path)} has {len(items)} entries, and at most {most} are allowed"
            check.refuse("invalid-value", path, why, f"remove {len(items) - most} of them")
        if rule:
            for index, item in enumerate(items):
                rule(item, (*path, index), check)
        for key in unique.split() if len(items) > 1 else ():
            check.distinct(((*path, index, key), item.get(key)) for index, item in enumerate(items))

    return check_list


def since(version: Version, rule: Rule) -> Rule:
    """For a field that a stock cluster drops unread before that version."""

    def check_if_read(value: Any, path: KeyPath, check: Check) -> None:
        if check.version >= version:
            rule(value, path, check)

    return check_if_read


def check_choice(value: str, choices: Sequence[str], path: KeyPath, check: Check) -> None:
    if value not in choices and type(value) is not Placeholder:
        allowed = listed(choices, "or", most=12)
        check.invalid(path, value, f"is not {allowed}", did_you_mean(value, choices, f"use {allowed}"))


def one_of(words: str) -> Rule:
    choices = words.split()
    return lambda value, path, check: check_choice(value, choices, path, check)


def between(least: int, most: int | None = None) -> Rule:
    def check_range(number: int, path: KeyPath, check: Check) -> None:
        if number < least or (most is not None and number > most):
            allowed = f"at least {least}" if most is None else f"from {least} to {most}"
            check.invalid(path, number, f"must be {allowed}", f"use a number that is {allowed}")

    return check_range


def spelled(find_fault: Callable[[str], str | None], help: str, rule: str = "invalid-value") -> Rule:
    def check_spelling(text: str, path: KeyPath, check: Check) -> None:
        if type(text) is not Placeholder and (fault := find_fault(text)):
            check.refuse(rule, path, f"{field_name(path)} {text!r} {fault}", help)

    return check_spelling


def exactly_one(words: str, optional: bool = False) -> Rule:
    """Across a mapping: one of these fields and no second. With `optional`, none is fine too."""
    choices = words.split()

    def check_alternatives(fields: Fields, path: KeyPath, check: Check) -> None:
        given = [name for name in fields if name in choices and fields[name] not in _BLANK]
        if not given and not optional:
            alternatives = listed(choices, "or")
            check.refuse("missing-field", path, f"{field_name(path)} has no {alternatives}", "add one of them")
        for name in given[1:]:
            check.forbid((*path, name), f"together with {given[0]}", check.at(*path, given[0]))

    return check_alternatives


def shared(find_faults: Callable[[FieldRef], Iterable[Reason]]) -> Rule:
    """A check from `kube.metadata` as a rule, with its reasons restated for the object or pod under validation."""

    def check_written(value: Fields, path: KeyPath, check: Check) -> None:
        ref = check.at(*path)
        for reason in find_faults(ref) if isinstance(ref.value, dict) else ():
            check.reasons.append(reason._replace(says=refused(check.manifest, reason.cause, check.made)))

    return check_written


NOT_NEGATIVE = between(0)
DNS_LABEL = spelled(dns_label_fault, "use at most 63 lower-case letters, digits and '-'", "invalid-name")
OBJECT_NAME = spelled(dns_subdomain_fault, "use lower-case letters, digits, '-' and '.'", "invalid-name")
LABEL_KEY = spelled(qualified_name_fault, "write a key such as `team` or `example.com/team`", "invalid-name")
LABEL_VALUE = spelled(label_value_fault, "use at most 63 letters, digits, '-', '_' and '.'")
