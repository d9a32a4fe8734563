"""A pool of forked processes. They inherit the work and its inputs, so only numbers and results are pickled."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, TypeVar

from kqlint.errors import CannotRun

R = TypeVar("R")

# Set only in a worker process.
_task: Callable[[int], Any]


def run_in_pool(task: Callable[[int], R], count: int, workers: int) -> Iterator[R]:
    """`task(0)` to `task(count - 1)`, in order."""
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (task,)) as pool:
        try:
            # `map` would cancel the waiting tasks on Ctrl-C, and a pool that then breaks prints a traceback for those.
            for future in [pool.submit(_run_task, number) for number in range(count)]:
                yield future.result()
        except BrokenProcessPool as error:
            raise CannotRun("a worker process was killed, perhaps for lack of memory: try KQLINT_WORKERS=1") from error
        except BaseException:
            # After Ctrl-C or a fault, leaving the pool would wait for the tasks that are running.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _start_worker(task: Callable[[int], Any]) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A worker whose parent was killed would wait for its next task forever."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run_task(number: int) -> Any:
    return _task(number)
