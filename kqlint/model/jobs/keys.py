"""The labels and annotations that Kueue reads on a job or its pods, and how it reads their values."""

import re

PREFIX = "kueue.x-k8s.io/"

MANAGED = PREFIX + "managed"
PRIORITY_CLASS = PREFIX + "priority-class"
MAX_EXEC_TIME = PREFIX + "max-exec-time-seconds"
PREBUILT_WORKLOAD = PREFIX + "prebuilt-workload-name"
ELASTIC = PREFIX + "elastic-job"
GATED_BY = PREFIX + "admission-gated-by"
MIN_PARALLELISM = PREFIX + "job-min-parallelism"
COMPLETIONS_FOLLOW = PREFIX + "job-completions-equal-parallelism"

GROUP_TOTAL = PREFIX + "pod-group-total-count"
GROUP_FAST = PREFIX + "pod-group-fast-admission"
GROUP_INDEX = PREFIX + "pod-group-pod-index"
ROLE = PREFIX + "role-hash"
HELD_BY_PARENT = PREFIX + "pod-suspending-parent"

REQUIRED = PREFIX + "podset-required-topology"
PREFERRED = PREFIX + "podset-preferred-topology"
UNCONSTRAINED = PREFIX + "podset-unconstrained-topology"
SLICE_LEVEL = PREFIX + "podset-slice-required-topology"
SLICE_SIZE = PREFIX + "podset-slice-size"
SLICE_LAYERS = PREFIX + "podset-slice-required-topology-constraints"
TOPOLOGY_GROUP = PREFIX + "podset-group-name"
TOPOLOGY_KEYS = frozenset({REQUIRED, PREFERRED, UNCONSTRAINED, SLICE_LEVEL, SLICE_SIZE, SLICE_LAYERS, TOPOLOGY_GROUP})

_TRUTHS = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True)
_TRUTHS |= dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False)


def as_integer(text: str | None, bits: int = 64) -> int | None:
    if text is None or not re.fullmatch(r"[+-]?[0-9]{1,40}", text):
        return None
    return int(text) if abs(int(text)) < 2 ** (bits - 1) else None


def as_boolean(text: str | None) -> bool | None:
    return _TRUTHS.get(text or "")
