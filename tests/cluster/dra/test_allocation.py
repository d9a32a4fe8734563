import pytest

from tests.cluster.dra.objects import (
    API,
    ATTRIBUTES,
    DRIVER,
    device,
    device_class,
    finding,
    gpus,
    job,
    named,
    node,
    partitions,
    reported,
    request,
    resource_slice,
    template,
    verdict,
)

HOST = (node("a"), device_class())
TWO_HOSTS = (*HOST, node("b"), resource_slice("a", gpus(3)), resource_slice("b", gpus(3)))
SHARED = ({"name": "gpus", "resourceClaimName": "gpus"},)


def test_devices_on_two_nodes_do_not_add_up_for_one_pod():
    found = finding(*TWO_HOSTS, template(request(count=4)), job())
    assert (found["rule"], found["severity"], found["on"]) == ("too-few-devices", "error", "ResourceClaimTemplate")
    assert "needs 4 devices of class gpu on one node, and the most that a node has for it is 3" in found["message"]


def test_pods_beyond_the_devices_wait():
    found = finding(*TWO_HOSTS, template(request(count=2)), job(3))
    assert (found["rule"], found["severity"], found["on"]) == ("too-few-devices", "warning", "Job")
    assert found["message"].startswith("only 2 of the 3 pods")


def test_a_shared_claim_ties_its_pods_to_one_node():
    claim = named(API, "ResourceClaim", "gpus", spec={"devices": {"requests": [request()]}})
    found = finding(*TWO_HOSTS, claim, job(3, limits={"cpu": 8}, claims=SHARED))
    assert found["message"].startswith("only 2 of the 3 pods")
    assert "they share ResourceClaim default/gpus" in found["message"]


def test_a_shared_claim_has_at_most_256_users():
    claim = named(API, "ResourceClaim", "gpus", spec={"devices": {"requests": [request()]}})
    assert finding(*TWO_HOSTS, claim, job(257, claims=SHARED))["message"].startswith("only 256 of the 257 pods")


def test_an_earlier_request_gives_up_the_device_that_a_later_one_needs():
    devices = resource_slice("a", [device("gpu-0", model="large"), device("gpu-1", model="small")])
    claim = template(request("any"), request("large", f"{ATTRIBUTES}.model == 'large'"))
    assert verdict(*HOST, devices, claim, job())["outcome"] == "ok"


def test_many_equal_devices_are_not_tried_in_every_combination():
    claim = template(request("first", count=15), request("second", count=16))
    found = finding(*HOST, resource_slice("a", gpus(30)), claim, job())
    assert "15 devices of class gpu and 16 devices of class gpu, and no one node has all" in found["message"]


def test_a_search_that_is_too_long_is_a_gap():
    devices = [device(f"gpu-{index}", {"capacity": {"memory": {"value": index + 1}}}) for index in range(30)]
    claim = template(request("first", count=15), request("second", count=16))
    found = reported(*HOST, resource_slice("a", devices), claim, job())
    assert found["findings"] == []
    assert ["too many ways" in each["reason"] for each in found["notJudged"]] == [True]


def test_a_failing_selector_on_one_node_stops_a_pod_that_another_would_take():
    slices = resource_slice("a", [device("gpu-0", model="large")]), resource_slice("b", gpus(1))
    found = finding(*HOST, node("b"), *slices, template(request(selector=f"{ATTRIBUTES}.model == 'large'")), job())
    assert found["rule"] == "device-selector-fails"
    assert "device gpu-0 of pool b, as `model` is not set" in found["message"]


@pytest.mark.parametrize(("count", "pods", "outcome"), [(2, 1, "ok"), (3, 1, "unschedulable"), (1, 3, "partial")])
def test_partitions_draw_on_their_shared_counters(count, pods, outcome):
    assert verdict(*HOST, *partitions(), template(request(count=count)), job(pods))["outcome"] == outcome


def test_a_pool_that_lacks_a_slice_is_passed_over():
    found = finding(*HOST, resource_slice("a", gpus(2), slices=2), template(request()), job())
    assert found["rule"] == "no-matching-device"
    assert found["related"][0]["label"].startswith("the pool is not used")


def test_one_request_takes_devices_from_several_slices():
    slices = [resource_slice(name, [device(name)], pool="a", slices=2, nodeName="a") for name in ("one", "two")]
    assert verdict(*HOST, *slices, template(request(count=2)), job())["outcome"] == "ok"


def test_each_device_may_name_its_own_node():
    devices = [device("gpu-0", {"nodeName": "a"}), device("gpu-1", {"nodeName": "b"})]
    cluster = (*HOST, node("b"), resource_slice("all", devices, perDeviceNodeSelection=True))
    assert verdict(*cluster, template(request()), job(2))["outcome"] == "ok"
    assert verdict(*cluster, template(request(count=2)), job())["outcome"] == "unschedulable"


def test_a_taint_rule_is_named_as_the_cause():
    taint = {"key": "example.com/drain", "effect": "NoSchedule"}
    rule = named(API, "DeviceTaintRule", "drain", spec={"deviceSelector": {"driver": DRIVER}, "taint": taint})
    found = finding(*TWO_HOSTS, template(request()), job(), rule)
    assert found["rule"] == "device-taint-not-tolerated"
    assert found["related"][0]["line"] == 16


def test_a_resource_quota_limits_the_claims_that_are_made():
    quota = named("v1", "ResourceQuota", "gpus", spec={"hard": {"gpu.deviceclass.resource.k8s.io/devices": 3}})
    found = finding(*TWO_HOSTS, quota, template(request(count=2)), job(2))
    assert found["rule"] == "resource-quota-exceeded"
    assert (
        "take 2 of gpu.deviceclass.resource.k8s.io/devices, and ResourceQuota default/gpus allows 3" in found["message"]
    )


@pytest.mark.parametrize("resource", ["example.com/gpu", "deviceclass.resource.kubernetes.io/gpu"])
def test_a_class_supplies_an_extended_resource(resource):
    cluster = (node("a"), device_class(extendedResourceName="example.com/gpu"), resource_slice("a", gpus(2)))
    assert verdict(*cluster, job(limits={resource: 2}, claims=()))["outcome"] == "ok"
    found = finding(*cluster, job(limits={resource: 3}, claims=()))
    assert (found["rule"], found["on"]) == ("too-few-devices", "Job")


def test_a_node_that_offers_the_extended_resource_needs_no_devices():
    cluster = (node("a", **{"example.com/gpu": 4}), device_class(extendedResourceName="example.com/gpu"))
    assert verdict(*cluster, job(limits={"example.com/gpu": 4}, claims=()))["outcome"] == "ok"


def test_before_1_36_a_stock_cluster_backs_no_extended_resource():
    cluster = (node("a"), device_class(extendedResourceName="example.com/gpu"), resource_slice("a", gpus(2)))
    asking = job(limits={"example.com/gpu": 1}, claims=())
    assert verdict(*cluster, asking, kubernetes_version=(1, 35))["outcome"] == "unschedulable"


def test_the_v1beta1_spelling_of_a_request_is_read():
    old = template({"name": "gpu", "deviceClassName": "gpu", "count": 4}) | {"apiVersion": "resource.k8s.io/v1beta1"}
    found = reported(*TWO_HOSTS, old, job(), closed_world=False, kubernetes_version=(1, 34))["findings"]
    assert ["it needs 4 devices" in each["message"] for each in found if each["rule"] == "too-few-devices"] == [True]


def test_with_no_slices_in_view_claims_are_not_judged():
    found = reported(*HOST, template(request(count=4)), job(), closed_world=False)
    assert found["findings"] == []
    assert any("no ResourceSlices are in view" in each["reason"] for each in found["notJudged"])


def test_slices_that_may_not_be_all_give_only_a_warning():
    found = finding(*TWO_HOSTS, template(request(count=4)), job(), closed_world=False)
    assert (found["rule"], found["severity"]) == ("too-few-devices", "warning")


def test_a_templated_count_is_not_judged():
    found = reported(*TWO_HOSTS, template(request(count="${GPUS}")), job(99), closed_world=False)
    assert found["findings"] == []
    assert any("placeholder" in each["reason"] for each in found["notJudged"])
