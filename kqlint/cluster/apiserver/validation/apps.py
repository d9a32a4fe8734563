"""Deployments, ReplicaSets, StatefulSets and DaemonSets."""

import re

from kqlint.cluster.apiserver.validation.checks import DNS_LABEL, NOT_NEGATIVE, Check, Rule, each, one_of, shape
from kqlint.cluster.apiserver.validation.templates import check_pod_template, check_selects_own_pods
from kqlint.cluster.apiserver.validation.volumes import CLAIM_SPEC
from kqlint.kube.pod import Pod
from kqlint.text.values import Fields, KeyPath, Placeholder

_DEFAULT_PROGRESS_DEADLINE = 600


def with_claim_volumes(pod: Pod, claim_templates: list[Fields]) -> Pod:
    """A StatefulSet's pod. Each claim template is a volume, in place of any volume of that name."""
    names = dict.fromkeys((template.get("metadata") or {}).get("name", "") for template in claim_templates)
    claimed = {name: {"name": name, "persistentVolumeClaim": {"claimName": name}} for name in names}
    own = [claimed.pop(volume.get("name"), volume) for volume in pod.spec.get("volumes") or ()]
    templates_at = pod.owner.at("spec", "volumeClaimTemplates")
    for index, name in enumerate(names):
        if name in claimed:
            pod = pod.with_source(("spec", "volumes", len(own)), templates_at.at(index, "metadata"))
            own.append(claimed[name])
    return pod.with_spec(volumes=own)


def _check_pods(spec: Fields, path: KeyPath, check: Check) -> None:
    if "template" not in spec:
        return
    pod = Pod.of(check.at(*path, "template"))
    if check.manifest.known_kind == "StatefulSet":
        # The controller sets these two itself, so what the template says is never read.
        pod = with_claim_volumes(pod, spec.get("volumeClaimTemplates") or []).with_spec(hostname="", subdomain="")
    check_pod_template(pod, check)
    kind, pod_path = check.manifest.kind, (*path, "template", "spec")
    if (policy := pod.spec.get("restartPolicy")) in ("Never", "OnFailure"):
        why = f"its pods have restartPolicy {policy}, and a {kind} keeps its pods running"
        help = "remove restartPolicy, or use a Job for work that ends"
        check.refuse("invalid-restart-policy", (*pod_path, "restartPolicy"), why, help)
    if "activeDeadlineSeconds" in pod.spec:
        check.forbid((*pod_path, "activeDeadlineSeconds"), f"for the pods of a {kind}")
    if "selector" in spec and not any(spec["selector"].values()):
        why = "its selector is empty"
        check.refuse("invalid-selector", (*path, "selector"), why, "put the pod template's labels in matchLabels")
    elif "selector" in spec:
        check_selects_own_pods(spec, path, pod.labels, check)


def _number_in(share: int | str) -> int | None:
    """The number in `2` or `25%`."""
    if isinstance(share, int):
        return share
    return int(share[:-1]) if re.fullmatch(r"[0-9]{1,18}%", share) else None


def _share(at_most_all: bool) -> Rule:
    def check_share(share: int | str, path: KeyPath, check: Check) -> None:
        number = _number_in(share)
        if type(share) is not Placeholder and (number is None or number < 0):
            check.invalid(path, share, "is no count or percentage", "write a number without quotes, or as in 25%")
        elif at_most_all and isinstance(share, str) and (number or 0) > 100:
            check.invalid(path, share, "is more than all of the pods", "use at most 100%")

    return check_share


def _rollout(default_surge: int, default_unavailable: int, one_way_only: bool = False) -> Rule:
    """An update makes progress by adding pods or by taking some away. A DaemonSet's does `one_way_only`."""

    def check_progress(update: Fields, path: KeyPath, check: Check) -> None:
        surge = _number_in(update.get("maxSurge", default_surge))
        unavailable = _number_in(update.get("maxUnavailable", default_unavailable))
        if surge == unavailable == 0:
            why = "maxSurge and maxUnavailable are both 0, so no pod could ever be replaced"
            check.refuse("conflicting-fields", (*path, "maxUnavailable"), why, "set one of them to 1 or more")
        elif one_way_only and surge and unavailable:
            check.forbid((*path, "maxSurge"), "unless maxUnavailable is 0", check.at(*path, "maxUnavailable"))

    return shape(check_progress, maxSurge=_share(at_most_all=one_way_only), maxUnavailable=_share(at_most_all=True))


def _strategy(other_type: str, rolling_update: Rule, tolerant: bool = False) -> Rule:
    """With `tolerant`, a rollingUpdate beside the other type is passed over, not refused."""

    def check_strategy(strategy: Fields, path: KeyPath, check: Check) -> None:
        if "rollingUpdate" in strategy and strategy.get("type") != other_type:
            rolling_update(strategy["rollingUpdate"], (*path, "rollingUpdate"), check)
        elif "rollingUpdate" in strategy and not tolerant:
            check.forbid((*path, "rollingUpdate"), f"when the type is {other_type}")

    return shape(check_strategy, type=one_of(f"RollingUpdate {other_type}"))


def _check_progress_deadline(spec: Fields, path: KeyPath, check: Check) -> None:
    deadline, ready = spec.get("progressDeadlineSeconds", _DEFAULT_PROGRESS_DEADLINE), spec.get("minReadySeconds", 0)
    if deadline <= max(ready, 0):
        stated = "progressDeadlineSeconds" in spec
        why = (
            f"progressDeadlineSeconds is {deadline}{'' if stated else ' (the default)'}, and minReadySeconds is {ready}"
        )
        field = "progressDeadlineSeconds" if stated else "minReadySeconds"
        help = f"set progressDeadlineSeconds above {ready}"
        check.refuse("conflicting-fields", (*path, field), why, help, check.at(*path, "progressDeadlineSeconds"))


def _controller(*across: Rule, **by_field: Rule) -> Rule:
    common = {"replicas": NOT_NEGATIVE, "minReadySeconds": NOT_NEGATIVE}
    return shape(_check_pods, *across, required="selector template", **common, **by_field)


_RETENTION = one_of("Retain Delete")
_SPECS = {
    "ReplicaSet": _controller(),
    "Deployment": _controller(
        _check_progress_deadline, revisionHistoryLimit=NOT_NEGATIVE, strategy=_strategy("Recreate", _rollout(25, 25))
    ),
    "DaemonSet": _controller(
        revisionHistoryLimit=NOT_NEGATIVE,
        updateStrategy=_strategy("OnDelete", _rollout(0, 1, one_way_only=True), tolerant=True),
    ),
    "StatefulSet": _controller(
        serviceName=DNS_LABEL,
        podManagementPolicy=one_of("OrderedReady Parallel"),
        updateStrategy=_strategy("OnDelete", shape(partition=NOT_NEGATIVE)),
        ordinals=shape(start=NOT_NEGATIVE),
        persistentVolumeClaimRetentionPolicy=shape(whenDeleted=_RETENTION, whenScaled=_RETENTION),
        volumeClaimTemplates=each(shape(required="spec", spec=CLAIM_SPEC)),
    ),
}


def check_controller(check: Check) -> None:
    _SPECS[check.manifest.known_kind](check.spec, ("spec",), check)
