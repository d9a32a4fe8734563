"""Misspelt and misplaced fields of Flux's and Argo CD's objects, whose CRDs are seldom in view.

Any other field that is not listed may be of a newer release, and is let through.
"""

from collections.abc import Iterator

from kqlint.kube.manifest import FieldRef, Manifest
from kqlint.kube.metadata import refusal
from kqlint.kube.reasons import Reason
from kqlint.text.near_miss import is_near_miss
from kqlint.text.values import Fix, KeyPath, show_path
from kqlint.text.words import suggesting

# The fields of each mapping, by its path below `spec`. A list's items go by the path of the list.
_FLUX = "commonMetadata dependsOn healthCheckExprs interval kubeConfig serviceAccountName suspend targetNamespace"
_SOURCE_REF = "apiVersion kind name namespace"
_KUSTOMIZATION = {
    "": f"{_FLUX} components decryption deletionPolicy force healthChecks ignoreMissingComponents images namePrefix "
    "nameSuffix patches patchesJson6902 patchesStrategicMerge path postBuild prune retryInterval sourceRef timeout "
    "wait",
    "patches": "patch target",
    "postBuild": "substitute substituteFrom",
    "postBuild.substituteFrom": "kind name optional",
    "sourceRef": _SOURCE_REF,
}
_HELM_RELEASE = {
    "": f"{_FLUX} chart chartRef driftDetection install maxHistory persistentClient postRenderers releaseName rollback "
    "storageNamespace test timeout uninstall upgrade values valuesFrom waitStrategy",
    "chart": "metadata spec",
    "chart.spec": "chart ignoreMissingValuesFiles interval reconcileStrategy sourceRef valuesFile valuesFiles verify "
    "version",
    "chart.spec.sourceRef": _SOURCE_REF,
    "valuesFrom": "kind name optional targetPath valuesKey",
}
_ARGO_SOURCE = {
    "": "chart directory helm kustomize name path plugin ref repoURL tagPrefix targetRevision",
    ".directory": "disableExtensionFilter exclude include jsonnet recurse",
    ".helm": "apiVersions fileParameters ignoreMissingValueFiles kubeVersion namespace parameters passCredentials "
    "releaseName skipCrds skipSchemaValidation skipTests valueFiles values valuesObject version",
    ".kustomize": "apiVersions commonAnnotations commonAnnotationsEnvsubst commonLabels components "
    "forceCommonAnnotations forceCommonLabels ignoreMissingComponents images kubeVersion labelIncludeTemplates "
    "labelWithoutSelector namePrefix nameSuffix namespace patches replicas version",
}
_APPLICATION = {
    "": "destination ignoreDifferences info project revisionHistoryLimit source sourceHydrator sources syncPolicy",
    "destination": "name namespace server",
    "syncPolicy": "automated managedNamespaceMetadata retry syncOptions",
    **{field + below: names for field in ("source", "sources") for below, names in _ARGO_SOURCE.items()},
}
_KINDS: dict[tuple[str, str], tuple[KeyPath, dict[str, str]]] = {
    ("kustomize.toolkit.fluxcd.io", "Kustomization"): (("spec",), _KUSTOMIZATION),
    ("helm.toolkit.fluxcd.io", "HelmRelease"): (("spec",), _HELM_RELEASE),
    ("argoproj.io", "Application"): (("spec",), _APPLICATION),
    ("argoproj.io", "ApplicationSet"): (("spec", "template", "spec"), _APPLICATION),
}


def release_faults(manifest: Manifest) -> Iterator[Reason]:
    if known := _KINDS.get((manifest.group, manifest.kind)):
        start, fields = known
        yield from _unknown_fields(manifest.at(*start), "", fields)
        yield from _variables_that_are_not_strings(manifest.at("spec", "postBuild", "substitute"))
        return
    similar = (kind for group, kind in _KINDS if group == manifest.group and is_near_miss(manifest.kind, kind))
    if meant := next(similar, None):
        why = f"{manifest.group} has no kind {manifest.kind}"
        yield refusal("api-not-served", manifest.at("kind"), why, suggesting(meant, quoted=True))


def _unknown_fields(at: FieldRef, place: str, fields: dict[str, str]) -> Iterator[Reason]:
    value = at.value
    if place not in fields:
        return
    for index in range(len(value)) if isinstance(value, list) else ():
        yield from _unknown_fields(at.at(index), place, fields)
    known = fields[place].split()
    for key in value if isinstance(value, dict) else ():
        if key in known:
            yield from _unknown_fields(at.at(key), f"{place}.{key}".lstrip("."), fields)
        elif type(key) is str and value[key] is not None and (help := _help(key, known, fields)):
            yield _unknown_field(at.at(key), help)


def _help(key: str, known: list[str], fields: dict[str, str]) -> str:
    homes = [f"`spec.{place}`" if place else "`spec`" for place, names in fields.items() if key in names.split()]
    if meant := next((each for each in known if is_near_miss(key, each)), None):
        return suggesting(meant, quoted=True)
    return f"remove it, or move it to {homes[0]}" if homes else ""


def _unknown_field(at: FieldRef, help: str) -> Reason:
    if at.manifest.group != "argoproj.io":
        return refusal("unknown-field", at, f"it has no field {show_path(at.path)}", help)
    # Flux always applies on the server, which refuses the field. Argo CD lets the server drop it.
    # The words name no object, so that an ApplicationSet and all that it generates share one finding.
    says = f"this setting has no effect: an Application has no field `{at.path[-1]}` here"
    return Reason("unknown-field", says, at, help).as_remark()


def _variables_that_are_not_strings(variables: FieldRef) -> Iterator[Reason]:
    for name, value in variables.value.items() if isinstance(variables.value, dict) else ():
        if isinstance(value, int | float):
            at = variables.at(name)
            reason = refusal("wrong-type", at, f"the variable {name} must be a string", "put its value in quotes")
            yield reason._replace(fixes=(Fix("quote", at.path),))
