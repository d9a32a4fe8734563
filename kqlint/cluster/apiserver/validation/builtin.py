"""The API server's defaulting and validation of the built-in kinds, after the schema walk."""

from collections.abc import Callable, Iterator

from kqlint.cluster.apiserver.validation.checks import Check
from kqlint.cluster.apiserver.validation.jobs import check_job
from kqlint.cluster.apiserver.validation.pods import check_real_pod, check_spec
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Reason
from kqlint.kube.target import Target


def check_builtin(manifest: Manifest, target: Target) -> Iterator[Reason]:
    """Of the defaults, only a Job's counts and inherited labels are filled in: `as_stored` has the rest."""
    check = Check(manifest, target.kubernetes, unadmitted=manifest.known_kind == "Pod")
    _checker(manifest.known_kind)(check)
    return iter(dict.fromkeys(check.reasons))


def _check_bare_pod(check: Check) -> None:
    check_spec(check)
    check_real_pod(check)


def _checker(role: str) -> Callable[[Check], None]:
    if role == "Job":
        return check_job
    if role == "Pod":
        return _check_bare_pod
    if role == "CronJob":
        from kqlint.cluster.apiserver.validation.cron import check_cron_job

        return check_cron_job
    if role in ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"):
        from kqlint.cluster.apiserver.validation.apps import check_controller

        return check_controller
    if role in ("LimitRange", "ResourceQuota"):
        from kqlint.cluster.apiserver.validation.limits_and_quotas import check_limit_range, check_resource_quota

        return check_limit_range if role == "LimitRange" else check_resource_quota
    from kqlint.cluster.apiserver.validation.cluster_objects import check_surroundings

    return check_surroundings
