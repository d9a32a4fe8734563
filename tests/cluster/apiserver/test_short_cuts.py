"""The quick tests for valid variables and resources pass nothing that the full check would refuse."""

import json
from itertools import product

import pytest

from tests.cluster.apiserver.objects import check, job

NAMES = ["A", "a_1", "1a", "a.b", "a-b", "a b", "a=b", "é", "..", "", None]
SOURCES = [{}, {"value": "x"}, {"valueFrom": {}}, {"value": "x", "valueFrom": {"fieldRef": {"fieldPath": "x"}}}]
RESOURCES = ["cpu", "memory", "nvidia.com/gpu", "hugepages-2Mi", "gpu"]
AMOUNTS = [None, -1, 0, "500m", 1, "1Mi", "2Mi"]
ENV = [{"env": [source if name is None else {"name": name, **source}]} for name, source in product(NAMES, SOURCES)]
REQUESTS = [
    {"resources": {"requests": {resource: request}, "limits": {resource: limit}}}
    for resource, request, limit in product(RESOURCES, AMOUNTS, AMOUNTS)
]


@pytest.mark.parametrize(
    ("short_cut", "containers"), [("env.is_plain_variable", ENV), ("resources.are_plainly_fine", REQUESTS)]
)
@pytest.mark.parametrize("version", [(1, 31), (1, 37)])
def test_findings_are_the_same_without_the_short_cut(short_cut, containers, version, monkeypatch):
    fields = [f"{key}: {json.dumps(value)}" for container in containers for key, value in container.items()]
    text = "---\n".join(job(container=each).replace("train", f"j{index}") for index, each in enumerate(fields))
    quick = check(text, kubernetes_version=version)
    monkeypatch.setattr(f"kqlint.cluster.apiserver.validation.{short_cut}", lambda *_: False)
    assert 0 < len({finding["line"] for finding in quick}) < len(fields)
    assert check(text, kubernetes_version=version) == quick
