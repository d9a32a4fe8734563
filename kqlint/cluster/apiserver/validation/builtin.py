"""The API server's validation of the built-in kinds, once they are decoded."""

from collections.abc import Callable, Iterator

from kqlint.cluster.apiserver.validation.apps import check_controller
from kqlint.cluster.apiserver.validation.checks import Check
from kqlint.cluster.apiserver.validation.cluster_objects import check_surroundings
from kqlint.cluster.apiserver.validation.crds import check_crd
from kqlint.cluster.apiserver.validation.cron import check_cron_job
from kqlint.cluster.apiserver.validation.jobs import check_job, with_job_defaults
from kqlint.cluster.apiserver.validation.limits_and_quotas import check_limit_range, check_resource_quota
from kqlint.cluster.apiserver.validation.pods import check_real_pod, check_spec
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target


def defaulted(manifest: Manifest) -> Manifest:
    """With the defaults that validation and the later gates read, which only a Job has. `as_stored` has the rest."""
    if manifest.known_kind != "Job":
        return manifest
    data = with_job_defaults(manifest.data)
    return manifest if data == manifest.data else manifest.with_data(data)


def check_builtin(manifest: Manifest, target: Target) -> Iterator[Reason]:
    check = Check(defaulted(manifest), target.kubernetes, unadmitted=manifest.known_kind == "Pod")
    _CHECKS.get(manifest.known_kind, check_surroundings)(check)
    return iter(dict.fromkeys(check.reasons))


def _check_bare_pod(check: Check) -> None:
    check_spec(check)
    check_real_pod(check)


_CHECKS: dict[str, Callable[[Check], None]] = {
    "CronJob": check_cron_job,
    "CustomResourceDefinition": check_crd,
    "Job": check_job,
    "LimitRange": check_limit_range,
    "Pod": _check_bare_pod,
    "ResourceQuota": check_resource_quota,
    **dict.fromkeys(("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"), check_controller),
}
