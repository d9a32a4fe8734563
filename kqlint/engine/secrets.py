"""A finding quotes lines and values. The cache keeps none that may be a Secret's."""

from collections.abc import Iterable, Sequence

from kqlint.cache.run import may_hold_secret
from kqlint.findings.finding import Finding
from kqlint.sources.files.provider import STDIN
from kqlint.sources.options import Options
from kqlint.text.problems import Unreadable


def files_of(findings: Iterable[Finding]) -> set[str]:
    """Every file that the findings point into."""
    paths = set()
    for finding in findings:
        paths.add(finding.object_start[0])
        paths.update(place.path for place in (finding.place, *finding.related))
    return paths


def may_quote_secret(findings: Sequence[Finding], options: Options) -> bool:
    if any(finding.object and finding.object.kind == "Secret" for finding in findings):
        return True
    quoted = {place.path for finding in findings for place in (finding.place, *finding.related) if place.source}
    return any(_holds_secret(path, options) for path in quoted)


def _holds_secret(path: str, options: Options) -> bool:
    if path == STDIN:
        return may_hold_secret(options.stdin)
    try:
        return options.provider.derive(_has_secret_data, path, options.provider.read(path))
    except (OSError, Unreadable):
        return True


def _has_secret_data(text: bytes) -> bool:
    return may_hold_secret(text) or (b"secretGenerator" in text and b"literals" in text)
