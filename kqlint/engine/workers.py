"""Shares a large run among forked processes. Results come back in order, so they never depend on the number."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from kqlint.errors import CannotRun

T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[int, int], None]

# Below this a worker costs more than it saves: it has to read the queues and load the schemas again.
_BYTES_A_WORKER = 500_000
_MOST_WORKERS = 16
# More would share the work out more evenly, but like objects are judged quicker in large batches.
_SLICES_A_WORKER = 18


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
    is_large = sum(weights) > _BYTES_A_WORKER
    slices = list(_slices(items, weights, workers * _SLICES_A_WORKER if is_large else workers))

    def task(number: int) -> R:
        return work(slices[number])

    finished: Iterator[R] = map(task, range(len(slices)))
    if workers > 1 and len(slices) > 1:
        from kqlint.engine.pool import run_in_pool

        finished = run_in_pool(task, len(slices), min(workers, len(slices)))
    results = []
    for result in finished:
        results.append(result)
        if progress is not None:
            progress(len(results), len(slices))
    return results


def _slices(items: Sequence[T], weights: Sequence[int], count: int) -> Iterator[Sequence[T]]:
    share = max(1, sum(weights) / count)
    start, load = 0, 0
    for index, weight in enumerate(weights, 1):
        load += weight
        if load >= share or index == len(items):
            yield items[start:index]
            start, load = index, 0
