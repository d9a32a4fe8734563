"""Every object of a project, whichever paths were named: a queue's story takes in files that nobody asked about."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from kqlint.cluster.kueue.admission.outline import QUEUE_KINDS
from kqlint.engine.check import NotJudged
from kqlint.engine.session import Survey
from kqlint.kube.manifest import Manifest
from kqlint.kube.reasons import Gap, Note, Reason
from kqlint.records import NamedTuple
from kqlint.sources.options import Options
from kqlint.sources.scope import Scope, cluster_scopes, project_config, whole_scope


class Member(NamedTuple):
    """`build` is the folder of its overlay or chart, or "". `asked` says that the named paths hold or shape it."""

    manifest: Manifest
    build: str
    asked: bool


class Census(NamedTuple):
    """Of one cluster. Of the snapshot and `--context` it has the queues alone. `notes` are about files and builds."""

    survey: Survey
    whole: Scope
    members: list[Member]
    notes: list[Note]


def censuses(options: Options, explain: bool = False) -> Iterator[Census]:
    whole = whole_scope(options, project_config(options))
    widened = whole._replace(focus=whole.focus | (frozenset(whole.files) - whole.context))
    for scope in cluster_scopes(widened, options.cluster):
        yield take_census(Survey(scope, options, explain), whole)


def take_census(survey: Survey, whole: Scope) -> Census:
    project, index, judged = survey.project, survey.world.index, survey.scope.focus
    members: list[Member] = []
    notes: list[Note] = list(project.notes)
    for file in project.files:
        if file.path in judged:
            read = index.read(file)
            members += (Member(each, "", file.path in whole.focus) for each in read.manifests)
            notes += read.notes
        elif file.path in whole.context and not file.kinds.isdisjoint(QUEUE_KINDS):
            members += (Member(each, "", False) for each in index.read(file).manifests if each.role in QUEUE_KINDS)
    for build in project.builds:
        if not judged.isdisjoint(build.inputs):
            sources = {each.origin.file for each in build.manifests}
            shaped = not whole.focus.isdisjoint(build.inputs - sources)
            members += (
                Member(each, build.folder, shaped or each.origin.file in whole.focus) for each in build.manifests
            )
        elif not whole.context.isdisjoint(build.inputs):
            members += (Member(each, build.folder, False) for each in build.manifests if each.role in QUEUE_KINDS)
    members += (Member(each, "", each.origin.file in whole.focus) for each in _only_in_snapshot(survey))
    return Census(survey, whole, members, notes)


def errors(notes: Iterable[Note]) -> list[Reason]:
    return [note for note in notes if isinstance(note, Reason) and note.severity == "error"]


def not_judged(notes: Iterable[Note]) -> tuple[NotJudged, ...]:
    gaps = Counter(note for note in notes if isinstance(note, Gap))
    return tuple(NotJudged(*gap, gaps[gap]) for gap in sorted(gaps, key=lambda gap: (-gaps[gap], gap)))


def _only_in_snapshot(survey: Survey) -> Iterator[Manifest]:
    index = survey.world.index
    for manifest in survey.project.snapshot.manifests if survey.project.snapshot else ():
        if manifest.role in QUEUE_KINDS:
            namesakes = index.definitions(manifest.role)[manifest.name]
            if all(index.home(each).outside for each in namesakes if each.namespace in (None, manifest.namespace)):
                yield manifest
