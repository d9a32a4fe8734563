from types import SimpleNamespace

import pytest

from kqlint.sources.options import Options
from kqlint.sources.project import read_project
from kqlint.sources.scope import project_config, whole_scope
from tests.support import inside, write_files


@pytest.fixture
def declared(tmp_path):
    """Reads a project. `pools` and `clusters` are by name, or by `variable file:name`."""

    def read(files):
        write_files(tmp_path, {".git/HEAD": "", **files})
        with inside(tmp_path):
            project = read_project(whole_scope(Options(), project_config(Options())), Options())
        manifests = [each for build in project.builds for each in build.manifests]
        manifests += [each for file in project.files for each in file.read().manifests]

        def by_name(kind):
            found = [each for each in manifests if each.kind == kind]
            variants = [each.spec["variant"].removeprefix(f"{tmp_path}/") for each in found]
            return {f"{variant}:{each.name}".lstrip(":"): each for variant, each in zip(variants, found, strict=True)}

        def where(manifest, *path):
            location = manifest.origin.locate(path)
            return f"{location.file.removeprefix(f'{tmp_path}/')}:{location.span.line}"

        gaps = [note.reason for note in project.notes]
        pools, clusters = by_name("DeclaredPool"), by_name("DeclaredCluster")
        return SimpleNamespace(pools=pools, clusters=clusters, manifests=manifests, gaps=gaps, where=where)

    return read
