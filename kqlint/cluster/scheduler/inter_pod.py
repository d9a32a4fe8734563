"""Required pod affinity, anti-affinity and topology spread, as rules among one workload's own pods."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from kqlint.cluster.scheduler.controller_labels import labels_when_made
from kqlint.cluster.scheduler.pod_requirements import PodRequirements
from kqlint.cluster.scheduler.zones import fits_in_one_zone, spreads_over_zones
from kqlint.cluster.view import View
from kqlint.kube.labels import JOB_INDEX, NAMESPACE_NAME
from kqlint.kube.node_labels import ZONE
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap
from kqlint.kube.selectors import selects
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

RuleKind = Literal["affinity", "antiAffinity", "spread"]

_AFFINITY_KINDS: dict[str, RuleKind] = {"podAffinity": "affinity", "podAntiAffinity": "antiAffinity"}
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
# Controllers give these labels values that differ among the pods of one template.
_PER_POD_LABELS = (JOB_INDEX, "apps.kubernetes.io/", "statefulset.kubernetes.io/")
_OPERATORS_LABELS = ("jobset.sigs.k8s.io/", "leaderworkerset.sigs.k8s.io/", "training.kubeflow.org/", "ray.io/")

_OTHER_PODS = Gap("a required pod affinity may be met by pods of other workloads, which were not looked at")
_UNKNOWN_DOMAINS = Gap(
    "a pod affinity or topology spread uses a node label that the node pools do not state",
    "add the label to the pools under `nodePools` in .kqlint.yaml",
)


class InterPodRule(NamedTuple):
    """A required pod affinity term, anti-affinity term or topology spread constraint, as written in `fields`.

    `key` is its topologyKey. `targets` are the positions of the batches whose pods it selects.
    """

    kind: RuleKind
    key: str
    targets: frozenset[int]
    path: KeyPath
    fields: Fields

    @property
    def max_skew(self) -> int:
        return int(self.fields.get("maxSkew") or 1)


def read_rules(
    needs: PodRequirements, all_needs: Sequence[PodRequirements], view: View
) -> tuple[list[InterPodRule], list[Gap]]:
    """The rules that can be judged, and a gap for each that cannot."""
    pod, pods = needs.batch.pod, [each.batch.pod for each in all_needs]
    written = [
        rule._replace(targets=frozenset(i for i, other in enumerate(pods) if _selects(rule, pod, other, view)))
        for rule in _written(needs)
        if not _tells_pods_apart(rule.fields, pod)
    ]
    rules, gaps = [], []
    for rule in _with_shared_partners(written):
        if _has_placeholder(rule, pod):
            gaps.append(PLACEHOLDER_GAP)
        elif rule.kind == "affinity" and not rule.targets and not view.settings.closed_world:
            gaps.append(_OTHER_PODS)
        elif rule.kind != "antiAffinity" or rule.targets:
            if needs.selection.domains(rule.key) is not None:
                rules.append(rule)
            elif not _is_met_in_any_zones(rule, written, needs, all_needs):
                gaps.append(_UNKNOWN_DOMAINS)
    return rules, gaps


def _is_met_in_any_zones(
    rule: InterPodRule, rules: Sequence[InterPodRule], needs: PodRequirements, all_needs: Sequence[PodRequirements]
) -> bool:
    """For a rule on zones that selects only its own batch. Only spreads may come with further rules."""
    if rule.key != ZONE or any(all_needs[position] is not needs for position in rule.targets):
        return False
    if rule.kind == "affinity":
        return len(rules) == 1 and bool(rule.targets) and fits_in_one_zone(needs)
    is_plain = (rule.fields.get("minDomains") or 1) == 1 and rule.fields.get("nodeAffinityPolicy") != "Ignore"
    return is_plain and all(each.kind == "spread" for each in rules) and spreads_over_zones(needs)


def _written(needs: PodRequirements) -> Iterator[InterPodRule]:
    spec, disabled = needs.batch.pod.spec, needs.profile.disabled
    if "InterPodAffinity" not in disabled:
        for field, kind in _AFFINITY_KINDS.items():
            for index, term in enumerate(dig(spec, "affinity", field, _REQUIRED) or ()):
                path = ("spec", "affinity", field, _REQUIRED, index)
                key = term.get("topologyKey", "")
                yield InterPodRule(kind, key, frozenset(), path, term)
    if "PodTopologySpread" not in disabled:
        for index, constraint in enumerate(spec.get("topologySpreadConstraints") or ()):
            if constraint.get("whenUnsatisfiable") == "DoNotSchedule":
                path_of_spread = ("spec", "topologySpreadConstraints", index)
                yield InterPodRule("spread", constraint.get("topologyKey", ""), frozenset(), path_of_spread, constraint)


def _with_shared_partners(rules: list[InterPodRule]) -> list[InterPodRule]:
    """A pod counts as a partner only if it matches every affinity term."""
    partners = [rule.targets for rule in rules if rule.kind == "affinity"]
    return [
        rule._replace(targets=rule.targets.intersection(*partners)) if rule.kind == "affinity" else rule
        for rule in rules
    ]


def _selects(rule: InterPodRule, pod: Pod, other: Pod, view: View) -> bool:
    fields, ours, theirs = rule.fields, labels_when_made(pod), labels_when_made(other)
    selector = fields.get("labelSelector")
    same = [key for key in fields.get("matchLabelKeys") or () if key in ours]
    if rule.kind == "spread" and not same and not any((selector or {}).values()):
        # The scheduler counts no pod for an empty spread selector.
        return False
    return (
        selects(selector, {key: str(value) for key, value in theirs.items()})
        and all(theirs.get(key) == ours[key] for key in same)
        and all(theirs.get(key) != ours[key] for key in fields.get("mismatchLabelKeys") or () if key in ours)
        and _covers_own_namespace(fields, pod, view)
    )


def _covers_own_namespace(term: Fields, pod: Pod, view: View) -> bool:
    names, selector, namespace = term.get("namespaces"), term.get("namespaceSelector"), pod.owner.namespace
    if (not names and selector is None) or namespace in (names or ()):
        return True
    if selector is None:
        return False
    labels = view.namespace_labels(pod.owner)
    return selects(selector, {NAMESPACE_NAME: namespace or ""} if isinstance(labels, Gap) else labels)


def _tells_pods_apart(fields: Fields, pod: Pod) -> bool:
    """Whether the rule is about a label that splits the batch into parts, which are not modelled."""
    varying: tuple[str, ...] = _PER_POD_LABELS + _OPERATORS_LABELS
    if pod.owner.known_kind in ("JobSet", "TrainJob"):
        varying += ("job-name", "controller-uid", "batch.kubernetes.io/")
    keys = [*(fields.get("matchLabelKeys") or ()), *(fields.get("mismatchLabelKeys") or ())]
    return pod.owner.known_kind != "Pod" and any(key.startswith(varying) for key in keys)


def _has_placeholder(rule: InterPodRule, pod: Pod) -> bool:
    """A selector that repeats the pod's own placeholder selects that pod, whatever it is filled with."""
    selector = rule.fields.get("labelSelector") or {}
    wanted = list((selector.get("matchLabels") or {}).items())
    for each in selector.get("matchExpressions") or ():
        wanted += [(each.get("key", ""), value) for value in each.get("values") or ()]
    return type(rule.key) is Placeholder or any(
        Placeholder in (type(key), type(value), type(pod.labels.get(key))) and pod.labels.get(key) != value
        for key, value in wanted
    )
