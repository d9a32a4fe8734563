"""Pod Security admission: the level that a namespace's labels ask for, applied to a pod."""

from kqlint.cluster.apiserver.plugins.pod_security_standards import standard_version, violations
from kqlint.cluster.apiserver.validation.checks import field_name, refused
from kqlint.cluster.view import View
from kqlint.kube.labels import NAMESPACE_NAME, POD_SECURITY
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Gap, Message, Notes, Reason
from kqlint.kube.unknowns import is_unknown
from kqlint.text.words import plural

_ENFORCE, _WARN = f"{POD_SECURITY}enforce", f"{POD_SECURITY}warn"


def pod_security_notes(pod: Pod, view: View, made: bool) -> Notes:
    labels = view.namespace_labels(pod.owner)
    if isinstance(labels, Gap):
        return ()
    for key in (_ENFORCE, _WARN):
        if labels.get(key) in ("baseline", "restricted") and (reason := _breach(pod, view, made, labels, key)):
            return (reason,)
    return ()


def _breach(pod: Pod, view: View, made: bool, labels: dict[str, str], key: str) -> Reason | None:
    level, namespace = labels[key], labels.get(NAMESPACE_NAME, "")
    version = standard_version(labels.get(f"{key}-version", ""), view.target(pod.owner).kubernetes)
    found = {pod.at(*each.path): each.remedy for each in violations(pod, level, version)}
    known = [ref for ref in found if not is_unknown(ref)]
    if not known:
        return None
    remedies = tuple(dict.fromkeys(found[ref] for ref in known))
    at, *others = sorted(known, key=lambda ref: ref.value is None)
    related = [ref.at(label=found[ref]) for ref in others if ref.value is not None]
    if defined := view.peek("Namespace", namespace, pod.owner):
        related.append(defined.at("metadata", "labels", key, label=f"asks for the {level} level"))
    breaks = f"breaks {plural(len(remedies), 'rule')} of the {level} Pod Security level"
    help, details = (remedies[0], ()) if len(remedies) == 1 else ("make each of the changes listed", remedies)
    if len(remedies) == 1:
        breaks = f"breaks the {level} Pod Security level at {field_name(at.path)}"
    if key == _ENFORCE:
        message = refused(pod.written.manifest, f"it {breaks}, which namespace {namespace} enforces", made)
        return Reason("pod-security-violated", message, at, help, tuple(related), details)
    message = Message(pod.written.manifest.title, f"{breaks}, which namespace {namespace} warns about")
    return Reason("pod-security-violated", message, at, help, tuple(related), details).as_remark()
