"""Results go to stdout or a file, and progress to a terminal's stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kqlint.errors import CannotRun
from kqlint.report.style import Paint
from kqlint.sources.files.writing import write_file


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def emit(render: Callable[[Paint], str], output: str | None = None) -> None:
    if output is None or output == "-":
        to_stdout(render(Paint(_wants_colour())))
    else:
        write_file(output, render(Paint()).encode(errors="backslashreplace"))


def to_stdout(content: str | bytes) -> None:
    try:
        if isinstance(content, bytes):
            sys.stdout.buffer.write(content)
        else:
            sys.stdout.write(content)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotRun(f"cannot write to stdout: {error.strerror}") from error


@contextmanager
def progress_line(after_seconds: float = 1.0) -> Iterator[Callable[[int, int], None] | None]:
    """A percentage on a terminal's stderr. It appears once the run has taken `after_seconds`, and is erased after."""
    started = time.monotonic()
    shown = False

    def show(done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() - started > after_seconds:
            shown = True
            print(f"\rkqlint: {100 * done // total}%", end="", file=sys.stderr, flush=True)

    try:
        yield show if sys.stderr.isatty() else None
    finally:
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
