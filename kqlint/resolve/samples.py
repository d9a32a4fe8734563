"""Folders of samples and test data, whose policies are not in force for the rest of the project."""

import re

from kqlint.resolve.source_locations import SourceLocation

_SAMPLE_FOLDER = re.compile(r"(?i)(?:^|[-_.])(?:demos?|examples?|samples?|fixtures|testdata|tests)(?:$|[-_.])")


def is_sample_apart_from(definition: SourceLocation, referrer: SourceLocation, top: SourceLocation) -> bool:
    """Whether the definition is in a folder that is named for samples, and the referrer is not in that folder."""
    if definition.outside or definition.cluster:
        return False
    for depth in range(len(top.folder), len(definition.folder)):
        if _SAMPLE_FOLDER.search(definition.folder[depth]):
            return referrer.folder[: depth + 1] != definition.folder[: depth + 1]
    return False
