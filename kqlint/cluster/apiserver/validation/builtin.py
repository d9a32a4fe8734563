"""The API server's validation of the built-in kinds, once they are decoded."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from kqlint.cluster.apiserver.validation.checks import Check
from kqlint.cluster.apiserver.validation.jobs import with_job_defaults
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target

# The module and function for each kind. A module is imported when its kind is first met.
_CHECKS = {
    "CronJob": ("cron", "check_cron_job"),
    "CustomResourceDefinition": ("crds", "check_crd"),
    "Job": ("jobs", "check_job"),
    "LimitRange": ("limits_and_quotas", "check_limit_range"),
    "Pod": ("pods", "check_bare_pod"),
    "ResourceQuota": ("limits_and_quotas", "check_resource_quota"),
    **dict.fromkeys(("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"), ("apps", "check_controller")),
}


def defaulted(manifest: Manifest) -> Manifest:
    """With the defaults that validation and the later gates read, which only a Job has. `as_stored` has the rest."""
    if manifest.known_kind != "Job":
        return manifest
    data = with_job_defaults(manifest.data)
    return manifest if data == manifest.data else manifest.with_data(data)


def check_builtin(manifest: Manifest, target: Target) -> Iterator[Reason]:
    check = Check(defaulted(manifest), target.kubernetes, unadmitted=manifest.known_kind == "Pod")
    _check_of(manifest.known_kind)(check)
    return iter(dict.fromkeys(check.reasons))


@cache
def _check_of(kind: str) -> Callable[[Check], None]:
    module, function = _CHECKS.get(kind, ("cluster_objects", "check_surroundings"))
    check: Callable[[Check], None] = getattr(import_module(f"{__package__}.{module}"), function)
    return check
