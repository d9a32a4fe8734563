"""URLs, IP addresses and CIDR ranges."""

import ipaddress
import re
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from kqlint.cel.errors import EvalError
from kqlint.cel.library.registry import Function, declare, succeeds
from kqlint.cel.values import Wrapped


class Url(Wrapped):
    kind = "url"


class Address(Wrapped):
    kind = "ip"


class Range(Wrapped):
    kind = "cidr"


def url(text: str) -> Url:
    """An absolute URL, or an absolute path."""
    try:
        parts = urlsplit(text)
    except ValueError:
        raise EvalError(f"{text!r} is no URL") from None
    absolute = re.match("/|[A-Za-z][A-Za-z0-9+.-]*:", text)
    host_is_valid = re.fullmatch(r"(\[.*\]|[^ :<>\\^`{|}]*)(:[0-9]*)?", parts.netloc.rpartition("@")[2])
    if not absolute or not host_is_valid or re.search(r"[\x00-\x1f\x7f]|^[^?]*%(?![0-9a-fA-F]{2})", text):
        raise EvalError(f"{text!r} is no URL")
    return Url(parts)


def _host(link: Url) -> str:
    return str(link.value.netloc.rpartition("@")[2])


def _port(link: Url) -> str:
    return "".join(re.findall(":([0-9]*)$", _host(link)))


def address(text: str) -> Address:
    try:
        parsed = ipaddress.ip_address(text)
    except ValueError:
        raise EvalError(f"{text!r} is no IP address") from None
    if "%" in text or getattr(parsed, "ipv4_mapped", None):
        raise EvalError(f"{text!r} has a zone or wraps an IPv4 address")
    return Address(parsed)


def address_range(text: str) -> Range:
    start, _, length = text.partition("/")
    if not re.fullmatch("0|[1-9][0-9]{0,2}", length) or int(length) > address(start).value.max_prefixlen:
        raise EvalError(f"{text!r} is no CIDR range")
    return Range(ipaddress.ip_interface(text))


def _contains_address(outer: Range, inner: Address | str) -> bool:
    return (address(inner) if isinstance(inner, str) else inner).value in outer.value.network


def _contains_range(outer: Range, inner: Range | str) -> bool:
    network = (address_range(inner) if isinstance(inner, str) else inner).value.network
    return bool(network.version == outer.value.version and network.subnet_of(outer.value.network))


def _is_link_local_multicast(ip: Any) -> bool:
    return bool(ip.packed[:3] == b"\xe0\0\0" if ip.version == 4 else ip.is_multicast and ip.packed[1] & 15 == 2)


def _is_global_unicast(ip: Any) -> bool:
    return not (ip.is_unspecified or ip.is_loopback or ip.is_multicast or ip.is_link_local or ip.packed == b"\xff" * 4)


_URLS: dict[str, Function] = {
    "url(string) -> url": url,
    "isURL(string) -> bool": succeeds(url),
    "url .getScheme() -> string": lambda link: link.value.scheme,
    "url .getHost() -> string": _host,
    "url .getHostname() -> string": lambda link: re.sub(":[0-9]*$", "", _host(link)).strip("[]"),
    "url .getPort() -> string": _port,
    "url .getEscapedPath() -> string": lambda link: quote(link.value.path, "/%$&+,:;=@!'()*[]", errors="replace"),
    "url .getQuery() -> map(string, list(string))": lambda link: parse_qs(link.value.query, keep_blank_values=True),
}
_ADDRESSES: dict[str, Function] = {
    "ip(string) -> ip": address,
    "isIP(string) -> bool": succeeds(address),
    "ip.isCanonical(string) -> bool": lambda text: str(address(text).value) == text,
    "string(ip) -> string": lambda ip: str(ip.value),
    "ip .family() -> int": lambda ip: ip.value.version,
    "ip .isUnspecified() -> bool": lambda ip: ip.value.is_unspecified,
    "ip .isLoopback() -> bool": lambda ip: ip.value.is_loopback,
    "ip .isLinkLocalUnicast() -> bool": lambda ip: ip.value.is_link_local,
    "ip .isLinkLocalMulticast() -> bool": lambda ip: _is_link_local_multicast(ip.value),
    "ip .isGlobalUnicast() -> bool": lambda ip: _is_global_unicast(ip.value),
    "cidr(string) -> cidr": address_range,
    "isCIDR(string) -> bool": succeeds(address_range),
    "string(cidr) -> string": lambda block: str(block.value),
    "cidr .containsIP(ip) -> bool": _contains_address,
    "cidr .containsIP(string) -> bool": _contains_address,
    "cidr .containsCIDR(cidr) -> bool": _contains_range,
    "cidr .containsCIDR(string) -> bool": _contains_range,
    "cidr .ip() -> ip": lambda block: Address(block.value.ip),
    "cidr .masked() -> cidr": lambda block: address_range(str(block.value.network)),
    "cidr .prefixLength() -> int": lambda block: block.value.network.prefixlen,
}

OVERLOADS = [*declare(_URLS), *declare(_ADDRESSES, (1, 31))]
