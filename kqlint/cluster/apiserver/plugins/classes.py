"""What a pod gets from its PriorityClass and its RuntimeClass, and how it can conflict with them."""

from kqlint.cluster.apiserver.validation.checks import refused
from kqlint.cluster.view import Absent, Listing, View
from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.pod import Pod
from kqlint.kube.quantity import amounts
from kqlint.kube.reasons import Gap, Notes, Reason
from kqlint.kube.selectors import may_equal, show_labels
from kqlint.text.values import Fields, Placeholder, dig

SYSTEM_PRIORITIES = {"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}
_PREEMPTS = "PreemptLowerPriority"


def _refusal(rule: str, pod: Pod, made: bool, at: FieldRef, why: str, help: str, *related: FieldRef) -> Reason:
    return Reason(rule, refused(pod.written.manifest, why, made), at, help, related)


def _missing(absent: Absent | Gap, rule: str, kind: str, field: str, pod: Pod, made: bool) -> Notes:
    if isinstance(absent, Gap):
        return (absent,)
    message = refused(pod.written.manifest, f"there is no {kind} {pod.spec[field]}", made)
    return absent.reasons(rule, message, pod.at("spec", field), f"create the {kind}, or correct {field}")


def with_priority(pod: Pod, view: View, made: bool) -> tuple[Pod, Notes]:
    name = pod.spec.get("priorityClassName")
    if name in SYSTEM_PRIORITIES:
        return _prioritised(pod, made, {"value": SYSTEM_PRIORITIES[name]}, f"PriorityClass {name}")
    if name:
        found = view.find("PriorityClass", name, pod.owner)
        if not isinstance(found, Manifest):
            return pod, _missing(found, "priority-class-not-found", "PriorityClass", "priorityClassName", pod, made)
        return _prioritised(pod, made, found.data, found.title)
    listing = view.every("PriorityClass", pod.owner)
    if listing.items and (default := listing.derive(global_default)):
        return _prioritised(pod.with_spec(priorityClassName=default.name), made, default.data, default.title)
    doubt = "" if listing.complete else "the cluster may have a default PriorityClass"
    return _prioritised(pod, made, {}, "a pod with no priorityClassName", doubt)


def global_default(listing: Listing) -> Manifest | None:
    return next((each for each in listing.items if each.data.get("globalDefault")), None)


def _prioritised(pod: Pod, made: bool, source: Fields, giver: str, doubt: str = "") -> tuple[Pod, Notes]:
    """The server works these two fields out, and refuses a pod that states anything else."""
    given = {"priority": source.get("value", 0), "preemptionPolicy": source.get("preemptionPolicy", _PREEMPTS)}
    notes: Notes = ()
    for field, value in given.items():
        if field in pod.spec and not may_equal(pod.spec[field], value) and not pod.from_cluster:
            why = f"it states {field} {pod.spec[field]}, and that of {giver} is {value}"
            help = f"remove {field}, and name a PriorityClass that has the value you want"
            notes += (_refusal("priority-conflict", pod, made, pod.at("spec", field), why, help).doubted(doubt),)
    return pod.with_spec(**given), notes


def with_runtime_class(pod: Pod, view: View, made: bool) -> tuple[Pod, Notes]:
    name = pod.spec.get("runtimeClassName")
    if not name:
        return pod, _stray_overhead(pod, made, "it names no RuntimeClass")
    found = view.find("RuntimeClass", name, pod.owner)
    if not isinstance(found, Manifest):
        if name == view.settings.gpu_runtime_class:
            return pod, ()
        return pod, _missing(found, "runtime-class-not-found", "RuntimeClass", "runtimeClassName", pod, made)
    pod, overhead_notes = _with_overhead(pod, made, found)
    pod, selector_notes = _with_node_selector(pod, made, found)
    for index, toleration in enumerate(dig(found.data, "scheduling", "tolerations") or ()):
        if toleration not in pod.tolerations:
            source = found.at("scheduling", "tolerations", index)
            pod = pod.with_source(("spec", "tolerations", len(pod.tolerations)), source)
            pod = pod.with_spec(tolerations=[*pod.tolerations, toleration])
    return pod, overhead_notes + selector_notes


def _stray_overhead(pod: Pod, made: bool, because: str) -> Notes:
    if not pod.spec.get("overhead"):
        return ()
    why, help = f"it states an overhead, and {because}", "remove overhead: only a RuntimeClass can give one"
    return (_refusal("runtime-class-conflict", pod, made, pod.at("spec", "overhead"), why, help),)


def _with_overhead(pod: Pod, made: bool, runtime: Manifest) -> tuple[Pod, Notes]:
    at = runtime.at("overhead", "podFixed")
    fixed, own = at.value, pod.spec.get("overhead")
    if not fixed:
        return pod, _stray_overhead(pod, made, f"{runtime.title} has none")
    if own and amounts(own) != amounts(fixed) and Placeholder not in map(type, (*own.values(), *fixed.values())):
        why = f"it states an overhead of {show_labels(own)}, and {runtime.title} has {show_labels(fixed)}"
        help = "remove overhead: the RuntimeClass supplies it"
        return pod, (_refusal("runtime-class-conflict", pod, made, pod.at("spec", "overhead"), why, help, at),)
    return pod.with_spec(overhead=fixed).with_source(("spec", "overhead"), at), ()


def _with_node_selector(pod: Pod, made: bool, runtime: Manifest) -> tuple[Pod, Notes]:
    notes: Notes = ()
    for key, value in (dig(runtime.data, "scheduling", "nodeSelector") or {}).items():
        source = runtime.at("scheduling", "nodeSelector", key)
        if key not in pod.node_selector:
            pod = pod.with_spec(nodeSelector=pod.node_selector | {key: value})
            pod = pod.with_source(("spec", "nodeSelector", key), source)
        elif not may_equal(pod.node_selector[key], value):
            notes += (_selector_conflict(pod, made, key, source),)
    return pod, notes


def _selector_conflict(pod: Pod, made: bool, key: str, source: FieldRef) -> Reason:
    own = pod.at("spec", "nodeSelector", key)
    related = [source.at(label="the RuntimeClass's selector")]
    chooser, help = "its nodeSelector", f"remove {key} from the nodeSelector, or use another RuntimeClass"
    if own.manifest.known_kind == "ResourceFlavor":
        chooser = f"{own.manifest.title}, which Kueue picks,"
        help = f'add `{key}: "{source.value}"` to the nodeSelector, so that Kueue picks a flavor that agrees'
        related.append(own.at(label="added to the pods' nodeSelector"))
        own = pod.at("spec", "runtimeClassName")
    why = f"{source.manifest.title} needs {key}={source.value}, and {chooser} has {key}={pod.node_selector[key]}"
    return _refusal("runtime-class-conflict", pod, made, own, why, help, *related)
