"""Numbers and durations as tools print them and as people retype them."""

import re
from collections.abc import Iterable

from sim.schema.units import format_duration

LARGEST = 1e19
"""Above any count or nanosecond timestamp; keeps all arithmetic on them finite."""

MS_PER = {
    "ns": 1e-6,
    "us": 1e-3,
    "ms": 1.0,
    "s": 1e3,
    "m": 6e4,
    "h": 3.6e6,
}
_SPELLINGS = {
    "ns": "nsec nsecs nanos nanosecond nanoseconds",
    "us": "µs μs usec usecs micros microsecond microseconds",
    "ms": "msec msecs millis millisecond milliseconds",
    "s": "sec secs second seconds",
    "m": "min mins minute minutes",
    "h": "hr hrs hour hours",
}
UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split())}

NUMBER = r"(?>\d{1,19}(?:[.,]\d{1,20}){0,4}(?:[eE][-+]?\d{1,2})?)"
_UNIT = "(?:" + "|".join(sorted(UNITS, key=len, reverse=True)) + ")(?![A-Za-z])"
DURATION = rf"(?>{NUMBER} ?{_UNIT}(?:{NUMBER}{_UNIT}){{0,2}})"

_PART = re.compile(rf"({NUMBER}) ?({_UNIT})")
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{2,3}})*\{mark}\d{{3}}") for mark in ".,"}
_PLAIN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_SHORT_DECIMAL = re.compile(r"\d{1,18}+(?:\.\d{1,40}+)?")
_SPACED_GROUP = re.compile(r"(?<=\d)[ '’_](?=\d{3}(?!\d))")
_OTHER = {".": ",", ",": "."}


def decimal_mark(text: str) -> str | None:
    """The decimal mark that this number proves; None for `12` or `1,234`, which prove nothing."""
    marks = [char for char in text if char in ".,"]
    if not marks:
        return None
    if len(set(marks)) == 2:
        return marks[-1]
    if _GROUPED[marks[0]].fullmatch(text):
        return _OTHER[marks[0]] if len(marks) > 1 else None
    return marks[0] if len(marks) == 1 else None


def ungrouped(text: str) -> str:
    """The text without the spaces or apostrophes that group thousands."""
    return _SPACED_GROUP.sub("", text)


def number(text: str, mark: str = ".") -> float | None:
    """The value of a number that is not negative, or None. `mark` decides `1,234` and `1.234` only."""
    if mark == "." and _SHORT_DECIMAL.fullmatch(text):
        return float(text)
    mark = decimal_mark(text) or mark
    whole, point, fraction = text.partition(mark)
    if _GROUPED[_OTHER[mark]].fullmatch(whole):
        whole = whole.replace(_OTHER[mark], "")
    elif _OTHER[mark] in whole:
        return None
    text = f"{whole}.{fraction}" if point else whole
    value = float(text) if len(text) < 64 and _PLAIN.fullmatch(text) else LARGEST
    return value if value < LARGEST else None


def milliseconds(text: str, mark: str = ".") -> float | None:
    """The length of `1m2.5s` or `0.0845 secs`; None if it is no duration."""
    if not text or _PART.sub("", text).strip():
        return None
    total = 0.0
    for amount, unit in _PART.findall(text):
        if (value := number(amount, mark)) is None:
            return None
        total += value * MS_PER[UNITS[unit]]
    return tidy(total)


def time_unit(heading: str) -> float | None:
    """Milliseconds in the unit that a heading such as `latency_ms` or `p99 (s)` names."""
    text = re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])", " ", heading).lower().replace("_", " ")
    words = re.findall(r"\d+|[^\W\d]+", re.sub(r"(?:/|\bper) ?s(?:ec|econd)?\b", " ", text))
    units = [UNITS[word] for index, word in enumerate(words) if word in UNITS and (index or word != "min")]
    return MS_PER[units[-1]] if units else None


def tidy(value: float) -> float:
    """The value without the noise that a change of unit leaves in the last digits."""
    return float(f"{value:.14g}")


def scaled(value: float | None, factor: float) -> float | None:
    return None if value is None else tidy(value * factor)


def ratio(part: float | None, whole: float | None) -> float | None:
    """The quotient; None unless both are known and it is a usable number."""
    return part / whole if part is not None and whole and part / whole < LARGEST else None


def whole(value: float | None) -> int | None:
    return None if value is None else round(value)


def total(values: Iterable[float | None]) -> int:
    return round(sum(value or 0 for value in values))


def rounded(value: float, digits: int = 4) -> int | float:
    """The value to a few significant digits, for writing into an experiment."""
    value = float(f"{value:.{digits}g}") if value < 10**digits else round(value)
    return int(value) if value == int(value) else value


def duration_text(seconds: float, digits: int = 4) -> str:
    return format_duration(round(rounded(seconds, digits), 9))
