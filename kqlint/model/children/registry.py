"""Which adapter reads which kind. An adapter has `children(manifest, lookup)`, and is loaded when first needed."""

from importlib import import_module

from kqlint.kube.manifest import Manifest
from kqlint.model.children.child import Child, Lookup

_ADAPTERS = {
    ("argoproj.io", "ClusterWorkflowTemplate"): "argo_workflows",
    ("argoproj.io", "CronWorkflow"): "argo_workflows",
    ("argoproj.io", "Workflow"): "argo_workflows",
    ("argoproj.io", "WorkflowTemplate"): "argo_workflows",
    ("keda.sh", "ScaledJob"): "keda",
    ("kubeflow.org", "Notebook"): "notebook",
    ("serving.kserve.io", "InferenceService"): "kserve",
    ("serving.kserve.io", "LLMInferenceService"): "kserve_llm",
}


def has_adapter(manifest: Manifest) -> bool:
    return (manifest.group, manifest.kind) in _ADAPTERS


def children_of(manifest: Manifest, lookup: Lookup) -> list[Child]:
    """The objects with pods that its controller makes."""
    adapter = import_module(f"kqlint.model.children.{_ADAPTERS[manifest.group, manifest.kind]}")
    return list(adapter.children(manifest, lookup))
