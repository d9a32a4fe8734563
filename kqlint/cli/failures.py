"""Turns whatever goes wrong into a message and an exit status."""

import os
import sys

from kqlint.errors import CannotRun
from kqlint.report.style import printable

CANNOT_RUN, BUG, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


def failure_status(error: BaseException) -> int:
    if isinstance(error, BrokenPipeError):
        # The reader, such as `head`, has closed the pipe. Redirect stdout, or the flush at exit fails again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    if isinstance(error, CannotRun):
        print("\n".join(map(printable, f"kqlint: {error}".split("\n"))), file=sys.stderr)
        return CANNOT_RUN
    if isinstance(error, KeyboardInterrupt):
        print("\nkqlint: interrupted", file=sys.stderr)
        return INTERRUPTED
    _report_bug(error)
    return BUG


def _report_bug(error: BaseException) -> None:
    if os.environ.get("KQLINT_DEBUG"):
        sys.__excepthook__(type(error), error, error.__traceback__)
        return
    summary = printable(f"{type(error).__name__}: {error}".strip().split("\n")[-1])
    print(f"kqlint: this is a bug in kqlint: {summary}", file=sys.stderr)
    print("Please report it, with the output under KQLINT_DEBUG=1.", file=sys.stderr)
