"""CEL selectors on devices."""

from typing import TYPE_CHECKING, Any

from kqlint.cel.errors import CompileError, EvalError
from kqlint.cel.inputs import TEMPLATED, as_value
from kqlint.cel.library.quantities import Quantity, semver
from kqlint.cel.run import Run
from kqlint.cel.types import ANY, BOOL, STRING, Type, map_of, record
from kqlint.cel.values import Record, Unknown, kind_of
from kqlint.kube.quantity import parse_quantity
from kqlint.kube.reasons import Gap
from kqlint.kube.target import DEFAULT_KUBERNETES, Version
from kqlint.text.values import Fields, Placeholder

if TYPE_CHECKING:
    from kqlint.cel.program import Program

__all__ = ["EvalError", "device_matches", "selector_fault"]

_LONGEST = 10 * 1024
_LIST_ATTRIBUTE = Unknown(Gap("a device selector reads an attribute that is a list"))
_DEVICE = record(
    "device",
    driver=STRING,
    allowMultipleAllocations=BOOL,
    attributes=map_of(STRING, map_of(STRING, ANY)),
    capacity=map_of(STRING, map_of(STRING, Type("quantity"))),
)


def selector_fault(expression: str, kubernetes: Version = DEFAULT_KUBERNETES) -> str | None:
    """Why the API server refuses the selector, in words that follow "it ..."."""
    if len(expression.encode(errors="replace")) > _LONGEST:
        return f"is longer than {_LONGEST} bytes"
    try:
        _compile(expression, kubernetes)
    except CompileError as error:
        return f"{error.message} ({error.help})" if error.help else error.message
    return None


def device_matches(expression: str, driver: str, device: Fields) -> bool | EvalError | Gap:
    """Whether the selector picks `device`, an entry of a ResourceSlice's `devices`."""
    try:
        result = _compile(expression, None).evaluate(Run({"device": _device_value(driver, device)}))
    except CompileError as error:
        return EvalError(f"it {error.message}")
    except EvalError as error:
        return error
    return result if isinstance(result, bool | EvalError | Gap) else EvalError(f"it gives a {kind_of(result)}")


def _compile(expression: str, kubernetes: Version | None) -> "Program":
    # Imported here, so that devices with no selector never load cel-python.
    from kqlint.cel import checker, program

    environment = checker.Environment((("device", _DEVICE),), kubernetes or checker.NEWEST, for_devices=True)
    return program.compile_expression(expression, environment, BOOL, ANY)


def _device_value(driver: str, device: Fields) -> Fields:
    device = device.get("basic") or device
    attributes = {name: _attribute(entry) for name, entry in (device.get("attributes") or {}).items()}
    capacity = {name: _capacity(entry) for name, entry in (device.get("capacity") or {}).items()}
    return {
        "driver": as_value(driver),
        "allowMultipleAllocations": bool(device.get("allowMultipleAllocations")),
        "attributes": _by_domain(attributes, driver),
        "capacity": _by_domain(capacity, driver),
    }


def _attribute(entry: Fields) -> Any:
    kind, value = next(iter(entry.items()), ("", TEMPLATED))
    if isinstance(value, list):
        return _LIST_ATTRIBUTE
    return semver(value) if kind == "version" and type(value) is str else as_value(value)


def _capacity(entry: Fields) -> Quantity | Unknown:
    amount = parse_quantity(entry.get("value", ""))
    return TEMPLATED if amount is None else Quantity(amount)


def _by_domain(values: Fields, driver: str) -> Record | Unknown:
    """A name with no domain is the driver's own. A domain that the device lacks reads as empty."""
    if any(type(name) is Placeholder for name in (driver, *values)):
        return TEMPLATED
    domains = Record()
    domains.default = {}
    for name, value in values.items():
        domain, _, short_name = name.rpartition("/")
        domains.setdefault(domain or driver, {})[short_name] = value
    return domains
