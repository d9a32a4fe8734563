"""The standard streams and signals of the kqlint process."""

import codecs
import os
import signal
import sys
from types import FrameType

from kqlint.errors import CannotRun
from kqlint.text.problems import MAX_BYTES

# What `map` and `diff` draw with, for an encoding such as cp1252 that lacks it.
_ASCII_FOR = dict(zip("█▒░├└─│✓✗", "#=.|`-|vx", strict=True)) | {"→": "->"}


class Terminated(KeyboardInterrupt):
    """SIGTERM or SIGHUP, raised so that temporary files and child processes are cleaned up as after Ctrl-C."""

    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number


def prepare_process() -> None:
    """Raises CannotRun if stdout is closed."""
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _terminate)
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        raise CannotRun("cannot write the result: stdout is closed")
    codecs.register_error("kqlint", _replace_unencodable)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="kqlint")


def read_stdin() -> bytes:
    if sys.stdin is None:
        raise CannotRun("cannot read stdin: it is closed")
    try:
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    except OSError as error:
        raise CannotRun(f"cannot read stdin: {error.strerror}") from error


def _terminate(signal_number: int, frame: FrameType | None) -> None:
    raise Terminated(signal_number)


def _replace_unencodable(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    characters = error.object[error.start : error.end]
    return "".join(_ASCII_FOR.get(each) or ascii(each)[1:-1] for each in characters), error.end
