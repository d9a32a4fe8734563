"""The kinds through which Flux and Argo CD apply other objects."""

import re

from kqlint.kube.manifest import Manifest

KUSTOMIZATION, HELM_RELEASE, FLUX_INSTANCE = "Kustomization", "HelmRelease", "FluxInstance"
APPLICATION, APPLICATION_SET = "Application", "ApplicationSet"

RELEASE_KINDS = {
    KUSTOMIZATION: "kustomize.toolkit.fluxcd.io",
    HELM_RELEASE: "helm.toolkit.fluxcd.io",
    APPLICATION: "argoproj.io",
    APPLICATION_SET: "argoproj.io",
}
# An object of that kind, and not a reference to one, in a file that may be a template.
APPLICATION_IN_TEXT = re.compile(rb"""(?m)^[{ ]{0,2}"?kind"?: *["']?Application(?:Set)?\b""")


def is_release(manifest: Manifest) -> bool:
    return RELEASE_KINDS.get(manifest.kind) == manifest.group
