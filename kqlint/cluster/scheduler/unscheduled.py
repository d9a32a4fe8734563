"""Pods that the scheduler never sees: those behind a scheduling gate, and those that name their node."""

from kqlint.cluster.scheduler.pod_requirements import PodRequirements, requirements_of
from kqlint.cluster.scheduler.profiles import DEFAULT_PROFILE
from kqlint.cluster.scheduler.selection import node_named
from kqlint.cluster.scheduler.selector_requirements import as_requirements, node_in_terms, node_meets
from kqlint.cluster.scheduler.wording import scheduling_outcome
from kqlint.cluster.verdict import Batch
from kqlint.kube.kinds import KUEUE_GROUP
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Message, Notes, Reason
from kqlint.kube.taints import show_taint
from kqlint.model.nodes import NodePool, NodePools
from kqlint.text.values import Placeholder
from kqlint.text.words import closest, plural, suggesting

_UNNAMED_NODES = Gap("a pod names its node, and the names of the nodes are not in view")


def foreign_scheduling_gate(batch: Batch, who: str) -> Reason | None:
    """A warning for a scheduling gate that is not Kueue's, which stays until something removes it."""
    for index, gate in enumerate(batch.pod.spec.get("schedulingGates") or ()):
        name = gate.get("name", "")
        if not name.startswith(f"{KUEUE_GROUP}/"):
            return Reason(
                "scheduling-gated",
                f"{who} will not be scheduled until something removes the scheduling gate {name}",
                batch.pod.at("spec", "schedulingGates", index, "name"),
                "remove the gate, unless a controller in the cluster lifts it",
                severity="warning",
            )
    return None


def named_node(batch: Batch, who: str, node_pools: NodePools) -> Notes:
    """What happens to pods that set `nodeName`, which only that node's kubelet checks."""
    name, at = batch.pod.spec["nodeName"], batch.pod.at("spec", "nodeName")
    if type(name) is Placeholder:
        return (PLACEHOLDER_GAP,)
    if found := node_named(node_pools, name):
        objection = _kubelet_objection(requirements_of(batch, DEFAULT_PROFILE, node_pools), *found)
        message = Message(
            who, f"skips the scheduler for node {name}, whose kubelet will turn pods away", objection or ""
        )
        help = "replace nodeName with a nodeSelector, so that the scheduler checks the fit"
        return (Reason("node-name-unfit", message, at, help).as_remark(),) if objection else ()
    if any(len(pool.node_names) < pool.size for pool in node_pools.pools):
        return (_UNNAMED_NODES,)
    meant = closest(name, (each for pool in node_pools.pools for each in pool.node_names))
    help = suggesting(meant) if meant else "name a node that exists, or use a nodeSelector"
    message = scheduling_outcome(who, 0, batch.size).because(f"there is no node {name}")
    return (Reason("node-not-found", message, at, help).doubted(node_pools.doubt),)


def _kubelet_objection(needs: PodRequirements, pool: NodePool, index: int) -> str | None:
    pod, terms = needs.batch.pod, needs.batch.pod.required_node_terms
    selected = node_meets(as_requirements(pod.node_selector), pool, index)
    if not selected or (terms and not node_in_terms(terms, pool, index)):
        return "the node does not match their nodeSelector or node affinity"
    if taints := [taint for taint in needs.untolerated_taints(pool) if taint.get("effect") == "NoExecute"]:
        return f"they do not tolerate {show_taint(taints[0])}"
    space = min(needs.space_on(pool), 1) if needs.ports else needs.space_on(pool)
    return f"it has room for {space} of {plural(needs.batch.size, 'pod')}" if space < needs.batch.size else None
