import pytest

from tests.cluster.dra.objects import (
    DRIVER,
    device_class,
    finding,
    gpus,
    job,
    mapped,
    node,
    partitions,
    queues,
    reported,
    request,
    resource_slice,
    template,
    verdict,
)

HOST = (node("a"), resource_slice("a", gpus(8)))
BY_MEMORY = [{"counter": {"name": "memory", "driver": DRIVER, "deviceSelector": {"cel": {"expression": "true"}}}}]


def usage(*objects):
    return verdict(*objects)["podSets"][0]["resourceUsage"]


def test_devices_are_charged_under_the_mapped_name():
    setup = (mapped("lab.example/gpu"), *queues("lab.example/gpu", 6), *HOST, device_class())
    assert usage(*setup, template(request(count=2)), job(3, queued=True)) == {"lab.example/gpu": "6"}
    assert finding(*setup, template(request(count=2)), job(4, queued=True))["rule"] == "quota-exceeded"


def test_an_extended_resource_is_charged_under_its_class_s_mapped_name():
    setup = (mapped("lab.example/gpu"), *queues("lab.example/gpu", 6), *HOST)
    asking = job(2, queued=True, limits={"example.com/gpu": 3}, claims=())
    assert usage(*setup, device_class(extendedResourceName="example.com/gpu"), asking) == {"lab.example/gpu": "6"}


def test_an_extended_resource_of_an_unmapped_class_keeps_its_name():
    setup = (*queues("example.com/gpu", 6), *HOST, device_class(extendedResourceName="example.com/gpu"))
    assert usage(*setup, job(queued=True, limits={"example.com/gpu": 3}, claims=())) == {"example.com/gpu": "3"}


def test_a_counter_is_charged_at_the_largest_device_that_matches():
    setup = (mapped("lab.example/memory", sources=BY_MEMORY), *queues("lab.example/memory", "80Gi"), node("a"))
    found = usage(*setup, device_class(), *partitions(), template(request()), job(2, queued=True))
    assert found == {"lab.example/memory": "80Gi"}


def test_a_class_that_is_charged_by_counters_cannot_be_asked_for_as_an_extended_resource():
    setup = (mapped("lab.example/memory", sources=BY_MEMORY), *queues("lab.example/memory", "80Gi"), *HOST)
    asking = job(queued=True, limits={"example.com/gpu": 1}, claims=())
    found = finding(*setup, device_class(extendedResourceName="example.com/gpu"), asking)
    assert (found["rule"], found["on"]) == ("claim-not-supported-by-kueue", "Job")


@pytest.mark.parametrize(
    ("wish", "words"),
    [
        (request(allocationMode="All"), "all of a node's devices"),
        ({"name": "gpu", "firstAvailable": [{"name": "one", "deviceClassName": "gpu"}]}, "firstAvailable"),
    ],
)
def test_kueue_holds_what_it_cannot_count(wish, words):
    setup = (mapped("lab.example/gpu"), *queues("lab.example/gpu", 6), *HOST, device_class())
    found = finding(*setup, template(wish), job(queued=True))
    assert (found["rule"], found["on"]) == ("claim-not-supported-by-kueue", "ResourceClaimTemplate")
    assert words in found["message"]


def test_an_unmapped_class_is_not_judged_where_the_configuration_is_not_in_view():
    objects = (*queues("lab.example/gpu", 6), *HOST, device_class(), template(request()), job(queued=True))
    assert finding(*objects)["rule"] == "device-class-not-mapped"
    found = reported(*objects, closed_world=False)
    assert [each for each in found["findings"] if each["severity"] != "note"] == []
    assert any("Configuration is not in view" in each["reason"] for each in found["notJudged"])


def test_a_fault_in_a_template_is_one_finding_for_all_its_users():
    first, second = job(queued=True), job(queued=True)
    second["metadata"]["name"] = "tune"
    found = finding(*queues("cpu", 6), *HOST, device_class(), template(request()), first, second)
    assert (found["rule"], found["on"]) == ("device-class-not-mapped", "ResourceClaimTemplate")
    assert [each["name"] for each in found["affects"]] == ["train", "tune"]


def test_an_untolerated_device_taint_is_one_finding_for_all_users_of_the_template():
    tainted = resource_slice("a", [{"name": "gpu-0", "taints": [{"key": "broken", "effect": "NoSchedule"}]}])
    first, second = job(), job()
    second["metadata"]["name"] = "tune"
    found = finding(node("a"), tainted, device_class(), template(request()), first, second)
    assert (found["rule"], found["on"]) == ("device-taint-not-tolerated", "ResourceClaimTemplate")
    assert [each["name"] for each in found["affects"]] == ["train", "tune"]
