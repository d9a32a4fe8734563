"""CEL selectors on devices."""

from typing import NamedTuple

from kqlint.kube.reasons import Gap
from kqlint.text.values import Fields


class EvalError(NamedTuple):
    """The expression fails on this device, as when it reads an attribute that the device lacks."""

    message: str


def selector_fault(expression: str) -> str | None:
    """Why the API server refuses the selector, in words that follow "it ..."."""
    return None if expression.strip() else "is empty"


def device_matches(expression: str, driver: str, device: Fields) -> bool | EvalError | Gap:
    """Whether the selector picks `device`, an entry of a ResourceSlice's `devices`."""
    return Gap("a device selector was not evaluated")
