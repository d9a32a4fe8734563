"""The options that the commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from kqlint.cli.streams import read_stdin
from kqlint.kube.target import Version
from kqlint.kube.versions import parse_version
from kqlint.sources.options import Options

Command = Callable[..., None]


def _version(ctx: click.Context, parameter: click.Parameter, written: str | None) -> Version | None:
    if written is None:
        return None
    version = parse_version(written)
    if version is None:
        raise click.BadParameter(f"{written!r} is no version; write one such as 0.19 or v1.35.2")
    return version


_PATH = click.Path(readable=False)
_PROJECT_OPTIONS = (
    click.option("--config", type=_PATH, metavar="FILE", help="Use this config, not the nearest .kqlint.yaml."),
    click.option("--context", multiple=True, type=_PATH, help="See these files too, but do not report on them."),
    click.option(
        "--closed-world", is_flag=True, help="Take the paths and --context for the whole cluster: nothing else exists."
    ),
    click.option("--cluster", metavar="NAME", help="Only this cluster: of Flux, Argo CD or the config."),
    click.option("--namespace", "-n", metavar="NAME", help="The namespace of objects that name none."),
    click.option("--kueue-version", metavar="X.Y", callback=_version, help="The Kueue release to judge against."),
    click.option(
        "--kubernetes-version", metavar="X.Y", callback=_version, help="The Kubernetes release to judge against."
    ),
    click.option("--policy", "policies", multiple=True, type=_PATH, help="A policy file, folder or ready policy."),
    click.option("--force-exclude", is_flag=True, help="Leave out excluded files even when they are named."),
    click.option("--no-cache", is_flag=True, help="Do all the work anew, and keep nothing for the next run."),
)

paths_argument = click.argument(
    "paths", nargs=-1, type=click.Path(readable=False, allow_dash=True), metavar="[PATH]..."
)
output_option = click.option("--output", "-o", type=_PATH, metavar="FILE", help="Write the result here.")


def format_option(*names: str) -> Callable[[Command], Command]:
    return click.option("--format", "format_name", type=click.Choice(names), help=f"Default: {names[0]}.")


def project_options(command: Command) -> Command:
    """Adds the options that say what is in view, and hands them to the command as one `options`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        options = Options(**{field: given.pop(field) for field in Options._fields if field in given})
        options = options._replace(use_cache=not given.pop("no_cache"))
        if "-" in options.paths:
            options = options._replace(stdin=read_stdin())
        command(options=options, **given)

    decorated: Command = gathered
    for option in reversed(_PROJECT_OPTIONS):
        decorated = option(decorated)
    return decorated
