"""The settings with which Kueue refuses to start."""

from collections.abc import Iterator

from kqlint.cluster.kueue.validation.configuration_devices import mapping_faults
from kqlint.cluster.kueue.validation.configuration_features import gate_faults
from kqlint.cluster.kueue.validation.configuration_servers import server_faults
from kqlint.kube.kinds import known_kind
from kqlint.kube.labels import NAMESPACE_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import check_label_selector, check_unique, refusal
from kqlint.kube.names import label_value_fault
from kqlint.kube.reasons import Reason
from kqlint.kube.selectors import selects
from kqlint.kube.target import Target, show_version
from kqlint.model import release_changes as changes
from kqlint.model.configuration import (
    BUILT_ON_PODS,
    PREEMPTION_STRATEGIES,
    KueueConfig,
    is_switched_on,
    read_configuration,
)
from kqlint.model.jobs.job import entries, number_at
from kqlint.text.values import KeyPath, Placeholder
from kqlint.text.words import closest, listed, suggesting

_RULE = "invalid-configuration"
_SPARK, _SPARK_GATE = "sparkoperator.k8s.io/sparkapplication", "SparkApplicationIntegration"
_NEVER_NEGATIVE: tuple[KeyPath, ...] = (
    ("multiKueue", "gcInterval"),
    ("multiKueue", "workerLostTimeout"),
    ("admissionFairSharing", "usageHalfLifeTime"),
    ("objectRetentionPolicies", "workloads", "afterFinished"),
    ("objectRetentionPolicies", "workloads", "afterDeactivatedByKueue"),
)
_BACKOFFS = ("backoffLimitCount", "backoffBaseSeconds", "backoffMaxSeconds")


def check_configuration(manifest: Manifest, target: Target) -> Iterator[Reason]:
    config, root = read_configuration(manifest, target), manifest.at()
    guess = "" if config.release.exact else f"kqlint does not know all that Kueue {target.kueue_release} takes"
    for reason in (
        *gate_faults(root, config),
        *_integration_names(root, config),
        *_gated_integrations(root, config, target),
        *_integrations_without_pods(root, config),
    ):
        yield reason.doubted(target.kueue_doubt or guess)
    yield from _integrations(root.at("integrations"))
    yield from _namespaces(root.at("managedJobsNamespaceSelector"), config)
    yield from _resources(root.at("resources"), config)
    yield from _fair_sharing(root)
    yield from _multikueue(root.at("multiKueue"))
    yield from server_faults(root)
    if is_switched_on(manifest, "waitForPodsReady"):
        yield from _pods_ready(root.at("waitForPodsReady"))
    for path in _NEVER_NEGATIVE:
        yield from _not_negative(root.at(*path))


def _not_negative(at: FieldRef) -> Iterator[Reason]:
    if str(at.value).startswith("-") and not _is_zero(at.value):
        yield refusal(_RULE, at, f"{at.path[-1]} is negative", "make it 0 or more")


def _is_zero(duration: object) -> bool:
    return type(duration) is not Placeholder and not any(digit in str(duration) for digit in "123456789")


def _one_of(at: FieldRef, choices: tuple[str, ...], what: str) -> Iterator[Reason]:
    if at.value is not None and at.value not in choices:
        meant = closest(at.value, choices) or next((each for each in choices if each.endswith(f"/{at.value}")), None)
        help = suggesting(meant) if meant else f"use {listed(choices, 'or', len(choices))}"
        yield refusal(_RULE, at, f"{at.value!r} is no {what}", help)


def _integration_names(root: FieldRef, config: KueueConfig) -> Iterator[Reason]:
    for entry in entries(root.at("integrations", "frameworks")):
        yield from _one_of(entry, config.release.integrations, f"integration of Kueue {show_version(config.version)}")


def _gated_integrations(root: FieldRef, config: KueueConfig, target: Target) -> Iterator[Reason]:
    for entry in entries(root.at("integrations", "frameworks")):
        if (
            entry.value == _SPARK
            and _SPARK_GATE in config.release.feature_gates
            and not config.feature_enabled(_SPARK_GATE)
        ):
            why, help = f"the Spark integration needs the feature gate {_SPARK_GATE}", "turn it on under featureGates"
            # Kueue takes its gates from the Configuration or from its command line, never from both.
            doubt = "" if config.feature_gates or target.stock else "the gate may be on Kueue's command line"
            yield refusal(_RULE, entry, why, help).doubted(doubt)


def _integrations_without_pods(root: FieldRef, config: KueueConfig) -> Iterator[Reason]:
    if config.has(changes.POD_INTEGRATION_IMPLIED) or "pod" in config.frameworks:
        return
    for entry in entries(root.at("integrations", "frameworks")):
        if entry.value in BUILT_ON_PODS:
            why = f"in Kueue {show_version(config.version)} the integration {entry.value} needs the integration pod"
            yield refusal(_RULE, entry, why, "add `pod` to integrations.frameworks")
            return


def _integrations(integrations: FieldRef) -> Iterator[Reason]:
    external = list(entries(integrations.at("externalFrameworks")))
    yield from check_unique("integration", [*entries(integrations.at("frameworks")), *external])
    yield from _external_kinds(external, integrations.at("frameworks"))


def _external_kinds(external: list[FieldRef], frameworks: FieldRef) -> Iterator[Reason]:
    for entry in external:
        if type(entry.value) is not str:
            continue
        if entry.value.count(".") < 2:
            yield refusal(_RULE, entry, f"{entry.value!r} names no kind in full", "write it as Kind.version.group")
            continue
        kind, _, group = entry.value.split(".", 2)
        if known_kind(group, kind) and (own := f"{group}/{kind.lower()}") in (frameworks.value or ("batch/job",)):
            yield refusal(_RULE, entry, f"{kind} is not external: the integration {own} is on", "remove the entry")


def _namespaces(selector: FieldRef, config: KueueConfig) -> Iterator[Reason]:
    faults = list(check_label_selector(selector))
    yield from faults
    own = dict.fromkeys(("kube-system", config.namespace))
    matched = [name for name in own if type(name) is str and selects(selector.value, {NAMESPACE_NAME: name})]
    if matched and not faults and Placeholder not in map(type, _selector_values(selector)):
        help = f"add a matchExpressions entry: {NAMESPACE_NAME} NotIn [{', '.join(own)}]"
        yield refusal(_RULE, selector, f"managedJobsNamespaceSelector may not match {listed(matched, 'or')}", help)


def _selector_values(selector: FieldRef) -> Iterator[object]:
    yield from (selector.at("matchLabels").value or {}).values()
    for expression in entries(selector.at("matchExpressions")):
        yield from expression.at("values").value or ()


def _resources(resources: FieldRef, config: KueueConfig) -> Iterator[Reason]:
    transformations = list(entries(resources.at("transformations")))
    yield from check_unique("transformation input", (each.at("input") for each in transformations))
    for each in transformations:
        yield from _one_of(each.at("strategy"), ("Retain", "Replace"), "transformation strategy")
    strategy = resources.at("quotaCheckStrategy")
    if config.feature_enabled("QuotaCheckStrategy"):
        yield from _one_of(strategy, ("BlockUndeclared", "IgnoreUndeclared"), "quota check strategy")
    if config.ignores_undeclared and config.excluded_prefixes:
        why, excluded = "IgnoreUndeclared takes no excludeResourcePrefixes", resources.at("excludeResourcePrefixes")
        yield refusal(_RULE, excluded, why, "remove the prefixes: what no queue covers is ignored anyway", strategy)
    yield from mapping_faults(resources.at("deviceClassMappings"), config)


def _fair_sharing(root: FieldRef) -> Iterator[Reason]:
    strategies = root.at("fairSharing", "preemptionStrategies")
    given, is_newer = tuple(strategies.value or ()), not root.manifest.api_version.endswith("v1beta1")
    allowed = (PREEMPTION_STRATEGIES, PREEMPTION_STRATEGIES[:1], PREEMPTION_STRATEGIES[1:])
    if is_switched_on(root.manifest, "fairSharing") and given not in allowed and (given or is_newer):
        why = "fair sharing needs one preemption strategy, or both in their usual order"
        at = next((each for each in entries(strategies) if each.value not in PREEMPTION_STRATEGIES), strategies)
        yield refusal(_RULE, at, why, f"write preemptionStrategies: [{', '.join(PREEMPTION_STRATEGIES)}]")
    admission = root.at("admissionFairSharing")
    interval = admission.at("usageSamplingInterval")
    yield from _not_negative(interval)
    for resource in admission.at("resourceWeights").value or ():
        yield from _not_negative(admission.at("resourceWeights", resource))


def _multikueue(multikueue: FieldRef) -> Iterator[Reason]:
    origin, incremental = multikueue.at("origin"), multikueue.at("incrementalDispatcherConfig")
    if origin.value and (fault := label_value_fault(origin.value)):
        yield refusal(_RULE, origin, f"the origin {origin.value!r} {fault}", "use a valid label value")
    dispatcher = multikueue.at("dispatcherName")
    if incremental.value is not None and not str(dispatcher.value).endswith("multikueue-dispatcher-incremental"):
        why = "incrementalDispatcherConfig needs the incremental dispatcher"
        yield refusal(_RULE, incremental, why, "remove it, or set dispatcherName", dispatcher)
    if number_at(step := incremental.at("stepSize")) < 1:
        yield refusal(_RULE, step, "stepSize is below 1", "make it 1 or more")
    external = [each.at("name") for each in entries(multikueue.at("externalFrameworks"))]
    yield from check_unique("external framework", external)
    yield from _external_kinds(external, multikueue.manifest.at("integrations", "frameworks"))


def _pods_ready(section: FieldRef) -> Iterator[Reason]:
    requeuing = section.at("requeuingStrategy")
    for at in (section.at("timeout"), section.at("recoveryTimeout"), *map(requeuing.at, _BACKOFFS)):
        yield from _not_negative(at)
    yield from _one_of(requeuing.at("timestamp"), ("Creation", "Eviction"), "requeuing timestamp")
