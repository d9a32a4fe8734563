"""Policies that kqlint does not run. Each is counted, since it may refuse or change a workload."""

from kqlint.cluster.apiserver.policy.kinds import GROUP, KYVERNO_GROUPS
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Notes
from kqlint.model.jobs.job import entries

_ENGINES = {
    "constraints.gatekeeper.sh": "Gatekeeper",
    "mutations.gatekeeper.sh": "Gatekeeper",
    "policies.kubewarden.io": "Kubewarden",
    "policy.jspolicy.com": "jsPolicy",
}
_KYVERNO_KINDS = ("GeneratingPolicy", "ImageValidatingPolicy")
_WEBHOOK_KINDS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
_WEBHOOK = Gap("an admission webhook that is not Kueue's is called for pods or Jobs, and kqlint cannot run it")


def unrun_policy_notes(manifest: Manifest) -> Notes:
    if manifest.group in _ENGINES:
        return (Gap(f"a {_ENGINES[manifest.group]} policy is not run"),)
    if manifest.group in KYVERNO_GROUPS and manifest.kind.endswith(_KYVERNO_KINDS):
        return (Gap(f"Kyverno's {manifest.kind} is not run"),)
    if manifest.group == GROUP and manifest.kind in _WEBHOOK_KINDS and "kueue" not in manifest.name:
        rules = (rule for webhook in entries(manifest.at("webhooks")) for rule in entries(webhook.at("rules")))
        if any(each.value in ("*", "jobs", "pods") for rule in rules for each in entries(rule.at("resources"))):
            return (_WEBHOOK,)
    return ()
