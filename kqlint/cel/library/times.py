"""Durations and timestamps."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from zoneinfo import ZoneInfo

from kqlint.cel.errors import EvalError
from kqlint.cel.library.registry import Function, declare
from kqlint.cel.values import Duration, Timestamp, checked_int

_SECOND = 10**9
_UNITS = {"ns": 1, "us": 10**3, "\u00b5s": 10**3, "\u03bcs": 10**3, "ms": 10**6}
_UNITS |= {"s": _SECOND, "m": 60 * _SECOND, "h": 3600 * _SECOND}
_DURATION_PART = rf"([0-9]{{1,30}}(?:\.[0-9]*)?|\.[0-9]+)({'|'.join(_UNITS)})"
_TIMESTAMP = r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)"
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_YEARS_1_TO_9999 = range(-62135596800, 253402300800)


def duration(text: str) -> Duration:
    if not re.fullmatch(f"[+-]?(0|({_DURATION_PART})+)", text):
        raise EvalError(f"{text!r} is no duration such as 1h30m")
    size = sum(int(Decimal(number) * _UNITS[unit]) for number, unit in re.findall(_DURATION_PART, text))
    return _span(-size if text.startswith("-") else size)


def timestamp(text: str) -> Timestamp:
    found = re.fullmatch(_TIMESTAMP, text, re.ASCII)
    try:
        moment = datetime.fromisoformat(found[1] + found[3].replace("Z", "+00:00") if found else "")
    except ValueError:
        raise EvalError(f"{text!r} is no timestamp such as 2026-01-31T12:00:00Z") from None
    fraction = found[2] if found and found[2] else ""
    return _instant((moment - _EPOCH) // timedelta(seconds=1) * _SECOND + int(fraction[:9].ljust(9, "0")))


def show_duration(span: Duration) -> str:
    return f"{Decimal(span.value).scaleb(-9).normalize():f}s"


def show_timestamp(instant: Timestamp) -> str:
    fraction = f".{instant.value % _SECOND:09}".rstrip("0").rstrip(".")
    return f"{_moment(instant).replace(tzinfo=None).isoformat(timespec='seconds')}{fraction}Z"


def _span(nanoseconds: int) -> Duration:
    return Duration(checked_int(nanoseconds))


def _instant(nanoseconds: int) -> Timestamp:
    if nanoseconds // _SECOND not in _YEARS_1_TO_9999:
        raise EvalError("the timestamp is outside the years 1 to 9999")
    return Timestamp(nanoseconds)


def _zone(name: str) -> tzinfo:
    if found := re.fullmatch(r"([+-]?)([0-9]{1,2}):([0-9]{2})", name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3]))
        return timezone(-offset if found[1] == "-" else offset)
    return ZoneInfo(name)


def _moment(instant: Timestamp, zone: str = "") -> datetime:
    moment = _EPOCH + timedelta(microseconds=instant.value // 1000)
    try:
        return moment.astimezone(_zone(zone)) if zone else moment
    except (KeyError, ValueError, OSError, OverflowError):
        raise EvalError(f"{zone!r} is no time zone") from None


def _getters() -> dict[str, Function]:
    def of_moment(read: Callable[[datetime], int]) -> Function:
        return lambda *arguments: read(_moment(*arguments))

    def in_units(unit: int) -> Function:
        return lambda span: int(Decimal(span.value) / unit)

    parts: dict[str, Callable[[datetime], int]] = {
        "FullYear": lambda moment: moment.year,
        "Month": lambda moment: moment.month - 1,
        "Date": lambda moment: moment.day,
        "DayOfMonth": lambda moment: moment.day - 1,
        "DayOfWeek": lambda moment: moment.isoweekday() % 7,
        "DayOfYear": lambda moment: moment.timetuple().tm_yday - 1,
        "Hours": lambda moment: moment.hour,
        "Minutes": lambda moment: moment.minute,
        "Seconds": lambda moment: moment.second,
        "Milliseconds": lambda moment: moment.microsecond // 1000,
    }
    units = {"Hours": "h", "Minutes": "m", "Seconds": "s", "Milliseconds": "ms"}
    return {
        f"timestamp .get{name}({zone}) -> int": of_moment(read)
        for name, read in parts.items()
        for zone in ("", "string")
    } | {f"duration .get{name}() -> int": in_units(_UNITS[unit]) for name, unit in units.items()}


_TIMES: dict[str, Function] = {
    "duration(string) -> duration": duration,
    "timestamp(string) -> timestamp": timestamp,
    "timestamp(int) -> timestamp": lambda seconds: _instant(seconds * _SECOND),
    "int(duration) -> int": lambda span: span.value,
    "int(timestamp) -> int": lambda instant: instant.value // _SECOND,
    "string(duration) -> string": show_duration,
    "string(timestamp) -> string": show_timestamp,
    "+(duration, duration) -> duration": lambda a, b: _span(a.value + b.value),
    "+(duration, timestamp) -> timestamp": lambda a, b: _instant(a.value + b.value),
    "+(timestamp, duration) -> timestamp": lambda a, b: _instant(a.value + b.value),
    "-(duration, duration) -> duration": lambda a, b: _span(a.value - b.value),
    "-(timestamp, duration) -> timestamp": lambda a, b: _instant(a.value - b.value),
    "-(timestamp, timestamp) -> duration": lambda a, b: _span(a.value - b.value),
}

OVERLOADS = declare(_TIMES | _getters())
