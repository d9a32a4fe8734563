"""The baseline: findings that a project has accepted for now."""

import json
import os
from collections.abc import Sequence

from kqlint.errors import CannotRun
from kqlint.findings.finding import Finding
from kqlint.findings.fingerprints import file_in_project, fingerprints_as, former_fingerprints
from kqlint.sources.files.writing import write_file
from kqlint.text.values import Fields, dig

DEFAULT_NAME = ".kqlint-baseline.json"
FORMAT_VERSION = 1
# Set on an entry that stops an object: the faults that lay behind it then are in the baseline too.
WITH_LATER_FAULTS = "withLaterFaults"
_REWRITE = "write it with `kqlint check --write-baseline`"


def read_baseline(path: str) -> list[Fields]:
    shown = os.path.relpath(path)
    try:
        with open(path, "rb") as file:
            data = json.load(file)
    except OSError as error:
        raise CannotRun(f"cannot read the baseline {shown}: {error.strerror}; {_REWRITE}") from error
    except (ValueError, RecursionError) as error:
        raise CannotRun(f"{shown}:{getattr(error, 'lineno', 1)}: the baseline is not JSON; {_REWRITE}") from error
    version, entries = dig(data, "version"), dig(data, "findings")
    if type(version) is int and version > FORMAT_VERSION:
        raise CannotRun(f"{shown} is a version {version} baseline, for a newer kqlint: upgrade kqlint")
    if version != FORMAT_VERSION or not isinstance(entries, list) or not all(map(_is_entry, entries)):
        raise CannotRun(f"{shown} is not a kqlint baseline; {_REWRITE}")
    return entries


def _is_entry(entry: object) -> bool:
    return all(isinstance(dig(entry, key), str) for key in ("fingerprint", "rule", "file"))


def accepted_by(entries: Sequence[Fields], findings: Sequence[Finding], root: str) -> set[str]:
    """The fingerprints of the findings that a baseline accepts.

    An entry that no finding has may be for one that a later kqlint reports elsewhere, such as in a values file rather
    than in the template. It then accepts the one finding that still points at the old place.
    """
    stored = {entry["fingerprint"] for entry in entries}
    accepted = {finding.fingerprint for finding in findings} & stored
    spare = stored - accepted
    titles_by_place: dict[tuple[str, str], set[str]] = {}
    for entry in entries:
        if entry["fingerprint"] in spare and isinstance(entry.get("object"), str):
            path = os.path.normpath(os.path.join(root, entry["file"]))
            titles_by_place.setdefault((entry["rule"], path), set()).add(entry["object"])
    for finding in findings:
        if spare and finding.fingerprint not in accepted:
            files = {finding.object_start[0], finding.place.path}
            titles = {title for file in files for title in titles_by_place.get((finding.rule, file), ())}
            renamed = (each for title in titles for each in fingerprints_as(title, finding, root))
            former = spare.intersection((*former_fingerprints(finding, root), *renamed))
            if former:
                spare.remove(min(former))
                accepted.add(finding.fingerprint)
    return accepted


def entries_for(findings: Sequence[Finding], root: str) -> list[Fields]:
    """Only the fingerprint is matched; the rest is for whoever reviews the file."""
    return [
        {
            "rule": finding.rule,
            "file": file_in_project(finding, root),
            "object": finding.object.title if finding.object else None,
            "fingerprint": finding.fingerprint,
            **({WITH_LATER_FAULTS: True} if finding.affects else {}),
        }
        for finding in findings
    ]


def write_baseline(path: str, entries: Sequence[Fields]) -> None:
    unique = {entry["fingerprint"]: entry for entry in entries}.values()
    ordered = sorted(unique, key=lambda entry: (entry["file"], entry["rule"], entry["fingerprint"]))
    write_file(path, (json.dumps({"version": FORMAT_VERSION, "findings": ordered}, indent=2) + "\n").encode())
