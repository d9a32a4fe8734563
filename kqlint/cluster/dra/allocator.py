"""The scheduler's search for devices that meet all of one pod's claims on one node."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kqlint.cluster.dra.capacity import capacities, consumption
from kqlint.cluster.dra.inventory import CounterKey, Device, Failure, NodeDevices
from kqlint.cluster.dra.requests import MOST_DEVICES_PER_CLAIM, Choice, Claim, Constraint
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Gap
from kqlint.kube.requests import Amounts
from kqlint.kube.taints import untolerated

_MOST_STEPS = 20_000
_TOO_MANY_WAYS = Gap("a pod's device claims can be met in too many ways to try them all")
_LIST_ATTRIBUTE = Gap("a device constraint is on an attribute that is a list, which is not modelled")


class Pick(NamedTuple):
    """A device given to a request of the claim at position `claim`."""

    claim: int
    choice: Choice
    device: Device
    taken: Amounts


class Aborted(Exception):
    """The scheduler gives up on the pod, whatever other nodes have: a selector fails, or `All` cannot be met."""

    def __init__(self, cause: Failure | Constraint | FieldRef | Choice) -> None:
        super().__init__()
        self.cause = cause


class Unknowable(Exception):
    def __init__(self, gap: Gap) -> None:
        super().__init__()
        self.gap = gap


class InUse:
    """What earlier pods hold. An unshared device has an entry with no amounts."""

    def __init__(self, counters: Mapping[CounterKey, int]) -> None:
        self.devices: dict[Device, Counter[str]] = {}
        self.counters_left = dict(counters)

    def add(self, picks: Sequence[Pick]) -> None:
        for pick in picks:
            if pick.choice.admin:
                continue
            if pick.device not in self.devices:
                for key, amount in pick.device.counters.items():
                    self.counters_left[key] -= amount
            self.devices.setdefault(pick.device, Counter()).update(pick.taken if pick.device.shared else {})


Picks = tuple[Pick, ...]


def blocking_taints(choice: Choice, device: Device) -> list[FieldRef]:
    return [taint for taint in device.taints if untolerated([taint.value], choice.tolerations)]


class Search:
    """Depth first, as the scheduler does it: an earlier request gives way where a later one needs its device."""

    def __init__(
        self, claims: Sequence[Claim], classes: Mapping[str, tuple[FieldRef, ...]], reach: NodeDevices, in_use: InUse
    ) -> None:
        self._claims, self._classes, self._reach, self._in_use = claims, classes, reach, in_use
        self._requests = [(position, request) for position, claim in enumerate(claims) for request in claim.requests]
        self._traits: dict[Device, object] = {}
        self._steps = 0

    def run(self) -> Picks | None:
        """Raises Aborted or Unknowable."""
        for claim in self._claims:
            fewest = [min((self._size(each), each.name, each) for each in request) for request in claim.requests]
            if sum(size for size, _, _ in fewest) > MOST_DEVICES_PER_CLAIM:
                raise Aborted(max(fewest)[-1])
        return self._from_request(0, ())

    def _size(self, choice: Choice) -> int:
        return len(self._all_for(choice)) if choice.size is None else choice.size

    def _all_for(self, choice: Choice) -> list[Device]:
        if self._reach.broken:
            raise Aborted(self._reach.broken[0])
        return [each for each in self._reach.devices if self._suits(choice, each)]

    def _verdict(self, choice: Choice, device: Device) -> bool | Failure | Gap:
        return device.passes((*self._classes[choice.class_name], *choice.selectors))

    def _suits(self, choice: Choice, device: Device) -> bool:
        verdict = self._verdict(choice, device)
        if isinstance(verdict, Failure):
            raise Aborted(verdict)
        if isinstance(verdict, Gap):
            raise Unknowable(verdict)
        return verdict and consumption(choice, device) is not None

    def _from_request(self, index: int, picks: Picks) -> Picks | None:
        if index == len(self._requests):
            return picks
        claim, choices = self._requests[index]
        for choice in choices:
            if self._size(choice) + sum(pick.claim == claim for pick in picks) > MOST_DEVICES_PER_CLAIM:
                continue
            if choice.size is None:
                ways = self._take_all(claim, choice, picks)
            else:
                free = [each for each in self._reach.devices if self._is_free(claim, choice, each, picks)]
                hopeful = [each for each in free if self._verdict(choice, each) is not False]
                ways = self._take_some(claim, choice, choice.size, hopeful, picks)
            for way in ways:
                if (done := self._from_request(index + 1, way)) is not None:
                    return done
        return None

    def _take_all(self, claim: int, choice: Choice, picks: Picks) -> Iterator[Picks]:
        devices = self._all_for(choice)
        for device in devices:
            pick = self._pick(claim, choice, device, picks) if self._is_free(claim, choice, device, picks) else None
            if pick is None:
                return
            if broken := self._broken_constraint(pick, picks):
                raise Aborted(broken)
            picks += (pick,)
        if devices:
            yield picks

    def _take_some(self, claim: int, choice: Choice, size: int, devices: list[Device], picks: Picks) -> Iterator[Picks]:
        if not size:
            yield picks
            return
        tried = set()
        for position, device in enumerate(devices):
            self._steps += 1
            if self._steps > _MOST_STEPS:
                raise Unknowable(_TOO_MANY_WAYS)
            if not self._suits(choice, device) or len(devices) - position < size:
                continue
            if (traits := self._traits_of(device, picks)) in tried:
                continue
            tried.add(traits)
            pick = self._pick(claim, choice, device, picks)
            if pick and not self._broken_constraint(pick, picks):
                yield from self._take_some(claim, choice, size - 1, devices[position + 1 :], (*picks, pick))

    def _traits_of(self, device: Device, picks: Picks) -> object:
        """Untouched devices with equal traits can stand in for each other, so only one of them is worth trying."""
        if device in self._in_use.devices or any(pick.device is device for pick in picks):
            return device
        if device not in self._traits:
            choices = [choice for claim in self._claims for choice in claim.choices]
            self._traits[device] = (
                tuple((self._verdict(each, device), bool(blocking_taints(each, device))) for each in choices),
                repr([device.attribute(each.attribute) for claim in self._claims for each in claim.constraints]),
                repr((device.shared, device.counters, device.fields.get("capacity"))),
            )
        return self._traits[device]

    def _is_free(self, claim: int, choice: Choice, device: Device, picks: Picks) -> bool:
        if device.shared:
            return True
        if choice.admin:
            return not any(pick.device is device and pick.claim == claim for pick in picks)
        return device not in self._in_use.devices and not any(pick.device is device for pick in picks)

    def _pick(self, claim: int, choice: Choice, device: Device, picks: Picks) -> Pick | None:
        """None where a taint, a shared counter or what is left of the capacity forbids it."""
        taken = consumption(choice, device)
        if taken is None or blocking_taints(choice, device):
            return None
        if device.shared:
            used = Counter(self._in_use.devices.get(device))
            for each in (taken, *(pick.taken for pick in picks if pick.device is device)):
                used.update(each)
            if any(used[name] > amount for name, amount in capacities(device).items()):
                return None
        if device.counters and not (device.shared and device in self._in_use.devices):
            drawing = {device, *(pick.device for pick in picks if pick.device not in self._in_use.devices)}
            left = self._in_use.counters_left
            if any(sum(each.counters.get(key, 0) for each in drawing) > left[key] for key in device.counters):
                return None
        return Pick(claim, choice, device, taken)

    def _broken_constraint(self, pick: Pick, picks: Picks) -> Constraint | None:
        for constraint in self._claims[pick.claim].constraints:
            if not constraint.covers(pick.choice):
                continue
            value = pick.device.attribute(constraint.attribute)
            if value and isinstance(value[1], list):
                raise Unknowable(_LIST_ATTRIBUTE)
            # The scheduler remembers one value for each request: that of its latest device.
            others = {
                each.choice.request: each.device.attribute(constraint.attribute)
                for each in picks
                if each.claim == pick.claim and constraint.covers(each.choice)
            }
            if value is None or any((other == value) == constraint.distinct for other in others.values()):
                return constraint
        return None
