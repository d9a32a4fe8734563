"""The name of a grouped pod's pod set: a hash of its shape. Kueue assigns flavors in the order of these names."""

import hashlib
import json
from typing import Any

from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE, parse_quantity, show_quantity
from kqlint.model.jobs import keys
from kqlint.text.values import Fields, dig

# The hash is over Go's JSON, which writes a struct's fields in the order of their declaration.
_FIELD_ORDER = (
    "nodeAffinity podAffinity podAntiAffinity requiredDuringSchedulingIgnoredDuringExecution "
    "preferredDuringSchedulingIgnoredDuringExecution weight matchLabels matchExpressions matchFields "
    "key operator value values effect tolerationSeconds name hostPort containerPort protocol hostIP"
)
_RANKS = {field: rank for rank, field in enumerate(_FIELD_ORDER.split())}
_STRUCTS = ("affinity", "resourceClaims", "tolerations", "topologySpreadConstraints")


def role_of(pod: Pod) -> str:
    if keys.ROLE in pod.annotations:
        return pod.annotations[keys.ROLE].lower()
    spec = pod.spec
    shape: Fields = {field: _as_struct(spec.get(field) or None) for field in _STRUCTS}
    shape |= {field: [*map(_container, spec.get(field) or ())] or None for field in ("containers", "initContainers")}
    shape |= {field: spec.get(field) for field in ("priority", "runtimeClassName")}
    shape |= {"nodeSelector": _by_key(pod.node_selector), "overhead": _quantities(spec.get("overhead"))}
    if "resources" in spec:
        shape["resources"] = _quantities(dig(spec, "resources", "requests"))
    return hashlib.sha256(json.dumps({"spec": _by_key(shape)}, separators=(",", ":")).encode()).hexdigest()[:8]


def _container(container: Fields) -> Fields:
    ports = [{"protocol": "TCP"} | port for port in container.get("ports") or ()]
    requests = _quantities(dig(container, "resources", "requests"))
    return {"ports": _as_struct(ports or None), "resources": {"requests": requests}}


def _by_key(fields: Fields) -> Fields | None:
    return dict(sorted(fields.items())) or None


def _as_struct(value: Any) -> Any:
    if isinstance(value, dict):
        fields = sorted(value, key=lambda field: (_RANKS.get(field, len(_RANKS)), field))
        return {field: _as_struct(value[field]) for field in fields if value[field] != ""}
    return [_as_struct(item) for item in value] if isinstance(value, list) else value


def _quantities(written: Fields | None) -> Fields | None:
    return _by_key({resource: _canonical(amount) for resource, amount in (written or {}).items()})


def _canonical(written: Any) -> str:
    """The largest unit of the written family, binary or decimal, that leaves a whole number."""
    amount = parse_quantity(written) or 0
    if amount % ONE or not amount:
        return show_quantity(amount)
    base, units = (1024, "Ki Mi Gi Ti Pi Ei") if str(written).endswith("i") else (1000, "k M G T P E")
    whole, unit = amount // ONE, ""
    for larger in units.split():
        if whole % base:
            break
        whole, unit = whole // base, larger
    return f"{whole}{unit}"
