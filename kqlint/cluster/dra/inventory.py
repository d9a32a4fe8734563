"""The devices that ResourceSlices publish, and which of them each node can reach."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kqlint.cel.devices import EvalError, device_matches
from kqlint.cluster.view import Listing, View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.kube.selectors import Labels, term_selects
from kqlint.model.claims import entries, selectors_of
from kqlint.text.values import Fields, Placeholder, dig

NO_DEVICES_IN_VIEW = Gap(
    "no ResourceSlices are in view, so claims were not fitted to devices", "commit the output of `kqlint snapshot`"
)
_SAMPLED = "the cluster may have devices that are not in view; if not, add ResourceSlice to `complete` in .kqlint.yaml"

# The driver, pool and counter set that a counter is in, and its name.
CounterKey = tuple[str, str, str, str]


class SelectorFailure(NamedTuple):
    """A CEL selector whose evaluation fails on a device."""

    selector: FieldRef
    device: Device
    message: str


class Device:
    """One device of a ResourceSlice.

    `node_selection` holds its `nodeName`, `nodeSelector` or `allNodes`: the slice's spec, or the device's own fields
    under `perDeviceNodeSelection`.
    """

    __slots__ = ("_answers", "at", "counters", "driver", "fields", "name", "node_selection", "pool", "shared", "taints")

    def __init__(self, at: FieldRef) -> None:
        spec = at.manifest.spec
        self.name: str = at.value.get("name", "")
        self.at = at.at("basic") if "basic" in at.value else at
        self.fields: Fields = self.at.value
        self.driver, self.pool = _pool_id(at.manifest)
        self.node_selection: Fields = self.fields if spec.get("perDeviceNodeSelection") else spec
        self.shared = bool(self.fields.get("allowMultipleAllocations"))
        self.taints = entries(self.at.at("taints"))
        self.counters = _counters(self.driver, self.pool, self.fields.get("consumesCounters"), "counterSet")
        self._answers: dict[tuple[str, bool], bool | EvalError | Gap] = {}

    @property
    def title(self) -> str:
        return f"device {self.name} of pool {self.pool}"

    def attribute(self, name: str) -> tuple[str, Any] | None:
        """Its type and value. A device may leave out its own driver's domain."""
        attributes = self.fields.get("attributes") or {}
        entry = attributes.get(name) or attributes.get(name.removeprefix(f"{self.driver}/"))
        return next(iter(entry.items())) if entry else None

    def passes(self, selectors: Iterable[FieldRef], sees_sharing: bool = True) -> bool | SelectorFailure | Gap:
        """True if every selector matches. Otherwise the result of the first that does not."""
        for selector in selectors:
            key = (selector.value or "", sees_sharing)
            if key not in self._answers:
                fields = self.fields if sees_sharing else self.fields | {"allowMultipleAllocations": False}
                self._answers[key] = device_matches(key[0], self.driver, fields)
            answer = self._answers[key]
            if answer is not True:
                return SelectorFailure(selector, self, answer.message) if isinstance(answer, EvalError) else answer
        return True


class NodeDevices(NamedTuple):
    """A node's devices in the order in which they are tried, and its device pools that are incomplete or invalid."""

    devices: tuple[Device, ...]
    broken: tuple[FieldRef, ...]


class DeviceInventory:
    """`gap` is set where the devices are unknown, and `doubt` where there may be more of them."""

    def __init__(self, slices: Listing) -> None:
        self.slices = sorted(slices.items, key=lambda each: (_pool_id(each), each.name))
        self.devices = {each: tuple(map(Device, entries(each.at("spec", "devices")))) for each in self.slices}
        self.doubt = "" if slices.complete else _SAMPLED
        self.gap = None if slices.items or slices.complete else NO_DEVICES_IN_VIEW
        if any(each.unknown_paths or Placeholder in map(type, (*_pool_id(each), _node(each))) for each in self.slices):
            self.gap = PLACEHOLDER_GAP
        self.counters: dict[CounterKey, int] = {}
        self._pools: dict[tuple[str, str], list[Manifest]] = {}
        self._by_node: dict[str, list[Manifest]] = {}
        self._accessible: dict[str, NodeDevices] = {}
        for each in self.slices:
            self._pools.setdefault(_pool_id(each), []).append(each)
            self._by_node.setdefault("" if each.spec.get("sharedCounters") else _node(each), []).append(each)
        for members in self._pools.values():
            for each in _newest(members):
                self.counters |= _counters(*_pool_id(each), each.spec.get("sharedCounters"), "name")

    def all_devices(self) -> list[Device]:
        return [device for devices in self.devices.values() for device in devices]

    def whole_pools(self, driver: str) -> list[Device]:
        """A driver's devices, but for those of old generations and of pools that lack a slice."""
        pools = [_newest(members) for (its_driver, _), members in self._pools.items() if its_driver == driver]
        return [device for members in pools if _is_whole(members) for each in members for device in self.devices[each]]

    def devices_on(self, node: str, labels: Labels) -> NodeDevices:
        if node not in self._accessible:
            self._accessible[node] = self._gather(node, labels)
        return self._accessible[node]

    def _gather(self, node: str, labels: Labels) -> NodeDevices:
        pools: dict[tuple[str, str], list[Manifest]] = {}
        for each in (*self._by_node.get(node, ()), *self._by_node.get("", ())):
            selections = [each.spec, *(device.node_selection for device in self.devices[each])]
            if each.spec.get("sharedCounters") or any(
                is_accessible(node_selection, node, labels) for node_selection in selections
            ):
                pools.setdefault(_pool_id(each), []).append(each)
        devices: list[Device] = []
        broken: list[FieldRef] = []
        for pool, members in sorted(pools.items()):
            here, everywhere = _newest(members), _newest(self._pools[pool])
            if not _is_whole(here) and _generation(here[0]) < _generation(everywhere[0]):
                continue
            found = [device for each in here for device in self.devices[each]]
            if fault := self._fault(here if _is_whole(here) else everywhere, found):
                broken.append(fault)
            else:
                devices += (device for device in found if is_accessible(device.node_selection, node, labels))
        return NodeDevices(tuple(devices), tuple(broken))

    def _fault(self, members: Sequence[Manifest], devices: Sequence[Device]) -> FieldRef | None:
        """Why the scheduler ignores a whole device pool, if it does."""
        if not _is_whole(members):
            label = f"the pool is not used: it has {len(members)} slices of this generation, not as many as this"
            return members[0].at("spec", "pool", "resourceSliceCount", label=label)
        first: dict[str, Device] = {}
        for device in devices:
            if first.setdefault(device.name, device) is not device:
                return device.at.at("name", label="the pool is not used: two of its devices have this name")
            if not device.counters.keys() <= self.counters.keys():
                return device.at.at("consumesCounters", label="the pool is not used: it has no such counter")
        return None


def inventory(referrer: Manifest, view: View) -> DeviceInventory:
    slices, rules = view.every("ResourceSlice", referrer), view.every("DeviceTaintRule", referrer)
    inventories = slices.derive(_inventories)
    if rules not in inventories:
        made = DeviceInventory(slices)
        for rule in rules.items:
            _taint(made, rule, view)
        inventories[rules] = made
    return inventories[rules]


def is_accessible(node_selection: Fields, node: str, labels: Labels) -> bool:
    if node_selection.get("nodeName"):
        return bool(node_selection["nodeName"] == node)
    terms = dig(node_selection, "nodeSelector", "nodeSelectorTerms") or ()
    return bool(node_selection.get("allNodes")) or any(term_selects(term, labels, node) for term in terms)


def _inventories(_slices: Listing) -> dict[Listing, DeviceInventory]:
    return {}


def _taint(made: DeviceInventory, rule: Manifest, view: View) -> None:
    """A rule with no selector taints every device, though the API's documentation says none."""
    selector = rule.at("spec", "deviceSelector")
    wanted = selector.value or {}
    expressions = selectors_of(selector)
    if class_name := wanted.get("deviceClassName"):
        device_class = view.peek("DeviceClass", class_name, rule)
        if device_class is None:
            return
        expressions += selectors_of(device_class.at("spec"))
    for device in made.all_devices():
        own = {"driver": device.driver, "pool": device.pool, "device": device.name}
        if all(wanted.get(key, value) == value for key, value in own.items()):
            device.taints += [rule.at("spec", "taint")] if device.passes(expressions) is True else []


def _counters(driver: str, pool: str, sets: list[Fields] | None, name_field: str) -> dict[CounterKey, int]:
    return {
        (driver, pool, each.get(name_field, ""), name): parse_quantity(counter.get("value", 0)) or 0
        for each in sets or ()
        for name, counter in (each.get("counters") or {}).items()
    }


def _pool_id(resource_slice: Manifest) -> tuple[str, str]:
    return resource_slice.spec.get("driver", ""), dig(resource_slice.spec, "pool", "name") or ""


def _node(resource_slice: Manifest) -> str:
    return resource_slice.spec.get("nodeName") or ""


def _generation(resource_slice: Manifest) -> int:
    return dig(resource_slice.spec, "pool", "generation") or 0


def _newest(members: Sequence[Manifest]) -> list[Manifest]:
    newest = max(map(_generation, members))
    return sorted((each for each in members if _generation(each) == newest), key=lambda each: each.name)


def _is_whole(members: Sequence[Manifest]) -> bool:
    return bool(len(members) == dig(members[0].spec, "pool", "resourceSliceCount"))
