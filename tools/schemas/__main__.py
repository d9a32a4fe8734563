"""Regenerate `schemas/` from local copies of the released sources."""

from importlib.metadata import distribution
from itertools import chain
from pathlib import Path

import click

from kqlint.bundled import SCHEMAS
from kqlint.kube.kinds import known_kind
from kqlint.kube.target import show_version
from kqlint.kube.versions import parse_version
from tools.schemas.builtin import builtin_files, read_openapi
from tools.schemas.configuration import configuration_files
from tools.schemas.custom import custom_files, read_crds
from tools.schemas.served import served_table
from tools.schemas.store import write

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.option("--kueue", type=_FOLDER, required=True, help="Holds a source tree for each release, such as v0.19.2/.")
@click.option("--operators", type=_FOLDER, required=True, help="Holds the CRDs of the job kinds, one a file.")
@click.option("--api", type=_FOLDER, required=True, help="The k8s.io/api module, as in Kueue's vendor folder.")
@click.option("--output", type=_FOLDER, default=SCHEMAS)
def main(kueue: Path, operators: Path, api: Path, output: Path) -> None:
    package = distribution("kubernetes-validate").locate_file("kubernetes_validate/kubernetes-json-schema")
    openapi = read_openapi(Path(str(package)))
    trees = {version[:2]: tree for tree in kueue.iterdir() if (version := parse_version(tree.name))}
    releases = {show_version(version): trees[version] for version in sorted(trees, reverse=True)}
    operator_crds = read_crds(operators)
    sources = {release: read_crds(tree / "config/components/crd/bases") for release, tree in releases.items()}
    sources |= {known_kind(crd["spec"]["group"], crd["spec"]["names"]["kind"]): [crd] for crd in operator_crds}
    other_releases = sorted(filter(Path.is_dir, operators.iterdir()), reverse=True)
    sources |= {folder.name: read_crds(folder) for folder in other_releases}
    for name, content in chain(builtin_files(openapi), custom_files(sources, openapi), configuration_files(releases)):
        write(output, name, content)
    write(output, "served.json", served_table(openapi, api, operator_crds))


if __name__ == "__main__":
    main()
