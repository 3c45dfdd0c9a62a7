"""A column of times, as monitoring tools write it and as spreadsheets rewrite it."""

import re
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from sim.importers.quantities import decimal_mark, milliseconds, number, time_unit, ungrouped
from sim.importers.text import shown
from sim.schema.errors import InputError

TIME_HEADING = re.compile(
    r"(?i)\W*_?(?:time ?_?stamp|date ?_?time|time|date|ts|t|epoch|unix ?_?time|elapsed(?:[ _]time)?|offset"
    r"|seconds?|minutes?|hours?)"
    r"(?:[ _]*+[(\[]?(?:s|ms|sec|seconds|min|minutes|h|hours|utc|local|unix|epoch|iso|[hms:]{4,8})[)\]]?)?"
)

Cell = tuple[int, str]
"""A line's number, and the text of its time."""

_CLOCK = re.compile(r"(?<![\d:+-])(\d{1,4}):([0-5]\d)(?::([0-5]\d))?([.,]\d{1,9})?(?![\d:])")
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})[-/.] ?\d{1,2}[-/.] ?\d{2,4}")
_COMPACT_DATE = re.compile(r"20\d\d[01]\d[0-3]\d(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?")
_DAY_S = 86_400
_SPREADSHEET_DAYS = (30_000, 80_000)


def is_date(cell: str) -> bool:
    """Whether the cell has a date, or a number as large as a Unix time."""
    has_date = re.search(r"\d[-/.年 ]+\w+[-/.,月 ]+\d|^[A-Za-z]{3,9}\.? \d", _CLOCK.sub("", cell))
    return bool(has_date) or (number(ungrouped(cell)) or 0) > 1e9


def looks_like_time(cell: str) -> bool:
    """Whether the cell is a date, a time of day or a Unix time."""
    is_bare_date = re.fullmatch(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}", cell)
    return len(cell) < 80 and bool(
        _CLOCK.search(cell) or is_bare_date or (number(ungrouped(cell)) or 0) > 1e9
    )


def read_times(cells: list[Cell], heading: str, delimiter: str) -> list[float]:
    """Seconds on any one scale, for each cell. Raises InputError where they are unclear."""
    first = cells[0][1]
    if _CLOCK.fullmatch(first):
        times = _from_clock(cells, heading)
    elif _COMPACT_DATE.fullmatch(first) or (
        number(ungrouped(first)) is None and milliseconds(first.lower()) is None
    ):
        times = _from_dates(cells)
    else:
        times = _from_numbers(cells, heading, delimiter)
    rounded: list[float] = np.round(times, 3).tolist()
    return rounded


def _unlike_the_first(cell: Cell) -> InputError:
    return InputError(f"{shown(cell[1])} is not a time like those above it; correct the row", line=cell[0])


def _from_numbers(cells: list[Cell], heading: str, delimiter: str) -> list[float]:
    marks = {decimal_mark(text) for _, text in cells[:2000] if not text.isdecimal()} - {None}
    mark = "," if marks == {","} or (not marks and delimiter == ";") else "."
    values, with_unit = [], False
    for cell in cells:
        is_integer = cell[1].isdecimal() and len(cell[1]) < 20
        if (value := float(cell[1]) if is_integer else number(ungrouped(cell[1]), mark)) is None:
            value, with_unit = milliseconds(cell[1].lower(), mark), True
        if value is None:
            raise _unlike_the_first(cell)
        values.append(value)
    first = min(values)
    if with_unit:
        scale = 1e-3
    elif first > 1e8:
        scale = next((s for s in (1, 1e-3, 1e-6) if first * s < 1e11), 1e-9)
    elif ms_per_unit := time_unit(heading):
        scale = ms_per_unit / 1000
    else:
        in_days = _SPREADSHEET_DAYS[0] < first < _SPREADSHEET_DAYS[1]
        is_fine = np.diff(np.unique(values)).min(initial=1) < 0.5
        scale = _DAY_S if in_days and (is_fine or "date" in heading.lower()) else 1
    return [(value - first) * scale for value in values]


def _from_clock(cells: list[Cell], heading: str) -> list[float]:
    """Times of day or elapsed times, such as `9:30` or `0:01:30`."""
    clocks = []
    for cell in cells:
        if not (clock := _CLOCK.fullmatch(cell[1])):
            raise _unlike_the_first(cell)
        clocks.append(clock)
    unit = 3600 if all(clock[3] for clock in clocks) else _leading_unit(cells, clocks, heading.lower())
    times = [
        unit * (int(clock[1]) + int(clock[2]) / 60) + int(clock[3] or 0) + _fraction(clock)
        for clock in clocks
    ]
    return _past_midnight(times) if unit == 3600 and max(times) < _DAY_S else times


def _leading_unit(cells: list[Cell], clocks: list[re.Match[str]], heading: str) -> int:
    """The seconds in the first part of `0:30`, which can be half an hour or half a minute."""
    if re.search(r"h:m|hour|\bh\b", heading):
        return 3600
    if re.search(r"m:s|min", heading):
        return 60
    latest = max(int(clock[1]) for clock in clocks)
    counts_from_zero = cells[0][1] == "0:00" and latest < 12
    if re.search(r"elapsed|offset|sec", heading) or counts_from_zero or latest > 24 or clocks[0][4]:
        line, text = cells[min(1, len(cells) - 1)]
        raise InputError(
            f"{shown(text)} is ambiguous: it can be hours and minutes, or minutes and seconds; "
            "write all three, as in 0:00:30, or put (mm:ss) or (hh:mm) in the heading",
            line=line,
        )
    return 3600


def _fraction(clock: re.Match[str]) -> float:
    return float(clock[4].replace(",", ".")) if clock[4] else 0.0


def _past_midnight(times: list[float]) -> list[float]:
    found = times[:1]
    for time in times[1:]:
        found.append(time + _DAY_S * round((found[-1] - time) / _DAY_S))
    return found


def _from_dates(cells: list[Cell]) -> list[float]:
    # Parsing is slow, so the minutes and seconds are taken off and each hour is parsed once.
    hours, seconds = [], []
    for _, text in cells:
        clock = _CLOCK.search(text)
        hours.append(f"{text[: clock.end(1)]}:00{text[clock.end() :]}" if clock else text)
        seconds.append(60 * int(clock[2]) + int(clock[3] or 0) + _fraction(clock) if clock else 0)
    orders = (False, True) if _NUMERIC_DATE.search(cells[0][1]) else (False,)
    attempts = [[_parse(hour, day_first) for hour in hours] for day_first in orders]
    readings = [
        [start + past for start, past in zip(starts, seconds, strict=True) if start is not None]
        for starts in attempts
        if None not in starts
    ]
    if not readings:
        line, text = cells[max(starts.index(None) for starts in attempts)]
        raise InputError(f"{shown(text)} is not a time; write one such as 2025-03-28 19:19:14", line=line)
    readings.sort(key=lambda times: max(times) - min(times))
    spans = [max(times) - min(times) for times in readings]
    # Read in the wrong order, midnight jumps by a month; a row for each day gives no such hint.
    if spans[-1] != spans[0] and len({time % _DAY_S for time in readings[0]}) == 1:
        raise InputError(
            f"{shown(cells[0][1])} can be day first or month first; write dates as 2025-03-28",
            line=cells[0][0],
        )
    has_date = is_date(cells[0][1]) or not _CLOCK.search(cells[0][1])
    return readings[0] if has_date else _past_midnight(readings[0])


@lru_cache(maxsize=4096)
def _parse(text: str, day_first: bool) -> float | None:
    """The Unix time. A zone that is only named, or is absent, counts as UTC: only differences matter."""
    from dateutil import parser

    text = re.sub(r"(?i)\(.*\)|@|(?:gmt|utc)(?=[-+])|日", " ", re.sub("[年月]", "-", text[:80]))
    try:
        moment = parser.parse(
            text, default=datetime(2000, 1, 1), dayfirst=day_first, tzinfos=lambda _, offset: offset or 0
        )
        unix_time = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, ArithmeticError):
        return None
    # dateutil swaps the day and the month of a date that does not fit the order that was asked for.
    date = _NUMERIC_DATE.search(text)
    return None if date and int(date[1]) != (moment.day if day_first else moment.month) else unix_time
