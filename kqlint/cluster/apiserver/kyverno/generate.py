"""The objects that Kyverno's `generate` rules make for a Namespace."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kqlint.cel.errors import EvalError
from kqlint.cluster.apiserver.kyverno.conditions import conditions_hold
from kqlint.cluster.apiserver.kyverno.matching import (
    MALFORMED_ERRORS,
    TriggerResource,
    descriptions,
    parse_kind,
    rule_matches,
)
from kqlint.cluster.apiserver.kyverno.variables import LookUp, Variables
from kqlint.cluster.apiserver.policy.answers import all_of
from kqlint.cluster.apiserver.policy.kinds import KYVERNO_SKIPS_NAMESPACES
from kqlint.kube.labels import NAMESPACE_NAME
from kqlint.kube.manifest import FieldRef, Location, Manifest
from kqlint.text.values import Fields, KeyPath, Placeholder, with_value

_NAMESPACE_ENTRY = re.compile(r'request\.object\.metadata\.(labels|annotations)\.(?:"([^"]+)"|(\w+))')


class _GeneratedOrigin(NamedTuple):
    """A generated object is written in the `generate` section of a rule, which may read its `namespace`."""

    section: FieldRef
    namespace: Manifest

    @property
    def file(self) -> str:
        return self.section.manifest.origin.file

    @property
    def line(self) -> int:
        return self.locate(()).span.line

    def locate(self, path: KeyPath) -> Location:
        within = path[-1:] if path in (("apiVersion",), ("kind",), ("metadata", "name")) else ("data", *path)
        field = self.section.at(*(within if path else ()))
        own = field.manifest.origin.locate(field.path)
        places = []
        for section, quoted, plain in _NAMESPACE_ENTRY.findall(str(field.value)) if path else ():
            entry = self.namespace.at("metadata", section, quoted or plain)
            if isinstance(field.value, str) and entry.value is not None:
                places.append((self.namespace.origin.locate(entry.path), quoted or plain))
        return own._replace(variables=(*own.variables, *places))


def generated_for(rule: FieldRef, namespace: Manifest, look_up: LookUp) -> list[Manifest] | None:
    """What the rule makes when the Namespace is created. None where that cannot be told."""
    if rule.manifest.unknown_paths or namespace.unknown_paths:
        return None
    labels = namespace.labels | {NAMESPACE_NAME: namespace.name}
    resource = TriggerResource(with_value(namespace.data, ("metadata", "labels"), labels), "", {})
    try:
        applies = namespace.name not in KYVERNO_SKIPS_NAMESPACES and rule_matches(rule.value, resource)
        if applies is False:
            return []
        variables = Variables.of(resource, look_up).with_context(rule.value.get("context"))
        applies = all_of([applies, conditions_hold(rule.value.get("preconditions"), variables)])
        if applies is False:
            return []
        if applies is not True or rule.value.get("celPreconditions"):
            return None
        origin = _GeneratedOrigin(rule.at("generate"), namespace)
        made = _made(origin, variables.substituted(rule.value["generate"]), look_up)
    except (EvalError, *MALFORMED_ERRORS):
        return None
    return None if made is None else [made]


def is_triggered_by_namespaces(rule: FieldRef) -> bool:
    try:
        return {parse_kind(kind)[2] for kind in _matched_kinds(rule.value)} == {"Namespace"}
    except MALFORMED_ERRORS:
        return False


def _matched_kinds(rule: Fields) -> Iterator[str]:
    for description in descriptions(rule["match"]):
        yield from description.get("kinds") or ()


def _made(origin: _GeneratedOrigin, generate: Fields, look_up: LookUp) -> Manifest | None:
    identity = [generate.get(field) for field in ("apiVersion", "kind", "name")]
    if any(type(each) is not str for each in identity) or type(generate.get("namespace")) is Placeholder:
        return None
    api_version, kind, name = identity
    data = generate.get("data")
    if generate.get("clone"):
        data = look_up(str(kind), generate["clone"]["name"], generate["clone"].get("namespace"))
    if not isinstance(data, dict):
        return None
    metadata = {key: value for key, value in (data.get("metadata") or {}).items() if key in ("annotations", "labels")}
    metadata |= {"name": name, "namespace": generate.get("namespace")}
    return Manifest(data | {"apiVersion": api_version, "kind": kind, "metadata": metadata}, origin)
