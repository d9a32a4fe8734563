"""Work that pauses, with a bare `yield`, between the gates.

A large run takes many objects through one gate before the next. That gate's code then stays in the processor's cache.
"""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Stages = Generator[None, None, T]


def finished(stages: Stages[T]) -> T:
    try:
        while True:
            next(stages)
    except StopIteration as end:
        result: T = end.value
        return result
