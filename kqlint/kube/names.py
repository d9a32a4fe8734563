"""The spelling rules for names, label keys and label values. Each fault is worded to follow "it"."""

import re
from functools import lru_cache

from kqlint.text.values import Placeholder

LONGEST_LABEL = 63
LONGEST_SUBDOMAIN = 253

_WORD = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_is_label = re.compile(_WORD).fullmatch
_is_subdomain = re.compile(rf"{_WORD}(?:\.{_WORD})*").fullmatch
_is_label_value = re.compile(r"[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?").fullmatch

# The same few names come up in every object. A Placeholder is not taken for the string that it equals.
_remembered = lru_cache(maxsize=4096, typed=True)


@_remembered
def dns_label_fault(name: str) -> str | None:
    """For namespaces, containers, volumes and the like: no dots."""
    if (len(name) <= LONGEST_LABEL and _is_label(name)) or type(name) is Placeholder:
        return None
    return _fault(name, LONGEST_LABEL, "a-z0-9-", "lower-case letters, digits and '-'")


def dns1035_label_fault(name: str) -> str | None:
    """For Services, and whatever gives its name to one."""
    return dns_label_fault(name) or ("must start with a letter" if name[0].isdigit() and type(name) is str else None)


@_remembered
def dns_subdomain_fault(name: str) -> str | None:
    """For the names of most objects."""
    if (len(name) <= LONGEST_SUBDOMAIN and _is_subdomain(name)) or type(name) is Placeholder:
        return None
    return _fault(name, LONGEST_SUBDOMAIN, "a-z0-9.-", "lower-case letters, digits, '-' and '.'")


@_remembered
def label_value_fault(value: str) -> str | None:
    if not value or (len(value) <= LONGEST_LABEL and _is_label_value(value)) or type(value) is Placeholder:
        return None
    return _fault(value, LONGEST_LABEL, "A-Za-z0-9_.-", "letters, digits, '-', '_' and '.'")


@_remembered
def qualified_name_fault(name: str) -> str | None:
    """For label keys, taint keys and resource names: `gpu` or `nvidia.com/gpu`."""
    if type(name) is Placeholder:
        return None
    prefix, slash, rest = name.rpartition("/")
    if not slash:
        return label_value_fault(name) if name else "is empty"
    if "/" in prefix:
        return "has more than one '/'"
    if fault := dns_subdomain_fault(prefix):
        return f"has a part before the '/' that {fault}"
    if fault := (label_value_fault(rest) if rest else "is empty"):
        return f"has a part after the '/' that {fault}"
    return None


def controller_name_fault(name: str, longest: int = LONGEST_LABEL) -> str | None:
    """For a name such as `kueue.x-k8s.io/multikueue` in `managedBy`."""
    if type(name) is Placeholder:
        return None
    domain, _, rest = name.partition("/")
    if len(name) > longest:
        return f"has more than {longest} characters"
    is_path = rest.isascii() and all(sign.isalnum() or sign in "/-._~%!$&'()*+,;=:" for sign in rest)
    return None if rest and is_path and not dns_subdomain_fault(domain) else "is not a domain followed by a path"


def path_segment_fault(name: str) -> str | None:
    """For the kinds that take any name which fits in a URL path, such as roles."""
    if type(name) is Placeholder:
        return None
    if name in (".", ".."):
        return "is only dots"
    return next((f"contains {sign!r}" for sign in "/%" if sign in name), None)


def _fault(text: str, longest: int, characters: str, described: str) -> str:
    if not text:
        return "is empty"
    if stray := re.search(f"[^{characters}]", text):
        return f"contains {'a space' if stray[0] == ' ' else repr(stray[0])}, and may have only {described}"
    if len(text) > longest:
        return f"has {len(text)} characters, and may have at most {longest}"
    if text[0].isalnum() and text[-1].isalnum():
        return "must have a letter or digit on both sides of each '.'"
    return "must start and end with a letter or digit"
