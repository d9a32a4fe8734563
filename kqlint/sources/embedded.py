"""Objects that are written inside others: Kueue's and the scheduler's settings, and what a generator policy makes."""

import re
from collections.abc import Iterator
from typing import Any

from kqlint.kube.kinds import WORKLOAD_KINDS
from kqlint.kube.manifest import Manifest, Origin
from kqlint.sources.nested import documents_in_string
from kqlint.sources.openshift import configuration_of
from kqlint.sources.origin import FileOrigin
from kqlint.text.placeholders import marked
from kqlint.text.read import Document, read_documents
from kqlint.text.values import KeyPath, Placeholder, dig

GeneratedName = tuple[str, str | None, str | None]

WORKFLOW_KINDS = ("ClusterWorkflowTemplate", "CronWorkflow", "Workflow", "WorkflowTemplate")

_SETTINGS_KINDS = ("Configuration", "KubeSchedulerConfiguration")
_SETTINGS_GROUPS = ("config.kueue.x-k8s.io", "kubescheduler.config.k8s.io")
_VALUES_KEY = "controllerManagerConfigYaml"
_HOLDS_VALUES = {
    ("helm.toolkit.fluxcd.io", "HelmRelease"),
    ("argoproj.io", "Application"),
    ("argoproj.io", "ApplicationSet"),
    ("helm.cattle.io", "HelmChart"),
}
_GENERATING_GROUPS = (
    *("kyverno.io", "policy.open-cluster-management.io", "kro.run", "redhatcop.redhat.io"),
    *("capsule.clastix.io", "kubernetes.crossplane.io"),
)
# The fields of those groups' kinds that hold an object to make.
_GENERATED_FIELDS = ("generate", "foreach", "objectDefinition", "template", "rawItems", "manifest")


def embedded_manifests(manifest: Manifest) -> list[Manifest]:
    """The Configuration or KubeSchedulerConfiguration that an object carries, or the jobs that a workflow creates."""
    if manifest.known_kind == "ConfigMap":
        return list(_in_tree(manifest.data.get("data"), manifest.origin, ("data",)))
    if (manifest.group, manifest.kind) in _HOLDS_VALUES:
        return list(_in_tree(manifest.spec, manifest.origin, ("spec",)))
    if manifest.kind == "Kueue" and manifest.group in ("kueue.openshift.io", "operator.openshift.io"):
        return configuration_of(manifest)
    if manifest.group == "argoproj.io" and manifest.kind in WORKFLOW_KINDS:
        return list(_in_resource_steps(manifest))
    return []


def _in_resource_steps(workflow: Manifest) -> Iterator[Manifest]:
    start = ("spec", "workflowSpec", "templates") if workflow.kind == "CronWorkflow" else ("spec", "templates")
    templates = dig(workflow.data, *start)
    for index, template in enumerate(templates if isinstance(templates, list) else ()):
        text = dig(template, "resource", "manifest")
        if not isinstance(text, str) or dig(template, "resource", "action") not in ("create", "apply"):
            continue
        path = (*start, index, "resource", "manifest")
        for origin in documents_in_string(text, workflow.origin, path, templated=True):
            document = origin.inner.document
            if isinstance(document.data, dict):
                manifest = Manifest(document.data, origin, workflow.namespace)
                manifest.unknown_paths = document.uncertain
                if manifest.known_kind in WORKLOAD_KINDS:
                    yield manifest


def in_values(text: str, file: str) -> list[Manifest]:
    """Kueue's Configuration in a values file for its chart, or for a chart that wraps it."""
    documents = read_documents(text, True) if _VALUES_KEY in text else ()
    return [
        manifest
        for document in documents
        if isinstance(document, Document)
        for manifest in _in_tree(document.data, FileOrigin(file, text, document), ())
    ]


def in_release_values(values: Any, origin: Origin) -> Iterator[Manifest]:
    return _in_tree(values, origin, ())


def holds_values(manifest: Manifest) -> bool:
    """Whether it is a ConfigMap with values for Kueue's chart, which count only where a release takes them."""
    return manifest.known_kind == "ConfigMap" and _VALUES_KEY in str(manifest.data.get("data"))


def _in_tree(value: Any, origin: Origin, path: KeyPath) -> Iterator[Manifest]:
    if isinstance(value, str):
        if any(group in value for group in _SETTINGS_GROUPS):
            yield from _in_string(value, origin, path)
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            for manifest in _in_tree(item, origin, (*path, key)):
                if key == "managerConfig":
                    _add_feature_gates(manifest, dig(value, "controllerManager", "featureGates"))
                yield manifest


def _in_string(text: str, outer: Origin, path: KeyPath) -> Iterator[Manifest]:
    for origin in documents_in_string(text, outer, path, type(text) is Placeholder):
        document = origin.inner.document
        if not isinstance(document.data, dict):
            continue
        manifest = Manifest(document.data, origin)
        if manifest.known_kind in _SETTINGS_KINDS:
            manifest.unknown_paths = document.uncertain
            yield manifest
        elif not manifest.kind and _VALUES_KEY in text:
            yield from _in_tree(document.data, origin, ())


def _add_feature_gates(configuration: Manifest, written: Any) -> None:
    """Kueue's chart passes these on the command line."""
    gates = [gate for gate in written if isinstance(dig(gate, "name"), str)] if isinstance(written, list) else []
    if gates and not configuration.data.get("featureGates"):
        configuration.data["featureGates"] = {gate["name"]: gate.get("enabled") in (True, "true") for gate in gates}


def generated_names(manifest: Manifest) -> list[GeneratedName]:
    """The kind, name and namespace of each object that a policy makes in the cluster. None stands for any."""
    if manifest.group.endswith(_GENERATING_GROUPS):
        return list(dict.fromkeys(_generated(manifest.spec, "")))
    if manifest.group == "resource.nvidia.com" and manifest.kind == "ComputeDomain":
        name = dig(manifest.spec, "channel", "resourceClaimTemplate", "name")
        return [("ResourceClaimTemplate", _literal(name), _literal(manifest.namespace))]
    return []


def _generated(value: Any, key: str) -> Iterator[GeneratedName]:
    if isinstance(value, list):
        for item in value:
            yield from _generated(item, key)
    elif isinstance(value, str):
        yield from _generated_by_text(value, key)
    elif isinstance(value, dict):
        if key in _GENERATED_FIELDS and isinstance(value.get("kind"), str):
            names = value.get("metadata", value)
            yield value["kind"], _literal(dig(names, "name")), _literal(dig(names, "namespace"))
        elif key == "cloneList" and isinstance(value.get("kinds"), list):
            yield from ((str(kind).rpartition("/")[2], None, None) for kind in value["kinds"])
        elif key not in ("match", "exclude", "validate", "mutate"):
            for field, item in value.items():
                yield from _generated(item, field)


def _generated_by_text(text: str, key: str) -> Iterator[GeneratedName]:
    """A template or an expression is not run: any kind that it spells out may be made, under any name."""
    if key in ("objectTemplate", "object-templates-raw", "expression"):
        yield from ((kind, None, None) for kind in re.findall(r"""\bkind["']?: *(?:dyn\()?["']?([A-Z]\w+)""", text))


def _literal(value: Any) -> str | None:
    return value if isinstance(value, str) and value and type(marked(value)) is not Placeholder else None
