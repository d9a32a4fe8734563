"""`diff` as JSON. Fields may be added; none is taken away or changed."""

from kqlint.cluster.kueue.admission.outline import ResourceQuota
from kqlint.engine.diff import Difference, Subject
from kqlint.engine.standing import AdmittedTo
from kqlint.kube.quantity import show_quantity
from kqlint.report.json_format import brief_fields, dumped, name_fields, target_fields
from kqlint.report.style import Paint
from kqlint.text.values import Fields


def render_diff_json(difference: Difference, paint: Paint) -> str:
    verdicts = [
        _about(each.subject, each.contexts)
        | {"direction": each.direction, "before": each.before, "after": each.after}
        | {"reasons": [brief_fields(reason) for reason in each.reasons]}
        for each in difference.verdicts
    ]
    moves = [
        _about(each.subject, each.contexts) | {"before": _admission(each.before), "after": _admission(each.after)}
        for each in difference.moves
    ]
    quotas = [
        _about(each.subject, each.contexts)
        | {"flavor": each.after.flavor, "resource": each.after.resource}
        | {"before": _quota(each.before), "after": _quota(each.after)}
        for each in difference.quotas
    ]
    policies = [
        _about(each.subject, each.contexts)
        | {"setting": each.setting, "before": each.before, "after": each.after, "effect": each.effect}
        for each in difference.policies
    ]
    references = [
        _about(each.subject, each.contexts)
        | {"deleted": name_fields(each.deleted), "deletedFrom": each.deleted_from, "help": each.help}
        for each in difference.deleted_references
    ]
    edits = [
        _about(each.subject, each.contexts)
        | {"field": each.field, "changed": each.changed, "proviso": each.proviso or None}
        for each in difference.immutable_edits
    ]
    return dumped(
        {
            "revision": difference.revision,
            "commit": difference.commit,
            "worse": difference.is_worse,
            "verdicts": verdicts,
            "moves": moves,
            "quotas": quotas,
            "preemption": policies,
            "deletedReferences": references,
            "immutableEdits": edits,
            "fileFaults": [brief_fields(finding) for finding in difference.file_faults],
            "notJudged": [
                {"reason": gap.reason, "count": gap.times, "help": gap.help} for gap in difference.not_judged
            ],
            "summary": {"objects": difference.objects, "added": difference.added, "removed": difference.removed},
            "targets": target_fields(difference.targets),
        }
    )


def _about(subject: Subject, contexts: tuple[str, ...]) -> Fields:
    return {"object": name_fields(subject.object), "file": subject.file, "line": subject.line, "contexts": contexts}


def _admission(admission: AdmittedTo) -> Fields:
    flavors: dict[str, list[str]] = {}
    for pod_set, flavor in admission.flavors:
        flavors.setdefault(pod_set, []).append(flavor)
    return {"clusterQueue": admission.cluster_queue, "flavors": flavors, "borrows": admission.borrows}


def _quota(quota: ResourceQuota) -> Fields:
    amounts = {"guaranteed": quota.own, "reachable": quota.most}
    return {name: None if each is None else show_quantity(each, quota.resource) for name, each in amounts.items()}
