"""AppWrapper. Its webhook reads only the pod templates; the rest of a component is judged when it is applied."""

from functools import partial

from kqlint.cluster.apiserver.decode import decode_part
from kqlint.cluster.apiserver.validation.builtin import check_builtin
from kqlint.cluster.apiserver.validation.object_meta import check_object_meta
from kqlint.cluster.operators.children import Reconciled, as_violations, relocated
from kqlint.cluster.operators.registry import Operator, admit_by, operator_of
from kqlint.cluster.operators.violations import RuleViolation, Violations, check_distinct
from kqlint.cluster.view import Decoded
from kqlint.kube.kinds import WORKLOAD_KINDS
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.reasons import Notes, Reason, is_stopped, stoppers
from kqlint.kube.schema.validate import has_schema
from kqlint.kube.target import Target
from kqlint.kube.unknowns import has_placeholder, is_unknown
from kqlint.model.jobs.appwrapper import declared_templates, inferred_templates, wrapped_templates
from kqlint.model.jobs.job import Job, entries
from kqlint.model.jobs.registry import read_job
from kqlint.text.values import KeyPath, show_path

_MOST_POD_SETS = 8
_REFUSED = "will fail on a component"
_MISREAD = "has a component that the cluster will refuse or misread"


def _decode_templates(manifest: Manifest, target: Target) -> Decoded:
    """The webhook decodes a pod spec strictly, and passes over what it cannot read of the metadata."""
    notes: Notes = ()
    for path in [wrapped.template.path for wrapped in wrapped_templates(manifest)]:
        manifest, in_metadata, _ = decode_part(manifest, (*path, "metadata"), "ObjectMeta", target)
        manifest, in_spec, _ = decode_part(manifest, (*path, "spec"), "PodSpec", target)
        notes += (*(each.restated(_MISREAD).as_remark() for each in _reasons(in_metadata)), *in_spec)
    return Decoded(manifest, notes)


def _reasons(notes: Notes) -> list[Reason]:
    return [note for note in notes if isinstance(note, Reason)]


def _admit(manifest: Manifest, _: Target) -> Violations:
    components = manifest.at("spec", "components")
    count = 0
    for component in entries(components):
        yield from _check_component(component)
        count += max(len(component.at("podSets").value or ()), len(list(inferred_templates(component))))
    if count == 0 and not has_placeholder(components):
        help = "wrap a workload; for a kind that AppWrapper does not know, list its pod templates under podSets"
        yield RuleViolation("invalid-component", components, "none of its components has pods", help)
    elif count > _MOST_POD_SETS:
        why = f"its components have {count} pod templates, and may have at most {_MOST_POD_SETS}"
        yield RuleViolation(
            "too-many-pod-sets", components, why, "merge the ones that are alike, or split the AppWrapper"
        )


def _in(holder: Manifest | FieldRef) -> partial[FieldRef]:
    return partial(_below, holder)


def _below(holder: Manifest | FieldRef, path: KeyPath) -> FieldRef:
    return holder.at(*path)


def _check_component(component: FieldRef) -> Violations:
    template, owner = component.at("template"), component.manifest
    kind, namespace = template.at("kind"), template.at("metadata", "namespace")
    if not kind.value:
        yield RuleViolation("invalid-component", kind, "a component has no kind", "write a whole object under template")
    elif kind.value == "AppWrapper":
        yield RuleViolation("invalid-component", kind, "an AppWrapper cannot wrap another", "list its components here")
    if namespace.value and owner.namespace not in (None, namespace.value):
        why = f"a component is in the namespace {namespace.value}, and the AppWrapper in {owner.namespace}"
        related = (owner.at("metadata", "namespace"),)
        yield RuleViolation("invalid-component", namespace, why, "remove the component's namespace", related)
    yield from _check_pod_sets(component)


def _check_pod_sets(component: FieldRef) -> Violations:
    """What is declared must lead to pod templates and, for a kind that AppWrapper knows, be what it infers."""
    listed = list(entries(component.at("podSets")))
    inferred = {found.template.path: found for found in inferred_templates(component)}
    for found in inferred.values():
        if not isinstance(found.template.at("spec").value, dict) and not has_placeholder(component):
            yield RuleViolation("invalid-component", found.template.at("spec"), "a component has no pod spec", "add it")
    yield from check_distinct("pod set path", (each.at("path") for each in listed))
    for entry, declared in zip(listed, declared_templates(component), strict=True):
        path, known = entry.at("path"), inferred.get(declared.template.path)
        if not isinstance(declared.template.at("spec").value, dict) or (inferred and known is None):
            why = f"the path {path.value!r} leads to no pod template"
            yield RuleViolation("invalid-component", path, why, "write a path such as template.spec.template")
        elif known and known.size != declared.size:
            why = f"a pod set declares {declared.size} replicas, and its component has {known.size}"
            help = "remove podSets, which AppWrapper infers for this kind"
            yield RuleViolation("invalid-component", entry.at("replicas"), why, help, known.size_at)
    if 0 < len(listed) < len(inferred):
        declared_paths = {each.template.path for each in declared_templates(component)}
        missing = next(path for path in inferred if path not in declared_paths)
        why = f"podSets leaves out {show_path(missing[len(component.path) :])}"
        yield RuleViolation(
            "invalid-component", component.at("podSets"), why, "remove podSets, or list every pod template"
        )


def _reconcile(job: Job, target: Target, _: bool) -> Reconciled:
    violations: list[RuleViolation] = []
    made: dict[KeyPath, tuple[int, tuple[FieldRef, ...]]] = {}
    for template in (each.at("template") for each in entries(job.written.at("spec", "components"))):
        child = Manifest(template.value or {}, job.manifest.origin, job.manifest.namespace)
        if child.known_kind not in WORKLOAD_KINDS or child.kind == "AppWrapper" or not has_schema(child, target):
            continue
        children = _component_children(child, target)
        locate = _in(template)
        for each in children.violations:
            if not any(map(is_unknown, (each.at, *each.related))):
                at, *related = (relocated(place, child, locate) for place in (each.at, *each.related))
                violations.append(each._replace(at=at, related=tuple(related), effect=_effect(each)))
        for pod_set in children.pod_sets:
            size_at = tuple(relocated(each, child, locate) for each in pod_set.size_at)
            made[template.path + pod_set.pod.written.path] = (pod_set.size, size_at)
    pod_sets = []
    for counted in job.pod_sets:
        size, size_at = made.get(counted.pod.written.path, (counted.size, counted.size_at))
        pod_sets.append(counted._replace(size=size, size_at=size_at))
    # The metadata of the pod templates was decoded, and its faults told, with the AppWrapper itself.
    told = {each.pod.written.at("metadata") for each in job.pod_sets}
    return Reconciled(tuple(pod_sets), tuple(each for each in violations if each.at not in told))


def _effect(violation: RuleViolation) -> str:
    return _REFUSED if violation.stops else violation.effect or _MISREAD


def _component_children(child: Manifest, target: Target) -> Reconciled:
    """A component goes through its own schema, webhook and controller. A field that its kind lacks is dropped."""
    child, notes, _ = decode_part(child, (), child.kind, target)
    reasons = [each.as_remark() if each.rule == "unknown-field" else each for each in _reasons(notes)]
    operator = operator_of(child)
    if not is_stopped(reasons):
        reasons += stoppers(check_object_meta(child))
        if operator:
            child, notes, _ = admit_by(operator, child, target)
        reasons += stoppers(notes if operator else check_builtin(child, target))
    faults = tuple(as_violations(reasons, child, _in(child), ""))
    if operator is None or is_stopped(reasons):
        return Reconciled((), faults)
    job = read_job(child)
    children = operator.reconcile(job, target, False)
    pod_sets = tuple(each._replace(size=each.size * job.copies) for each in children.pod_sets)
    return Reconciled(pod_sets, faults + children.violations)


OPERATOR = Operator(
    _reconcile, _admit, default=_decode_templates, controller="workload.codeflare.dev/appwrapper-controller"
)
