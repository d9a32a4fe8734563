"""The baseline: findings that a project has accepted for now."""

import json
import os
from collections.abc import Sequence

from kqlint.errors import CannotRun
from kqlint.findings.finding import Finding
from kqlint.findings.fingerprints import file_in_project, former_fingerprints
from kqlint.sources.files.writing import write_file
from kqlint.text.values import Fields, dig

DEFAULT_NAME = ".kqlint-baseline.json"
FORMAT_VERSION = 1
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
    for finding in findings:
        if spare and finding.fingerprint not in accepted:
            former = spare.intersection(former_fingerprints(finding, root))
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
        }
        for finding in findings
    ]


def write_baseline(path: str, entries: Sequence[Fields]) -> None:
    unique = {entry["fingerprint"]: entry for entry in entries}.values()
    ordered = sorted(unique, key=lambda entry: (entry["file"], entry["rule"], entry["fingerprint"]))
    write_file(path, (json.dumps({"version": FORMAT_VERSION, "findings": ordered}, indent=2) + "\n").encode())
