"""The verdict on one of Kueue's objects, or on a declared pool, once the API server has accepted it."""

from kqlint.cluster.kueue.admission.queues import judge_queue
from kqlint.cluster.pipeline.queue_nodes import pool_remarks, queue_node_remarks
from kqlint.cluster.verdict import Verdict
from kqlint.cluster.view import View
from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Notes


def judge_queue_or_pool(manifest: Manifest, view: View) -> tuple[Verdict, Notes]:
    """With what there is to say of its nodes."""
    if manifest.group == KUEUE_GROUP:
        return judge_queue(manifest, view), queue_node_remarks(manifest, view)
    return Verdict(manifest, "ok"), pool_remarks(manifest, view)
