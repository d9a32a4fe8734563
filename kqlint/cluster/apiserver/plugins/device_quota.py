"""What a ResourceQuota allows of claims and of each class's devices."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.quantity import ONE, UNLIMITED, amounts
from kqlint.model.claims import MOST_DEVICES_PER_CLAIM, Claim


class Allowance(NamedTuple):
    """The tightest entry of a quota. It allows `hard`, and one pod's claims take `each`, so `pods` pods fit."""

    pods: int
    each: int
    hard: int
    at: FieldRef

    @property
    def key(self) -> str:
        return str(self.at.path[-1])


def allowance(claims: Sequence[Claim], referrer: Manifest, view: View) -> Allowance | None:
    """Shared claims exist already, and leave that much less for those that are made for each pod."""
    own, shared = _usage([each for each in claims if not each.shared]), _usage([each for each in claims if each.shared])
    found = [
        Allowance(max(hard // ONE - shared[key], 0) // own[key], own[key], hard // ONE, quota.at("spec", "hard", key))
        for quota in (view.every("ResourceQuota", referrer).items if own and referrer.namespace else ())
        if not quota.spec.get("scopes") and not quota.spec.get("scopeSelector")
        for key, hard in amounts(quota.spec.get("hard"), UNLIMITED).items()
        if key in own
    ]
    return min(found, key=lambda each: each.pods, default=None)


def _usage(claims: Sequence[Claim]) -> Counter[str]:
    """A claim is charged for the most that it could get: the largest choice of each class, and 32 for `All`."""
    usage = Counter({"count/resourceclaims.resource.k8s.io": len(claims)})
    for request in (request for claim in claims for request in claim.requests):
        largest: Counter[str] = Counter()
        for choice in request:
            key = f"{choice.class_name}.deviceclass.resource.k8s.io/devices"
            largest[key] = max(largest[key], choice.size or MOST_DEVICES_PER_CLAIM)
        usage += largest
    return +usage
