"""`kqlint server`."""

from importlib import import_module
from importlib.util import find_spec

import click

from kqlint.cli.options import project_options
from kqlint.errors import CannotRun
from kqlint.sources.options import Options


@click.command(short_help="Serve findings to an editor.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Some editors pass this.")
@project_options
def server(options: Options) -> None:
    """Speak the Language Server Protocol on stdin and stdout, for the project in the editor's root folder."""
    if find_spec("pygls") is None:
        raise CannotRun(
            "the server needs the extra `editor`: install kqlint as `pip install '/path/to/kqlint[editor]'`"
        )
    import_module("kqlint.server.server").serve(options)
