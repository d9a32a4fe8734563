"""A finding's fingerprint: an id that stays the same when lines move or numbers change. Baselines store it."""

import os
from collections import Counter
from collections.abc import Sequence

from kqlint.findings.finding import Finding
from kqlint.sources.origin import STDIN


def file_in_project(finding: Finding, root: str) -> str:
    path = finding.place.path
    return path if path == STDIN else os.path.relpath(path, root).replace(os.sep, "/")


def with_fingerprints(findings: Sequence[Finding], root: str) -> list[Finding]:
    """Built from the rule, file, object and key path. Findings that share all four are told apart by their order."""
    if not findings:
        return []
    # Loading OpenSSL is a noticeable part of a one-file run, and a clean run needs no hash.
    from hashlib import sha256

    seen: Counter[str] = Counter()
    named = []
    for finding in findings:
        what = finding.object.title if finding.object else finding.place.source.strip()
        identity = "\0".join([finding.rule, file_in_project(finding, root), what, *map(str, finding.key_path)])
        seen[identity] += 1
        digest = sha256(f"{identity}\0{seen[identity]}".encode(errors="replace")).hexdigest()[:32]
        named.append(finding._replace(fingerprint=digest))
    return named
