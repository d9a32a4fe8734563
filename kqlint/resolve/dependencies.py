"""What each verdict depended on, recorded as the resolver works, so that the cache knows when it still holds.

Recording errs on the side of too much. `Index.definitions` and `Index.all_of` make every verdict of the cluster depend
on all that the objects of a kind hold, and going through the project's files makes it depend on all of those. Only
`Index.names` is narrower: with it, a verdict depends on the names of a kind, and on the objects that `Index.use` marks.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

from kqlint.sources.files.recording import RecordingFiles
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.project import Project

# A remembered result that read more objects of a kind than this depends on the whole kind, which keeps the sets small.
_MOST_OBJECTS = 32


class Dependency(NamedTuple):
    """Something whose value a verdict rests on. That value is, by what it is `on`:

    - names: which names `kind` has and where each is defined, and so also which names it lacks
    - contents: all that the objects of `kind` hold
    - object: what the object of `kind` with this `number` holds
    - answer: the answer to a question about that object; `detail` is its module, its name and its arguments
    - folders: which folders have workloads
    - files: every file of the project
    - text: the text around a finding; `detail` is the path
    """

    on: Literal["names", "contents", "object", "answer", "folders", "files", "text"]
    kind: str = ""
    number: int = 0
    detail: tuple[Hashable, ...] = ()


EVERY_FILE = Dependency("files")


class Dependencies:
    """`common` are those of every verdict in the cluster, and `current` those of the work in hand.

    Every verdict also depends on what the resolver has asked of `files`, such as whether a folder has a README.
    """

    files: RecordingFiles

    def __init__(self) -> None:
        self.common: set[Dependency] = set()
        self.current: set[Dependency] = set()

    def take(self) -> frozenset[Dependency]:
        """The current ones, which then start anew."""
        taken, self.current = frozenset(self.current), set()
        return taken

    def watching(self, project: Project) -> Project:
        """The same project, but going through its files is recorded."""
        self.files = RecordingFiles(project.scope.provider)
        files, inputs = WatchedFiles(project.files), WatchedFiles(project.inputs)
        files.dependencies = inputs.dependencies = self
        return project._replace(scope=project.scope._replace(provider=self.files), files=files, inputs=inputs)


class WatchedFiles(tuple[SourceFile, ...]):
    dependencies: Dependencies

    def __iter__(self) -> Iterator[SourceFile]:
        self.dependencies.common.add(EVERY_FILE)
        return super().__iter__()


def condensed(dependencies: set[Dependency]) -> frozenset[Dependency]:
    if len(dependencies) <= _MOST_OBJECTS:
        return frozenset(dependencies)
    counts = Counter(each.kind for each in dependencies if each.on == "object")
    whole = {kind for kind, count in counts.items() if count > _MOST_OBJECTS}
    rest = (each for each in dependencies if each.on != "object" or each.kind not in whole)
    return frozenset([*rest, *(Dependency("contents", kind) for kind in whole)])
