"""The renderers: what turns some of a project's files into builds. Each is imported only if it has files to read."""

import os
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NamedTuple

from kqlint.kube.kinds import DECLARED_POOL
from kqlint.sources.files.listing import CHART_FILE, ENV_FILE, KUSTOMIZATION_NAMES, TEMPLATE_ENDINGS, TERRAFORM_ENDINGS
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.renderers.build import Builds, Needs
from kqlint.sources.scope import Scope


class Renderer(NamedTuple):
    """`function` of `module` takes the files that `selects` picks, the Scope and the Needs, and returns Builds."""

    selects: Callable[[SourceFile], bool]
    module: str
    function: str
    needs_beside: str = ""

    def selected(self, files: Sequence[SourceFile], scope: Scope) -> list[SourceFile]:
        picked = list(filter(self.selects, files))
        if not self.needs_beside:
            return picked
        return [
            each
            for each in picked
            if scope.provider.is_file(os.path.join(os.path.dirname(each.path), self.needs_beside))
        ]

    def render(self, files: Sequence[SourceFile], scope: Scope, needs: Needs) -> Builds:
        builds: Builds = getattr(import_module(self.module), self.function)(files, scope, needs)
        return builds


def _named(*names: str) -> Callable[[SourceFile], bool]:
    endings = tuple(os.sep + name for name in names)
    return lambda file: file.path.endswith(endings)


# Terraform comes first, as the charts that it installs are not rendered with their defaults.
RENDERERS = (
    Renderer(lambda file: file.path.endswith(TERRAFORM_ENDINGS), "kqlint.sources.infra.render", "render_terraform"),
    Renderer(_named(CHART_FILE), "kqlint.sources.renderers.helm.render", "render_charts"),
    Renderer(_named(*KUSTOMIZATION_NAMES), "kqlint.sources.renderers.kustomize.build", "build_kustomizations"),
    Renderer(_named("kyverno-test.yaml"), "kqlint.sources.renderers.kyverno_tests", "leave_out_test_inputs"),
    Renderer(lambda file: {"ClusterConfig", DECLARED_POOL} <= file.kinds, "kqlint.sources.infra.eksctl", "read_eksctl"),
    Renderer(
        lambda file: file.path.endswith(TEMPLATE_ENDINGS),
        "kqlint.sources.renderers.envsubst",
        "fill_templates",
        ENV_FILE,
    ),
)
