"""The scheduler's search for devices that meet all of one pod's claims on one node."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kqlint.cluster.dra.capacity import capacities, consumption
from kqlint.cluster.dra.inventory import CounterKey, Device, NodeDevices, SelectorFailure
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Gap
from kqlint.kube.requests import Amounts
from kqlint.kube.taints import untolerated
from kqlint.model.claims import MOST_DEVICES_PER_CLAIM, Claim, Constraint, SubRequest

_MOST_STEPS = 20_000
_TOO_MANY_WAYS = Gap("a pod's device claims can be met in too many ways to try them all")
_LIST_ATTRIBUTE = Gap("a device constraint is on an attribute that is a list, which is not modelled")


class DeviceAllocation(NamedTuple):
    """A device given to a request of the claim at position `claim`."""

    claim: int
    choice: SubRequest
    device: Device
    taken: Amounts


class Aborted(Exception):
    """The scheduler gives up on the pod, whatever other nodes have: a selector fails, or `All` cannot be met."""

    def __init__(self, cause: SelectorFailure | Constraint | FieldRef | SubRequest) -> None:
        super().__init__()
        self.cause = cause


class Undecidable(Exception):
    """kqlint cannot tell whether the claims can be met."""

    def __init__(self, gap: Gap) -> None:
        super().__init__()
        self.gap = gap


class InUse:
    """What earlier pods hold. An unshared device has an entry with no amounts."""

    def __init__(self, counters: Mapping[CounterKey, int]) -> None:
        self.devices: dict[Device, Counter[str]] = {}
        self.counters_left = dict(counters)

    def add(self, allocated: Sequence[DeviceAllocation]) -> None:
        for allocation in allocated:
            if allocation.choice.admin:
                continue
            if allocation.device not in self.devices:
                for key, amount in allocation.device.counters.items():
                    self.counters_left[key] -= amount
            self.devices.setdefault(allocation.device, Counter()).update(
                allocation.taken if allocation.device.shared else {}
            )


Allocated = tuple[DeviceAllocation, ...]


def blocking_taints(choice: SubRequest, device: Device) -> list[FieldRef]:
    return [taint for taint in device.taints if untolerated([taint.value], choice.tolerations)]


class Allocator:
    """A depth-first search, as in the scheduler: an earlier request gives way where a later one needs its device."""

    def __init__(
        self,
        claims: Sequence[Claim],
        classes: Mapping[str, tuple[FieldRef, ...]],
        accessible: NodeDevices,
        in_use: InUse,
    ) -> None:
        self._claims, self._classes, self._accessible, self._in_use = claims, classes, accessible, in_use
        self._requests = [(position, request) for position, claim in enumerate(claims) for request in claim.requests]
        self._traits: dict[Device, object] = {}
        self._steps = 0

    def run(self) -> Allocated | None:
        """Raises Aborted or Unknowable."""
        for claim in self._claims:
            fewest = [min((self._size(each), each.name, each) for each in request) for request in claim.requests]
            if sum(size for size, _, _ in fewest) > MOST_DEVICES_PER_CLAIM:
                raise Aborted(max(fewest)[-1])
        return self._from_request(0, ())

    def _size(self, choice: SubRequest) -> int:
        return len(self._all_for(choice)) if choice.size is None else choice.size

    def _all_for(self, choice: SubRequest) -> list[Device]:
        if self._accessible.broken:
            raise Aborted(self._accessible.broken[0])
        return [each for each in self._accessible.devices if self._suits(choice, each)]

    def _verdict(self, choice: SubRequest, device: Device) -> bool | SelectorFailure | Gap:
        return device.passes((*self._classes[choice.class_name], *choice.selectors))

    def _suits(self, choice: SubRequest, device: Device) -> bool:
        verdict = self._verdict(choice, device)
        if isinstance(verdict, SelectorFailure):
            raise Aborted(verdict)
        if isinstance(verdict, Gap):
            raise Undecidable(verdict)
        return verdict and consumption(choice, device) is not None

    def _from_request(self, index: int, allocated: Allocated) -> Allocated | None:
        if index == len(self._requests):
            return allocated
        claim, choices = self._requests[index]
        for choice in choices:
            if self._size(choice) + sum(allocation.claim == claim for allocation in allocated) > MOST_DEVICES_PER_CLAIM:
                continue
            if choice.size is None:
                ways = self._take_all(claim, choice, allocated)
            else:
                free = [each for each in self._accessible.devices if self._is_free(claim, choice, each, allocated)]
                possible = [each for each in free if self._verdict(choice, each) is not False]
                ways = self._take_some(claim, choice, choice.size, possible, allocated)
            for way in ways:
                if (done := self._from_request(index + 1, way)) is not None:
                    return done
        return None

    def _take_all(self, claim: int, choice: SubRequest, allocated: Allocated) -> Iterator[Allocated]:
        devices = self._all_for(choice)
        for device in devices:
            allocation = (
                self._try_allocate(claim, choice, device, allocated)
                if self._is_free(claim, choice, device, allocated)
                else None
            )
            if allocation is None:
                return
            if broken := self._broken_constraint(allocation, allocated):
                raise Aborted(broken)
            allocated += (allocation,)
        if devices:
            yield allocated

    def _take_some(
        self, claim: int, choice: SubRequest, size: int, devices: list[Device], allocated: Allocated
    ) -> Iterator[Allocated]:
        if not size:
            yield allocated
            return
        tried = set()
        for position, device in enumerate(devices):
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise Undecidable(_TOO_MANY_WAYS)
            if not self._suits(choice, device) or len(devices) - position < size:
                continue
            if (traits := self._traits_of(device, allocated)) in tried:
                continue
            tried.add(traits)
            allocation = self._try_allocate(claim, choice, device, allocated)
            if allocation and not self._broken_constraint(allocation, allocated):
                yield from self._take_some(claim, choice, size - 1, devices[position + 1 :], (*allocated, allocation))

    def _traits_of(self, device: Device, allocated: Allocated) -> object:
        """Untouched devices with equal traits can stand in for each other, so only one of them is worth trying."""
        if device in self._in_use.devices or any(allocation.device is device for allocation in allocated):
            return device
        if device not in self._traits:
            choices = [choice for claim in self._claims for choice in claim.choices]
            self._traits[device] = (
                tuple((self._verdict(each, device), bool(blocking_taints(each, device))) for each in choices),
                repr([device.attribute(each.attribute) for claim in self._claims for each in claim.constraints]),
                repr((device.shared, device.counters, device.fields.get("capacity"))),
            )
        return self._traits[device]

    def _is_free(self, claim: int, choice: SubRequest, device: Device, allocated: Allocated) -> bool:
        if device.shared:
            return True
        if choice.admin:
            return not any(allocation.device is device and allocation.claim == claim for allocation in allocated)
        return device not in self._in_use.devices and not any(allocation.device is device for allocation in allocated)

    def _try_allocate(
        self, claim: int, choice: SubRequest, device: Device, allocated: Allocated
    ) -> DeviceAllocation | None:
        """None where a taint, a shared counter or what is left of the capacity forbids it."""
        taken = consumption(choice, device)
        if taken is None or blocking_taints(choice, device):
            return None
        if device.shared:
            used = Counter(self._in_use.devices.get(device))
            for each in (taken, *(allocation.taken for allocation in allocated if allocation.device is device)):
                used.update(each)
            if any(used[name] > amount for name, amount in capacities(device).items()):
                return None
        if device.counters and not (device.shared and device in self._in_use.devices):
            drawing = {
                device,
                *(allocation.device for allocation in allocated if allocation.device not in self._in_use.devices),
            }
            left = self._in_use.counters_left
            if any(sum(each.counters.get(key, 0) for each in drawing) > left[key] for key in device.counters):
                return None
        return DeviceAllocation(claim, choice, device, taken)

    def _broken_constraint(self, allocation: DeviceAllocation, allocated: Allocated) -> Constraint | None:
        for constraint in self._claims[allocation.claim].constraints:
            if not constraint.covers(allocation.choice):
                continue
            value = allocation.device.attribute(constraint.attribute)
            if value and isinstance(value[1], list):
                raise Undecidable(_LIST_ATTRIBUTE)
            # The scheduler remembers one value for each request: that of its latest device.
            others = {
                each.choice.request: each.device.attribute(constraint.attribute)
                for each in allocated
                if each.claim == allocation.claim and constraint.covers(each.choice)
            }
            if value is None or any((other == value) == constraint.distinct for other in others.values()):
                return constraint
        return None
