"""How the recorder reads what an operator did, from the objects that an API server would list."""

import pytest

from tools.recorder.entry import Entry
from tools.recorder.observe import observe

KUEUE = "/apis/kueue.x-k8s.io/v1beta2"
JOBSET = "kind: JobSet\nmetadata: {name: train, namespace: default, uid: own}\nspec: {}"


class Listed:
    """Answers with the items that are given for the last word of a path."""

    def __init__(self, **items):
        self._items = items

    def items(self, path):
        return self._items.get(path.rpartition("/")[2], [])


def pod(node):
    return {"metadata": {}, "spec": {"nodeName": node}, "status": {"phase": "Running"}}


def warning(uid, message, component="jobset"):
    return {"type": "Warning", "message": message, "involvedObject": {"uid": uid}, "reportingComponent": component}


@pytest.mark.parametrize(
    ("pods", "events", "expected"),
    [
        ([pod("a"), pod("a")], [], {"outcome": "ok", "pods": 2}),
        ([pod("a"), pod(None)], [], {"outcome": "partial", "running": 1, "wanted": 2}),
        ([], [], {"outcome": "uncreatable"}),
        ([pod("a")], [warning("child", "pods are forbidden")], {"outcome": "uncreatable", "running": 1}),
        ([pod("a")], [warning("other", "pods are forbidden")], {"outcome": "ok", "pods": 1}),
        ([pod("a")], [warning("own", "it already exists")], {"outcome": "ok", "pods": 1}),
        ([pod("a")], [warning("own", "no quota", "kueue-admission")], {"outcome": "ok", "pods": 1}),
    ],
)
def test_an_operated_job_is_judged_by_its_pods_and_its_familys_warnings(pods, events, expected):
    entry = Entry(JOBSET)
    entry.stored = entry.document
    api = Listed(pods=pods, events=events, nodes=[{"metadata": {"name": "a"}}], jobs=[{"metadata": {"uid": "child"}}])
    state, _ = observe(entry, api, KUEUE, is_operated=True)
    assert {key: value for key, value in state.items() if key not in ("said", "queued")} == expected
