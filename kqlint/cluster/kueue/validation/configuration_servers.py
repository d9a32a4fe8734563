"""The settings of Kueue's own servers with which it refuses to start: certificates, TLS and addresses."""

from collections.abc import Iterator
from ipaddress import ip_address

from kqlint.kube.manifest import FieldRef
from kqlint.kube.metadata import refusal
from kqlint.kube.names import dns1035_label_fault, dns_subdomain_fault
from kqlint.kube.reasons import Reason
from kqlint.model.jobs.job import number_at

_RULE = "invalid-configuration"
_CERTIFICATE_NAMES = (("webhookServiceName", dns1035_label_fault), ("webhookSecretName", dns_subdomain_fault))


def server_faults(root: FieldRef) -> Iterator[Reason]:
    certificates = root.at("internalCertManagement")
    for field, rule in _CERTIFICATE_NAMES if certificates.at("enable").value is not False else ():
        if (at := certificates.at(field)).value and (fault := rule(at.value)):
            yield refusal(_RULE, at, f"{field} {at.value!r} {fault}", "use lower-case letters, digits and '-'")
    version, suites = root.at("tls", "minVersion"), root.at("tls", "cipherSuites")
    if type(version.value) is str and version.value not in ("", "VersionTLS12", "VersionTLS13"):
        yield refusal(
            _RULE, version, f"Kueue takes no minVersion {version.value!r}", "use VersionTLS12 or VersionTLS13"
        )
    elif version.value == "VersionTLS13" and suites.value:
        yield refusal(_RULE, suites, "the cipher suites of TLS 1.3 cannot be chosen", "remove cipherSuites", version)
    address, port = root.at("visibilityServer", "bindAddress"), root.at("visibilityServer", "bindPort")
    if type(address.value) is str and not _is_address(address.value):
        yield refusal(_RULE, address, f"{address.value!r} is no IP address", "write one with no port, such as 0.0.0.0")
    if not 1 <= number_at(port) <= 65535:
        yield refusal(_RULE, port, f"{port.value} is no port", "use a number from 1 to 65535")


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True
