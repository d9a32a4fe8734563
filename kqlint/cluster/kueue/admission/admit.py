"""Whether Kueue would ever admit a Workload, and on which flavors."""

from kqlint.cluster.apiserver.plugins.limit_ranges import limit_ranges
from kqlint.cluster.kueue.admission.assignment import Attempt, Bid
from kqlint.cluster.kueue.admission.namespaces import namespace_notes
from kqlint.cluster.kueue.admission.requests import Demand, demand_of
from kqlint.cluster.kueue.admission.resource_bounds import bound_reasons
from kqlint.cluster.kueue.admission.result import Admission, Round
from kqlint.cluster.kueue.admission.retries import MOST_PASSES, settle
from kqlint.cluster.kueue.admission.snapshot import Menu, Offer, Route, route
from kqlint.cluster.kueue_config import kueue_config
from kqlint.cluster.verdict import Assignment
from kqlint.cluster.view import Absent, View
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import Manifest
from kqlint.kube.quantity import UNLIMITED
from kqlint.kube.reasons import PLACEHOLDER_GAP, Gap, Note, Notes, Reason, is_lost, stoppers
from kqlint.kube.unknowns import without_guesses
from kqlint.model.workload import Workload

LENDERS_UNKNOWN = Gap(
    "a workload must borrow from a cohort whose other members are not in view",
    "bring their ClusterQueues in with --context, or add ClusterQueue to `complete` in .kqlint.yaml",
)
TOO_MANY_STEPS = Gap("a workload takes Kueue too many separate decisions to follow")


def admit(workload: Workload, view: View) -> Admission:
    manifest = workload.manifest
    local_queue, (notes, state) = _enter(workload, view)
    cluster_queue = state.queue.manifest if state else None
    if state and local_queue:
        notes += namespace_notes(state.queue, manifest if manifest.namespace else local_queue, view)
    if (notes and is_lost(notes := without_guesses(notes))) or not workload.pod_sets:
        return Admission(notes, (), local_queue, cluster_queue)
    config, ranges = kueue_config(manifest, view), limit_ranges(manifest, view)
    demands = tuple([demand_of(pod_set, ranges, config, view) for pod_set in workload.pod_sets])
    for demand in demands:
        notes += (*demand.notes, *bound_reasons(demand, ranges))
    if not state or (notes and is_lost(notes := without_guesses(notes))):
        return Admission(without_guesses(notes), (), local_queue, cluster_queue)
    bid = Bid(workload, demands, state, config, view, config.gate("TopologyAwareScheduling"))
    decided, rounds = _decide(bid)
    if notes and stoppers(notes):
        return Admission(notes + decided, (), local_queue, cluster_queue)
    return Admission(notes + decided, rounds, local_queue, cluster_queue, _is_elsewhere(bid, rounds), bid)


def admit_without(full: frozenset[str], bid: Bid) -> Admission:
    """The same bid while those flavors are full. A refusal comes without its reason."""
    notes, rounds = _decide(bid._replace(avoid=full))
    return Admission(notes, rounds, elsewhere=_is_elsewhere(bid, rounds))


def _is_elsewhere(bid: Bid, rounds: tuple[Round, ...]) -> bool:
    elsewhere = bid.state.elsewhere
    return bool(elsewhere) and any(
        flavor.name in elsewhere for each in rounds for given in each.assignments for flavor in given.flavors.values()
    )


def _enter(workload: Workload, view: View) -> tuple[Manifest | None, Route]:
    manifest, name = workload.manifest, workload.queue
    if not name:
        message = f"{manifest.title} can never be admitted: it names no LocalQueue"
        help = "set spec.queueName" if manifest.role == "Workload" else f"add the label {QUEUE_NAME}"
        return None, Route((Reason("local-queue-not-found", message, workload.queue_at, help),))
    found = view.find("LocalQueue", name, manifest)
    if isinstance(found, Manifest):
        return found, view.remember(route, found)
    if not isinstance(found, Absent):
        return None, Route((found,))
    place = f" in namespace {manifest.namespace}" if manifest.namespace else ""
    message = (
        f"{manifest.title} {'may' if found.doubt else 'can'} never be admitted: there is no LocalQueue {name}{place}"
    )
    help = "create the LocalQueue, or correct the name"
    return None, Route(found.reasons("local-queue-not-found", message, workload.queue_at, help))


def _decide(bid: Bid) -> tuple[Notes, tuple[Round, ...]]:
    uncovered = _uncovered(bid)
    passes = [] if uncovered else settle(bid, bid.sizes, shrink=True)
    notes: list[Note] = []
    if bid.view.settings.explain and not bid.avoid:
        from kqlint.cluster.kueue.admission.steps import steps

        notes += steps(bid, passes)
    rounds: tuple[Round, ...] = ()
    if passes and passes[-1].fits:
        rounds = _rounds(bid, passes[-1], notes)
    elif not bid.avoid:
        notes += _refused(bid, uncovered, passes)
    return (without_guesses(tuple(notes)) if notes else ()), rounds


def _uncovered(bid: Bid) -> dict[str, Demand]:
    wanted: dict[str, Demand] = {}
    covered = bid.state.menu_of
    for demand in () if bid.config.ignores_undeclared else bid.demands:
        for resource, amount in demand.charge.items():
            if resource not in covered and amount and demand.pod_set.size:
                wanted.setdefault(resource, demand)
    return wanted


def _refused(bid: Bid, uncovered: dict[str, Demand], passes: list[Attempt]) -> Notes:
    from kqlint.cluster.kueue.admission.refusals import refusal
    from kqlint.cluster.kueue.admission.uncovered import uncovered_notes

    if len(passes) >= MOST_PASSES:
        return (TOO_MANY_STEPS,)
    if bid.state.queue.has_unknown_quotas or (passes and passes[0].unserved == ()):
        return (PLACEHOLDER_GAP,)
    if _rests_on_unseen_flavor(bid, passes):
        return ()
    notes = uncovered_notes(bid, uncovered) if uncovered else (refusal(bid, passes),)
    doubt = bid.config.doubt if any(demand.charge != demand.on_node for demand in bid.demands) else ""
    return tuple(note.doubted(doubt) if isinstance(note, Reason) else note for note in notes)


def _rests_on_unseen_flavor(bid: Bid, passes: list[Attempt]) -> bool:
    """Such a flavor may turn away the pod set that used it up, or make the queue one of topology flavors only."""
    trials = [trial for each in passes for trial in each.trials]
    if len(bid.demands) > 1 and any(not trial.offer.flavor and not trial.short for trial in trials):
        return True
    may_be_topology_only = all(each.topological or not each.flavor for menu in bid.state.menus for each in menu.offers)
    return may_be_topology_only and any(each.mismatch and each.mismatch.misfit == "topology only" for each in trials)


def _is_guessed(offer: Offer, menu: Menu) -> bool:
    """Without its Topology, there is no telling whether the pods fit a flavor or go on to another."""
    return not offer.flavor or (offer.topological and not offer.topology and len(menu.offers) > 1)


def _rounds(bid: Bid, first: Attempt, notes: list[Note]) -> tuple[Round, ...]:
    """The admitted copies, or none where that is unknown. What there is to say of them is added to `notes`."""
    copies = bid.workload.copies
    fitted = [(first, copies)]
    if copies > 1:
        from kqlint.cluster.kueue.admission.copies import waves
        from kqlint.cluster.kueue.admission.remarks import copies_left_waiting

        found, failed = waves(bid, first)
        fitted = [*found]
        admitted = sum(wave.copies for wave in found)
        if admitted < copies:
            notes.append(copies_left_waiting(bid, admitted, failed) if failed else TOO_MANY_STEPS)
    for attempt, times in fitted:
        for note in _remarks(bid, attempt, times):
            notes += () if note in notes else (note,)
    offers = (entry for each, _ in fitted for grant in each.grants for entry in grant.offers.items())
    if any(_is_guessed(offer, bid.state.menu_of[name]) for name, offer in offers):
        return ()
    return tuple([Round(_assignments(attempt), times) for attempt, times in fitted])


def _remarks(bid: Bid, fitted: Attempt, copies: int) -> list[Note]:
    notes: list[Note] = list(fitted.layout.notes) if fitted.layout else []
    for grant in () if bid.state.quotas_in_view else fitted.grants:
        for resource, offer in grant.offers.items():
            reach = offer.reach.get(resource)
            if reach is None or reach.own >= UNLIMITED:
                notes.append(PLACEHOLDER_GAP)
            elif reach.borrowing_unknown and (grant.borrows or grant.usage[resource] * copies > reach.own):
                notes.append(LENDERS_UNKNOWN)
    if len(bid.state.menus) > 1 or fitted.sizes != bid.sizes:
        from kqlint.cluster.kueue.admission.remarks import label_conflicts, shrunk

        notes += shrunk(bid, fitted)
        notes += (reason for grant in fitted.grants for reason in label_conflicts(bid, grant))
    return notes


def _assignments(fitted: Attempt) -> tuple[Assignment, ...]:
    return tuple(
        [
            Assignment(
                grant.demand.pod_set,
                grant.size,
                {resource: offer.flavor.manifest for resource, offer in grant.offers.items() if offer.flavor},
                grant.usage,
                grant.borrows,
                fitted.layout.domains(index) if fitted.layout else (),
            )
            for index, grant in enumerate(fitted.grants)
        ]
    )
