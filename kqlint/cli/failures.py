"""Turns whatever goes wrong into a message and an exit status."""

import os
import sys

from kqlint.errors import CannotRun
from kqlint.report.style import printable

CANNOT_RUN, BUG, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


def failure_status(error: BaseException) -> int:
    if isinstance(error, BrokenPipeError):
        # Whoever reads the output has seen enough. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    if isinstance(error, CannotRun):
        print("\n".join(map(printable, f"kqlint: {error}".split("\n"))), file=sys.stderr)
        return CANNOT_RUN
    if isinstance(error, KeyboardInterrupt):
        print("\nkqlint: interrupted", file=sys.stderr)
        return INTERRUPTED
    print(_bug_report(error), file=sys.stderr)
    return BUG


def _bug_report(error: BaseException) -> str:
    import traceback

    if os.environ.get("KQLINT_DEBUG"):
        return "".join(traceback.format_exception(error))
    summary = printable(f"{type(error).__name__}: {error}".strip().split("\n")[-1])
    return f"kqlint: this is a bug in kqlint: {summary}\nPlease report it, with the output under KQLINT_DEBUG=1."
