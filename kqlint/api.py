"""The Python API."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypedDict

from kqlint.engine.check import run_check, without_baselined
from kqlint.engine.explain import run_explain
from kqlint.errors import CannotRun
from kqlint.kube.target import Version
from kqlint.kube.versions import parse_version
from kqlint.report.json_format import FORMAT_VERSION, explanation_fields, report_fields
from kqlint.sources.options import Options

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path = str | os.PathLike[str]


class InView(TypedDict, total=False):
    """The shared options of the commands. `text` is judged as stdin would be."""

    text: str | bytes
    context: Iterable[Path]
    config: Path
    closed_world: bool
    cluster: str
    namespace: str
    kueue_version: str
    kubernetes_version: str
    policies: Iterable[Path]
    no_cache: bool


def check(
    *paths: Path,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    baseline: Path | None = None,
    **in_view: Unpack[InView],
) -> dict[str, Any]:
    """What `kqlint check --format json` prints, as data. Raises CannotRun where the command would exit with 2."""
    options = _options(paths, in_view)._replace(silences=baseline is not None)
    report = run_check(options, _several(select), _several(ignore))
    report = without_baselined(report, None if baseline is None else os.fspath(baseline))
    return {"version": FORMAT_VERSION, **report_fields(report)}


def explain(*paths: Path, **in_view: Unpack[InView]) -> dict[str, Any]:
    """What `kqlint explain --format json` prints, as data. Raises CannotRun where the command would exit with 2."""
    return {"version": FORMAT_VERSION, **explanation_fields(run_explain(_options(paths, in_view)))}


def _options(paths: Iterable[Path], given: InView) -> Options:
    if unknown := given.keys() - InView.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    text, config = given.get("text"), given.get("config")
    return Options(
        paths=(*_several(paths), *(() if text is None else ("-",))),
        context=_several(given.get("context", ())),
        config=None if config is None else os.fspath(config),
        closed_world=given.get("closed_world", False),
        cluster=given.get("cluster"),
        namespace=given.get("namespace"),
        kueue_version=_version(given.get("kueue_version")),
        kubernetes_version=_version(given.get("kubernetes_version")),
        policies=_several(given.get("policies", ())),
        use_cache=not given.get("no_cache", False),
        stdin=text.encode() if isinstance(text, str) else text or b"",
    )


def _several(given: Path | Iterable[Path]) -> tuple[str, ...]:
    """A lone string is one name, not a list of letters."""
    return tuple(os.fspath(each) for each in ((given,) if isinstance(given, str | os.PathLike) else given))


def _version(written: str | None) -> Version | None:
    if written is None:
        return None
    version = parse_version(str(written))
    if version is None:
        raise CannotRun(f"{written!r} is no version; write one such as 0.19 or v1.35.2")
    return version
