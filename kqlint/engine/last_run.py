"""The result of a whole run, kept with all that the run saw. If none of that has changed, it is the answer again."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from kqlint.cache.run import current_cache
from kqlint.cache.store import digest
from kqlint.sources.files.recording import Observations, RecordingFiles
from kqlint.sources.options import Options

T = TypeVar("T")


class _LastRun(NamedTuple):
    seen: Observations
    programs: dict[str, str | None]
    result: Any


def unless_unchanged(run: Callable[[], T], options: Options, *arguments: object) -> T:
    """`run()`, which must read through the options' provider and depend on nothing but that and the arguments."""
    cache, files = current_cache(), options.provider
    if cache is None or not isinstance(files, RecordingFiles):
        return run()
    given = options._asdict() | {"provider": None, "stdin": digest(options.stdin)}
    key = ("run", os.getcwd(), given, arguments)
    last: _LastRun | None = cache.get(*key)
    if last and files.still_sees(last.seen) and _has_same_programs(last.programs):
        result: T = last.result
        return result
    result = run()
    if cache.is_repeatable:
        cache.put(*key, value=_LastRun(files.seen, cache.programs, result))
    return result


def _has_same_programs(versions: dict[str, str | None]) -> bool:
    if not versions:
        return True
    # Only a project with overlays or charts loads what it takes to run a program.
    from kqlint.sources.renderers.programs import program_version

    return all(program_version(name) == version for name, version in versions.items())
