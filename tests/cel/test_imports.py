import subprocess
import sys

import pytest

from tests.cluster.dra.objects import device_class, gpus, job, node, queues, request, resource_slice, template, text_of
from tests.support import ROOT

PROGRAM = """
import sys
from tests.support import check
assert [each for each in check(sys.stdin.read()) if each["severity"] == "error"] == []
print(*sys.modules)
"""
DEVICES = (node("a"), device_class(), resource_slice("a", gpus(1)))


def modules_after_checking(*objects):
    command = [sys.executable, "-c", PROGRAM]
    done = subprocess.run(command, input=text_of(objects), capture_output=True, text=True, cwd=ROOT, check=True)
    return set(done.stdout.split())


def test_a_pod_with_no_claims_loads_neither_cel_nor_the_allocator():
    loaded = modules_after_checking(node("a"), *queues("cpu", 4), job(queued=True, limits={"cpu": 1}, claims=()))
    assert "kqlint.cluster.scheduler.schedule" in loaded
    assert loaded.isdisjoint({"celpy", "re2", "jsonschema", "kqlint.cel", "kqlint.cluster.dra.allocator"})


@pytest.mark.parametrize("selector", [None, "device.driver != ''"])
def test_claims_load_cel_python_only_for_a_selector(selector):
    loaded = modules_after_checking(*DEVICES, template(request(selector=selector)), job())
    assert "kqlint.cluster.dra.allocator" in loaded
    assert ("celpy" in loaded) == bool(selector)
