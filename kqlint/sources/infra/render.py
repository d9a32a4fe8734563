"""Terraform as a renderer: a build for each root module and each of its variable files."""

from collections.abc import Sequence
from functools import partial

from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.infra.terraform.files import TerraformFiles
from kqlint.sources.infra.terraform.read import read_terraform
from kqlint.sources.renderers.build import Build, Builds, Needs
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.kept import unless_kept
from kqlint.sources.scope import Scope


def render_terraform(selected: Sequence[SourceFile], scope: Scope, needs: Needs) -> Builds:
    given = {file.path: file.raw for file in selected}
    make = partial(_builds, given, needs.namespace)
    return unless_kept(make, scope.root, scope.provider, "terraform", given, needs.namespace)


def _builds(given: dict[str, bytes], namespace: str | None, inputs: Inputs) -> Builds:
    """A template whose result is in a build is not judged as a template too."""
    files = TerraformFiles(inputs.root, given, lambda path: given.get(path) or inputs.read(path))
    builds = []
    rendered = set()
    for applied in read_terraform(files, namespace):
        manifests = (*applied.declared, *applied.manifests)
        if manifests:
            builds.append(Build(applied.variant or applied.folder, manifests, applied.inputs, made=True))
            rendered |= {manifest.origin.file for manifest in applied.manifests}
    return Builds(tuple(builds), frozenset({*given, *rendered}), tuple(files.gaps.values()))
