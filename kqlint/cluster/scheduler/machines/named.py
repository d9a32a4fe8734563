"""The machines that a selector names, and labels that no machine can have."""

import re
from collections.abc import Sequence

from kqlint.cluster.scheduler.machines.tpu_slices import topology_fault
from kqlint.cluster.scheduler.selected_labels import SelectedLabel, single_values
from kqlint.kube import node_labels as keys
from kqlint.kube.reasons import Message, Reason
from kqlint.model.machines import Catalog, Machine, gke_gpu_model, gke_gpus, mig_profiles, mig_slices, tpus
from kqlint.text.values import Placeholder
from kqlint.text.words import closest, listed

# The first pattern that GPU Feature Discovery's product name has gives the model.
_PRODUCTS = (
    ("-A100-.*40GB", "a100-40gb"),
    ("-A100-.*80GB", "a100-80gb"),
    ("-H100-NVL", "h100-nvl"),
    ("-H100-(80GB|PCIe)", "h100-80gb"),
    ("-H200", "h200"),
    ("-A30(-|$)", "a30"),
    ("-A10G?(-|$)", "a10"),
    ("-L4(-|$)", "l4"),
    ("-L40S", "l40s"),
    ("-T4(-|$)", "t4"),
    ("-V100", "v100"),
)


def named_machines(labels: Sequence[SelectedLabel], catalog: Catalog) -> tuple[list[Machine], list[SelectedLabel]]:
    """The machines that have all of the labels which name one, and those labels. Unknown names are left out."""
    machines: list[Machine] = []
    naming: list[SelectedLabel] = []
    # An accelerator comes first, as its machines include those that have it attached.
    for label in sorted(labels, key=lambda each: each.key != keys.GKE_GPU):
        found = [catalog.with_label(label.key, value) for value in label.values]
        if not all(found):
            continue
        own = [machine for each in found for machine in each]
        names = {machine.name for machine in own}
        if naming and any("custom-" in name for name in names):
            continue
        machines = [machine for machine in machines if machine.name in names] if naming else own
        naming.append(label)
    return machines, naming


def gpu_models(labels: Sequence[SelectedLabel], machines: Sequence[Machine]) -> list[str]:
    """The GPU models that the pod may get. Empty where that is not known."""
    product = single_values(labels).get(keys.GPU_PRODUCT)
    if product and not machines:
        return [model for pattern, model in _PRODUCTS if re.search(pattern, product.values[0])][:1]
    return sorted({machine.model for machine in machines})


def label_fault(labels: Sequence[SelectedLabel], opening: Message, catalog: Catalog) -> Reason | None:
    """Labels that no machine has. Where one flavor has them all, the fault is the flavor's: one for all its pods."""
    fault = _machine_fault(labels, opening, catalog) or topology_fault(labels, opening)
    fault = fault or _misspelt_accelerator(labels, opening)
    if fault is None:
        return None
    flavor = fault.at.manifest
    if flavor.known_kind == "ResourceFlavor" and all(each.manifest is flavor for each in fault.related):
        return fault._replace(says=Message(f"pods that get {flavor.title}", "can never be scheduled", fault.cause))
    return fault


def _machine_fault(labels: Sequence[SelectedLabel], opening: Message, catalog: Catalog) -> Reason | None:
    machines, naming = named_machines(labels, catalog)
    if naming and not machines:
        *others, last = naming
        cause = f"no machine has both {listed(f'{each.key}={each.values[0]}' for each in naming)}"
        related = tuple(each.at._replace(label="also required") for each in others)
        return Reason(
            "no-such-machine", opening.because(cause), last.at, "correct or remove one of the labels", related
        )
    single = single_values(labels)
    if keys.GKE_PARTITION in single:
        partition = single[keys.GKE_PARTITION]
        return profile_fault(partition.values[0], gpu_models(labels, machines), opening, partition, naming)
    return None


def profile_fault(
    profile: str, models: Sequence[str], opening: Message, asked: SelectedLabel, naming: Sequence[SelectedLabel]
) -> Reason | None:
    if type(profile) is Placeholder or not models or any(mig_slices(model, profile) != 0 for model in models):
        return None
    profiles = mig_profiles(models[0])
    help = f"use {listed(profiles, 'or')}" if profiles else "select a GPU that has MIG, or ask for whole GPUs"
    related = tuple(each.at._replace(label="selects the GPU") for each in naming)
    cause = f"the {listed(models, 'or')} GPU has no MIG profile {profile}"
    return Reason("mig-profile-unknown", opening.because(cause), asked.at, help, related)


def _misspelt_accelerator(labels: Sequence[SelectedLabel], opening: Message) -> Reason | None:
    """A name that the table lacks may be that of a new accelerator, so only a plain slip for a known one counts."""
    for key, known in ((keys.GKE_GPU, gke_gpus()), (keys.GKE_TPU, list(tpus()))):
        label = single_values(labels).get(key)
        if label is None or label.values[0] in known or type(label.values[0]) is Placeholder:
            continue
        name = label.values[0]
        words = set(re.split(r"[-_]", name.lower())) - {"nvidia", "tesla"}
        meant = [each for each in known if words and words <= {*each.split("-"), *gke_gpu_model(each).split("-")}]
        near = closest(name, known)
        if near and re.findall(r"[a-z]?\d+[a-z]?", near) == re.findall(r"[a-z]?\d+[a-z]?", name):
            meant.append(near)
        if meant:
            help = f"did you mean {listed(dict.fromkeys(meant), 'or')}?"
            reason = Reason("no-such-machine", opening.because(f"GKE has no accelerator named {name}"), label.at, help)
            return reason.doubted("it may be newer than kqlint's table")
    return None
