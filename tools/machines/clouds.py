"""Each source's machine types as rows: vCPUs, MiB of memory, architecture, accelerator model, devices, attributes."""

import re
from typing import Any

from tools.machines import corrections

Table = dict[str, Any]

_AWS_PREFIX = "karpenter.k8s.aws/instance-"
_AWS_DEVICES = ("nvidia.com/gpu", "amd.com/gpu", "aws.amazon.com/neuron", "aws.amazon.com/neuroncore")
_AZURE_ATTRIBUTES = ["family", "version", "gpu-name", "gpu-manufacturer", "gpu-count"]
_AZURE_ROW = re.compile(
    r'InstanceType: "([\w-]+)",\s+SkuFamily: .*\s+VCPU: +(\d+),\s+MemoryMb: +(\d+),\s+GPU: +(\d+),\s+'
    r'Architecture: "(\w+)"'
)
_AZURE_NAME = re.compile(r"Standard_([A-Z])[A-Z]*[\d-]+[a-z]*(?:_([A-Z]+\d+[A-Za-z]*))?.*?(?:_v(\d+))?(?:_Promo)?")


def aws(page: str) -> Table:
    types = {}
    for section in page.split("\n### `")[1:]:
        types[section.partition("`")[0]] = dict(re.findall(r"(?m)^ \|([a-z][^|]*)\|([^|]*)\|$", section))
    keys = {key.removeprefix(_AWS_PREFIX) for facts in types.values() for key in facts if key.startswith(_AWS_PREFIX)}
    attributes = sorted(keys - {"cpu", "memory"})
    machines = {}
    for name, facts in sorted(types.items()):
        own = {key: facts.get(_AWS_PREFIX + key) for key in keys}
        devices = {each: int(facts[each]) for each in (*_AWS_DEVICES, "vpc.amazonaws.com/efa") if each in facts}
        if own["gpu-count"] == "0":
            # A fraction of a GPU, which the device plugin advertises as one.
            devices["nvidia.com/gpu"] = 1
        model = own["gpu-name"] or own["accelerator-name"] or ""
        model = corrections.AWS_MODELS.get((model, own["gpu-memory"] or ""), model)
        size = [int(facts[_AWS_PREFIX + "cpu"]), int(facts[_AWS_PREFIX + "memory"]), facts["kubernetes.io/arch"]]
        machines[name] = [*size, model, devices, int(facts["pods"]), *(own[key] for key in attributes)]
    return {"attributes": ["pods", *attributes], "machines": machines}


def azure(code: str) -> Table:
    rows = {
        name: (int(cpu), int(memory), int(gpus), arch) for name, cpu, memory, gpus, arch in _AZURE_ROW.findall(code)
    }
    machines = {}
    for name, (cpu, memory, gpus, arch) in sorted(rows.items()):
        parts = _AZURE_NAME.fullmatch(name)
        if not parts or name.startswith(corrections.AZURE_LEFT_OUT):
            continue
        family, gpu_name, version = parts.groups("")
        gpus = corrections.AZURE_GPU_COUNTS.get(name, gpus)
        model = ""
        if gpus:
            model = next(model for pattern, model in corrections.AZURE_MODELS if re.search(pattern, name))
        vendor = "amd" if model.startswith("mi") else "nvidia"
        gpu_attributes = [gpu_name or None, vendor] if gpus else [None, None]
        devices = {f"{vendor}.com/gpu": gpus} if gpus else {}
        machines[name] = [cpu, memory, arch, model, devices, family, version or "1", *gpu_attributes, str(gpus)]
    return {"attributes": _AZURE_ATTRIBUTES, "machines": machines}


def gcp(code: str, gpus: Table, tpus: Table) -> Table:
    tpu_of = {machine: (name, chips) for name, tpu in tpus.items() for machine, chips in tpu["chips"].items()}
    machines = {}
    for family in code.split("RegisterMachineFamily(")[1:]:
        arch = "arm64" if "gce.Arm64" in family else "amd64"
        for entry in family.split("NewMachineTypeInfo(")[1:]:
            size = re.match(r'"([\w-]+)", ([\d.]+), ([\d.]+)\)', entry)
            if not size:
                continue
            name, model, devices, accelerator = size[1], "", {}, None
            if gpu := re.search(r"withGpuOverride\((\w+), (\d+)\)", entry):
                accelerator, model = gpus[gpu[1]]["name"], gpus[gpu[1]]["model"]
                devices = {"nvidia.com/gpu": int(gpu[2])}
            elif name in tpu_of:
                accelerator = model = tpu_of[name][0]
                devices = {"google.com/tpu": tpu_of[name][1]}
            cpu = corrections.GCP_VCPUS.get(name, int(size[2]))
            machines[name] = [cpu, int(float(size[3]) * 1024), arch, model, devices, accelerator]
    return {"attributes": ["accelerator"], "machines": dict(sorted(machines.items()))}


def gke_gpus(code: str, constants: str) -> Table:
    """By Go identifier. `mostCpu` gives the most vCPUs of a machine for each number of GPUs that it can have."""
    values = _constants(constants)
    gpus = {}
    for identifier, body in re.findall(r"(?s)(\w+) = RegisterGpu\(Gpu\{(.*?)\}\)", code):
        name = values[re.findall(r"labels\.(\w+)", body)[0]]
        most_cpu = {count: int(cpu) for count, cpu in re.findall(r"\t(\d+): +(\d+),", body)}
        model = corrections.GKE_MODELS.get(name, name.removeprefix("nvidia-").removeprefix("tesla-"))
        gpus[identifier] = {"name": name, "model": model, "mostCpu": most_cpu}
    return gpus


def gke_tpus(code: str, constants: str) -> Table:
    """By accelerator label: each machine type's chips, and the topology of a slice of one such host."""
    values = _constants(constants)
    chips = {name: int(count) for name, count in re.findall(r'"([\w-]+)": +(\d+),', code)}
    single_host = dict(re.findall(r'"([\w-]+)": +"([\dx]+)",', code))
    tpus = {}
    for constant, family in re.findall(r"labels\.(\w+): +([A-Z][A-Z0-9]+),", code):
        own = {name: count for name, count in chips.items() if name.startswith(f"{family.lower()}-")}
        tpus[values[constant]] = {
            "chips": own,
            "singleHost": {name: single_host[name] for name in own if name in single_host},
            "topologies": corrections.TPU_TOPOLOGIES.get(values[constant], []),
        }
    return tpus


def _constants(code: str) -> dict[str, str]:
    return dict(re.findall(r'(\w+) += "([^"]*)"', code))
