"""Argo's Workflow and the kinds that hold one: a pod for each template that runs containers.

A queue label reaches a pod from the workflow's `podMetadata` or the template's `metadata`, never from the workflow's
own labels. The manifest in a `resource` template is read as an object by itself.
"""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.model.children.child import POD_METADATA, POD_SPEC, Child, Lookup, mapping_at, mappings_in, replicated

_POD_SPEC_PATCH = "a workflow's podSpecPatch changes its pods when it runs"
_BY_REFERENCE = "a workflow runs the steps of a WorkflowTemplate, which is judged by itself"


def children(manifest: Manifest, _lookup: Lookup) -> Iterator[Child]:
    workflow = workflow_spec(manifest)
    for template in mappings_in(workflow.at("templates")):
        containers = _containers(template)
        if containers:
            yield _step(workflow, template, containers)
    if mapping_at(workflow.at("workflowTemplateRef")):
        child = replicated("ReplicaSet", workflow.at("workflowTemplateRef"), 0)
        child.add_container(POD_SPEC, workflow.at("workflowTemplateRef"))
        child.unknown = _BY_REFERENCE
        yield child


def workflow_spec(manifest: Manifest) -> FieldRef:
    return manifest.at("spec", "workflowSpec") if manifest.kind == "CronWorkflow" else manifest.at("spec")


def _containers(template: FieldRef) -> list[FieldRef]:
    main = [template.at(field) for field in ("container", "script") if mapping_at(template.at(field))]
    main += mappings_in(template.at("containerSet", "containers"))
    return [*main, *mappings_in(template.at("sidecars"))] if main else []


def _step(workflow: FieldRef, template: FieldRef, containers: list[FieldRef]) -> Child:
    child = replicated("ReplicaSet", template, 1, f"template {template.at('name').value}")
    defaults = workflow.at("templateDefaults")
    child.point(POD_METADATA, template.at("metadata"))
    for metadata in (workflow.at("podMetadata"), defaults.at("metadata"), template.at("metadata")):
        child.take_metadata(POD_METADATA, metadata)
    child.point(POD_SPEC, template)
    child.take((*POD_SPEC, "priorityClassName"), workflow.at("podPriorityClassName"))
    for holder in (workflow, defaults, template):
        child.take_placement(POD_SPEC, holder)
    for container in containers:
        child.add_container(POD_SPEC, container)
    for container in mappings_in(template.at("initContainers")):
        child.add_container(POD_SPEC, container, "initContainers")
    if any(holder.at("podSpecPatch").value for holder in (workflow, defaults, template)):
        child.doubt = child.unknown = _POD_SPEC_PATCH
    return child
