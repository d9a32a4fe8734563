"""OpenShift's `Kueue` object, as the Configuration that its operator writes from it."""

from typing import Any, NamedTuple

from kqlint.kube.kinds import GROUP_OF
from kqlint.kube.manifest import Location, Manifest, Origin
from kqlint.model.configuration import PREEMPTION_STRATEGIES
from kqlint.text.values import Fields, KeyPath, dig

_CONFIG = ("spec", "config")
_WRITTEN_AS: dict[str | int, KeyPath] = {
    "integrations": ("integrations",),
    "manageJobsWithoutQueueName": ("workloadManagement", "labelPolicy"),
    "fairSharing": ("preemption", "preemptionPolicy"),
    "resources": ("resources",),
}


class TranslatedOrigin(NamedTuple):
    written: Origin

    @property
    def file(self) -> str:
        return self.written.file

    @property
    def line(self) -> int:
        return self.written.line

    def locate(self, path: KeyPath) -> Location:
        return self.written.locate((*_CONFIG, *_WRITTEN_AS.get(path[0], ()), *path[1:]) if path else ())


def configuration_of(kueue: Manifest) -> list[Manifest]:
    config = dig(kueue.data, *_CONFIG)
    frameworks = dig(config, "integrations", "frameworks")
    if not isinstance(frameworks, list) or kueue.spec.get("managementState") == "Removed":
        return []
    external = dig(config, "integrations", "externalFrameworks")
    data: Fields = {
        "apiVersion": "config.kueue.x-k8s.io/v1beta2",
        "kind": "Configuration",
        "integrations": {
            "frameworks": list(map(_framework, frameworks)),
            "externalFrameworks": list(map(_external, external)) if isinstance(external, list) else [],
        },
        "manageJobsWithoutQueueName": dig(config, "workloadManagement", "labelPolicy") == "None",
        "managedJobsNamespaceSelector": {"matchLabels": {"kueue.openshift.io/managed": "true"}},
    }
    if dig(config, "preemption", "preemptionPolicy") == "FairSharing":
        data["fairSharing"] = {"preemptionStrategies": list(PREEMPTION_STRATEGIES)}
    if mappings := dig(config, "resources", "deviceClassMappings"):
        data["resources"] = {"deviceClassMappings": mappings}
    return [Manifest(data, TranslatedOrigin(kueue.origin))]


def _framework(name: Any) -> Any:
    """The operator names a kind where Kueue has `group/kind`. A name that neither knows is left as it is."""
    if name == "BatchJob":
        return "batch/job"
    if not isinstance(name, str) or name not in GROUP_OF:
        return name
    return name.lower() if GROUP_OF[name] in ("", "apps") else f"{GROUP_OF[name]}/{name.lower()}"


def _external(framework: Any) -> str:
    return ".".join(str(dig(framework, field)) for field in ("resource", "version", "group"))
