"""Terraform as a renderer: a build for each root module and each of its variable files."""

import os
import re
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from kqlint.kube.reasons import Gap, Note
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.infra.terraform.files import TerraformFiles
from kqlint.sources.infra.terraform.read import LOCAL_CHART, read_terraform
from kqlint.sources.infra.terraform.releases import HELM_RELEASE
from kqlint.sources.renderers.build import Build, Builds, Needs
from kqlint.sources.renderers.gitops.repository import Repository, fixed_folder
from kqlint.sources.renderers.helm.charts import Chart, chart_files
from kqlint.sources.renderers.helm.install import HelmInstall, render_installs
from kqlint.sources.renderers.helm.render import NO_PROGRAM, REMOTE, may_define_queues
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.kept import unless_kept
from kqlint.sources.scope import Scope
from kqlint.sources.traced import fresh_copy

_TELLING_VALUES = r"kueue\.x-k8s\.io/|karpenter\.sh/v|nvidia\.com/"


def render_terraform(selected: Sequence[SourceFile], scope: Scope, needs: Needs) -> Builds:
    given = {file.path: file.raw for file in selected}
    make = partial(_builds, given, needs.namespace)
    if any(HELM_RELEASE.encode() in raw and LOCAL_CHART.search(raw) for raw in given.values()):
        # What a chart renders depends on Helm and the target too. Its output is cached by itself.
        return make(Inputs(scope.root, scope.provider, needs.kinds, needs.target))
    return unless_kept(make, scope.root, scope.provider, "terraform", given, needs.namespace)


def _builds(given: dict[str, bytes], namespace: str | None, inputs: Inputs) -> Builds:
    """A template whose result is in a build is not judged as a template too, nor a chart with its defaults."""
    files = TerraformFiles(
        inputs.root, given, lambda path: given.get(path) or inputs.read(path), partial(_glob, inputs)
    )
    builds = []
    used = set(given)
    notes: list[Note] = []
    for applied in read_terraform(files, namespace):
        used |= {manifest.origin.file for manifest in applied.manifests}
        settings = applied.kueue.settings if applied.kueue else ()
        manifests = (*applied.declared, *applied.manifests, *settings)
        build = Build(applied.variant or applied.folder, manifests, applied.inputs, made=True)
        build, unrendered = _with_charts(build, applied.installs, inputs)
        used |= build.inputs - applied.inputs
        notes += unrendered
        if build.manifests or build.opaque or applied.kueue:
            builds.append(build._replace(kueue=applied.kueue and applied.kueue.install))
    return Builds(tuple(builds), frozenset(used), (*files.gaps.values(), *notes))


def _glob(inputs: Inputs, folder: str, pattern: str) -> list[str]:
    if not inputs.inside(os.path.normpath(os.path.join(folder, fixed_folder(pattern)))):
        return []
    return [path for path in Repository(inputs).glob(folder, pattern) if inputs.provider.is_file(path)]


def _with_charts(build: Build, installs: Sequence[HelmInstall], inputs: Inputs) -> tuple[Build, list[Note]]:
    charts = {folder: Chart(folder, inputs) for folder in dict.fromkeys(each.folder for each in installs)}
    wanted = [(charts[each.folder], each) for each in installs if _can_matter(charts[each.folder], each, inputs)]
    results = (render_installs(wanted, inputs) if wanted else None) or ()
    notes: list[Note] = []
    for (chart, install), result in zip_longest(wanted, results):
        files = chart_files(chart)
        build = build._replace(inputs=build.inputs | files)
        if result and not result.complaint:
            placed = (fresh_copy(each, install.namespace) for each in result.manifests)
            build = build._replace(manifests=(*build.manifests, *placed))
            notes += [*result.notes, *(REMOTE for member in chart.family() for _ in member.missing)]
            continue
        folder = os.path.relpath(chart.folder, inputs.root)
        reason = f"the Helm chart {folder} does not render with the values that Terraform gives it"
        notes.append(Gap(reason, f"Helm says: {result.complaint[:300]}") if result else NO_PROGRAM)
        if may_define_queues(files, inputs):
            build = build._replace(opaque="a chart that was not rendered")
    return build, notes


def _can_matter(chart: Chart, install: HelmInstall, inputs: Inputs) -> bool:
    """A chart of a few generic templates gets all that it makes from its values."""
    return inputs.can_matter(chart_files(chart)) or re.search(_TELLING_VALUES, repr(install.values.merged)) is not None
