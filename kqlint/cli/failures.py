"""Turns whatever goes wrong into a message and an exit status."""

import os
import sys
from contextlib import suppress
from typing import TextIO

from kqlint.cli.streams import Terminated
from kqlint.errors import CannotRun
from kqlint.report.style import printable

CANNOT_RUN, BUG, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141
_KILLED_BY_SIGNAL = 128


def failure_status(error: BaseException) -> int:
    status, message = _status_and_message(error)
    with suppress(OSError):
        if status == BUG and os.environ.get("KQLINT_DEBUG"):
            sys.__excepthook__(type(error), error, error.__traceback__)
        elif message:
            print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        _discard_if_unwritable(stream)
    return status


def _status_and_message(error: BaseException) -> tuple[int, str]:
    match error:
        case BrokenPipeError():  # The reader, such as `head`, has seen enough.
            return PIPE_CLOSED, ""
        case CannotRun():
            return CANNOT_RUN, f"kqlint: {error}"
        case OSError():
            subject = f"{error.filename}: " if error.filename else ""
            return CANNOT_RUN, f"kqlint: {subject}{error.strerror or error}"
        case UnicodeEncodeError(reason="surrogates not allowed"):
            return CANNOT_RUN, f"kqlint: a file name or an argument is not UTF-8: {error.object[:200]}"
        case MemoryError():
            return CANNOT_RUN, "kqlint: out of memory: check fewer paths at once, or set KQLINT_WORKERS=1"
        case Terminated():
            return _KILLED_BY_SIGNAL + error.signal_number, "kqlint: terminated"
        case KeyboardInterrupt():
            return INTERRUPTED, "\nkqlint: interrupted"
    summary = f"{type(error).__name__}: {error}".strip().split("\n")[-1]
    return BUG, f"kqlint: this is a bug in kqlint: {summary}\nPlease report it, with the output under KQLINT_DEBUG=1."


def _discard_if_unwritable(stream: TextIO) -> None:
    """Otherwise the flush at exit fails again, and Python changes the exit status."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
