"""The objects that Kyverno's `generate` rules make for the Namespaces in view. They count as definitions."""

from collections.abc import Callable, Iterator

from kqlint.cluster.apiserver.policy.kinds import KYVERNO_MUTATING, KYVERNO_POLICIES, MUTATING_POLICY
from kqlint.kube.kinds import written_kind
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.model.jobs.job import entries
from kqlint.text.values import Fields

_CLUSTER_POLICY = KYVERNO_POLICIES[0]
# These decide what is generated, so they are never taken for generated themselves.
_INPUT_KINDS = ("Namespace", MUTATING_POLICY, *KYVERNO_POLICIES, *KYVERNO_MUTATING)

# By a Namespace's name, what a rule makes for it, or None where that cannot be told.
Outcomes = dict[str, list[Manifest] | None]


def generate_rules(policy: Manifest, kind: str) -> list[FieldRef]:
    return [
        rule for rule in entries(policy.at("spec", "rules")) if rule.at("generate", "kind").value == written_kind(kind)
    ]


class Generators:
    """`all_of` gives every object of a kind, and `beside` the written ones in a policy's cluster."""

    def __init__(
        self, all_of: Callable[[str], list[Manifest]], beside: Callable[[Manifest, str], list[Manifest]]
    ) -> None:
        self._all_of, self._beside = all_of, beside
        self._outcomes: dict[FieldRef, Outcomes] = {}

    def objects(self, kind: str, written: list[Manifest]) -> Iterator[tuple[Manifest, Manifest]]:
        """Each generated object of a kind, with its policy. One that is also written out is left to that definition."""
        policies = self._all_of(_CLUSTER_POLICY) if kind not in _INPUT_KINDS else []
        taken = {(each.namespace, each.name) for each in written} if policies else set()
        for policy in policies:
            for rule in generate_rules(policy, kind):
                made = {(each.namespace, each.name): each for some in self._run(rule).values() for each in some or ()}
                for identity, manifest in made.items():
                    if identity not in taken and (manifest.known_kind or manifest.kind) == kind:
                        yield manifest, policy

    def has_run(self, policy: Manifest, kind: str, namespace: str | None) -> bool:
        """Whether all that the policy will make of this kind in this namespace is known."""
        rules = generate_rules(policy, kind) if policy.known_kind == _CLUSTER_POLICY else []
        if not rules or not namespace or self._may_mutate_namespaces():
            return False
        in_own_namespace = all("{{" in str(rule.at("generate", "namespace").value) for rule in rules)
        return in_own_namespace and all(self._run(rule).get(namespace) is not None for rule in rules)

    def _may_mutate_namespaces(self) -> bool:
        """A policy may give a Namespace the label that another one waits for."""
        for policy in self._all_of(_CLUSTER_POLICY):
            rules = entries(policy.at("spec", "rules"))
            if any(rule.at("mutate").value and "Namespace" in str(rule.at("match").value) for rule in rules):
                return True
        in_cel = (policy for kind in (MUTATING_POLICY, *KYVERNO_MUTATING) for policy in self._all_of(kind))
        return any("namespaces" in str(each.at("spec", "matchConstraints", "resourceRules").value) for each in in_cel)

    def _run(self, rule: FieldRef) -> Outcomes:
        # JMESPath is slow to load, and only a project with such rules needs it.
        from kqlint.cluster.apiserver.kyverno.generate import generated_for, is_triggered_by_namespaces

        def look_up(kind: str, name: str, namespace: str | None) -> Fields | None:
            found = (each for each in reversed(self._beside(rule.manifest, kind)) if each.name == name)
            return next((each.data for each in found if each.namespace == namespace), None)

        if rule not in self._outcomes:
            namespaces = self._beside(rule.manifest, "Namespace") if is_triggered_by_namespaces(rule) else []
            self._outcomes[rule] = {each.name: generated_for(rule, each, look_up) for each in namespaces}
        return self._outcomes[rule]
