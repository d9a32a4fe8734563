"""DeclaredPool and DeclaredCluster: what every tool's and every cloud's way of declaring nodes is turned into."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from kqlint.kube.kinds import DECLARED_CLUSTER, DECLARED_POOL
from kqlint.kube.manifest import Manifest
from kqlint.kube.node_labels import NODE_TEMPLATE_TAG
from kqlint.sources.infra.places import InfraPlace, PlacesOrigin, UsedAt
from kqlint.sources.infra.values import EvaluationError, Value, constant, joined, merged, to_number, to_string, unknown
from kqlint.text.values import KeyPath, Placeholder

_POOL_FIELDS = ("machineTypes", "accelerators", "labels", "taints", "minSize", "maxSize", "spot", "zones", "tags")
_EFFECTS = {"noschedule": "NoSchedule", "prefernoschedule": "PreferNoSchedule", "noexecute": "NoExecute"}
_FLAG_VALUE = r"""[= ]["'\\]*((?:\$\{[^}]*\}|[^\s"'\\])+)"""


class Declaration:
    """A pool or a cluster, put together field by field. A null sets nothing, and an unknown goes to `unknown`."""

    def __init__(self, kind: str, platform: str, name: Value, label: str, place: InfraPlace) -> None:
        self.kind = kind
        self.spec: dict[str, Any] = {"platform": platform} if platform else {}
        self.unknown: set[str] = set()
        self._places: dict[KeyPath, InfraPlace] = {(): place}
        self.name = label
        if isinstance(name.data, str) and not name.unknown:
            self.name = name.data
            located(name, ("metadata", "name"), self._places)
        else:
            self.unknown.add("name")

    def text(self, field: str, value: Value) -> None:
        self._set(field, _scalar(value, to_string))

    def number(self, field: str, value: Value) -> None:
        self._set(field, whole_number(value))

    def flag(self, field: str, value: Value) -> None:
        self._set(field, value if value.unknown or value.data is None else Value(value.is_true, value.place))

    def texts(self, field: str, value: Value) -> None:
        """A list of strings, or one string."""
        if isinstance(value.data, str):
            value = Value([value], value.place)
        items = [_scalar(item, to_string) for _, item in value.entries() if item.data is not None]
        known = [item for item in items if not item.unknown]
        if known or items or value.partial:
            self._set(field, Value(known, value.place, partial=value.partial or len(known) < len(items)))

    def mapping(self, field: str, value: Value) -> None:
        """Labels or tags."""
        entries = {key: _scalar(item, to_string) for key, item in value.entries() if isinstance(key, str)}
        entries = {key: item for key, item in entries.items() if item.data is not None}
        if entries or value.incomplete:
            self._set(field, Value(entries, value.place, partial=value.incomplete))

    def taints(self, value: Value) -> None:
        """Each is an object with `key`, `value` and `effect`, or a string such as `gpu=true:NoSchedule`."""
        taints = [_with_cause(_taint(item), value) for _, item in value.entries() if item.data is not None]
        self.records("taints", Value(taints, value.place, partial=value.incomplete))

    def records(self, field: str, value: Value) -> None:
        """A list of objects. Unknown ones are left out, and make the field unknown."""
        known = [item for _, item in value.entries() if not item.unknown]
        partial = value.incomplete or len(known) < len(value.entries())
        if known or partial:
            self._set(field, Value(known, value.place, partial=partial))

    def numbers(self, field: str, entries: dict[str, Value], partial: bool, place: InfraPlace) -> None:
        numbers = {key: whole_number(item) for key, item in entries.items() if item.data is not None}
        known = {key: item for key, item in numbers.items() if not item.unknown}
        if numbers or partial:
            self._set(field, Value(known, place, partial=partial or len(known) < len(numbers)))

    def manifest(self, tool: str, root: str, variant: str = "") -> Manifest:
        spec = {**self.spec, "tool": tool, "root": root, "variant": variant, "unknown": sorted(self.unknown)}
        data = {"apiVersion": "kqlint/v1", "kind": self.kind, "metadata": {"name": self.name}, "spec": spec}
        return Manifest(data, PlacesOrigin(self._places))

    def _set(self, field: str, value: Value) -> None:
        if value.incomplete:
            self.unknown.add(field)
        if value.data is not None and not value.unknown:
            self.spec[field] = located(value, ("spec", field), self._places)


def new_pool(platform: str, name: Value, label: str, place: InfraPlace) -> Declaration:
    """`label` names it where `name` is not known."""
    return Declaration(DECLARED_POOL, platform, name, label, place)


def new_cluster(platform: str, name: Value, label: str, place: InfraPlace) -> Declaration:
    cluster = Declaration(DECLARED_CLUSTER, platform, name, label, place)
    cluster.text("cluster", name)
    return cluster


def unread_pools(platform: str, label: str, place: InfraPlace) -> Declaration:
    """Stands for any number of pools, of which nothing is known."""
    pool = new_pool(platform, unknown(place), label, place)
    pool.unknown.update(("exists", *_POOL_FIELDS))
    return pool


def located(value: Value, path: KeyPath, places: dict[KeyPath, InfraPlace]) -> Any:
    """The value as plain data. The place of each part of it is added to `places`."""
    places[path] = UsedAt(value.place, value.used_at) if path and value.used_at else value.place
    if isinstance(value.data, list):
        return [located(item, (*path, index), places) for index, item in enumerate(value.data)]
    if isinstance(value.data, Mapping):
        return {key: located(item, (*path, key), places) for key, item in value.data.items()}
    return value.data


def whole_number(value: Value) -> Value:
    return _scalar(value, lambda data: int(to_number(data)))


def is_equal(value: Value, wanted: str) -> Value:
    """A flag for a setting such as `capacity_type = "SPOT"`."""
    if value.unknown or value.data is None:
        return value
    return Value(isinstance(value.data, str) and value.data.lower() == wanted.lower(), value.place)


def is_given(value: Value) -> Value:
    """A flag for a block or a collection that is there and not empty."""
    if value.entries():
        return Value(True, value.place)
    return unknown(value.place) if value.incomplete else Value(None, value.place)


def is_all_spot(on_demand_base: Value, on_demand_percentage: Value) -> Value:
    """For an Auto Scaling group's mix of instances. It is unknown if only some of them are spot ones."""
    place = on_demand_percentage.place
    if on_demand_percentage.data in (None, 100):
        return Value(None, place)
    return Value(True, place) if on_demand_percentage.data == 0 and not on_demand_base.data else unknown(place)


def split_list(text: Value) -> Value:
    """`a,b` as a list."""
    if not isinstance(text.data, str) or text.unknown:
        return text
    return constant([part.strip() for part in text.data.split(",") if part.strip()], text.place)


def kubelet_settings(user_data: list[Value], place: InfraPlace) -> tuple[Value, Value]:
    """The labels and the taints that bootstrap scripts or nodeadm configs pass to the kubelet."""
    texts = [text for value in user_data for text in _strings(value)]
    labels = _flag_items(texts, "node-labels", ("node-labels",), place)
    pairs = [(item.data.partition("="), item) for item in labels.data]
    entries = {key: Value(_marked(value), item.place) for (key, _, value), item in pairs if "$" not in key}
    taints = _flag_items(texts, "register-with-taints", ("node-taints", "registerWithTaints"), place)
    return Value(entries, place, partial=labels.partial or len(entries) < len(pairs)), taints


def with_node_template(labels: Value, taints: Value, tags: Value) -> tuple[Value, Value]:
    """Adds what an Auto Scaling group's tags tell the cluster autoscaler that its nodes have."""
    tagged_labels = {}
    tagged_taints = []
    known_taints = {_taint(item).get("key").data for _, item in taints.entries()}
    for key, value in tags.entries():
        if not str(key).startswith(NODE_TEMPLATE_TAG) or not isinstance(value.data, str):
            continue
        group, _, name = str(key).removeprefix(NODE_TEMPLATE_TAG).partition("/")
        if group == "label":
            tagged_labels[name] = value
        elif group == "taint" and name not in known_taints:
            tagged_taints.append(value if value.unknown else Value(f"{name}={value.data}", value.place))
    all_labels = merged([Value(tagged_labels, tags.place), labels], labels.place)
    return all_labels, joined([taints, Value(tagged_taints, tags.place)], taints.place)


def node_template_tags(labels: Value, taints: Value) -> Value:
    """The tags that eksctl's `propagateASGTags` makes."""
    tags = {f"{NODE_TEMPLATE_TAG}label/{key}": value for key, value in labels.entries()}
    for _, item in taints.entries():
        taint = _taint(item)
        if not taint.unknown:
            tags[f"{NODE_TEMPLATE_TAG}taint/{taint.get('key').data}"] = taint.get("value")
    return Value(tags, labels.place, partial=labels.incomplete or taints.incomplete)


def _scalar(value: Value, convert: Callable[[Any], str | float]) -> Value:
    if value.unknown or value.data is None:
        return value
    try:
        return value.as_scalar(convert(value.data))
    except EvaluationError:
        return unknown(value.place)


def _marked(text: str) -> str:
    """Terraform or the shell fills in what follows a `$`."""
    return Placeholder(text) if "$" in text else text


def _taint(written: Value) -> Value:
    if isinstance(written.data, str):
        pair, _, effect_text = written.data.rpartition(":")
        key_text, _, value_text = pair.partition("=")
        key, value, effect = (Value(_marked(part), written.place) for part in (key_text, value_text, effect_text))
    else:
        key, value, effect = (_scalar(written.get(name), to_string) for name in ("key", "value", "effect"))
    spelt = _EFFECTS.get(str(effect.data).replace("_", "").lower())
    if key.unknown or not key.data or spelt is None:
        return unknown(written.place)
    return Value({"key": key, "value": value.otherwise(""), "effect": Value(spelt, effect.place)}, written.place)


def _with_cause(taint: Value, taints: Value) -> Value:
    """A taint that a module spells out may be there because of a variable in another file. Its `cause` leads there."""
    places = (taint.place, taint.get("value").place, taints.place)
    cause = next((place for place in places if place.file != taint.get("key").place.file), None)
    return taint if taint.unknown or cause is None else Value(taint.data | {"cause": Value(True, cause)}, taint.place)


def _strings(value: Value) -> Iterator[Value]:
    if value.encodes is not None:
        yield from _strings(value.encodes)
    elif isinstance(value.data, str):
        yield value
    for _, item in value.entries():
        yield from _strings(item)


def _flag_items(texts: list[Value], flag: str, other_spellings: tuple[str, ...], place: InfraPlace) -> Value:
    """The comma-separated items of a kubelet flag. There may be more if it is set in a way that is not read."""
    items = []
    partial = False
    for text in texts:
        found = list(re.finditer(f"--{flag}{_FLAG_VALUE}", text.data))
        for match in found:
            lines = [segment.place for segment in text.segments if segment.literal and segment.offset <= match.start()]
            items += [Value(part, lines[-1] if lines else text.place) for part in match[1].split(",") if part]
        if not found:
            is_unread = text.unknown and not text.segments
            partial = partial or is_unread or any(word in text.data for word in (flag, *other_spellings))
    return Value(items, place, partial=partial)
