"""JobSet's and LeaderWorkerSet's exclusive placement: each group of pods alone in one domain of a node label.

The operators do it with pod affinities for each group. The scheduler is asked two questions instead, whatever the
number of groups: whether one domain holds a whole group, and whether there is a domain for every group.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kqlint.cluster.scheduler.schedule import Placement, schedule
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Gap, Message, Reason, is_unsure, stoppers
from kqlint.model.jobs.job import Job
from kqlint.text.words import plural

if TYPE_CHECKING:
    from kqlint.model.jobs.placement import ExclusiveGroups

_MARK = {"exclusive-placement": "member"}


def with_exclusive_placement(placement: Placement, batches: Sequence[Batch], job: Job, view: View) -> Placement:
    """`placement` is that of the batches without it. A pod set that Kueue has spread over domains is left as it is."""
    if stoppers(placement.notes) or is_unsure(placement.notes):
        return placement
    parts = Counter(batch.name for batch in batches)
    whole = {batch.name: batch for batch in batches if parts[batch.name] == 1}
    present = [each for each in job.exclusive if all(name in whole for name, size in each.members if size)]
    members = {name for each in present for name, _ in each.members}
    others = sum(batch.size for batch in batches if batch.name not in members)
    leaders: dict[str, list[Batch]] = {}
    for each in present:
        group = [whole[name]._replace(size=size) for name, size in each.members if size]
        count = min(each.groups, whole[group[0].name].size // group[0].size)
        rivals = leaders.setdefault(each.key_at.value, [])
        rivals.append(group[0]._replace(size=count))
        for asked, field in ((group, "podAffinity"), (rivals, "podAntiAffinity")):
            trial = schedule([_with_term(batch, field, each.key_at) for batch in asked], view)
            failures = stoppers(trial.notes)
            if failures:
                wanted = sum(batch.size for batch in asked)
                explain = _group_does_not_fit if asked is group else _too_few_domains
                reason = explain(each, trial.running, wanted).doubted(failures[0].doubt)
                return placement._replace(running=others + trial.running, notes=(reason,))
            gaps = tuple(note for note in trial.notes if isinstance(note, Gap))
            if gaps:
                return placement._replace(notes=placement.notes + gaps)
    return placement


def _with_term(batch: Batch, field: str, key_at: FieldRef) -> Batch:
    term = {"labelSelector": {"matchLabels": _MARK}, "topologyKey": key_at.value}
    own = batch.pod.spec.get("affinity") or {}
    affinity = {"nodeAffinity": own["nodeAffinity"]} if "nodeAffinity" in own else {}
    affinity[field] = {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
    return batch._replace(pod=batch.pod.with_labels(_MARK).with_spec(affinity=affinity))


def _group_does_not_fit(groups: ExclusiveGroups, running: int, wanted: int) -> Reason:
    key = groups.key_at.value
    why = f"the {plural(wanted, 'pod')} of a {groups.noun} must share one {key}, and none holds more than {running}"
    help = f"name a wider level of the topology, or make each {groups.noun} smaller"
    if not running:
        why, help = f"no node that suits its pods has the label {key}", "name a label that the nodes have"
    return _unmet(groups, running, why, help)


def _too_few_domains(groups: ExclusiveGroups, running: int, wanted: int) -> Reason:
    key = groups.key_at.value
    why = f"each of its {plural(wanted, groups.noun)} needs a {key} to itself, and only {running} can have one"
    return _unmet(groups, running, why, f"use at most {plural(running, groups.noun)}, or name a narrower level")


def _unmet(groups: ExclusiveGroups, running: int, why: str, help: str) -> Reason:
    effect = "will never run all of its pods" if running else "will have its pods pending for ever"
    return Reason("exclusive-topology-unmet", Message(groups.key_at.manifest.title, effect, why), groups.key_at, help)
