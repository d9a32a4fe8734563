"""The objects that `kyverno test` is run on. Many are meant to fail, and none is meant for a cluster."""

import os
from collections.abc import Sequence

from kqlint.kube.reasons import Gap
from kqlint.sources.files.listing import is_within
from kqlint.sources.files.source_file import SourceFile
from kqlint.sources.renderers.build import Builds, Needs
from kqlint.sources.scope import Scope

_TEST_INPUT = Gap("a file is the input of a Kyverno test", "to check it, pipe it to `kqlint check -`")


def leave_out_test_inputs(tests: Sequence[SourceFile], scope: Scope, _: Needs) -> Builds:
    """A file outside the test's own folder may be a real manifest, and stays."""
    inputs: set[str] = set()
    for test in tests:
        folder = os.path.dirname(test.path)
        for manifest in test.read().manifests:
            listed = manifest.data.get("resources")
            names = listed if isinstance(listed, list) else ()
            paths = (os.path.normpath(os.path.join(folder, str(name))) for name in names)
            inputs.update(path for path in paths if is_within(path, folder))
    return Builds(used=frozenset(inputs), notes=(_TEST_INPUT,) * len(inputs & scope.focus))
