"""`check --fix`: writes the fixes of a run's findings to the files that were asked about."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator

from kqlint.engine.check import run_check
from kqlint.engine.check_report import Report
from kqlint.errors import CannotRun
from kqlint.findings.finding import Finding, shown_path
from kqlint.migrate.files import SPLITS_HARD_LINK, is_hard_link, rewrite, why_not_to_edit
from kqlint.migrate.fixes import apply_fixes
from kqlint.sources.files.listing import KUSTOMIZATION_NAMES
from kqlint.sources.files.provider import DISK
from kqlint.sources.options import Options
from kqlint.sources.scope import project_config, whole_scope
from kqlint.text.decode import decode
from kqlint.text.problems import Unreadable

# One fault hides those of later checks: the schema's hide a kind's own rules, and those hide the queue's.
_MOST_ROUNDS = 5


def fix_files(options: Options, run: Callable[[], Report], warn: Callable[[str], None]) -> Iterator[Finding]:
    """Gives each finding once it is fixed on disk. `warn` is told of files that are left alone, and of hard links."""
    scope = whole_scope(options, project_config(options))
    left_alone: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        wanted = scope.focus - left_alone
        findings = [finding for finding in run().findings if finding.place.path in wanted]
        by_file: dict[str, list[Finding]] = defaultdict(list)
        for finding in (*(each for each in findings if each.edits), *_in_sources(findings, options)):
            by_file[finding.place.path].append(finding)
        for path in list(by_file):
            if refusal := why_not_to_edit(path, scope):
                warn(f"{shown_path(path)}: not fixed: {'; '.join(refusal)}")
                left_alone.add(path)
        # A file and a link to it have the same findings, whose offsets hold for only one rewrite.
        distinct = {os.path.realpath(path): path for path in by_file if path not in left_alone}
        progressed = False
        for path in distinct.values():
            was_hard_link = is_hard_link(path)
            fixed = _fix_file(path, by_file[path])
            if fixed and was_hard_link:
                warn(f"{shown_path(path)}: {SPLITS_HARD_LINK}")
            progressed = progressed or bool(fixed)
            yield from fixed
        if not progressed:
            return


def _in_sources(findings: list[Finding], options: Options) -> list[Finding]:
    """Fixes for findings on kustomize's output, found by checking their source files alone.

    Lists are not reordered there, since a JSON patch may refer to their items by index.
    """
    built = {
        (each.rule, each.severity, each.place.path, each.place.span): each.place.path
        for each in findings
        if each.contexts and not each.edits and os.path.basename(each.place.path) not in KUSTOMIZATION_NAMES
    }
    if not built:
        return []
    paths = tuple(sorted(set(built.values())))
    alone = run_check(options._replace(paths=paths, closed_world=True, context=(), config=None, cluster=None))
    return [
        each
        for each in alone.findings
        if (each.rule, each.severity, each.place.path, each.place.span) in built
        and each.edits
        and all(edit.fix.action != "reorder" for edit in each.edits)
    ]


def _fix_file(path: str, findings: list[Finding]) -> list[Finding]:
    try:
        decoded = decode(DISK.read(path))
    except (OSError, Unreadable) as error:
        raise CannotRun(f"cannot read {os.path.relpath(path)} again to fix it: {error}") from error
    text, made = apply_fixes(decoded.text, [finding.edits for finding in findings])
    if text == decoded.text:
        return []
    rewrite(path, decoded, text)
    return [findings[index] for index in made]
