"""`typing.NamedTuple`, but quicker to define: the standard one would take a quarter of a small run.

It checks no annotations, and compiles one constructor for each number of fields, not one for each class.
"""

import sys
from collections import namedtuple
from collections.abc import Iterable
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]


class _Record(tuple[Any, ...]):
    __slots__ = ()
    _fields: tuple[str, ...]

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Any:
        return cls(*values)

    def _replace(self, **changes: Any) -> Any:
        changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no field {min(changes)}")
        return changed

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"


@cache
def _template(size: int) -> Any:
    return namedtuple("Template", [f"field{index}" for index in range(size)])


class _RecordMaker(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = tuple(body.get("__annotations__", ()))
        template = _template(len(fields))
        code = template.__new__.__code__.replace(co_varnames=("_cls", *fields), co_name=name)
        defaults = tuple(body[field] for field in fields if field in body)
        getters = {field: getattr(template, own) for field, own in zip(fields, template._fields, strict=True)}
        new = FunctionType(code, template.__new__.__globals__, name, defaults)
        return type(name, (_Record,), body | getters | {"__slots__": (), "__new__": new, "_fields": fields})


# From Python 3.14 a class body no longer holds its annotations.
if TYPE_CHECKING or sys.version_info >= (3, 14):
    from typing import NamedTuple
else:
    NamedTuple = _RecordMaker("NamedTuple", (), {})
