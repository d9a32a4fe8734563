"""Taints and tolerations, of nodes, flavors and devices alike."""

from collections.abc import Iterable, Sequence

from kqlint.kube.selectors import may_equal
from kqlint.text.values import Fields

_BLOCKING_EFFECTS = ("NoSchedule", "NoExecute")


def tolerates(toleration: Fields, taint: Fields) -> bool:
    for field in ("key", "effect"):
        wanted = toleration.get(field)
        if wanted and not may_equal(wanted, taint.get(field)):
            return False
    operator = toleration.get("operator") or "Equal"
    if may_equal(operator, "Exists"):
        return True
    return operator == "Equal" and may_equal(toleration.get("value", ""), taint.get("value", ""))


def untolerated(taints: Iterable[Fields], tolerations: Sequence[Fields]) -> list[Fields]:
    """The taints that keep a pod with these tolerations away."""
    barring = []
    for taint in taints:
        if taint.get("effect") in _BLOCKING_EFFECTS:
            for toleration in tolerations:
                if tolerates(toleration, taint):
                    break
            else:
                barring.append(taint)
    return barring


def show_taint(taint: Fields) -> str:
    value = f"={taint['value']}" if taint.get("value") else ""
    return f"{taint.get('key', '')}{value}:{taint.get('effect', '')}"
