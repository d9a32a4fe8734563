"""Running outside programs side by side, so that none outlives an interrupted run."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Children:
    """With `own_group`, each program gets a process group, so that what a wrapper script started is killed with it.

    Such a program cannot prompt on the terminal.
    """

    def __init__(self, own_group: bool) -> None:
        self._own_group = own_group and hasattr(os, "killpg")
        self._running: set[subprocess.Popen[bytes]] = set()
        self._stopped = threading.Event()

    def map(self, work: Callable[[T], R], items: Iterable[T], threads: int) -> list[R]:
        """`work`, which calls `run`, on each item. After an error or a signal, the programs are killed."""
        pool = ThreadPoolExecutor(threads)
        try:
            return list(pool.map(work, items))
        except BaseException:
            self._stopped.set()
            for process in list(self._running):
                self._kill(process)
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def run(self, command: Sequence[str], seconds: int, **settings: Any) -> subprocess.CompletedProcess[bytes]:
        """As `subprocess.run`, with the output captured."""
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, start_new_session=self._own_group, **pipes, **settings) as process:
            self._running.add(process)
            try:
                if self._stopped.is_set():
                    self._kill(process)
                output, errors = process.communicate(timeout=seconds)
            except BaseException:
                self._kill(process)
                raise
            finally:
                self._running.discard(process)
        return subprocess.CompletedProcess(command, process.returncode, output, errors)

    def _kill(self, process: subprocess.Popen[bytes]) -> None:
        with suppress(ProcessLookupError):
            if self._own_group:
                os.killpg(process.pid, signal.SIGKILL)
            else:
                process.kill()
