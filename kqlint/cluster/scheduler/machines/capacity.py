"""A pod that is too large for every machine that its selector names."""

from collections.abc import Mapping, Sequence

from kqlint.cluster.scheduler.machines.named import gpu_models, named_machines, profile_fault
from kqlint.cluster.scheduler.pool_faults import RESERVATION_VARIES
from kqlint.cluster.scheduler.selected_labels import SelectedLabel, single_values
from kqlint.cluster.scheduler.wording import show_amount
from kqlint.kube import node_labels as keys
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import UNLIMITED, show_quantity
from kqlint.kube.reasons import Message, Reason
from kqlint.kube.requests import Amounts, pod_total, request_field
from kqlint.model.gpu_sharing import GpuSetup
from kqlint.model.machines import (
    DEVICES,
    GPU,
    MIG_PREFIX,
    PLATFORMS,
    Catalog,
    Machine,
    cloud_of,
    mig_slices,
    takes_attached_gpus,
)
from kqlint.model.pools.gpus import advertised_gpus
from kqlint.model.pools.reservation import allocatable

_RESERVED = ("cpu", "memory")


def capacity_fault(
    pod: Pod, labels: Sequence[SelectedLabel], opening: Message, catalog: Catalog, setup: GpuSetup
) -> Reason | None:
    machines, naming = named_machines(labels, catalog)
    requests = {name: amount for name, amount in pod_total(pod.spec).items() if amount > 0}
    for resource in requests:
        if resource.startswith(MIG_PREFIX):
            asked = SelectedLabel(resource, (), request_field(pod, resource))
            fault = profile_fault(
                resource.removeprefix(MIG_PREFIX), gpu_models(labels, machines), opening, asked, naming
            )
            if fault:
                return fault
    if not machines:
        return None
    selector = {key: label.values[0] for key, label in single_values(labels).items()}
    ceilings = [(machine, _ceiling(machine, requests, selector, setup)) for machine in machines]
    fitting = [(machine, ceiling) for machine, ceiling in ceilings if not _short(requests, ceiling)]
    if not fitting:
        return _too_large(pod, requests, ceilings, naming, opening)
    left = [(machine, ceiling | _left(machine)) for machine, ceiling in fitting]
    if any(not _short(requests, room) for _, room in left):
        return None
    return _too_large(pod, requests, left, naming, opening).doubted(RESERVATION_VARIES)


def _ceiling(machine: Machine, requests: Amounts, selector: Mapping[str, str], setup: GpuSetup) -> Amounts:
    """The most of each known resource that one pod can get. No pod gets all of the cpu or memory."""
    ceiling = {name: machine.capacity.get(name, 0) for name in DEVICES}
    ceiling |= {name: machine.capacity[name] - 1 for name in _RESERVED}
    is_shared = keys.GKE_SHARING in selector and keys.GKE_SHARED_CLIENTS not in selector
    if machine.count(GPU):
        most = advertised_gpus(machine, selector, setup).most.get(GPU, UNLIMITED)
        ceiling[GPU] = UNLIMITED if is_shared or "single" in setup.mig_strategies else most
    elif takes_attached_gpus(machine):
        ceiling[GPU] = UNLIMITED
    for resource in requests:
        slices = mig_slices(machine.model, resource) if resource.startswith(MIG_PREFIX) else None
        if slices is not None and not setup.may_share:
            ceiling[resource] = slices * machine.capacity.get(GPU, 0)
    return ceiling


def _left(machine: Machine) -> Amounts:
    room = allocatable(machine, PLATFORMS[cloud_of(machine.name)], None)
    return {name: room[name] for name in _RESERVED}


def _short(requests: Amounts, room: Amounts) -> list[str]:
    """Devices first: they are the more telling cause."""
    return [name for name in room if requests.get(name, 0) > room[name]]


def _too_large(
    pod: Pod,
    requests: Amounts,
    rooms: Sequence[tuple[Machine, Amounts]],
    naming: Sequence[SelectedLabel],
    opening: Message,
) -> Reason:
    def nearness(entry: tuple[Machine, Amounts]) -> tuple[int, float]:
        short = _short(requests, entry[1])
        return -len(short), min(entry[1][name] / requests[name] for name in short)

    machine, room = max(rooms, key=nearness)
    resource = _short(requests, room)[0]
    has = show_quantity(room[resource], resource) if room[resource] else "none"
    help = f"ask for at most {has} in each pod, or select a larger machine"
    if resource in _RESERVED:
        left = show_quantity(_left(machine)[resource], resource)
        has = f"{show_quantity(machine.capacity[resource], resource)}, of which pods get about {left}"
        help = f"ask for less than {left} in each pod, or select a larger machine"
    elif not room[resource]:
        help = f"select a machine that has {resource}"
    which = f"a {machine.name}" if len(rooms) == 1 else f"the nearest machine that it selects, {machine.name},"
    cause = f"one pod needs {show_amount(requests[resource], resource)}, and {which} has {has}"
    related = tuple(label.at._replace(label="selects the machine") for label in naming)
    return Reason("pod-too-large", opening.because(cause), request_field(pod, resource), help, related)
