"""The entry point. A hook's plain `check` goes round click, whose import would be a third of such a run."""

import gc
import os
import sys


def main() -> None:
    # A run makes millions of small objects and drops few, so collecting as often as usual is a third of its time.
    gc.set_threshold(200_000, 50, 100)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        _run_plain_check()
        from kqlint.cli.commands import cli

        cli(prog_name="kqlint")
    finally:
        # Or else Python searches all that the run has made for cycles, several times, on its way out.
        gc.freeze()


def _run_plain_check() -> None:
    """Returns only if the command line is another. On Windows click has to expand wildcards."""
    if sys.argv[1:2] != ["check"] or os.name == "nt":
        return
    try:
        from kqlint.cli.checking import check_and_report, plain_request

        if request := plain_request(sys.argv[2:]):
            sys.exit(check_and_report(request))
    except (Exception, KeyboardInterrupt) as error:
        from kqlint.cli.failures import failure_status

        sys.exit(failure_status(error))
