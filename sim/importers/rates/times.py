"""A column of times, as monitoring tools write it and as spreadsheets rewrite it."""

import re
from datetime import UTC, datetime
from itertools import pairwise
from statistics import median

from sim.importers.quantities import milliseconds, number, ungrouped
from sim.importers.text import shown
from sim.schema.errors import InputError

_CLOCK = re.compile(
    r"(?<![\d:])(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d{1,9})?))? ?([ap]\.?m\b\.?)? ?"
    r"(?:z\b|utc|gmt)? ?(?:([-+])(\d\d):?(\d\d)?)?(?: [a-z]{2,5}$)?"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DAY_S = 86_400
_SPREADSHEET_DAYS = (30_000, 80_000)
_ORDERS = ("ymd", "dmy", "mdy")


def looks_like_time(cell: str) -> bool:
    """A date, a time of day, or a number as large as a Unix time."""
    return len(cell) < 60 and (
        bool(_CLOCK.search(cell.lower()) or re.fullmatch(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}", cell))
        or (number(ungrouped(cell)) or 0) > 1e9
    )


def read_times(cells: list[tuple[int, str]], ms_per_unit: float | None, mark: str) -> list[float]:
    """Seconds on any one scale, for each line and cell. Raises InputError where they are unclear."""
    texts = [text.lower()[:80] for _, text in cells]
    if number(ungrouped(texts[0]), mark) is not None or milliseconds(texts[0], mark) is not None:
        return _from_numbers(cells, ms_per_unit, mark)
    attempts = [[_moment(text, order) for text in texts] for order in _ORDERS]
    readings = [[t for t in times if t is not None] for times in attempts if None not in times]
    if not readings:
        line, text = cells[max(times.index(None) for times in attempts)]
        raise InputError(f"{shown(text)} is not a time; write one such as 2025-03-28 19:19:14", line=line)
    readings.sort(key=lambda times: max(times) - min(times))
    spans = [max(times) - min(times) for times in readings]
    # Read in the wrong order, midnight jumps by a month; a column of bare dates gives no such hint.
    if spans[-1] != spans[0] and not _CLOCK.search(texts[0]):
        raise InputError(
            f"{shown(cells[0][1])} can be day first or month first; write dates as 2025-03-28",
            line=cells[0][0],
        )
    return readings[0] if re.search(r"\d[-/. ]+\w+[-/., ]+\d+", texts[0]) else _past_midnight(readings[0])


def _from_numbers(cells: list[tuple[int, str]], ms_per_unit: float | None, mark: str) -> list[float]:
    values, with_unit = [], False
    for line, text in cells:
        if (value := number(ungrouped(text), mark)) is None:
            value, with_unit = milliseconds(text.lower(), mark), True
        if value is None:
            raise InputError(f"{shown(text)} is not a time like those above it; correct the row", line=line)
        values.append(value)
    ordered = sorted(set(values))
    step = median(later - earlier for earlier, later in pairwise(ordered)) if len(ordered) > 1 else 1
    if with_unit:
        scale = 1e-3
    elif ordered[0] > 1e8:
        scale = next((s for s in (1, 1e-3, 1e-6) if ordered[0] * s < 1e11), 1e-9)
    elif ms_per_unit:
        scale = ms_per_unit / 1000
    else:
        scale = _DAY_S if _SPREADSHEET_DAYS[0] < ordered[0] < _SPREADSHEET_DAYS[1] and step < 0.1 else 1
    return [(value - ordered[0]) * scale for value in values]


def _past_midnight(times: list[float]) -> list[float]:
    found = times[:1]
    for time in times[1:]:
        found.append(time + _DAY_S * round((found[-1] - time) / _DAY_S))
    return found


def _moment(text: str, order: str) -> float | None:
    seconds = 0.0
    if clock := _CLOCK.search(text):
        hour = int(clock[1]) % 12 + 12 * clock[4].startswith("p") if clock[4] else int(clock[1])
        seconds = 3600 * hour + 60 * int(clock[2]) + float((clock[3] or "0").replace(",", "."))
        if clock[5]:
            seconds -= int(clock[5] + "1") * (3600 * int(clock[6]) + 60 * int(clock[7] or 0))
        text = text.replace(clock[0], " ")
        if not text.strip():
            return seconds
    parts = re.findall(r"\d+", text)
    month = next((index for index, name in enumerate(_MONTHS, 1) if name in text), None)
    if month and len(parts) == 2:
        day, year = reversed(parts) if len(parts[0]) == 4 else parts
        date = {"y": year, "m": str(month), "d": day}
    elif len(parts) == 3 and (len(parts[0]) == 4) == (order == "ymd"):
        date = dict(zip(order, parts, strict=True))
    else:
        return None
    try:
        full_year = int(date["y"]) + (2000 if len(date["y"]) == 2 else 0)
        return datetime(full_year, int(date["m"]), int(date["d"]), tzinfo=UTC).timestamp() + seconds
    except (ValueError, OverflowError):
        return None
