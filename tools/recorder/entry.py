"""One document of a case, and what is known of it."""

import time
from collections.abc import Callable
from typing import TypeVar

import yaml

from kqlint.kube.labels import POD_GROUP_NAME
from kqlint.text.values import Fields

T = TypeVar("T")

# How long a state must hold to count as final, in seconds: good news, a refusal with a cause, silence, and an
# operator's silence.
SURE, EXPLAINED, SILENT, SLOW = 0.0, 2.0, 4.0, 10.0


class Entry:
    """`path` and `stored` are set once the server has taken it. `refusal` is of the Job that a CronJob makes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.document: Fields = yaml.load(text, yaml.CSafeLoader)
        self.kind: str = self.document["kind"]
        metadata = self.document.get("metadata") or {}
        self.namespace: str = metadata.get("namespace") or "default"
        self.labels: Fields = metadata.get("labels") or {}
        self.group = self.labels.get(POD_GROUP_NAME) if self.kind == "Pod" else None
        self.verdict: Fields = {"kind": self.kind, "name": metadata.get("name") or metadata.get("generateName", "")}
        self.path = ""
        self.stored: Fields = {}
        self.refusal = ""


def settled(look: Callable[[], tuple[T, float]]) -> T:
    """Polls for a state and its patience, until the state has held that long."""
    last, since, deadline = None, 0.0, time.monotonic() + 60
    while time.monotonic() < deadline:
        state, patience = look()
        if state != last:
            last, since = state, time.monotonic()
        if time.monotonic() - since >= patience:
            return state
        time.sleep(0.15)
    raise TimeoutError(f"never settled: {last}")
