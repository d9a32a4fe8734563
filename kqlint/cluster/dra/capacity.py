"""How much of a device's capacity one request takes."""

from kqlint.cluster.dra.inventory import Device
from kqlint.kube.quantity import ONE, parse_quantity, round_up
from kqlint.kube.requests import Amounts
from kqlint.model.claims import SubRequest
from kqlint.text.values import Fields


def capacities(device: Device) -> Amounts:
    return {name: _amount(entry.get("value")) for name, entry in (device.fields.get("capacity") or {}).items()}


def consumption(choice: SubRequest, device: Device) -> Amounts | None:
    """What the request takes of each capacity, or None where even the idle device cannot give it."""
    written = device.fields.get("capacity") or {}
    if not choice.capacity.keys() <= written.keys():
        return None
    taken = {}
    for name, entry in written.items():
        amount = granted(choice.capacity.get(name), entry)
        if amount is None or amount > _amount(entry.get("value")):
            return None
        taken[name] = amount
    return taken


def granted(asked: int | None, capacity: Fields) -> int | None:
    """The amount after the capacity's policy has rounded it up, or None where the policy forbids it."""
    policy = capacity.get("requestPolicy") or {}
    if asked is None:
        return _amount(policy.get("default", capacity.get("value")))
    if values := policy.get("validValues"):
        return next((amount for amount in map(_amount, values) if amount >= asked), None)
    bounds = policy.get("validRange") or {}
    least = _amount(bounds.get("min"))
    amount = max(asked, least)
    if step := round_up(_amount(bounds.get("step")), ONE):
        amount = least + round_up(amount - least, step)
    return None if "max" in bounds and amount > _amount(bounds["max"]) else amount


def _amount(written: str | float | None) -> int:
    return parse_quantity(written or 0) or 0
