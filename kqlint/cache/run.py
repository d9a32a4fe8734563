"""The cache of the run in progress. Code at any depth reaches it with `current_cache`."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from kqlint.cache.installation import installation_digest
from kqlint.cache.store import Store

T = TypeVar("T")

_SECRET = rb"""kind\\?["']?\s*:\s*(?:[&!]\S+\s+)*\\?["']?Secret(?:List)?\b"""
_SECRET_DATA = rb"""\b(?:data|stringData)\\?["']?\s*:(?!\s*\{\})"""


class Cache:
    """`programs` has the version of each outside program that the run looked for, or None if it is missing.

    `is_repeatable` is cleared by anything that must not be kept and may show in the result, such as a timeout.
    """

    def __init__(self, folder: str) -> None:
        self._store = Store(folder)
        self._installation = installation_digest()
        self.programs: dict[str, str | None] = {}
        self.is_repeatable = True

    def get(self, *key: object) -> Any:
        """None where nothing is kept."""
        return self._store.get((self._installation, key))

    def put(self, *key: object, value: object) -> None:
        self._store.put((self._installation, key), value)

    def trim(self) -> None:
        self._store.trim()


_current: ContextVar[Cache | None] = ContextVar("cache", default=None)


def current_cache() -> Cache | None:
    return _current.get()


@contextmanager
def caching(folder: str) -> Iterator[Cache]:
    cache = Cache(folder)
    token = _current.set(cache)
    try:
        yield cache
    finally:
        _current.reset(token)
        cache.trim()


def cached(compute: Callable[[], T], *key: object) -> T:
    """`compute()`, or what it gave in an earlier run. The key must hold all that it depends on."""
    cache = current_cache()
    if cache is None:
        return compute()
    value: T | None = cache.get(*key)
    if value is None:
        value = compute()
        cache.put(*key, value=value)
    return value


def may_hold_secret(text: bytes) -> bool:
    """Whether a Secret with data may be written in it, so that no part of it may be kept."""
    # Without its zero bytes, UTF-16 can be searched like UTF-8.
    text = text.replace(b"\0", b"")
    if b"Secret" not in text:
        return False
    return any(re.search(_SECRET, each) and re.search(_SECRET_DATA, each) for each in text.split(b"\n---"))
