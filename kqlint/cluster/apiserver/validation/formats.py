"""Small text formats that several built-in fields share. Each fault is worded to follow the field and its value."""

import re

from kqlint.cluster.apiserver.validation.checks import Check, spelled
from kqlint.text.values import KeyPath, Placeholder

_STRICT_ADDRESSES_SINCE = (1, 36)


def backstep_fault(path: str) -> str | None:
    return "contains '..'" if ".." in path.split("/") else None


def relative_path_fault(path: str) -> str | None:
    return "must not start with '/'" if path.startswith("/") else backstep_fault(path)


def _file_path_fault(path: str) -> str | None:
    return relative_path_fault(path) or ("must not start with '..'" if path.startswith("..") else None)


def _data_key_fault(key: str) -> str | None:
    if not re.fullmatch(r"[-._a-zA-Z0-9]{1,253}", key):
        return "must be at most 253 letters, digits, '-', '_' and '.'"
    return "must not be '.' or start with '..'" if key == "." or key.startswith("..") else None


def check_address(text: str, path: KeyPath, check: Check) -> None:
    if type(text) is not Placeholder and not _is_address(text, check.version >= _STRICT_ADDRESSES_SINCE):
        check.invalid(path, text, "is no IP address", "write an address such as 10.0.0.10")


def _is_address(text: str, strict: bool) -> bool:
    """Older clusters also take leading zeros, and IPv4 addresses written as IPv6."""
    # Slow to import, and few pods write an address.
    from ipaddress import ip_address

    try:
        address = ip_address(text if strict else re.sub(r"(?<![^.])0+(?=[0-9])", "", text))
    except ValueError:
        return False
    return "%" not in text and not (strict and getattr(address, "ipv4_mapped", None))


NO_BACKSTEPS = spelled(backstep_fault, "write the path without '..'")
RELATIVE_PATH = spelled(relative_path_fault, "write a path inside the volume, such as data/train")
FILE_PATH = spelled(_file_path_fault, "write a path inside the volume, such as conf/app.yaml")
DATA_KEY = spelled(_data_key_fault, "use a key such as app.yaml", "invalid-name")
