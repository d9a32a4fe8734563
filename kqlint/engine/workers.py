"""Shares a large run among forked processes. Results come back in order, so they never depend on the number."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from kqlint.errors import CannotRun

T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[int, int], None]

# Below this a worker costs more than it saves: it has to read the queues and load the schemas again.
_BYTES_A_WORKER = 500_000
_MOST_WORKERS = 16
_SLICES = 120


def worker_count(size: int) -> int:
    given = os.environ.get("KQLINT_WORKERS")
    if given and (not given.isdecimal() or int(given) < 1):
        raise CannotRun(f"KQLINT_WORKERS must be a number from 1 up, not {given}")
    if not hasattr(os, "fork"):
        return 1
    if given:
        return int(given)
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        return 1  # a fork copies other threads' locks without the threads that would release them
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, _MOST_WORKERS, size // _BYTES_A_WORKER))


def in_parallel(
    work: Callable[[Sequence[T]], R], items: Sequence[T], weights: Sequence[int], progress: Progress | None = None
) -> list[R]:
    """`work` on consecutive slices of the items. Each process takes the next slice as soon as it is free."""
    workers = worker_count(sum(weights))
    slices = list(_slices(items, weights, _SLICES if sum(weights) > _BYTES_A_WORKER else min(workers, _SLICES)))
    if workers == 1 or len(slices) < 2:
        return list(_work_on(range(len(slices)), work, slices, progress).values())
    tickets, writing = os.pipe()
    os.write(writing, bytes(range(len(slices))))
    os.close(writing)
    children: list[tuple[int, int]] = []
    try:
        for _ in range(1, min(workers, len(slices))):
            children.append(_fork(lambda: _work_on(_drawn(tickets), work, slices)))
        results = _work_on(_drawn(tickets), work, slices, progress)
        for _, pipe in children:
            results |= _collect(pipe)
        return [results[number] for number in range(len(slices))]
    finally:
        os.close(tickets)
        for pid, pipe in children:
            _end(pid, pipe)


def _drawn(tickets: int) -> Iterator[int]:
    """The numbers of slices, a byte each, so that no two processes can draw the same."""
    while ticket := os.read(tickets, 1):
        yield ticket[0]


def _work_on(
    numbers: Iterable[int],
    work: Callable[[Sequence[T]], R],
    slices: list[Sequence[T]],
    progress: Progress | None = None,
) -> dict[int, R]:
    results = {}
    for number in numbers:
        if progress is not None:
            progress(number, len(slices))
        results[number] = work(slices[number])
    return results


def _slices(items: Sequence[T], weights: Sequence[int], count: int) -> Iterator[Sequence[T]]:
    share = max(1, sum(weights) / count)
    start, load = 0, 0
    for index, weight in enumerate(weights, 1):
        load += weight
        if load >= share or index == len(items):
            yield items[start:index]
            start, load = index, 0


def _fork(work: Callable[[], object]) -> tuple[int, int]:
    import pickle
    import signal

    reading, writing = os.pipe()
    pid = os.fork()
    if pid:
        os.close(writing)
        return pid, reading
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.close(reading)
        try:
            answer = pickle.dumps(work())
        except CannotRun as error:
            answer = pickle.dumps(error)
        except Exception:
            import traceback

            answer = pickle.dumps(RuntimeError(f"in a worker process:\n{traceback.format_exc()}"))
        with open(writing, "wb") as pipe:
            pipe.write(answer)
    finally:
        os._exit(0)


def _collect(pipe: int) -> dict[int, R]:
    import pickle

    with open(pipe, "rb", closefd=False) as stream:
        sent = stream.read()
    if not sent:
        raise CannotRun("a worker process was killed, perhaps for lack of memory: try KQLINT_WORKERS=1")
    answer: dict[int, R] | Exception = pickle.loads(sent)
    if isinstance(answer, Exception):
        raise answer
    return answer


def _end(pid: int, pipe: int) -> None:
    import signal

    os.close(pipe)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
