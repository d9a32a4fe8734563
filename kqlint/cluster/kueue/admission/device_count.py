"""Kueue's own count of the devices that a claim could get. It looks at the whole cluster, and at one pod."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kqlint.cluster.dra.capacity import granted
from kqlint.cluster.dra.faults import selector_failure
from kqlint.cluster.dra.inventory import Device, SelectorFailure, inventory
from kqlint.cluster.dra.requests import SELECTOR_HELP, find_class
from kqlint.cluster.kueue.admission.extended_resources import sources_of
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import ONE, round_up
from kqlint.kube.reasons import Gap, Message, Notes, Reason
from kqlint.model.claims import Claim, SubRequest, selectors_of
from kqlint.model.configuration import KueueConfig


class DeviceCount(NamedTuple):
    """Counts devices for the pod `referrer`. `opening` is the subject and effect of any message."""

    referrer: Manifest
    view: View
    config: KueueConfig
    opening: Message

    def check_selectors(self, claim: Claim) -> Notes:
        """Each request with a selector takes the first devices that match, and never gives one back."""
        choices = [choice for choice in claim.choices if choice.selectors]
        if not choices:
            return ()
        left = inventory(self.referrer, self.view).all_devices()
        sources = [sources_of(choice.class_name, self.config) for choice in choices]
        if all(sources):
            drivers = {source.value.get("driver") for each in sources for source in each}
            left = [device for device in left if device.driver in drivers]
        for choice in choices:
            found = self._matching(choice, left, (), stop_at=choice.size)
            if isinstance(found, tuple):
                return found
            left = [device for device in left if device not in found]
        return ()

    def metered(self, choice: SubRequest) -> int | Notes | None:
        """The charge for one device: the most that any matching device would take. None if it simply counts as 1."""
        sources, total = sources_of(choice.class_name, self.config), 0
        for source in sources:
            devices = inventory(self.referrer, self.view).whole_pools(source.value.get("driver", ""))
            found = self._matching(choice, devices, (source.at("deviceSelector", "cel", "expression"),))
            if isinstance(found, tuple):
                return found
            name, kind = source.value.get("name", ""), source.path[-1]
            amounts = _counter_amounts(found, name) if kind == "counter" else _capacity_amounts(found, name, choice)
            if not amounts:
                message = self.opening.because(
                    f"Kueue charges for the {kind} {name}, which no matching device can give it"
                )
                help = "ask for an amount that the devices allow, or correct the name in Kueue's Configuration"
                reason = Reason("no-matching-device", message, choice.at.at("deviceClassName"), help, (source,))
                return (reason.doubted(self.config.doubt),)
            total += round_up(max(0, *amounts), ONE)
        return total if sources else None

    def _matching(
        self, choice: SubRequest, devices: Iterable[Device], first: Sequence[FieldRef], stop_at: int | None = None
    ) -> list[Device] | Notes:
        device_class = find_class(choice, self.referrer, self.view, self.opening)
        if not isinstance(device_class, Manifest):
            return device_class
        known = inventory(self.referrer, self.view)
        if known.gap:
            return (known.gap,)
        selectors = (*first, *selectors_of(device_class.at("spec")), *choice.selectors)
        found: list[Device] = []
        for device in devices:
            verdict = device.passes(selectors, sees_sharing=False)
            if isinstance(verdict, SelectorFailure):
                return (selector_failure(verdict, self.opening),)
            if isinstance(verdict, Gap):
                return (verdict,)
            found += [device] if verdict else []
            if len(found) == stop_at:
                break
        return found if len(found) >= (choice.size or 0) else (self._too_few(choice, len(found)).doubted(known.doubt),)

    def _too_few(self, choice: SubRequest, matching: int) -> Reason:
        message = self.opening.because(
            f"it needs {choice.description}, and in the whole cluster Kueue finds {matching} that match"
        )
        at = choice.selectors[0] if choice.selectors else choice.at.at("deviceClassName")
        if matching:
            return Reason("too-few-devices", message, choice.at.at("count"), f"ask for at most {matching}", (at,))
        return Reason("no-matching-device", message, at, SELECTOR_HELP)


def _counter_amounts(devices: Iterable[Device], name: str) -> list[int]:
    return [amount for device in devices for key, amount in device.counters.items() if key[-1] == name]


def _capacity_amounts(devices: Iterable[Device], name: str, choice: SubRequest) -> list[int]:
    written = (entry for device in devices if (entry := (device.fields.get("capacity") or {}).get(name)))
    return [amount for entry in written if (amount := granted(choice.capacity.get(name), entry)) is not None]
