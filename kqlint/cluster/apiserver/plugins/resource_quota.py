"""ResourceQuotas: whether a pod may be made at all, how many of them fit, and counts of objects."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kqlint.cluster.apiserver.plugins.resource_quota_usage import (
    claim_usage,
    claims_made_first,
    in_scope,
    pod_usage,
    scopes_of,
    states_own_resources,
)
from kqlint.cluster.apiserver.validation.checks import refused
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import ONE, UNLIMITED, amounts, show_quantity
from kqlint.kube.reasons import Message, Notes, Reason
from kqlint.kube.requests import Amounts, request_field
from kqlint.text.values import dig
from kqlint.text.words import listed, plural

_COMPULSORY = {
    f"{prefix}{resource}": (side, resource)
    for prefix, side in (("", "requests"), ("requests.", "requests"), ("limits.", "limits"))
    for resource in ("cpu", "memory")
}
# What a controller makes on the way to its pods.
_OWNED_OBJECT_COUNTS = {
    "CronJob": "count/jobs.batch",
    "Deployment": "count/replicasets.apps",
    "JobSet": "count/jobs.batch",
    "LeaderWorkerSet": "count/statefulsets.apps",
    "TrainJob": "count/jobs.batch",
}


class PodsWithinQuota(NamedTuple):
    """How many pods of each batch can be made, the earlier batches first."""

    sizes: tuple[int, ...]
    notes: Notes = ()


class _Charge(NamedTuple):
    """What one pod takes of one entry of a quota."""

    quota: Manifest
    key: str
    amount: int

    @property
    def hard(self) -> int:
        return _hard(self.quota)[self.key]

    @property
    def at(self) -> FieldRef:
        return self.quota.at("spec", "hard", self.key, label=f"at most {self.shown(self.hard)}")

    def shown(self, amount: int) -> str:
        return show_quantity(amount, self.key)


@once_per_manifest
def _hard(quota: Manifest) -> Amounts:
    return amounts(quota.spec.get("hard"), unknown=UNLIMITED)


def _quotas_in_scope(pod: Pod, quotas: Sequence[Manifest]) -> list[Manifest]:
    return [quota for quota in quotas if all(in_scope(pod, scope) for scope in scopes_of(quota))]


def _charges(usage: Amounts, quotas: Sequence[Manifest]) -> list[_Charge]:
    return [_Charge(quota, key, usage[key]) for quota in quotas for key in _hard(quota) if usage.get(key)]


def _pod_charges(pod: Pod, quotas: Sequence[Manifest]) -> list[_Charge]:
    unscoped = [quota for quota in quotas if not scopes_of(quota)]
    return _charges(pod_usage(pod), _quotas_in_scope(pod, quotas)) + _charges(claims_made_first(pod), unscoped)


def single_pod_notes(pod: Pod, view: View, made: bool) -> Notes:
    """Why the quotas refuse even one such pod."""
    quotas = view.every("ResourceQuota", pod.owner).items
    if not quotas:
        return ()
    charges = _pod_charges(pod, quotas)
    if made and pod.owner.known_kind in _OWNED_OBJECT_COUNTS:
        charges += _charges(
            {_OWNED_OBJECT_COUNTS[pod.owner.known_kind]: ONE}, [each for each in quotas if not scopes_of(each)]
        )
    too_large = {_resource(charge): charge for charge in reversed(charges) if charge.amount > charge.hard}
    return (*_unstated(pod, quotas, made), *(_too_large(pod, made, charge) for charge in too_large.values()))


def _resource(charge: _Charge) -> str:
    return charge.key.removeprefix("requests.").removeprefix("limits.")


def _unstated(pod: Pod, quotas: Sequence[Manifest], made: bool) -> Iterator[Reason]:
    """A quota on cpu or memory makes every container state it, unless the pod has resources of its own."""
    needed = {
        _COMPULSORY[key]: quota.at("spec", "hard", key, label="makes it compulsory")
        for quota in _quotas_in_scope(pod, quotas)
        for key in _hard(quota)
        if key in _COMPULSORY
    }
    for path, container in () if states_own_resources(pod) else pod.containers():
        lacks = [field for field in needed if dig(container, "resources", *field) is None]
        if lacks:
            names = listed(".".join(field) for field in lacks)
            why = f"container {container.get('name')} lacks {names}, which {needed[lacks[0]].manifest.title} requires"
            message, at = refused(pod.written.manifest, why, made), pod.at(*path, "resources", *lacks[0])
            help = f"add {names} to its resources, or give the namespace a LimitRange with defaults"
            yield Reason("resource-quota-needs-resources", message, at, help, tuple(needed[field] for field in lacks))


def _too_large(pod: Pod, made: bool, charge: _Charge) -> Reason:
    needs, resource = charge.shown(charge.amount), _resource(charge)
    at = pod.owner.at("metadata", "name")
    if resource in pod_usage(pod) or f"requests.{resource}" in pod_usage(pod):
        written = request_field(pod, resource)
        limit = written.manifest.at(*written.path[:-2], "limits", resource)
        at = limit if charge.key.startswith("limits.") and limit.value is not None else written
    if at.manifest.known_kind == "LimitRange" or at.value is None:
        at = pod.at("spec", "containers")
    why = f"a single pod needs {needs} of {charge.key}, and {charge.quota.title} allows {charge.shown(charge.hard)}"
    if resource in ("pods", "count/pods"):
        why = f"{charge.quota.title} allows no such pods, as its {charge.key} is {charge.shown(charge.hard)}"
    help = f"raise the quota to {needs}" + (", or ask for less" if charge.hard else "")
    return Reason("resource-quota-exceeded", refused(pod.written.manifest, why, made), at, help, (charge.at,))


def quota_room(batches: Sequence[Batch], view: View) -> PodsWithinQuota:
    """How many of the pods the quotas have room for. The pods are as `mutate_pod` returned them."""
    quotas = view.every("ResourceQuota", batches[0].pod.owner).items if batches else ()
    if not quotas:
        return PodsWithinQuota(tuple(batch.size for batch in batches))
    charged = [_pod_charges(batch.pod, quotas) for batch in batches]
    used: dict[tuple[Manifest, str], int] = {}
    sizes = []
    shortage: tuple[Batch, _Charge] | None = None
    for batch, charges in zip(batches, charged, strict=True):
        size = batch.size
        for charge in charges:
            fits = (charge.hard - used.get(charge[:2], 0)) // charge.amount
            if fits < size:
                size = fits
                # The finding is about the first batch that falls short, and its tightest entry.
                if shortage is None or shortage[0] is batch:
                    shortage = (batch, charge)
        for charge in charges:
            used[charge[:2]] = used.get(charge[:2], 0) + size * charge.amount
        sizes.append(size)
    if not shortage:
        return PodsWithinQuota(tuple(sizes))
    short, charge = shortage
    pairs = zip(batches, charged, strict=True)
    total = sum(batch.size * each.amount for batch, charges in pairs for each in charges if each[:2] == charge[:2])
    reason = _too_many(short, charge, total, sum(sizes), sum(batch.size for batch in batches))
    return PodsWithinQuota(tuple(sizes), (reason.as_warning() if any(sizes) else reason,))


def _too_many(batch: Batch, charge: _Charge, total: int, fitting: int, wanted: int) -> Reason:
    owner = batch.pod.owner
    why = f"together they need {charge.shown(total)} of {charge.key}"
    why += f", and {charge.quota.title} allows {charge.shown(charge.hard)}"
    message = Message(owner.title, f"will get only {fitting} of its {plural(wanted, 'pod')}", why)
    at = batch.size_at[0] if batch.size_at else request_field(batch.pod, _resource(charge))
    help = f"run at most {plural(fitting, 'pod')} at once, or raise the quota to {charge.shown(total)}"
    return Reason("resource-quota-exceeded", message, at, help, (charge.at,))


def object_count_notes(manifest: Manifest, view: View) -> Notes:
    """Why the quotas refuse the object itself. A Pod is left to `single_pod_notes`."""
    if manifest.known_kind in ("Pod", "ResourceQuota") or manifest.namespace is None:
        return ()
    quotas = view.every("ResourceQuota", manifest).items
    if not quotas:
        return ()
    name = _plural_name(manifest.kind)
    usage = {f"count/{name}.{manifest.group}": ONE} if manifest.group else {f"count/{name}": ONE, name: ONE}
    if manifest.known_kind == "PersistentVolumeClaim":
        usage = claim_usage(manifest.spec)
    for charge in _charges(usage, [quota for quota in quotas if not scopes_of(quota)]):
        if charge.amount > charge.hard:
            needs = charge.shown(charge.amount)
            why = f"it needs {needs} of {charge.key}, and {charge.quota.title} allows {charge.shown(charge.hard)}"
            help = f"raise the quota to {needs}, or use another namespace"
            message = refused(manifest, why, made=False)
            return (Reason("resource-quota-exceeded", message, manifest.at("kind"), help, (charge.at,)),)
    return ()


def owned_count_notes(owner: Manifest, objects: Mapping[str, int], view: View) -> Notes:
    """Why the quotas refuse some of the `objects` that a job's operator makes, such as 3 `jobs.batch`."""
    quotas = [quota for quota in view.every("ResourceQuota", owner).items if not scopes_of(quota)]
    usage = {key: count * ONE for name, count in objects.items() for key in (name, f"count/{name}")}
    for charge in _charges(usage, quotas):
        # A quota that allows none of those which make its pods is told with the pods.
        is_told = charge.hard < ONE and charge.key == _OWNED_OBJECT_COUNTS.get(owner.known_kind)
        if charge.amount > charge.hard and not is_told:
            needs = charge.shown(charge.amount)
            why = f"it needs {needs} of {charge.key}, and {charge.quota.title} allows {charge.shown(charge.hard)}"
            message = Message(owner.title, "will not get all that its operator makes", why)
            help = f"raise the quota to {needs}, or use another namespace"
            return (Reason("resource-quota-exceeded", message, owner.at("kind"), help, (charge.at,)),)
    return ()


def _plural_name(kind: str) -> str:
    name = kind.lower()
    if name.endswith("y"):
        return f"{name[:-1]}ies"
    return f"{name}es" if name.endswith("s") else f"{name}s"
