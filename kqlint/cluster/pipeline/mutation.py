"""Leads an object, the Jobs that are made from it, and its pods through the mutating policies."""

from kqlint.cluster.apiserver.decode import decode_part
from kqlint.cluster.apiserver.defaults import as_stored
from kqlint.cluster.apiserver.kyverno.mutate import run_mutate_rules
from kqlint.cluster.apiserver.kyverno.rules import rules_for
from kqlint.cluster.apiserver.mutation.cel_policies import run_mutating_policy
from kqlint.cluster.apiserver.mutation.changes import carried_over
from kqlint.cluster.apiserver.mutation.gatekeeper import run_gatekeeper_mutator
from kqlint.cluster.apiserver.mutation.subject import MutatedObject
from kqlint.cluster.apiserver.plugins.pod import Created
from kqlint.cluster.apiserver.policy.bindings import BoundPolicy, in_force
from kqlint.cluster.apiserver.policy.kinds import (
    GATEKEEPER_MUTATORS,
    KYVERNO_MUTATING,
    KYVERNO_POLICIES,
    MUTATING_POLICY,
)
from kqlint.cluster.apiserver.policy.owned_objects import owned_by, pod_body
from kqlint.cluster.apiserver.policy.request import Request
from kqlint.cluster.apiserver.validation.checks import Check
from kqlint.cluster.apiserver.validation.pods import check_template
from kqlint.cluster.pipeline.validation import decode_and_validate, validate
from kqlint.cluster.view import Decoded, View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import PODS_REFUSED, Notes, Reason, is_stopped, stoppers
from kqlint.text.values import Fields, KeyPath, with_value

# The server finds these as it decodes the request, before any policy has seen it.
_DECODING_RULES = ("api-not-served", "unknown-field", "wrong-type")
_RUNNERS = {
    **dict.fromkeys((MUTATING_POLICY, *KYVERNO_MUTATING), run_mutating_policy),
    **dict.fromkeys(KYVERNO_POLICIES, run_mutate_rules),
    **dict.fromkeys(GATEKEEPER_MUTATORS, run_gatekeeper_mutator),
}
_JOB_TEMPLATE = ("spec", "jobTemplate")
_POD_TEMPLATE = ("spec", "template")
_RUN_THROUGH_JOBS = ("JobSet", "TrainJob")


def mutate_manifest(written: Manifest, view: View) -> Decoded:
    """A bare Pod is mutated at the create pods gate, as other pods are."""
    target = view.target(written)
    as_written = validate(written, target)
    policies = _mutating_policies(written, view, written.kind, *(("Job",) if written.known_kind == "CronJob" else ()))
    is_undecodable = any(reason.rule in _DECODING_RULES and not reason.doubt for reason in stoppers(as_written.notes))
    if not policies or is_undecodable or written.from_cluster or written.known_kind == "Pod":
        return as_written

    def decoded(manifest: Manifest) -> Manifest:
        return as_written.manifest if manifest is start else decode_and_validate(manifest, target).manifest

    def itself(manifest: Manifest) -> Request:
        manifest = decoded(manifest)
        return Request(as_stored(manifest.data), lambda path: manifest.at(*path), manifest, view, False)

    def scheduled_job(manifest: Manifest) -> Request:
        template = decoded(manifest).at(*_JOB_TEMPLATE)
        body = _job_body(template.manifest, template.value or {})
        return Request(body, lambda path: template.at(*path), template.manifest, view, True)

    start = _with_inherited_labels(written.written, as_written.manifest)
    subject = _run(policies, MutatedObject(start, itself, "apply"))
    manifest, notes = subject.manifest, tuple(subject.notes)
    if (
        written.known_kind == "CronJob"
        and not subject.is_refused
        and isinstance(manifest.at(*_JOB_TEMPLATE).value, dict)
    ):
        jobs = _run(policies, MutatedObject(manifest, scheduled_job, "apply", _JOB_TEMPLATE))
        manifest, notes = jobs.manifest, (*notes, *jobs.notes)
    result = as_written if manifest is start else decode_and_validate(manifest, target)
    return result._replace(notes=notes if is_stopped(notes) else notes + result.notes)


def mutate_created_pod(pod: Pod, made: bool, view: View) -> Created:
    """Returns the same Pod if no policy changes it."""
    policies = _mutating_policies(pod.owner, view, "Pod", "Job")
    if not policies or pod.from_cluster:
        return Created(pod)
    target = view.target(pod.owner)
    fields = {"metadata": pod.metadata, "spec": pod.spec}
    # The pod of a JobSet is held as a Job's template, so that policies on the child Jobs can change it too.
    root: KeyPath = _POD_TEMPLATE if pod.owner.known_kind in _RUN_THROUGH_JOBS else ()
    start = pod.written.manifest.with_data(with_value({}, root, fields))
    start.unknown_paths = ()
    start.moved = ((root, pod.written), *(((*root, *path), ref) for path, ref in pod.moved))

    def decoded(holder: Manifest) -> Created:
        if holder is start:
            return Created(pod)
        holder, metadata_notes, _ = decode_part(holder, (*root, "metadata"), "ObjectMeta", target)
        holder, spec_notes, _ = decode_part(holder, (*root, "spec"), "PodSpec", target)
        return Created(_pod_at(holder.at(*root), pod), metadata_notes + spec_notes)

    def child_job(holder: Manifest) -> Request:
        now = decoded(holder).pod
        body = _job_body(pod.owner, {"spec": {"template": {"metadata": now.metadata, "spec": now.spec}}})
        return Request(
            body, lambda path: now.at(*path[2:]) if path[:2] == _POD_TEMPLATE else pod.written, pod.owner, view, True
        )

    def itself(holder: Manifest) -> Request:
        now = decoded(holder).pod
        return Request(pod_body(now, made), lambda path: now.at(*path), pod.owner, view, True)

    holder = start
    notes: Notes = ()
    if root:
        jobs = _run(policies, MutatedObject(holder, child_job, "create pods"))
        holder, notes = jobs.manifest, tuple(jobs.notes)
    subject = _run(policies, MutatedObject(holder, itself, "create pods" if made else "apply", root))
    notes += tuple(subject.notes)
    if subject.manifest is start:
        return Created(pod, notes)
    mutated, faults = decoded(subject.manifest)
    if made:
        faults = tuple(each.restated(PODS_REFUSED) if isinstance(each, Reason) else each for each in faults)
    check = Check(mutated, target.kubernetes, made)
    if not faults:
        check_template(check)
    return Created(mutated, notes + faults + stoppers(check.reasons))


def _mutating_policies(referrer: Manifest, view: View, *kinds: str) -> list[BoundPolicy]:
    """Those that may change an object of one of these kinds."""
    found = []
    for bound in view.shared(in_force, referrer):
        policy = bound.policy
        if policy.known_kind in KYVERNO_POLICIES:
            if any(rules_for(kind, "mutate", policy) for kind in kinds):
                found.append(bound)
        elif policy.known_kind in _RUNNERS:
            found.append(bound)
    return found


def _run(policies: list[BoundPolicy], subject: MutatedObject) -> MutatedObject:
    """If anything has changed, the policies that ask for it run a second time."""
    start = subject.manifest
    _run_each(policies, subject)
    if subject.manifest is not start:
        _run_each([each for each in policies if each.policy.spec.get("reinvocationPolicy") == "IfNeeded"], subject)
    return subject


def _run_each(policies: list[BoundPolicy], subject: MutatedObject) -> None:
    for bound in policies:
        if bound.sees(subject.request) and not subject.is_refused:
            _RUNNERS[bound.policy.known_kind](bound, subject)


def _with_inherited_labels(written: Manifest, decoded: Manifest) -> Manifest:
    """A Job with no labels gets its template's before any policy adds one."""
    if written.labels or not decoded.labels:
        return written
    inheriting = written.with_data(with_value(written.data, ("metadata", "labels"), decoded.labels))
    inheriting.moved = ((("metadata", "labels"), written.at(*_POD_TEMPLATE, "metadata", "labels")),)
    return inheriting


def _job_body(owner: Manifest, template: Fields) -> Fields:
    metadata = owned_by(owner, template.get("metadata"), f"{owner.name}-0")
    body = as_stored({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": template.get("spec", {})})
    # Labels that it would only inherit are left out, as they are not the template's own.
    return body | {"metadata": metadata}


def _pod_at(template: FieldRef, before: Pod) -> Pod:
    """The pod as it is now. What a policy has set leads to `template`, and all else to where it led before."""
    old = {"metadata": before.metadata, "spec": before.spec}
    # A policy may have put a placeholder, or anything else, in the place of the whole metadata or spec.
    replaced = [field for field in old if not isinstance(template.at(field).value, dict)]
    fields = {field: old[field] if field in replaced else template.at(field).value for field in old}
    if replaced:
        unknown_paths = [(*template.path, field) for field in replaced]
        template = template.manifest.with_data(template.manifest.data, unknown_paths).at(*template.path)
    moved = [
        (change.path, before.at(*change.old_path) if change.action == "shifted" else template.at(*change.path))
        for change in carried_over(old, old, fields)[1]
        if change.action != "removed"
    ]
    unknown = [path[len(template.path) :] for path in template.manifest.unknown_paths]
    moved += [(path, template.at(*path)) for path in unknown]
    return before._replace(metadata=fields["metadata"], spec=fields["spec"], moved=(*before.moved, *moved))
