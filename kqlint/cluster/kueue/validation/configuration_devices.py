"""What Kueue refuses in its Configuration's `deviceClassMappings`."""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef
from kqlint.kube.metadata import check_unique, refusal
from kqlint.kube.names import qualified_name_fault
from kqlint.kube.reasons import Reason
from kqlint.model.configuration import KueueConfig
from kqlint.model.jobs.job import entries

_RULE = "invalid-configuration"
_MOST_MAPPINGS = 16
_MOST_CLASSES = 8
_SOURCE_GATES = {
    "counter": "KueueDRAIntegrationPartitionableDevices",
    "capacity": "KueueDRAIntegrationConsumableCapacity",
}


def mapping_faults(listed: FieldRef, config: KueueConfig) -> Iterator[Reason]:
    mappings = list(entries(listed))
    if len(mappings) > _MOST_MAPPINGS:
        why = f"it has {len(mappings)} device class mappings, and at most {_MOST_MAPPINGS} are allowed"
        yield refusal(_RULE, listed, why, "map several classes to one name")
    yield from check_unique("mapping", (each.at("name") for each in mappings))
    # A class may be mapped once for each of its counters.
    by_counter: dict[str | None, list[FieldRef]] = {}
    for mapping in mappings:
        classes = list(entries(mapping.at("deviceClassNames")))
        by_counter.setdefault(mapping.at("sources", 0, "counter", "name").value, []).extend(classes)
        for name in (mapping.at("name"), *classes):
            if fault := qualified_name_fault(name.value or ""):
                yield refusal(_RULE, name, f"the name {name.value or ''!r} {fault}", "write it as in example.com/gpu")
        if not 1 <= len(classes) <= _MOST_CLASSES:
            why = f"a mapping has {len(classes)} device classes, and takes 1 to {_MOST_CLASSES}"
            yield refusal(_RULE, mapping.at("deviceClassNames"), why, "change the list of classes")
        yield from _source_faults(mapping.at("sources"), config)
    for counter, classes in by_counter.items():
        yield from check_unique("device class", [*(by_counter.get(None, ()) if counter else ()), *classes])


def _source_faults(sources: FieldRef, config: KueueConfig) -> Iterator[Reason]:
    kinds = {kind for source in sources.value or () for kind in source}
    if len(kinds) > 1 or not all(sources.value or ()):
        why = "a mapping's sources must all be counters, or all be capacities"
        yield refusal(_RULE, sources, why, "give each source one `counter`, or each one `capacity`")
    for kind in sorted(kinds):
        if not config.feature_enabled(gate := _SOURCE_GATES[kind]):
            yield refusal(_RULE, sources, f"a {kind} source needs the feature gate {gate}", "turn the gate on")
