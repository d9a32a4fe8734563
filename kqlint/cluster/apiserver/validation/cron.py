"""A CronJob: its schedule, its time zone and the Job that it holds."""

import pkgutil
import re
from functools import cache
from typing import NamedTuple

from kqlint.cluster.apiserver.validation.checks import NOT_NEGATIVE, Check, did_you_mean, even_if_empty, one_of, shape
from kqlint.cluster.apiserver.validation.jobs import JOB_SPEC
from kqlint.text.values import Fields, KeyPath, Placeholder, dig

_LONGEST_NAME = 52
_MACROS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_DURATION = r"[-+]?(?:0|(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:ns|us|µs|μs|ms|s|m|h))+)"
_EXAMPLE = 'write minute, hour, day of month, month and weekday, as in "0 3 * * 1-5"'
_DAYS_IN_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


class _Column(NamedTuple):
    title: str
    first: int
    last: int
    names: str = ""


_COLUMNS = (
    _Column("minute", 0, 59),
    _Column("hour", 0, 23),
    _Column("day of month", 1, 31),
    _Column("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _Column("weekday", 0, 6, "sun mon tue wed thu fri sat"),
)


class _BadSchedule(Exception):
    def __init__(self, fault: str, help: str = _EXAMPLE) -> None:
        self.fault, self.help = fault, help


def _number(text: str, column: _Column, named: bool = True) -> int:
    names = column.names.split() if named else []
    if text.lower() in names:
        return column.first + names.index(text.lower())
    if not re.fullmatch(r"\+?[0-9]{1,18}", text):
        raise _BadSchedule(f"has {text!r} in the {column.title}, where a number belongs")
    return int(text)


def _times(entry: str, column: _Column) -> range:
    """The values that one entry of a column, such as `1-5/2`, stands for."""
    span, slash, written_step = entry.partition("/")
    start, dash, end = span.partition("-")
    step = _number(written_step, column, named=False) if slash else 1
    if start in ("*", "?"):
        first, last = column.first, column.last
    else:
        first = last = _number(start, column)
        if dash:
            last = _number(end, column)
        elif slash:
            last = max(first, column.last)
    if not step:
        raise _BadSchedule(f"has a step of 0 in the {column.title}")
    for number in (first, last):
        if not column.first <= number <= column.last:
            hint = "; Sunday is 0" if column.title == "weekday" else ""
            raise _BadSchedule(f"has {column.title} {number}", f"use {column.first} to {column.last}{hint}")
    if first > last:
        help = f"split it in two: {first}-{column.last},{column.first}-{last}"
        raise _BadSchedule(f"has the range {span}, which runs backwards", help)
    return range(first, last + 1, step)


def _ever_runs(schedule: str) -> bool:
    """Whether some date matches. Raises _BadSchedule where the text is no schedule at all."""
    if "TZ" in schedule:
        raise _BadSchedule("names a time zone", "move the zone to spec.timeZone")
    if schedule.startswith("@every "):
        if not re.fullmatch(_DURATION, schedule.removeprefix("@every ")):
            raise _BadSchedule("has no valid duration", "use the units h, m and s, as in `@every 24h`")
        return True
    if schedule.startswith("@"):
        if schedule not in _MACROS:
            raise _BadSchedule("is no known shorthand", did_you_mean(schedule, _MACROS, _EXAMPLE))
        return True
    words = schedule.split()
    if len(words) != len(_COLUMNS):
        raise _BadSchedule(f"has {len(words)} fields, and needs {len(_COLUMNS)}")
    _, _, days, months, _ = (
        {time for entry in word.split(",") if entry for time in _times(entry, column)}
        for word, column in zip(words, _COLUMNS, strict=True)
    )
    return words[-1] not in ("*", "?") or any(day <= _DAYS_IN_MONTH[month - 1] for day in days for month in months)


def _check_schedule(schedule: str, path: KeyPath, check: Check) -> None:
    try:
        if type(schedule) is not Placeholder and not _ever_runs(schedule):
            says = f"will never start a Job: no date matches its schedule {schedule!r}"
            check.remark("invalid-schedule", path, says, "choose a day that the month has")
    except _BadSchedule as bad:
        check.refuse("invalid-schedule", path, f"its schedule {schedule!r} {bad.fault}", bad.help)


@cache
def _time_zones() -> list[str]:
    """From the tzdata package, so that the answer does not depend on the machine."""
    return (pkgutil.get_data("tzdata", "zones") or b"").decode("ascii").split()


def _check_time_zone(zone: str, path: KeyPath, check: Check) -> None:
    if type(zone) is not Placeholder and zone not in _time_zones():
        help = "use a name from the tz database, such as Europe/Berlin or Etc/UTC"
        # The name nearest to an offset such as UTC+2 is another offset.
        help = help if any(map(str.isdigit, zone)) else did_you_mean(zone, _time_zones(), help)
        check.refuse("invalid-schedule", path, f"its timeZone {zone!r} is no known time zone", help)


def _check_job_template(template: Fields, path: KeyPath, check: Check) -> None:
    JOB_SPEC(template.get("spec") or {}, (*path, "spec"), check)
    for field in ("selector", "manualSelector"):
        if dig(template, "spec", field) not in (None, False):
            check.forbid((*path, "spec", field), "in a CronJob, whose Jobs each get their own selector")


_SPEC = shape(
    required="schedule jobTemplate",
    schedule=_check_schedule,
    timeZone=even_if_empty(_check_time_zone),
    concurrencyPolicy=one_of("Allow Forbid Replace"),
    startingDeadlineSeconds=NOT_NEGATIVE,
    successfulJobsHistoryLimit=NOT_NEGATIVE,
    failedJobsHistoryLimit=NOT_NEGATIVE,
    jobTemplate=_check_job_template,
)


def check_cron_job(check: Check) -> None:
    _SPEC(check.spec, ("spec",), check)
    name = check.metadata.get("name", "")
    if len(name) > _LONGEST_NAME:
        why = f"its name has {len(name)} characters, which leaves no room for the time in the names of its Jobs"
        check.refuse("invalid-name", ("metadata", "name"), why, f"shorten the name to {_LONGEST_NAME} characters")
