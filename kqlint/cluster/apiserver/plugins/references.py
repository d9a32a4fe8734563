"""The ServiceAccount, volume claims, ConfigMaps and Secrets that a pod names, where all of that kind are in view."""

from collections.abc import Iterator

from kqlint.cluster.apiserver.validation.checks import entries, refused
from kqlint.cluster.view import Absent, View
from kqlint.kube.pod import Pod
from kqlint.kube.reasons import Message, Notes, Reason
from kqlint.text.values import Fields, KeyPath, dig

_IN_VOLUME = (
    ("PersistentVolumeClaim", "persistentVolumeClaim", "claimName"),
    ("ConfigMap", "configMap", "name"),
    ("Secret", "secret", "secretName"),
)
_IN_PROJECTION = (("ConfigMap", "configMap", "name"), ("Secret", "secret", "name"))
_IN_ENV = (("ConfigMap", "configMapKeyRef", "name"), ("Secret", "secretKeyRef", "name"))
_IN_ENV_FROM = (("ConfigMap", "configMapRef", "name"), ("Secret", "secretRef", "name"))
_IN_EVERY_NAMESPACE = (("ServiceAccount", "default"), ("ConfigMap", "kube-root-ca.crt"))


def _absent(kind: str, name: str, pod: Pod, view: View) -> Absent | None:
    """Even a closed world leaves out accounts, ConfigMaps and Secrets: they are hardly ever kept beside the jobs."""
    if (view.settings.closed_world and kind != "PersistentVolumeClaim") or (kind, name) in _IN_EVERY_NAMESPACE:
        return None
    found = view.find(kind, name, pod.owner) if view.complete(kind, pod.owner) else None
    return found if isinstance(found, Absent) else None


def service_account_notes(pod: Pod, view: View, made: bool) -> Notes:
    field = "serviceAccountName" if "serviceAccountName" in pod.spec else "serviceAccount"
    name = pod.spec.get(field)
    if not name or (absent := _absent("ServiceAccount", name, pod, view)) is None:
        return ()
    message = refused(pod.written.manifest, f"there is no ServiceAccount {name}", made)
    return absent.reasons("reference-not-found", message, pod.at("spec", field), "create it, or correct the name")


def startup_reference_notes(pod: Pod, view: View) -> Notes:
    """Why a pod that has been made will wait for ever."""
    if not any(view.complete(kind, pod.owner) for kind, _, _ in _IN_VOLUME):
        return ()
    reasons: list[Reason] = []
    for holder, holder_path, places in _holders(pod):
        for kind, field, key in places:
            name = dig(holder, field, key)
            if name and not holder[field].get("optional") and (absent := _absent(kind, name, pod, view)) is not None:
                message = Message(pod.written.manifest.title, "will never start", f"there is no {kind} {name}")
                at = pod.at(*holder_path, field, key)
                reasons += absent.reasons("reference-not-found", message, at, "create it, or correct the name")
    return tuple(reasons)


def _holders(pod: Pod) -> Iterator[tuple[Fields, KeyPath, tuple[tuple[str, str, str], ...]]]:
    made_by_owner = [dig(each, "metadata", "name") for each in pod.owner.spec.get("volumeClaimTemplates") or ()]
    for path, volume in entries(pod.spec, "volumes", ("spec",)):
        if volume.get("name") not in made_by_owner:
            yield volume, path, _IN_VOLUME
        for source_path, source in entries(volume.get("projected") or {}, "sources", (*path, "projected")):
            yield source, source_path, _IN_PROJECTION
    for path, container in pod.containers():
        for variable_path, variable in entries(container, "env", path):
            if "valueFrom" in variable:
                yield variable["valueFrom"], (*variable_path, "valueFrom"), _IN_ENV
        for source_path, source in entries(container, "envFrom", path):
            yield source, source_path, _IN_ENV_FROM
