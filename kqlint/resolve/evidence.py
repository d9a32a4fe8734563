"""Signs that the project manages a name which resolves nowhere, so that its absence is a fault."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.resolve.index import Index, by_namespace, known_namespace, may_be_in
from kqlint.resolve.references import references
from kqlint.resolve.similar_names import SimilarNames
from kqlint.resolve.source_locations import SourceLocation
from kqlint.text.near_miss import adds_one_word, is_near_miss, likeness_of
from kqlint.text.values import Placeholder
from kqlint.text.words import listed, suggesting

T = TypeVar("T")

_PARTS_OF_A_QUEUE = ("ResourceFlavor", "AdmissionCheck", "Topology")


class Wanted(NamedTuple):
    """A name that was looked for, from `location`, in `namespace` (None: any)."""

    kind: str
    name: str
    namespace: str | None
    location: SourceLocation


class Evidence(NamedTuple):
    nearness: int
    help: str
    related: tuple[FieldRef, ...] = ()
    is_slip: bool = False


def find_evidence(wanted: Wanted, referrer: Manifest, index: Index) -> list[Evidence]:
    """The strongest first."""
    found = [*_near_misses(wanted, index)]
    if wanted.kind == "LocalQueue":
        found = [*_cluster_queue_named(wanted, index), *_other_namespaces(wanted, referrer, index), *found]
        found += _other_local_queues(wanted, index)
    elif wanted.kind in _PARTS_OF_A_QUEUE:
        found += _other_references(wanted, referrer, index)
    return found


def most_alike(wanted: Wanted, index: Index) -> tuple[FieldRef, ...]:
    """The definition that most likely had the name before it was renamed."""
    definitions = _literal(wanted.kind, wanted.namespace, index)
    ranked = sorted(definitions, key=lambda each: likeness_of(wanted.name, each.name), reverse=True)
    return tuple(each.at("metadata", "name", label=f"the {each.kind} whose name is most alike") for each in ranked[:1])


def _remembered(location: SourceLocation, key: Hashable, work: Callable[[], T]) -> T:
    """For what many missing names share. `work` may read only what `Index.names` allows."""
    if key not in location.memory:
        location.memory[key] = work()
    result: T = location.memory[key]
    return result


def _pointing_at(definition: Manifest, label: str, help: str, wanted: Wanted, index: Index) -> Evidence:
    return Evidence(
        index.nearness(wanted.location, definition), help, (definition.at("metadata", "name", label=label),)
    )


def _literal(kind: str, namespace: str | None, index: Index) -> list[Manifest]:
    """The definitions whose names are not placeholders."""
    return [
        definition
        for name, named in index.names(kind).items()
        if type(name) is not Placeholder
        for definition in named
        if may_be_in(definition, namespace)
    ]


def _near_misses(wanted: Wanted, index: Index) -> Iterator[Evidence]:
    defined = index.names(wanted.kind)
    literal = (name for name in defined if type(name) is not Placeholder)

    def like(resembles: Callable[[str, str], bool], among: Iterable[str]) -> dict[Manifest, str]:
        names = (name for name in among if resembles(wanted.name, name))
        return {each: name for name in names for each in defined[name] if may_be_in(each, wanted.namespace)}

    names = _remembered(index.top, (SimilarNames, wanted.kind), lambda: SimilarNames(literal))
    similar = like(is_near_miss, names.candidates(wanted.name))
    if not similar and wanted.kind in _PARTS_OF_A_QUEUE:
        similar = {
            each: name
            for each, name in (like(adds_one_word, names.all) | like(_repeats_one_character, names.all)).items()
            if not _is_used(each, index)
        }
    for definition in index.nearest(wanted.location, [*similar])[:1]:
        label = f"a {definition.kind} with a similar name"
        yield _pointing_at(definition, label, suggesting(similar[definition], quoted=True), wanted, index)._replace(
            is_slip=True
        )


def _repeats_one_character(name: str, defined: str) -> bool:
    """As `a1000` does for `a100`."""
    return any(name == defined[: end + 1] + defined[end:] for end in range(len(defined)))


def _is_used(definition: Manifest, index: Index) -> bool:
    users = ("ResourceFlavor",) if definition.kind == "Topology" else ("ClusterQueue", "Cohort")
    return any(
        (definition.kind, definition.name) in references(user)
        for kind in users
        for named in index.definitions(kind).values()
        for user in named
    )


def _cluster_queue_named(wanted: Wanted, index: Index) -> Iterator[Evidence]:
    for queue in index.nearest(wanted.location, index.names("ClusterQueue").get(wanted.name, ()))[:1]:
        local = [each for each in index.all_of("LocalQueue") if may_be_in(each, wanted.namespace)]
        leading = sorted({f"`{each.name}`" for each in local if _leads_to(each, wanted.name)})
        advice = f"use {listed(leading, 'or')}" if leading else "add a LocalQueue that points at it"
        help = f"the label takes the name of a LocalQueue, and `{wanted.name}` is a ClusterQueue: {advice}"
        yield _pointing_at(queue, "this is a ClusterQueue", help, wanted, index)


def _leads_to(local_queue: Manifest, cluster_queue: str) -> bool:
    return type(local_queue.name) is not Placeholder and local_queue.spec.get("clusterQueue") == cluster_queue


def _nearest_of_ours(definitions: Sequence[Manifest], wanted: Wanted, index: Index) -> Sequence[Manifest]:
    """The nearest, leaving out those of another example, which say nothing about this one."""
    ours = [each for each in definitions if not index.are_separate_examples(wanted.location, index.location(each))]
    return index.nearest(wanted.location, ours)


def _other_namespaces(wanted: Wanted, referrer: Manifest, index: Index) -> Iterator[Evidence]:
    def namesakes() -> tuple[Sequence[Manifest], str]:
        found = _nearest_of_ours(index.names("LocalQueue").get(wanted.name, ()), wanted, index)
        return found, listed(sorted({str(each.namespace) for each in found}), "or")

    elsewhere, spaces = _remembered(wanted.location, (_other_namespaces, wanted.name), namesakes)
    if elsewhere:
        help = f"a LocalQueue serves only its own namespace: add one to {wanted.namespace}, or run this in {spaces}"
        evidence = _pointing_at(elsewhere[0], f"this one is in namespace {elsewhere[0].namespace}", help, wanted, index)
        if wanted.location.cluster:
            # The namespace is often set by the release, far from the job.
            namespace = referrer.at("metadata", "namespace", label="the job's namespace")
            theirs = elsewhere[0].at("metadata", "namespace", label=evidence.related[0].label)
            evidence = evidence._replace(related=(namespace, theirs))
        yield evidence


def _other_local_queues(wanted: Wanted, index: Index) -> Iterator[Evidence]:
    if wanted.namespace is None:
        return

    def in_namespace() -> tuple[Sequence[Manifest], str]:
        queues = _remembered(index.top, by_namespace, lambda: by_namespace(_literal("LocalQueue", None, index)))
        others = [each for each in queues.get(wanted.namespace, ()) if known_namespace(each)]
        found = _nearest_of_ours(others, wanted, index)
        return found, listed(sorted({f"`{each.name}`" for each in found}), "or")

    nearest, names = _remembered(wanted.location, (_other_local_queues, wanted.namespace), in_namespace)
    if nearest:
        help = f"use {names}, or add a LocalQueue `{wanted.name}` to namespace {wanted.namespace}"
        yield _pointing_at(nearest[0], f"a LocalQueue that namespace {wanted.namespace} has", help, wanted, index)


def _other_references(wanted: Wanted, referrer: Manifest, index: Index) -> Iterator[Evidence]:
    beside = [
        definition
        for kind, name in references(referrer)
        for definition in index.names(kind).get(name, ())
        if wanted.location.is_beside(index.location(definition))
    ]
    for definition in index.nearest(wanted.location, beside)[:1]:
        help = f"add the {wanted.kind} `{wanted.name}`, or take the name out"
        yield Evidence(index.nearness(wanted.location, definition), help)
