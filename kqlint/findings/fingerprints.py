"""A finding's fingerprint: an id that stays the same when lines move or numbers change. Baselines store it."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from kqlint.findings.finding import Finding
from kqlint.sources.files.provider import STDIN
from kqlint.text.near_miss import could_become
from kqlint.text.values import KeyPath

# How many findings may have shared a former place, such as jobs that share a runtime.
_MOST_AT_ONE_PLACE = 32


def file_in_project(finding: Finding, root: str) -> str:
    return _relative(finding.place.path, root)


def with_fingerprints(findings: Sequence[Finding], root: str) -> list[Finding]:
    """Built from the rule, file, object and key path. Findings that share all four are told apart by their order."""
    seen: Counter[str] = Counter()
    named = []
    for finding in findings:
        what = finding.object.title if finding.object else finding.place.source.strip()
        identity = _identity(finding.rule, file_in_project(finding, root), what, finding.key_path)
        seen[identity] += 1
        named.append(finding._replace(fingerprint=_digest(identity, seen[identity])))
    return named


def former_fingerprints(finding: Finding, root: str) -> Iterator[str]:
    """Those that it would have on one of its related places, or on its own field in another file that it involves."""
    places = [(place.path, *place.field) for place in finding.related if place.field]
    if finding.object:
        files = {finding.object_start[0], *(place.path for place in finding.related)} - {finding.place.path}
        places += [(file, finding.object.title, finding.key_path) for file in files]
    for file, title, key_path in places:
        identity = _identity(finding.rule, _relative(file, root), title, key_path)
        yield from (_digest(identity, number) for number in range(1, _MOST_AT_ONE_PLACE + 1))
    # The baseline may hold the fault that the object has under another alternative.
    for rule, key_path in finding.stands_for:
        title = finding.object.title if finding.object else ""
        yield _digest(_identity(rule, _relative(finding.object_start[0], root), title, key_path), 1)


def fingerprints_as(title: str, finding: Finding, root: str) -> Iterator[str]:
    """Those that it would have if its object had this title, as it is written before a release applies it.

    None if the title cannot be that object's: a release sets the namespace, and fills in or adds to the name.
    """
    kind, _, written = title.partition(" ")
    name = written.rpartition("/")[2]
    now = finding.object
    if now is None or kind != now.kind or not finding.contexts:
        return
    if f"-{name}-" not in f"-{now.name}-" and not could_become(name, now.name):
        return
    for file in {finding.object_start[0], finding.place.path, *(place.path for place in finding.related)}:
        yield _digest(_identity(finding.rule, _relative(file, root), title, finding.key_path), 1)


def _relative(path: str, root: str) -> str:
    return path if path == STDIN else os.path.relpath(path, root).replace(os.sep, "/")


def _identity(rule: str, file: str, what: str, key_path: KeyPath) -> str:
    return "\0".join([rule, file, what, *map(str, key_path)])


def _digest(identity: str, number: int) -> str:
    # Loading OpenSSL is a noticeable part of a one-file run, and a clean run needs no hash.
    # Loading OpenSSL is left to the runs that have findings.
    from hashlib import sha256

    return sha256(f"{identity}\0{number}".encode(errors="replace")).hexdigest()[:32]
