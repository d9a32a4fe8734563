"""Which scheduler takes a pod, and what its profile changes about the usual checks."""

from typing import NamedTuple

from kqlint.cluster.view import Absent, View
from kqlint.kube.kinds import VOLCANO_JOB
from kqlint.kube.manifest import FieldRef, Manifest, once_per_manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Gap, Message, Notes, Reason
from kqlint.text.values import Fields, KeyPath, dig
from kqlint.text.words import closest, listed, suggesting

DEFAULT_SCHEDULER = "default-scheduler"

_WELL_KNOWN = (DEFAULT_SCHEDULER, "volcano", "yunikorn", "kai-scheduler", "runai-scheduler", "koord-scheduler")
_FILTERS = (
    "DynamicResources",
    "InterPodAffinity",
    "NodeAffinity",
    "NodePorts",
    "NodeResourcesFit",
    "NodeUnschedulable",
    "PodTopologySpread",
    "TaintToleration",
)
_ADDED_TERMS = ("addedAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
_OTHER_SCHEDULER = Gap("pods of a scheduler other than kube-scheduler were not fitted to nodes")


class Profile(NamedTuple):
    """What a scheduler profile changes.

    `disabled` are the filter plugins that it turns off, and `ignored` the resources and resource domains that
    NodeResourcesFit skips. `added_terms` is node affinity that it gives every pod. It `packs` under the MostAllocated
    strategy.
    """

    disabled: frozenset[str] = frozenset()
    ignored: frozenset[str] = frozenset()
    added_terms: FieldRef | None = None
    packs: bool = False


DEFAULT_PROFILE = Profile()


def find_profile(pod: Pod, view: View) -> Profile | Notes:
    """The profile that schedules the pod, or why there is none to judge it by."""
    name = pod.spec.get("schedulerName") or DEFAULT_SCHEDULER
    if name == DEFAULT_SCHEDULER:
        configuration = view.peek("Scheduler", name, pod.owner)
        return _profiles(configuration).get(name, DEFAULT_PROFILE) if configuration else DEFAULT_PROFILE
    is_own_scheduler = name == "volcano" and pod.owner.known_kind == VOLCANO_JOB
    if (is_own_scheduler or name in view.settings.gang_schedulers) and not view.peek("Scheduler", name, pod.owner):
        # These schedulers filter nodes with kube-scheduler's own plugins.
        return DEFAULT_PROFILE
    found = view.find("Scheduler", name, pod.owner)
    if isinstance(found, Manifest):
        return _profiles(found).get(name, (_OTHER_SCHEDULER,))
    meant = DEFAULT_SCHEDULER if name in ("default", "kube-scheduler") else closest(name, _WELL_KNOWN)
    if isinstance(found, Absent):
        return _not_found(pod, name, found, meant, view)
    return (found,)


def _not_found(pod: Pod, name: str, absent: Absent, meant: str | None, view: View) -> tuple[Reason, ...]:
    configurations = view.every("KubeSchedulerConfiguration", pod.owner).items
    known = sorted({DEFAULT_SCHEDULER, *(each for found in configurations for each in _profiles(found))})
    meant = closest(name, known) or meant
    return absent.reasons(
        "scheduler-not-found",
        Message(pod.owner.title, "will stay Pending with no event", f"no scheduler is named {name}"),
        pod.at("spec", "schedulerName"),
        suggesting(meant) if meant else f"install that scheduler, or use {listed(known, 'or')}",
    )


@once_per_manifest
def _profiles(configuration: Manifest) -> dict[str, Profile]:
    return {
        str(fields.get("schedulerName") or DEFAULT_SCHEDULER): _read_profile(configuration.at("profiles", index))
        for index, fields in _entries(configuration.at("profiles"))
    }


def _read_profile(profile: FieldRef) -> Profile:
    arguments = {
        str(fields.get("name")): profile.at("pluginConfig", index, "args")
        for index, fields in _entries(profile.at("pluginConfig"))
    }
    fit = arguments["NodeResourcesFit"].value if "NodeResourcesFit" in arguments else None
    ignored = [dig(fit, field) for field in ("ignoredResources", "ignoredResourceGroups")]
    terms = arguments["NodeAffinity"].at(*_ADDED_TERMS) if "NodeAffinity" in arguments else None
    return Profile(
        frozenset(plugin for plugin in _FILTERS if not _runs(plugin, profile)),
        frozenset(str(name) for names in ignored if isinstance(names, list) for name in names),
        terms if terms and _are_terms(terms) else None,
        dig(fit, "scoringStrategy", "type") == "MostAllocated",
    )


def _runs(plugin: str, profile: FieldRef) -> bool:
    """The filter point overrides multiPoint, and within a point `enabled` overrides `disabled`."""

    def names(*path: str) -> list[object]:
        return [fields.get("name") for _, fields in _entries(profile.at("plugins", *path))]

    for point in ("filter", "multiPoint"):
        if plugin in names(point, "enabled"):
            return True
        if any(name in (plugin, "*") for name in names(point, "disabled")):
            return False
    return True


def _are_terms(terms: FieldRef) -> bool:
    """Whether the value is a well-formed list of node selector terms. No schema has checked it."""
    lists = [(index, field) for index, term in _entries(terms) for field in term]
    paths: list[KeyPath] = [(*path, index) for path in lists for index, _ in _entries(terms.at(*path))]
    return (
        bool(paths)
        and len(_entries(terms)) == len(terms.value)
        and all(_is_list_of(dict, terms.at(*path).value) for path in lists)
        and all(isinstance(terms.at(*path, "key").value, str) for path in paths)
        and all(_is_list_of(str, terms.at(*path, "values").value or []) for path in paths)
    )


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _entries(ref: FieldRef) -> list[tuple[int, Fields]]:
    items = ref.value
    return [(i, item) for i, item in enumerate(items) if isinstance(item, dict)] if isinstance(items, list) else []
