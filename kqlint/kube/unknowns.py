"""Whether a field is one that a template has yet to fill in."""

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.text.values import Placeholder

MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx")

_TRAINER_RESOURCES = ("trainer", "resourcesPerNode", "resourcesPerNode.limits", "resourcesPerNode.requests")
# Some rules fail for want of something that may be written far from the lines that they point at, as a mount does for
# want of a volume claim template. These are the ends of those fields' paths, without list indexes.
_ALSO_READS = {
    "flavor-taint-not-tolerated": ("tolerations",),
    "gang-never-whole": ("minAvailable", "minMember"),
    "invalid-configuration": ("featureGates",),
    "invalid-role": ("pytorchReplicaSpecs", "xgbReplicaSpecs", "Master", "Worker"),
    "invalid-topology-request": (
        *("leaderTemplate", "workerTemplate", "template"),
        *("leaderTemplate.metadata", "workerTemplate.metadata", "template.metadata", "metadata.annotations"),
    ),
    "node-taint-not-tolerated": ("tolerations",),
    "pod-anti-affinity-unmet": ("namespaces", "matchLabelKeys", "mismatchLabelKeys"),
    "pod-too-large": _TRAINER_RESOURCES,
    "quota-exceeded": (*_TRAINER_RESOURCES, "autoscalerOptions", "autoscalerOptions.resources"),
    "ray-start-params-missing": ("suspend",),
    "replicated-job-not-found": ("replicatedJobs",),
    "resource-quota-needs-resources": ("resources", "limits", "requests"),
    "topology-does-not-fit": ("tolerations",),
    "topology-spread-unmet": ("nodeSelector", "matchLabelKeys"),
    "tpu-slice-mismatch": ("leaderTemplate.spec", "nodeSelector", "resources", "limits"),
    "volume-not-declared": (
        *("volumeClaimPolicies", "volumeClaimPolicies.templates", "volumeClaimPolicies.templates.metadata"),
        *("volumeClaimTemplates", "volumeClaimTemplates.metadata", "volumes", "runtimePatches", "mlPolicy"),
    ),
}


def is_unknown(ref: FieldRef) -> bool:
    """Whether the value there is a placeholder, or a placeholder was taken out at, above or just below it.

    A placeholder that is a key may stand for any entry that its mapping lacks.
    """
    path, value = ref.path, ref.value
    if type(value) is Placeholder or any(type(step) is Placeholder for step in path):
        return True
    holder = FieldRef(ref.manifest, path[:-1]).value if value is None else value
    if isinstance(holder, dict) and Placeholder in map(type, holder):
        return True
    return any(path[: len(hole)] == hole or hole[:-1] == path for hole in ref.manifest.unknown_paths)


def unknown_among(*refs: FieldRef) -> tuple[FieldRef, ...]:
    """For a reason's `related`, so that it counts as a gap if something else that the check has read is unknown."""
    return tuple(filter(is_unknown, refs))


def reads_unknown_field(rule: str, manifest: Manifest) -> bool:
    """Whether a placeholder stands for the whole of a field that the rule reads, or for an item of it."""
    for hole in manifest.unknown_paths:
        dotted = "".join(f".{step}" for step in hole if isinstance(step, str))
        if any(dotted.endswith(f".{field}") for field in _ALSO_READS.get(rule, ())):
            return True
    return False


def has_placeholder(ref: FieldRef) -> bool:
    """Whether the value there is unknown in any part, however deep."""
    was_taken_out = any(hole[: len(ref.path)] == ref.path for hole in ref.manifest.unknown_paths)
    return was_taken_out or is_unknown(ref) or _holds_placeholder(ref.value)


def _holds_placeholder(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_placeholder, (*value, *value.values())))
    if isinstance(value, list):
        return any(map(_holds_placeholder, value))
    return type(value) is Placeholder
