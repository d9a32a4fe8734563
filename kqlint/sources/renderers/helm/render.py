"""Which charts can matter, and what they render."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import zip_longest
from typing import NamedTuple

from kqlint.errors import CannotRun
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note
from kqlint.sources.documents import Read, read_manifests
from kqlint.sources.embedded import in_values
from kqlint.sources.files.listing import CHART_FILE, KUSTOMIZATION_NAMES
from kqlint.sources.files.provider import STDIN
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.renderers.build import Build, Builds, Needs
from kqlint.sources.renderers.helm.alignment import Template
from kqlint.sources.renderers.helm.charts import Chart, belonging, chart_files, helpers_of, text_of
from kqlint.sources.renderers.helm.misspelt import misspelt_keys, misspelt_reasons
from kqlint.sources.renderers.helm.output import FindTemplate, read_rendered, trace_piped
from kqlint.sources.renderers.helm.provenance import ValuesIndex
from kqlint.sources.renderers.helm.scratch import helm_task
from kqlint.sources.renderers.helm.values_files import ChartValues, loose_values, merged_values
from kqlint.sources.renderers.inputs import Inputs
from kqlint.sources.renderers.kustomize.layers import files_named_by
from kqlint.sources.renderers.programs import Task, find_program, run_all
from kqlint.sources.scope import Scope

_PIPE = "pipe `helm template` to `kqlint check -`"
PASSED_OVER = Gap("a Helm chart with no queue, job or GPU in it was not rendered", f"to check it, {_PIPE}")
NO_PROGRAM = Gap("a Helm chart was not rendered", "install helm")
NEEDS_VALUES = Gap(
    "a Helm chart does not render with its default values", "name its values files under `helm` in .kqlint.yaml"
)
REMOTE = Gap("a Helm chart's remote dependency was left out", "run `helm dependency build`")

_TURNED_OFF = Gap(
    "a Helm template with a job, queue or GPU is turned off by its values",
    "name values that turn it on under `helm` in .kqlint.yaml",
)

_MAKES_KUEUE_OBJECTS = (b"kueue.x-k8s.io/v1", b"Queue\n", b"Queue\r")


class _ChartPlan(NamedTuple):
    chart: Chart
    values: ChartValues
    inputs: frozenset[str]


def render_charts(selected: Sequence[SourceFile], scope: Scope, needs: Needs) -> Builds:
    inputs = Inputs(scope.root, scope.provider, needs.kinds, needs.target)
    values = scope.config.helm
    charts = [os.path.dirname(file.path) for file in selected]
    found = [Chart(folder, inputs) for folder in charts if inputs.inside(folder)]
    subcharts = {below.folder for chart in found for below in chart.subcharts} - values.keys()
    used = {file for chart in found for file in belonging(chart)} | {file for each in values.values() for file in each}
    installable = [chart for chart in found if chart.folder not in subcharts and chart.fields.get("type") != "library"]
    in_overlays = _named_by_overlays(scope, inputs)
    installable = [chart for chart in installable if chart.file not in in_overlays or chart.folder in values]
    loose = loose_values(found, scope, inputs)
    plans: list[_ChartPlan] = []
    notes: list[Note] = []
    for chart in installable:
        own = ChartValues(chart.folder, values.get(chart.folder, ()))
        for given in (own, *loose.get(chart.folder, ())):
            files = chart_files(chart).union(given.files)
            if not needs.wanted(files):
                continue
            is_configured = bool(given.files) and chart.folder in values
            packed = any(file.endswith(".tgz") for file in files)
            if is_configured or packed or inputs.can_matter(files) or inputs.sets_up(files, needs.namespaces):
                needs.namespaces.update(inputs.job_namespaces(files))
                _check_readable(given.files, inputs)
                plans.append(_ChartPlan(chart, given, files))
                used.update(given.files)
            elif given is own:
                notes.append(PASSED_OVER)
    builds = []
    for build, said in _render(plans, inputs, needs.namespace) if plans else ():
        # A chart that is always given values need not render without them.
        if said != [NEEDS_VALUES] or not loose.get(build.folder):
            builds.append(build)
            notes += said
    notes += [_TURNED_OFF] * len(_unrendered_templates(builds, inputs) & scope.focus)
    return Builds(tuple(builds), frozenset(used), tuple(notes))


def _named_by_overlays(scope: Scope, inputs: Inputs) -> set[str]:
    """A chart under a kustomization's `helmCharts` is judged only with the values that it gets there."""
    kustomizations = (file for file in scope.files if os.path.basename(file) in KUSTOMIZATION_NAMES)
    holders = [file for file in kustomizations if b"helmCharts" in (inputs.read(file) or b"")]
    return files_named_by(holders, scope.root, scope.provider)


def _unrendered_templates(builds: Sequence[Build], inputs: Inputs) -> set[str]:
    """Those with a job, a queue or a GPU that gave nothing in any build, though the rest of their chart did."""
    rendered = {manifest.origin.file for build in builds for manifest in build.manifests}
    files = {file for build in builds if build.made and build.manifests for file in build.inputs} - rendered
    templates = (file for file in files if f"{os.sep}templates{os.sep}" in file and os.path.basename(file)[0] != "_")
    return {file for file in templates if b"kind:" in (inputs.read(file) or b"") and inputs.can_matter([file])}


def _check_readable(values: Sequence[str], inputs: Inputs) -> None:
    for file in values:
        if inputs.read(file) is None:
            raise CannotRun(f"cannot read the values file {file}: `helm` in the config must name files of the project")


def _render(plans: Sequence[_ChartPlan], inputs: Inputs, namespace: str | None) -> Iterator[tuple[Build, list[Note]]]:
    program = find_program("helm")
    results = run_all([_task(program, plan, inputs) for plan in plans]) if program else []
    for plan, ran in zip_longest(plans, results):
        chart = plan.chart
        missing = [name for member in chart.family() for name in member.missing]
        if ran and not ran.complaint:
            values = ValuesIndex(partial(merged_values, plan.values, chart, inputs), partial(helpers_of, chart, inputs))
            manifests, unread = read_rendered(
                ran.output, chart.file, template_finder([chart], inputs), plan.values.namespace or namespace, values
            )
            notes: list[Note] = [REMOTE for _ in missing] or [note for note in unread if isinstance(note, Gap)]
            if plan.values.files:
                values.misspelt = misspelt_keys(chart, values.values, ran.output, inputs)
                notes += misspelt_reasons(values.misspelt, values.values, chart)
            opaque = "a chart's remote dependency" if missing else ""
        else:
            manifests = []
            notes = [_failure(plan, ran.complaint, inputs) if ran else NO_PROGRAM]
            opaque = "a chart that was not rendered" if missing or may_define_queues(plan.inputs, inputs) else ""
        if missing or not manifests:
            manifests += _settings_in_values(plan, inputs)
        yield Build(plan.values.name, tuple(manifests), plan.inputs, opaque, bool(ran and not ran.complaint)), notes


def _task(program: str, plan: _ChartPlan, inputs: Inputs) -> Task:
    task = helm_task(program, plan.chart, plan.values.files, inputs)
    return task._replace(command=(*task.command, *(f"{flag}={argument}" for flag, argument in plan.values.sets)))


def _failure(plan: _ChartPlan, complaint: str, inputs: Inputs) -> Gap:
    if not plan.values.files:
        return NEEDS_VALUES
    folder = os.path.relpath(plan.chart.folder, inputs.root)
    given = "the values in the config"
    if plan.values.name != plan.chart.folder:
        given = os.path.relpath(plan.values.name, inputs.root)
    return Gap(f"the Helm chart {folder} does not render with {given}", f"Helm says: {complaint[:300]}")


def may_define_queues(files: frozenset[str], inputs: Inputs) -> bool:
    return any(word in (inputs.read(file) or b"") for file in files for word in _MAKES_KUEUE_OBJECTS)


def _settings_in_values(plan: _ChartPlan, inputs: Inputs) -> list[Manifest]:
    """Kueue's settings from the last values file that has them, for a Kueue chart that was not rendered."""
    files = reversed((os.path.join(plan.chart.folder, "values.yaml"), *plan.values.files))
    return next(filter(None, (in_values(text_of(file, inputs), file) for file in files)), [])


def template_finder(charts: Sequence[Chart], inputs: Inputs) -> FindTemplate:
    @cache
    def find(source: str) -> Template | None:
        """None where two charts could be meant."""
        named = (chart for chart in charts if chart.name == source.partition("/")[0])
        files = {file for chart in named if (file := chart.file_of(source))}
        if len(files) != 1:
            return None
        (only,) = files
        return Template(only, text_of(only, inputs))

    return find


def read_piped(text: str, scope: Scope, *, namespace: str | None, templated: bool) -> Read:
    """Helm's output on stdin. Each object is traced to the template that `# Source:` names."""
    read = read_manifests(text, STDIN, namespace=namespace, templated=templated, named=True)
    inputs = Inputs(scope.root, scope.provider)
    charts = [os.path.dirname(path) for path in scope.files if os.path.basename(path) == CHART_FILE]
    return trace_piped(read, text, template_finder([Chart(folder, inputs) for folder in charts], inputs))
