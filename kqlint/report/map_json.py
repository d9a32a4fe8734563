"""`map` as JSON. Fields may be added; none is taken away or changed."""

from kqlint.cluster.kueue.admission.outline import ResourceQuota
from kqlint.engine.map import MapNode, QueueMap
from kqlint.kube.quantity import show_quantity
from kqlint.report.json_format import brief_fields, dumped, explained_fields, name_fields, target_fields
from kqlint.report.style import Paint
from kqlint.text.values import Fields


def render_map_json(queue_map: QueueMap, paint: Paint) -> str:
    ids = {node: number for number, node in enumerate(queue_map.nodes)}
    return dumped(
        {
            "nodes": [_node(node, ids) for node in ids],
            "unread": [brief_fields(finding) for finding in queue_map.unread],
            "notJudged": [{"reason": gap.reason, "count": gap.times, "help": gap.help} for gap in queue_map.not_judged],
            "targets": target_fields(queue_map.targets),
        }
    )


def _node(node: MapNode, ids: dict[MapNode, int]) -> Fields:
    return {
        "id": ids[node],
        "parent": ids[node.parent] if node.parent else None,
        **name_fields(node.name),
        "state": node.state,
        "broken": node.is_broken,
        "flavors": [ids[flavor] for flavor in node.flavors],
        "pools": list(node.pools),
        "quotas": [_quota(quota, node.admits) for quota in node.shares],
        "limits": [_limit(quota) for quota in node.limits],
        "preemption": [each._asdict() for each in node.effects],
        "verdict": explained_fields(node.verdict) if node.verdict else None,
    }


def _quota(quota: ResourceQuota, admits: bool) -> Fields:
    amounts = {"own": quota.own, "lendable": quota.lendable, "borrowable": quota.borrowable}
    amounts["largestJob"] = quota.most if admits else 0
    shown = {name: None if each is None else show_quantity(each, quota.resource) for name, each in amounts.items()}
    return {"flavor": quota.flavor, "resource": quota.resource, **shown}


def _limit(quota: ResourceQuota) -> Fields:
    own, limit = (None if each is None else show_quantity(each, quota.resource) for each in (quota.own, quota.most))
    return {"scheduler": quota.flavor, "resource": quota.resource, "own": own, "limit": limit}
