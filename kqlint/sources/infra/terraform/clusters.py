"""The cluster that a pool names."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from kqlint.sources.infra.declarations import Declaration
from kqlint.sources.infra.terraform.modules import Resource
from kqlint.sources.infra.values import Value


class ClusterResource(NamedTuple):
    """A resource or module call that makes a cluster, and the name that it gives it."""

    name: Value
    arguments: Value


class Readers(NamedTuple):
    """How one cloud's resource types and module sources are read. `names` gives each cluster's name."""

    names: dict[str, Callable[[Value], Value]]
    declarations: dict[str, Callable[[Resource, list[ClusterResource]], Iterable[Declaration]]]


def cluster_of(reference: Value, clusters: list[ClusterResource]) -> ClusterResource:
    """By its name, its id or a module's output. A cluster that is declared elsewhere has no arguments."""
    for cluster in clusters:
        if reference.resource is not None and reference.resource.data is cluster.arguments.data:
            return cluster
    if reference.resource is not None and type(reference.resource.get("name").data) is str:
        reference = reference.resource.get("name")  # the id of a data source
    if isinstance(reference.data, str) and not reference.unknown:
        name = Value(reference.data.rpartition("/")[2], reference.place)
        elsewhere = ClusterResource(name, Value(None, reference.place))
        return next((cluster for cluster in clusters if cluster.name.data == name.data), elsewhere)
    return clusters[0] if len(clusters) == 1 else ClusterResource(reference, Value(None, reference.place))
