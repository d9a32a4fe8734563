"""The names that Kueue's objects mention, read defensively: the objects have not been validated yet."""

from collections.abc import Iterator
from typing import Any

from kqlint.kube.manifest import Manifest
from kqlint.text.values import dig


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def references(manifest: Manifest) -> Iterator[tuple[str, str]]:
    """The kind and name of each flavor, admission check and Topology that it names."""
    spec = manifest.spec
    flavors = [flavor for group in _items(spec.get("resourceGroups")) for flavor in _items(dig(group, "flavors"))]
    checks = _items(dig(spec, "admissionChecksStrategy", "admissionChecks"))
    named = [
        *(("ResourceFlavor", dig(flavor, "name")) for flavor in flavors),
        *(("AdmissionCheck", dig(check, "name")) for check in checks),
        *(("AdmissionCheck", name) for name in _items(spec.get("admissionChecks"))),
        ("Topology", spec.get("topologyName")),
    ]
    return ((kind, name) for kind, name in named if isinstance(name, str))


def cohort_above(member: Manifest) -> str | None:
    """A ClusterQueue's cohort, or a Cohort's parent."""
    spec = member.spec
    name = spec.get("cohortName") or spec.get("cohort") or spec.get("parentName") or spec.get("parent")
    return name if isinstance(name, str) else None


def scheduler_names(configuration: Manifest) -> list[str]:
    names = (dig(profile, "schedulerName") for profile in _items(configuration.data.get("profiles")))
    return [name for name in names if isinstance(name, str)]
