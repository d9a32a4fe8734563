"""Which kind a line names. It reads lines and not YAML, since the text is often half typed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kqlint.kube.kinds import KAI_QUEUE, VOLCANO_QUEUE
from kqlint.kube.labels import QUEUE_NAME

_KIND_OF_KEY = {
    QUEUE_NAME: "LocalQueue",
    "queueName": "LocalQueue",
    "clusterQueue": "ClusterQueue",
    **dict.fromkeys(("cohort", "cohortName", "parentName"), "Cohort"),
    "topologyName": "Topology",
    "kueue.x-k8s.io/priority-class": "WorkloadPriorityClass",
    "priorityClassName": "PriorityClass",
    "runtimeClassName": "RuntimeClass",
    "deviceClassName": "DeviceClass",
    "resourceClaimTemplateName": "ResourceClaimTemplate",
    "cloud.google.com/compute-class": "ComputeClass",
    **dict.fromkeys(("kai.scheduler/queue", "parentQueue"), KAI_QUEUE),
    **dict.fromkeys(("queue", "scheduling.volcano.sh/queue-name"), VOLCANO_QUEUE),
}
# A `name` is of the kind that the key above it says.
_KIND_UNDER_KEY = {
    "flavors": "ResourceFlavor",
    "admissionChecks": "AdmissionCheck",
    "runtimeRef": "ClusterTrainingRuntime",
}
_ENTRY = re.compile(r"""(?<![\w./-])([\w./-]+)["']?:[ \t]+["']?([\w.-]*)(?![\w.-]*:)""")
_FLOW_PARENT = re.compile(r"(\w+):\s*\[?\s*(?:\{[^{}]*\},\s*)*\{[^{}]*$")
_BLOCK_KEY = re.compile(r"( *)((?:- +)?)(\w+):")


class NameAt(NamedTuple):
    """A name, or the start of one, between two columns of a line. Columns count from 0."""

    kind: str
    name: str
    start: int
    end: int


def name_at(lines: Sequence[str], line: int, column: int) -> NameAt | None:
    """The name in the entry under the cursor. `line` counts from 0."""
    for entry in _ENTRY.finditer(lines[line] if line < len(lines) else ""):
        if entry.start() <= column <= entry.end():
            kind = _KIND_OF_KEY.get(entry[1])
            if entry[1] == "name":
                kind = _KIND_UNDER_KEY.get(_parent_key(lines, line, entry.start()))
            if kind:
                return NameAt(kind, entry[2], *entry.span(2))
    return None


def _parent_key(lines: Sequence[str], line: int, column: int) -> str:
    before = lines[line][:column]
    if flow := _FLOW_PARENT.search(before):
        return flow[1]
    depth = len(before.removesuffix("{"))
    for above in reversed(lines[:line]):
        key = _BLOCK_KEY.match(above)
        if key and key.start(3) < depth:
            return key[3]
    return ""
