"""The verdict on an object whose controller makes ordinary objects. Each child goes through the gates by itself."""

from collections.abc import Sequence

from kqlint.cluster.pipeline.jobs import NO_PODS, judge_job
from kqlint.cluster.pipeline.release_fields import release_faults
from kqlint.cluster.verdict import Outcome, Verdict
from kqlint.cluster.view import View
from kqlint.kube.labels import QUEUE_NAME
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import PODS_REFUSED, Gap, Note, Notes, Reason, Step, is_stopped, is_unsure, without_guesses
from kqlint.model.children.child import POD_METADATA, Child
from kqlint.model.children.registry import children_of, has_adapter
from kqlint.model.children.shapes import declared_children, seems_to_run_pods, shaped_children
from kqlint.text.values import Placeholder, dig

_WORST_FIRST: tuple[Outcome, ...] = ("uncreatable", "unadmittable", "unschedulable", "partial", "unknown", "ok")

# These rules read fields that an outline leaves out.
_NEED_THE_WHOLE_POD = ("local-policy-failed", "pod-security-violated", "policy-denied", "policy-warning")
_ABOUT_TOLERATIONS = ("flavor-taint-not-tolerated", "node-taint-not-tolerated")
# A controller may well supply what these rules miss.
_MAY_BE_SUPPLIED = ("gpu-limit-missing", "resource-quota-needs-resources")
_NOT_WHOLE = Gap("a policy or Pod Security could not be judged on pods that an operator completes")
_UNKNOWN_KIND = Gap("an object names a queue, and is of a kind that kqlint does not know")
_NO_POD_SPEC = Gap("an object seems to run pods, and has no pod spec that kqlint can read")
_SAY_WHERE = "say where it keeps its pods, with `kinds` in .kqlint.yaml"

_OPENSHIFT_MANAGED = ("kueue.openshift.io/managed", "kueue-managed")
_OPENSHIFT_QUEUED_KINDS = ("InferenceService", "LLMInferenceService", "Notebook")
_HARDWARE_PROFILE = "opendatahub.io/hardware-profile-name"


def with_children(verdict: Verdict, view: View) -> Verdict:
    """`verdict` is that of a custom resource by itself, which the API server has accepted."""
    owner = verdict.manifest
    if faults := tuple(release_faults(owner)):
        outcome = "rejected" if is_stopped(faults) else verdict.outcome
        return verdict._replace(outcome=outcome, notes=(*verdict.notes, *faults))
    children = _children(owner, view)
    names_queue = QUEUE_NAME in owner.labels and not has_adapter(owner)
    if not children:
        if not names_queue and not seems_to_run_pods(owner):
            return verdict
        gap = _UNKNOWN_KIND if names_queue else _NO_POD_SPEC
        return verdict._replace(outcome="unknown", notes=(*verdict.notes, gap))
    judge = _judge_if_queued if names_queue else _judge_child
    verdicts = [judge(child, owner, view) for child in children]
    notes = (*verdict.notes, *_openshift_ai_notes(owner, view), *_distinct(verdicts))
    outcome = min((each.outcome for each in verdicts), key=_WORST_FIRST.index)
    if outcome == "ok" and is_unsure(notes):
        outcome = "unknown"
    queued = next((each for each in verdicts if each.queued), verdicts[0])
    assignments = tuple(assignment for each in verdicts for assignment in each.assignments)
    return queued._replace(manifest=owner, outcome=outcome, notes=notes, assignments=assignments)


def _children(owner: Manifest, view: View) -> list[Child]:
    declared = [each for each in view.settings.kinds if each.kind == f"{owner.kind}.{owner.group}"]
    if declared:
        return list(declared_children(owner, declared))
    if not has_adapter(owner):
        children = list(shaped_children(owner))
    else:
        children = children_of(owner, lambda kind, name: view.peek(kind, name, owner))
    if _HARDWARE_PROFILE in owner.annotations:
        for child in children:
            child.toleration_doubt = "its hardware profile may add tolerations"
            child.unknown = "an object takes its nodes or its queue from an OpenShift AI hardware profile"
    return children


def _judge_child(child: Child, owner: Manifest, view: View) -> Verdict:
    manifest = owner.child(child.body, child.role)
    manifest.unknown_paths = child.unknown_paths()
    verdict = judge_job(manifest, view)
    notes: list[Note] = []
    if view.settings.explain:
        made = "pods" if manifest.kind == "ReplicaSet" else f"a {manifest.kind}"
        notes.append(Step("apply", f"its controller makes {made}" + (f" for {child.role}" if child.role else "")))
    for note in without_guesses(verdict.notes):
        if note == NO_PODS and child.unknown:
            # A child has no pods where it only stands in for a template or a reference.
            continue
        if isinstance(note, Reason):
            notes.append(_about_owner(note, child, manifest))
        elif not isinstance(note, Step) or note.gate != "apply":
            notes.append(note)
    if child.unknown:
        notes.append(Gap(child.unknown, "" if has_adapter(owner) else _SAY_WHERE))

    outcome = "uncreatable" if verdict.outcome == "rejected" else verdict.outcome
    if not is_stopped(notes):
        outcome = "unknown" if is_unsure(notes) else "ok"
    assignments = tuple(
        each._replace(pod_set=each.pod_set._replace(name=child.role or each.pod_set.name))
        for each in verdict.assignments
    )
    return verdict._replace(outcome=outcome, notes=tuple(notes), assignments=assignments)


def _judge_if_queued(child: Child, owner: Manifest, view: View) -> Verdict:
    """An unknown controller may or may not give its pods the owner's queue, so what rests on that is in doubt."""
    label = (*POD_METADATA, "labels", QUEUE_NAME)
    if dig(child.body, *label):
        return _judge_child(child, owner, view)
    child.put(label, Placeholder("${queue}"))
    in_any_queue = _judge_child(child, owner, view)
    if is_stopped(in_any_queue.notes):
        return in_any_queue
    child.take(label, owner.at("metadata", "labels", QUEUE_NAME))
    child.doubt = "its controller may not give its pods the queue label"
    verdict = _judge_child(child, owner, view)
    return verdict._replace(outcome="unknown", notes=(*verdict.notes, _UNKNOWN_KIND))


def _about_owner(reason: Reason, child: Child, manifest: Manifest) -> Reason | Gap:
    """A child's reason, on the lines of its owner."""

    def moved(ref: FieldRef) -> FieldRef:
        if ref.manifest.written is not manifest:
            return ref
        # A mutating policy may have written the value.
        source = ref.source._replace(label=ref.label)
        return child.source_of(source.path, ref.label) if source.manifest.written is manifest else source

    if child.outline and reason.rule in _NEED_THE_WHOLE_POD:
        return _NOT_WHOLE
    if reason.at.manifest.written is manifest:
        reason = reason.restated("will have its Jobs refused" if manifest.kind == "Job" else PODS_REFUSED)
    at = moved(reason.at)
    fixes = reason.fixes
    if at is not reason.at:
        in_place = (fix for fix in fixes if fix.path == reason.at.path and fix.action in ("quote", "set"))
        fixes = tuple(fix._replace(path=at.path) for fix in in_place if at.value is not None)
    reason = reason._replace(at=at, related=tuple(map(moved, reason.related)), fixes=fixes, despite_unknowns=True)
    if not reason.stops:
        return reason
    if reason.rule in _ABOUT_TOLERATIONS:
        reason = reason.doubted(child.toleration_doubt)
    if child.outline and reason.rule in _MAY_BE_SUPPLIED:
        reason = reason.doubted(child.unknown and "its controller may fill that in")
    return reason.doubted(child.doubt)


def _distinct(verdicts: Sequence[Verdict]) -> Notes:
    """Children that share a line, such as their owner's queue label, share the finding on it."""
    notes: dict[object, Note] = {}
    for position, verdict in enumerate(verdicts):
        for order, note in enumerate(verdict.notes):
            key: object = note
            if isinstance(note, Reason):
                key = (note.rule, note.at.manifest, note.at.path)
            elif isinstance(note, Step):
                key = (position, order)
            notes.setdefault(key, note)
    return tuple(notes.values())


def _openshift_ai_notes(owner: Manifest, view: View) -> Notes:
    """Up to release 3.3, OpenShift AI refuses these kinds without a queue in a namespace that Kueue manages."""
    if owner.kind not in _OPENSHIFT_QUEUED_KINDS or not has_adapter(owner) or _HARDWARE_PROFILE in owner.annotations:
        return ()
    if owner.labels.get(QUEUE_NAME) or owner.from_cluster or owner.namespace is None:
        return ()
    namespace = view.peek("Namespace", owner.namespace, owner)
    key = next((key for key in _OPENSHIFT_MANAGED if namespace and namespace.labels.get(key) == "true"), None)
    if namespace is None or key is None:
        return ()
    why = f"OpenShift AI requires a queue label in namespace {owner.namespace}"
    managed = namespace.at("metadata", "labels", key, label="Kueue manages this namespace")
    reason = refusal("queue-label-missing", owner.at("metadata", "name"), why, f"add the label {QUEUE_NAME}", managed)
    return (reason.doubted("only OpenShift AI up to 3.3 has this webhook"),)
