"""Named string formats: `format.dns1123Label().validate(name)`."""

import re
from collections.abc import Callable
from functools import partial

from kqlint.cel.library.network import url
from kqlint.cel.library.registry import Function, declare, succeeds
from kqlint.cel.library.times import timestamp
from kqlint.cel.values import NOTHING, Maybe, Wrapped
from kqlint.kube import names

Fault = Callable[[str], str | None]


class Format(Wrapped):
    kind = "format"


def _unless(test: Callable[[str], object], description: str) -> Fault:
    return lambda text: None if test(text) else f"is not {description}"


def _as_prefix(fault: Fault) -> Fault:
    """More will follow a prefix, so it may end with a dash."""
    return lambda text: fault(f"{text[:-2]}a" if len(text) > 1 and text.endswith("-") else text)


_is_timestamp = succeeds(timestamp)
_UUID = "(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}"
_BASE64 = "([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/]=|[A-Za-z0-9+/]{2})"

FORMATS: dict[str, Fault] = {
    "dns1123Label": names.dns_label_fault,
    "dns1123Subdomain": names.dns_subdomain_fault,
    "dns1035Label": names.dns1035_label_fault,
    "dns1123LabelPrefix": _as_prefix(names.dns_label_fault),
    "dns1123SubdomainPrefix": _as_prefix(names.dns_subdomain_fault),
    "dns1035LabelPrefix": _as_prefix(names.dns1035_label_fault),
    "qualifiedName": names.qualified_name_fault,
    "labelValue": names.label_value_fault,
    "uri": _unless(succeeds(url), "a URI"),
    "uuid": _unless(partial(re.fullmatch, _UUID), "a UUID"),
    "byte": _unless(partial(re.fullmatch, _BASE64), "base64"),
    "date": _unless(lambda text: _is_timestamp(f"{text}T00:00:00Z"), "a date such as 2026-01-31"),
    "datetime": _unless(lambda text: _is_timestamp(text.upper()), "a time such as 2026-01-31T12:00:00Z"),
}


def _validate(chosen: Format, text: str) -> Maybe:
    fault = FORMATS[chosen.value](text)
    return Maybe([fault]) if fault else NOTHING


_FUNCTIONS: dict[str, Function] = {
    "format.named(string) -> optional(format)": lambda name: Maybe(Format(name)) if name in FORMATS else NOTHING,
    "format .validate(string) -> optional(list(string))": _validate,
    **{f"format.{name}() -> format": partial(Format, name) for name in FORMATS},
}

OVERLOADS = declare(_FUNCTIONS, (1, 32))
