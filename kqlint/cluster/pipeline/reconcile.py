"""The step between Kueue and the pods: a job's operator reads it, and makes pods that need not be Kueue's pod sets."""

from collections.abc import Iterator

from kqlint.cluster.apiserver.plugins.resource_quota import owned_count_notes
from kqlint.cluster.kueue.admission.result import Admission, batches_of
from kqlint.cluster.operators.registry import NO_PODS, as_notes, operator_of
from kqlint.cluster.operators.violations import RuleViolation
from kqlint.cluster.verdict import Batch
from kqlint.cluster.view import View
from kqlint.kube.manifest import FieldRef
from kqlint.kube.reasons import Message, Notes, Reason, is_stopped, stoppers
from kqlint.model.jobs import keys
from kqlint.model.jobs.job import Job
from kqlint.text.words import plural


def reconcile(job: Job, view: View, *, queued: bool) -> tuple[Job, Notes]:
    """The job with the pods that its operator makes. A stopper means that it makes none."""
    operator = operator_of(job.manifest)
    if operator is None:
        return job, ()
    children = operator.reconcile(job, view.target(job.manifest), queued)
    manager = job.managed_by_at.value
    made = job._replace(
        pod_sets=children.pod_sets,
        dependencies=children.dependencies,
        exclusive=children.exclusive,
        run_by="" if manager in (None, operator.controller) else manager,
    )
    notes = as_notes(children.violations, job.manifest, NO_PODS)
    if job.ignored and not is_stopped(notes):
        notes += _selected_cluster_notes(job.ignored.at("ray.io/cluster"), view)
    if children.objects and job.manifest.namespace is not None and not job.manifest.unknown_paths:
        notes += owned_count_notes(job.manifest, children.objects, view)
    # The quota of an elastic job follows its pods.
    if queued and not is_stopped(notes) and keys.ELASTIC not in job.annotations:
        notes += as_notes(_miscounts(job, made), job.manifest, "")
    return made, notes


def suspension_refusals(job: Job, view: View) -> Notes:
    """Why its operator fails a job that has no queue for being suspended."""
    _, notes = reconcile(job, view, queued=False)
    return tuple(reason for reason in stoppers(notes) if reason.at.path == job.kind.suspend)


def _selected_cluster_notes(name: FieldRef, view: View) -> Notes:
    """A RayJob's existing cluster is often made by hand, so it is missing only in a closed world."""
    if not view.settings.closed_world or view.has_workload(name.value, name.manifest, "RayCluster"):
        return ()
    message = Message(name.manifest.title, NO_PODS, f"there is no RayCluster {name.value}")
    return (Reason("reference-not-found", message, name, "create the RayCluster, or correct the name"),)


def _miscounts(job: Job, reconciled: Job) -> Iterator[RuleViolation]:
    charged = {each.name: each for each in job.pod_sets}
    for made in reconciled.pod_sets:
        counted = charged.get(made.name)
        size = counted.size if counted else 0
        if size == made.size or not made.size_at:
            continue
        why = f"Kueue counts {plural(size, 'pod')} for {made.name}, and the operator makes {made.size}"
        effect = "will use more than its quota" if made.size > size else "will hold quota that it does not use"
        related: tuple[FieldRef, ...] = ()
        if counted is None:
            at, help = made.name_at or made.size_at[0], "use a role that Kueue knows, spelt as it does"
        else:
            at = next((each for each in made.size_at if each not in counted.size_at), made.size_at[0])
            related = tuple(each._replace(label="Kueue counts this") for each in counted.size_at if each != at)
            field = counted.size_at[0].path[-1] if counted.size_at else "replicas"
            help = f"make {field} the number that should run, and let no other field change it"
        yield RuleViolation("quota-miscounted", at, why, help, related, effect, stops=False)


def admitted_batches(admission: Admission, job: Job) -> tuple[Batch, ...]:
    """The pods that are made once Kueue has admitted the job, with their flavors."""
    batches = batches_of(admission, job.pod_sets)
    if not job.kind.operator or not admission.rounds:
        return batches
    charged = {each.pod_set.name: each.pod_set.size for each in admission.rounds[0].assignments}
    made = []
    for pod_set in job.pod_sets:
        own = [batch for batch in batches if batch.name == pod_set.name]
        if charged.get(pod_set.name) == pod_set.size:
            made += own
        elif len(own) > 1:
            # Kueue lets go only the pods that it has found a topology domain for.
            made += _at_most(own, pod_set.size)
        else:
            batch = own[0] if own else Batch(pod_set.name, 0, pod_set.pod)
            made.append(batch._replace(size=pod_set.size, size_at=pod_set.size_at))
    return tuple(made)


def _at_most(batches: list[Batch], pods: int) -> Iterator[Batch]:
    for batch in batches:
        yield batch._replace(size=min(batch.size, pods))
        pods = max(pods - batch.size, 0)
