"""Why pod affinity, anti-affinity or topology spread holds pods back."""

from collections.abc import Sequence

from kqlint.cluster.scheduler.inter_pod import InterPodRule
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.upper_bounds import domain_rooms, spread_domains
from kqlint.kube.labels import HOSTNAME
from kqlint.kube.reasons import Message, Reason
from kqlint.model.nodes import NodePools
from kqlint.text.words import closest, plural, suggesting

_IDS = {
    "affinity": "pod-affinity-unmet",
    "antiAffinity": "pod-anti-affinity-unmet",
    "spread": "topology-spread-unmet",
}


def rule_fault(
    needs: PodRequirements, rule: InterPodRule, rules: Sequence[InterPodRule], opening: Message, node_pools: NodePools
) -> Reason:
    """`needs` are those of the batch that has `rule`, and `rules` are all of that batch's rules."""
    usable = sum(size for _, size in domain_rooms(needs, rule, rules))
    place = "node" if rule.key == HOSTNAME else f"value of {rule.key}"
    field = "topologyKey"
    if rule.kind == "affinity" and not rule.targets:
        field = "labelSelector"
        cause = "it must run beside a pod that the selector matches, and there is none"
        help = "match the labels of its own pods, or make the affinity preferred"
    elif not usable:
        meant = closest(rule.key, {HOSTNAME, *(key for pool in node_pools.pools for key in pool.labels)})
        cause = f"no node that would take it has the label {rule.key}"
        help = suggesting(meant) if meant else "label the nodes, or use a key that they have"
    elif rule.kind == "affinity":
        cause = f"its pod affinity ties the pods to one {place}, which has no room for more"
        help = "use a wider topologyKey, run fewer pods, or make the affinity preferred"
    elif rule.kind == "antiAffinity":
        cause = f"a pod anti-affinity keeps the pods from sharing a {place}, and it can use only {usable}"
        help = "run fewer pods, add nodes, or make the anti-affinity preferred"
    else:
        field, cause, help = _spread_fault(rule, place, usable, spread_domains(needs, rule, rules, node_pools))
    return Reason(
        _IDS[rule.kind], opening.because(cause), needs.batch.pod.at(*rule.path, field), help, needs.batch.size_at
    )


def _spread_fault(rule: InterPodRule, place: str, usable: int, domains: int) -> tuple[str, str, str]:
    cap = f"each {place} gets at most {plural(rule.max_skew, 'pod')}"
    least = rule.fields.get("minDomains") or 1
    if domains < least:
        return (
            "minDomains",
            f"with {domains} of the {least} domains that it asks for, {cap}",
            f"lower minDomains to {max(domains, 1)}",
        )
    if usable < domains:
        return (
            "maxSkew",
            f"{domains - usable} of the {domains} domains that it spreads over can take no pod, so {cap}",
            "leave those nodes out with a nodeSelector or `nodeTaintsPolicy: Honor`, or use ScheduleAnyway",
        )
    cause = f"once one {place} is full, no other may get more than {rule.max_skew} ahead of it"
    return "maxSkew", cause, "raise maxSkew, or use ScheduleAnyway"
