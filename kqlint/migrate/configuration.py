"""Kueue's Configuration in v1beta2, where writing a section turns it on, and some defaults differ."""

from kqlint.kube.target import Version
from kqlint.migrate.plan import ObjectPlan
from kqlint.model.configuration import PREEMPTION_STRATEGIES
from kqlint.text.values import Fields

_PODS_READY = "waitForPodsReady"
_PODS_READY_ON_BY_DEFAULT: Version = (0, 19)
_OFF_SWITCH = "DisableWaitForPodsReady"
# Defaults that v1beta1 gave an enabled section, which v1beta2 needs written out.
_OLD_DEFAULTS: dict[str, Fields] = {
    _PODS_READY: {"timeout": "5m", "blockAdmission": True},
    "fairSharing": {"preemptionStrategies": list(PREEMPTION_STRATEGIES)},
}


def convert_configuration(plan: ObjectPlan, was_old: bool, target: Version, has_gate_flags: bool) -> None:
    """One that already says v1beta2 has its sections converted only where they still have `enable`."""
    had_pods_ready = _PODS_READY in plan.fields()
    for section in _OLD_DEFAULTS:
        if section in plan.fields() and (was_old or "enable" in plan.fields(section)):
            _switch(plan, section)
    if target >= _PODS_READY_ON_BY_DEFAULT and _PODS_READY not in plan.fields():
        _keep_pods_ready_off(plan, had_pods_ready, was_old, has_gate_flags)
    plan.drop(("queueVisibility",), "v1beta2 has no such field; the visibility API replaces it")
    _pod_options(plan)


def _switch(plan: ObjectPlan, section: str) -> None:
    fields = plan.fields(section)
    plan.require_fixed(section)
    enabled = plan.known(section, "enable")
    if enabled is None and plan.partial:
        raise plan.refusal((section,), "the patch does not say whether this is on", "migrate it by hand")
    if not isinstance(enabled, bool | None):
        raise plan.refusal((section, "enable"), "`enable` is neither true nor false", "write it without quotes")
    if not enabled:
        plan.drop((section,), "it was off, and in v1beta2 writing it turns it on")
        return
    for key, default in _OLD_DEFAULTS[section].items():
        if fields.get(key) in (None, []):
            plan.set((section, key), default)
    plan.drop((section, "enable"), "in v1beta2 the section itself turns it on")


def _keep_pods_ready_off(plan: ObjectPlan, was_written: bool, was_old: bool, has_gate_flags: bool) -> None:
    if plan.get("featureGates", _OFF_SWITCH) is not None:
        return
    if was_written and has_gate_flags:
        message = f"only a gate keeps {_PODS_READY} off from Kueue 0.19 on, and these values set the gates elsewhere"
        help = f"add {_OFF_SWITCH} to `controllerManager.featureGates`, delete this section, and migrate again"
        raise plan.refusal((_PODS_READY,), message, help)
    if was_written:
        caveat = "" if plan.get("featureGates") else "; Kueue will not start if it is given --feature-gates too"
        plan.set(("featureGates", _OFF_SWITCH), True)
        plan.note((_PODS_READY,), f"added the gate {_OFF_SWITCH}, which keeps that off from Kueue 0.19 on{caveat}")
    elif was_old and not plan.partial:
        plan.note(
            (), f"from Kueue 0.19 on, v1beta2 turns {_PODS_READY} on by default; the gate {_OFF_SWITCH} keeps it off"
        )


def _pod_options(plan: ObjectPlan) -> None:
    path = ("integrations", "podOptions")
    if "podOptions" not in plan.fields("integrations"):
        return
    why = "Kueue no longer reads it; `managedJobsNamespaceSelector` chooses the namespaces"
    plan.drop(path, why)
