"""`kqlint migrate`."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click

from kqlint.cli.options import format_option, output_option, paths_argument, project_options
from kqlint.cli.output import emit, progress_line, to_stdout
from kqlint.errors import CannotRun
from kqlint.migrate.files import rewrite
from kqlint.migrate.run import FileMigration, Migration, plan_migration
from kqlint.report.migration import migration_diff, migration_json, migration_text
from kqlint.report.style import Paint
from kqlint.sources.files.provider import STDIN
from kqlint.sources.options import Options

_WRITERS = 8


@click.command(short_help="Rewrite Kueue's v1beta1 objects as v1beta2, in place.")
@paths_argument
@click.option("--check", "only_check", is_flag=True, help="Write nothing; exit 1 if there is anything to migrate.")
@click.option("--diff", is_flag=True, help="Write nothing; print the changes as a patch.")
@format_option("text", "json")
@output_option
@project_options
def migrate(options: Options, only_check: bool, diff: bool, format_name: str | None, output: str | None) -> None:
    """Rewrite Kueue's v1beta1 objects as v1beta2, changing only the bytes that must change.

    PATH is a file or a folder, or - to filter stdin to stdout. With none, the whole project is migrated. Exits 1 when
    something is left for a person.
    """
    with progress_line() as progress:
        migration = plan_migration(options, progress)
    writes = not (only_check or diff)
    failures = _write(migration) if writes else {}
    if diff and sys.stdout.isatty():
        emit(lambda paint: migration_diff(migration, paint).decode())
    elif diff:
        to_stdout(migration_diff(migration))
    done = migration._replace(files=[file for file in migration.files if file.path not in failures])
    render = partial(migration_json if format_name == "json" else migration_text, done, writes)
    if output in (None, "-") and (diff or (writes and "-" in options.paths)):
        click.echo(render(Paint()), err=True, nl=False)
    else:
        emit(render, output)
    if failures:
        raise CannotRun("\n".join(failures.values()))
    has_work = only_check and any(file.is_changed for file in migration.files)
    click.get_current_context().exit(int(has_work or migration.total("left") > 0))


def _write(migration: Migration) -> dict[str, str]:
    """The files that could not be written, and why. One of them does not stop the others."""
    for file in migration.files:
        if file.path == STDIN:
            to_stdout(file.old.encode(file.new_text))
    changed = [file for file in migration.files if file.is_changed and file.path != STDIN]
    # Replacing a file is mostly waiting for the disk.
    with ThreadPoolExecutor(_WRITERS) as pool:
        return {
            file.path: failure
            for file, failure in zip(changed, pool.map(_failure_to_write, changed), strict=True)
            if failure
        }


def _failure_to_write(file: FileMigration) -> str:
    try:
        rewrite(file.path, file.old, file.new_text)
    except (CannotRun, OSError) as error:
        return str(error)
    return ""
