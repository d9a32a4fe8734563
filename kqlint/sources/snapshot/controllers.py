"""What the running controllers tell: Kueue's version and settings, the schedulers, and whether nodes can be added."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kqlint.kube.requests import containers_total, is_extended
from kqlint.sources.snapshot.kubectl import Kubectl
from kqlint.text.read import Document, read_documents
from kqlint.text.values import Fields, dig

_KUEUE_IMAGE = re.compile(r"(?:^|/)kueue(?:-rhel\d+|-controller)?(?::v?(\d+\.\d+(?:\.\d+)?)[^@]*|:[^@]*)?(?:@.*)?$")
_SCHEDULER_IMAGE = re.compile(r"(?<!de)scheduler")
_WELL_KNOWN_SCHEDULERS = {"vc-scheduler": "volcano", "kai-scheduler": "kai-scheduler", "yunikorn": "yunikorn"}
_CLUSTER_AUTOSCALER = re.compile(r"cluster-autoscaler(?!-operator)")
# Karpenter's NodePools say what it can add. These others have no such objects.
OTHER_AUTOSCALER = re.compile(r"castai|spotinst|ocean-controller|elotl/luna")
KARPENTER = re.compile(r"karpenter")
_OPENSHIFT_RELEASE_IMAGE = re.compile(r"(?:ocp-v\d[\w.-]*|okd-content|scos-content|release)@sha256:")
# The other sections hold ports, addresses and certificates, and decide no verdict.
_KUEUE_SETTINGS = (
    "apiVersion kind namespace admissionFairSharing fairSharing featureGates integrations manageJobsWithoutQueueName "
    "managedJobsNamespaceSelector resources waitForPodsReady"
)


class Kueue(NamedTuple):
    version: str | None = None
    configuration: Fields | None = None


class Schedulers(NamedTuple):
    """Unless `complete`, something that looks like a scheduler runs under a name that could not be learnt."""

    names: list[str]
    configurations: list[Fields]
    complete: bool


def find_kueue(kubectl: Kubectl, deployments: Sequence[Fields]) -> Kueue:
    for deployment in deployments:
        for container in _containers(deployment):
            if image := _KUEUE_IMAGE.search(container.get("image", "")):
                written = next(_mounted(kubectl, deployment, "Configuration"), None)
                return Kueue(image[1], written and _kueue_settings(written, container))
    return Kueue()


def _kueue_settings(written: Fields, container: Fields) -> Fields:
    settings = {key: written[key] for key in _KUEUE_SETTINGS.split() if key in written}
    for name, value in re.findall(r"(\w+)=(\w+)", _flag(container, "feature-gates") or ""):
        settings["featureGates"] = (settings.get("featureGates") or {}) | {name: value.lower() in ("true", "t", "1")}
    return settings


def find_schedulers(
    kubectl: Kubectl, deployments: Sequence[Fields], pods: Sequence[Fields], version: str
) -> Schedulers:
    names = {"default-scheduler", *(["gke.io/optimize-utilization-scheduler"] if "-gke" in version else [])}
    names |= {pod["spec"].get("schedulerName", "default-scheduler") for pod in pods if _was_scheduled(pod)}
    configurations = []
    # A static kube-scheduler reads its profiles from the node's disk.
    complete = not any(_flag(container, "config") for container in _static(pods, "kube-scheduler"))
    for deployment in deployments:
        for container in _containers(deployment):
            if _SCHEDULER_IMAGE.search(_program(deployment, container)):
                profiles = _profiles(kubectl, deployment)
                own = _scheduler_names(container, profiles)
                names |= own
                complete = complete and bool(own)
                configurations += profiles
    return Schedulers(sorted(names), configurations, complete)


def _profiles(kubectl: Kubectl, deployment: Fields) -> list[Fields]:
    """Plugin arguments and extenders are left out: they hold addresses and tokens."""
    return [
        {
            "apiVersion": written.get("apiVersion"),
            "kind": written["kind"],
            "profiles": [
                {key: profile[key] for key in ("schedulerName", "plugins") if key in profile}
                for profile in written.get("profiles") or ()
                if isinstance(profile, dict)
            ],
        }
        for written in _mounted(kubectl, deployment, "KubeSchedulerConfiguration")
    ]


def _scheduler_names(container: Fields, configurations: Sequence[Fields]) -> set[str]:
    profiles = [profile for configuration in configurations for profile in configuration["profiles"]]
    if profiles:
        return {str(profile.get("schedulerName", "default-scheduler")) for profile in profiles}
    if named := _flag(container, "scheduler-name"):
        return {named}
    return {name for image, name in _WELL_KNOWN_SCHEDULERS.items() if image in container["image"]}


def _was_scheduled(pod: Fields) -> bool:
    return bool(dig(pod, "spec", "nodeName"))


def has_cluster_autoscaler(kubectl: Kubectl, deployments: Sequence[Fields] | None) -> bool | None:
    """None if it may not be looked for. A cloud's managed one has no Deployment, but has a status ConfigMap."""
    if runs(_CLUSTER_AUTOSCALER, deployments or ()):
        return True
    status = kubectl.config_map("kube-system", "cluster-autoscaler-status")
    if status:
        return True
    return None if status is None or deployments is None else False


def runs(program: re.Pattern[str], deployments: Sequence[Fields]) -> bool:
    return any(program.search(_program(each, container)) for each in deployments for container in _containers(each))


def _program(deployment: Fields, container: Fields) -> str:
    """A container's image. OpenShift's own images differ only by digest, so there it is the Deployment's name."""
    image = container.get("image", "")
    return str(deployment["metadata"]["name"] if _OPENSHIFT_RELEASE_IMAGE.search(image) else image)


def gpu_runtime_classes(pods: Sequence[Fields]) -> list[str]:
    """The runtimeClassName of each running pod that has an NVIDIA GPU, or "" for none."""
    running = (pod["spec"] for pod in pods if dig(pod, "status", "phase") == "Running")
    with_gpus = (spec for spec in running if containers_total(spec).get("nvidia.com/gpu"))
    return sorted({spec.get("runtimeClassName") or "" for spec in with_gpus})


def adds_gpu_tolerations(pods: Sequence[Fields], version: str) -> bool | None:
    """Whether the ExtendedResourceToleration admission plugin is on. Pods that have the toleration prove nothing."""
    for container in _static(pods, "kube-apiserver"):
        return "ExtendedResourceToleration" in (_flag(container, "enable-admission-plugins") or "")
    for pod in pods:
        spec = pod.get("spec") or {}
        tolerated = {toleration.get("key") for toleration in spec.get("tolerations") or ()}
        if any(is_extended(resource) and resource not in tolerated for resource in containers_total(spec)):
            return False
    return True if "-gke" in version or "-eks" in version else None


def _static(pods: Sequence[Fields], component: str) -> Iterator[Fields]:
    for pod in pods:
        if dig(pod, "metadata", "labels", "component") == component and pod["metadata"]["namespace"] == "kube-system":
            yield from pod["spec"]["containers"][:1]


def _containers(deployment: Fields) -> list[Fields]:
    return dig(deployment, "spec", "template", "spec", "containers") or []


def _flag(container: Fields, name: str) -> str | None:
    words = " ".join([*container.get("command", ()), *container.get("args", ())])
    return ",".join(re.findall(rf"--{name}[= ](\S+)", words)) or None


def _mounted(kubectl: Kubectl, deployment: Fields, kind: str) -> Iterator[Fields]:
    """The documents of a kind in the ConfigMaps that a Deployment mounts."""
    for volume in dig(deployment, "spec", "template", "spec", "volumes") or ():
        name = dig(volume, "configMap", "name")
        data = kubectl.config_map(deployment["metadata"]["namespace"], name) if name else None
        for text in (data or {}).values():
            for document in read_documents(text):
                if isinstance(document, Document) and dig(document.data, "kind") == kind:
                    yield document.data
