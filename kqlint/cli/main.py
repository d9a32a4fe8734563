"""The entry point. A hook's plain `check` runs without click, whose import would take a third of its time."""

import gc
import os
import sys

from kqlint.cli.failures import failure_status
from kqlint.cli.streams import prepare_process


def main() -> None:
    # A run makes millions of small objects and drops few, so collecting as often as usual is a third of its time.
    gc.set_threshold(700_000, 50, 100)
    try:
        prepare_process()
        _run_plain_check()
        from kqlint.cli.commands import cli

        cli(prog_name="kqlint")
    except (Exception, KeyboardInterrupt) as error:
        sys.exit(failure_status(error))
    finally:
        # Saves the garbage collections that Python would run over every object at exit.
        gc.freeze()


def _run_plain_check() -> None:
    """Runs a plain `check` and exits. Returns for other commands, and on Windows, where click expands wildcards."""
    if sys.argv[1:2] != ["check"] or os.name == "nt":
        return
    from kqlint.cli.checking import check_and_report, plain_request

    if request := plain_request(sys.argv[2:]):
        sys.exit(check_and_report(request))
