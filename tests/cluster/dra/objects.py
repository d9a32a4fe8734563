"""Device manifests for tests. Each is one line of JSON, so a finding's line says which object it is on."""

import json

from tests.support import explain, report

API = "resource.k8s.io/v1"
KUEUE = "kueue.x-k8s.io/v1beta2"
DRIVER = "gpu.example.com"
ATTRIBUTES = f"device.attributes['{DRIVER}']"


def named(api_version, kind, name, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}


def node(name, labels=None, **allocatable):
    made = named("v1", "Node", name, status={"allocatable": {"cpu": "16", "pods": "400", **allocatable}})
    made["metadata"]["labels"] = labels or {}
    return made


def device_class(name="gpu", **spec):
    return named(API, "DeviceClass", name, spec=spec)


def device(name, fields=None, **attributes):
    return {"name": name, "attributes": {key: {"string": value} for key, value in attributes.items()}, **(fields or {})}


def gpus(count):
    return [device(f"gpu-{index}") for index in range(count)]


def resource_slice(name, devices, pool=None, slices=1, **place):
    pool = {"name": pool or name, "generation": 1, "resourceSliceCount": slices}
    spec = {"driver": DRIVER, "pool": pool, "devices": devices, **(place or {"nodeName": name})}
    return named(API, "ResourceSlice", name, spec=spec)


def request(name="gpu", selector=None, **fields):
    selectors = {"selectors": [{"cel": {"expression": selector}}]} if selector else {}
    return {"name": name, "exactly": {"deviceClassName": "gpu", **selectors, **fields}}


def template(*requests, **devices):
    return named(API, "ResourceClaimTemplate", "gpus", spec={"spec": {"devices": {"requests": requests, **devices}}})


def job(pods=1, queued=False, limits=None, claims=({"name": "gpus", "resourceClaimTemplateName": "gpus"},)):
    container = {"name": "main", "image": "app:1", "resources": {"limits": limits or {}}}
    pod = {"restartPolicy": "Never", "containers": [container], "resourceClaims": claims}
    made = named("batch/v1", "Job", "train", spec={"parallelism": pods, "template": {"spec": pod}})
    made["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "main"} if queued else {}
    return made


def queues(resource, quota):
    flavors = [{"name": "any", "resources": [{"name": resource, "nominalQuota": quota}]}]
    groups = [{"coveredResources": [resource], "flavors": flavors}]
    return [
        named(KUEUE, "ResourceFlavor", "any"),
        named(KUEUE, "ClusterQueue", "main", spec={"namespaceSelector": {}, "resourceGroups": groups}),
        named(KUEUE, "LocalQueue", "main", spec={"clusterQueue": "main"}),
    ]


def mapped(resource, **fields):
    mappings = [{"name": resource, "deviceClassNames": ["gpu"], **fields}]
    version = "config.kueue.x-k8s.io/v1beta2"
    return {"apiVersion": version, "kind": "Configuration", "resources": {"deviceClassMappings": mappings}}


def text_of(objects):
    return "".join(f"--- {json.dumps(each)}\n" for each in objects).replace("--- ", "---\n")


def verdict(*objects, **options):
    return explain(text_of(objects), **options)["Job/train"]


def reported(*objects, **options):
    """All of `check`'s JSON, in which each finding's `on` is the kind of the object that its line is in."""
    found = report(text_of(objects), **options)
    for finding in found["findings"]:
        finding["on"] = objects[finding["line"] // 2 - 1]["kind"]
    return found


def finding(*objects, **options):
    """The only error or warning."""
    (only,) = [each for each in reported(*objects, **options)["findings"] if each["severity"] != "note"]
    return only


def partitions():
    def part(name, memory):
        return device(name, {"consumesCounters": [{"counterSet": "card", "counters": {"memory": {"value": memory}}}]})

    card = resource_slice("card", [], pool="a", slices=2, nodeName="a")
    card["spec"]["sharedCounters"] = [{"name": "card", "counters": {"memory": {"value": "40Gi"}}}]
    parts = [part("half-0", "20Gi"), part("half-1", "20Gi"), part("whole", "40Gi")]
    return card, resource_slice("a", parts, slices=2)
