"""Why pods that have a node get no devices there, or too few of them do."""

from collections.abc import Sequence
from typing import NamedTuple

from kqlint.cluster.apiserver.plugins.device_quota import Allowance
from kqlint.cluster.dra.allocations import MOST_PODS_PER_CLAIM, Allocations
from kqlint.cluster.dra.allocator import Aborted, Allocator, InUse, Undecidable, blocking_taints
from kqlint.cluster.dra.capacity import consumption
from kqlint.cluster.dra.claims import CandidateNode, PodClaims
from kqlint.cluster.dra.inventory import Device, NodeDevices, SelectorFailure
from kqlint.cluster.dra.requests import SELECTOR_HELP, blame_claim
from kqlint.cluster.verdict import Batch
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Message, Reason
from kqlint.kube.taints import show_taint
from kqlint.model.claims import MOST_DEVICES_PER_CLAIM, Claim, Constraint, SubRequest
from kqlint.text.words import listed, plural


class _NodeWithDevices(NamedTuple):
    candidate: CandidateNode
    accessible: NodeDevices


def device_fault(pod: PodClaims, batch: Batch, running: int, opening: Message) -> Reason:
    size_at = batch.size_at[0] if batch.size_at else batch.pod.at("spec", "resourceClaims")
    if pod.allowance and pod.allowance.pods <= running:
        return _over_quota(pod.allowance, size_at, opening)
    if aborted := Allocations(pod.devices).abort(pod):
        reason = _aborted(aborted, opening)
        return reason if running else blame_claim(reason, opening)
    nodes = [
        _NodeWithDevices(candidate, accessible)
        for candidate in pod.nodes
        if (accessible := pod.devices_on(*candidate)) is not None
    ]
    unmet = None if running else _unmet_claim(pod, nodes, batch, opening)
    reason = blame_claim(unmet, opening) if unmet else _too_many_pods(pod, running, size_at, opening)
    return reason.doubted(pod.devices.doubt)


def selector_failure(failure: SelectorFailure, opening: Message) -> Reason:
    return Reason(
        "device-selector-fails",
        opening.because(f"a selector fails on {failure.device.title}, as {failure.message}"),
        failure.selector,
        "allow for devices that lack it, as in `device.attributes['example.com'].?model.orValue('') == 'a100'`",
        (failure.device.at.at("name", label="one such device stops the pod, whatever the others are"),),
    )


def _over_quota(allowed: Allowance, size_at: FieldRef, opening: Message) -> Reason:
    quota = allowed.at.manifest.title
    message = opening.because(
        f"each pod's claims take {allowed.each} of {allowed.key}, and {quota} allows {allowed.hard}"
    )
    related = (allowed.at.at(label=f"at most {allowed.hard}"),)
    return Reason("resource-quota-exceeded", message, size_at, "claim fewer devices, or raise the quota", related)


def _aborted(aborted: Aborted, opening: Message) -> Reason:
    cause = aborted.cause
    if isinstance(cause, SelectorFailure):
        return selector_failure(cause, opening)
    if isinstance(cause, Constraint):
        return _constraint_fault(cause, opening.because("it claims all of a node's devices, and they do not"))
    if isinstance(cause, SubRequest):
        return _claim_too_large(cause, opening)
    message = opening.because("it claims all of a node's devices, and one of that node's pools cannot be used")
    return Reason("no-matching-device", message, cause, "mend the pool's ResourceSlices, or claim a number of devices")


def _claim_too_large(choice: SubRequest, opening: Message) -> Reason:
    message = opening.because(f"one claim can hold {MOST_DEVICES_PER_CLAIM} devices, and its claim asks for more")
    return Reason("too-few-devices", message, _size_field(choice), "ask for fewer, or split the claim in two")


def _constraint_fault(constraint: Constraint, start: Message) -> Reason:
    relation = "each have a different" if constraint.distinct else "all have the same"
    message = start.because(f"{start.cause} {relation} {constraint.attribute}")
    help = "check that the devices publish this attribute, ask for fewer devices, or drop the constraint"
    return Reason("device-constraint-unmet", message, constraint.at, help)


def _too_many_pods(pod: PodClaims, running: int, size_at: FieldRef, opening: Message) -> Reason:
    choices = [choice for claim in pod.claims for choice in claim.choices] or pod.backed.values()
    related = tuple(_size_field(choice).at(label=choice.description) for choice in choices)[:3]
    shared = [claim.shared for claim in pod.claims if claim.shared]
    help = f"run at most {plural(running, 'pod')} at once, ask for fewer devices, or add some"
    if not running:
        cause, help = "its other pods take the devices that it needs", "run fewer pods, or ask for fewer devices"
    elif shared and len(shared) == len(pod.claims) and not pod.backed:
        limit = "allows no more users" if running >= MOST_PODS_PER_CLAIM else "ties them to the nodes of its devices"
        cause, help = f"they share {shared[0].title}, which {limit}", "use a template, so that each pod has a claim"
    else:
        cause = f"the nodes that it can use have devices for {running}, and a pod's devices are all on its own node"
    return Reason("too-few-devices", opening.because(cause), size_at, help, related)


def _unmet_claim(pod: PodClaims, nodes: Sequence[_NodeWithDevices], batch: Batch, opening: Message) -> Reason | None:
    """Blames the smallest part of the pod's claims that no node can meet: a request, a constraint, or the whole."""
    if not nodes or any(_fits(pod, pod.on(node.candidate.pool), [node]) for node in nodes):
        return None
    claims = pod.on(nodes[0].candidate.pool)
    for claim in claims:
        for request in claim.requests:
            if not _fits(pod, [Claim((request,))], nodes):
                first, *others = (_unmet_choice(pod, choice, nodes, opening) for choice in request)
                causes = tuple(each.cause for each in others)
                return first._replace(details=tuple(f"nor does a later choice help: {each}" for each in causes))
        if claim.constraints and _fits(pod, [claim._replace(constraints=())], nodes):
            alone = [each for each in claim.constraints if not _fits(pod, [claim._replace(constraints=(each,))], nodes)]
            if alone or not _fits(pod, [claim], nodes):
                start = opening.because("no node has enough devices for it that")
                return _constraint_fault((alone or claim.constraints)[-1], start)
    first_choices = [request[0] for claim in claims for request in claim.requests]
    wanted = listed(choice.description for choice in first_choices)
    return Reason(
        "too-few-devices",
        opening.because(f"a pod needs {wanted}, and no one node has all of that"),
        batch.pod.at("spec", "resourceClaims") if pod.claims else first_choices[0].at,
        "ask for fewer devices, or spread them over several pods",
        tuple(_size_field(choice).at(label=choice.description) for choice in first_choices[:4]),
    )


def _fits(pod: PodClaims, claims: Sequence[Claim], nodes: Sequence[_NodeWithDevices]) -> bool:
    for node in nodes:
        try:
            if Allocator(claims, pod.classes, node.accessible, InUse(pod.devices.counters)).run() is not None:
                return True
        except (Aborted, Undecidable):
            continue
    return False


def _unmet_choice(pod: PodClaims, choice: SubRequest, nodes: Sequence[_NodeWithDevices], opening: Message) -> Reason:
    """Narrows the devices down as the scheduler does, and blames the step that leaves too few."""
    if (choice.size or 0) > MOST_DEVICES_PER_CLAIM:
        return _claim_too_large(choice, opening)
    start, selectors = opening.because(f"it needs {choice.description}"), pod.classes[choice.class_name]
    devices = list(dict.fromkeys(device for node in nodes for device in node.accessible.devices))
    if not (devices := [each for each in devices if each.passes(selectors) is True]):
        broken = tuple(dict.fromkeys(ref for node in nodes for ref in node.accessible.broken))[:2]
        help = "check that the driver runs on those nodes, and that the pod's nodeSelector or flavor leads to them"
        message = start.because(f"{start.cause}, and none of the nodes that it can use has one")
        return Reason("no-matching-device", message, _field(choice, "deviceClassName"), help, (*broken, *selectors[:1]))
    for selector in choice.selectors:
        before, devices = len(devices), [each for each in devices if each.passes((selector,)) is True]
        if not devices:
            message = start.because(f"{start.cause}, and its selector matches none of the {before} that it can reach")
            return Reason("no-matching-device", message, selector, SELECTOR_HELP)
    example = devices[0]
    if not (devices := [each for each in devices if consumption(choice, each) is not None]):
        asked = listed(f"{size} of {name}" for name, size in (choice.at.at("capacity", "requests").value or {}).items())
        related = (example.at.at("capacity", label=f"what {example.title} can give"),)
        message = start.because(f"{start.cause}, and none can give {asked}")
        return Reason("no-matching-device", message, _field(choice, "capacity"), "ask for less", related)
    return _shortage(choice, set(devices), nodes, start)


def _shortage(choice: SubRequest, suitable: set[Device], nodes: Sequence[_NodeWithDevices], start: Message) -> Reason:
    on_nodes = [(node.candidate.name, [each for each in node.accessible.devices if each in suitable]) for node in nodes]
    name, most = max(on_nodes, key=lambda entry: len(entry[1]))
    if len(most) < (choice.size or 1):
        message = start.because(
            f"{start.cause} on one node, and the most that a node has for it is {len(most)}, on node {name}"
        )
        help = f"ask for at most {len(most)} in each pod, and run more pods"
        return Reason("too-few-devices", message, _size_field(choice), help, (most[0].at.at("name"),))
    tainted = [(device, taint) for device in most for taint in blocking_taints(choice, device)]
    if tainted and len(most) - len(dict(tainted)) < (choice.size or len(most)):
        device, taint = tainted[0]
        message = start.because(
            f"{start.cause}, and does not tolerate the taint {show_taint(taint.value)} of {device.title}"
        )
        help = "add the toleration to the claim's request: the pod's own tolerations do not count for devices"
        return Reason("device-taint-not-tolerated", message, _field(choice, "deviceClassName"), help, (taint,))
    message = start.because(
        f"{start.cause}, and those of node {name} are parts of the same hardware, which cannot give them all at once"
    )
    related = (most[0].at.at("consumesCounters"),)
    return Reason("too-few-devices", message, _size_field(choice), "ask for fewer or smaller devices", related)


def _field(choice: SubRequest, name: str) -> FieldRef:
    """An extended resource's request is one line, with no fields."""
    return choice.at.at(name) if isinstance(choice.at.value, dict) else choice.at


def _size_field(choice: SubRequest) -> FieldRef:
    return _field(choice, "count" if choice.size else "allocationMode")
