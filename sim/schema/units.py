"""Durations, CPU and memory, written as in Go and Kubernetes and held as seconds, cores and bytes."""

import math
import re
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer, WithJsonSchema

MIB = 2**20

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
_SECONDS = {"h": "3600", "m": "60", "s": "1", "ms": "1e-3", "us": "1e-6", "ns": "1e-9"}
_DURATION_PART = re.compile(rf"({_NUMBER})\s*(ns|us|ms|s|m|h)\s*")
_EXPONENTS = {"s": "", "ms": "e-3", "us": "e-6"}
_PLAIN_DURATION = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,18})?)(s|ms|us)")
_SCALE = {
    "": Decimal(1),
    **{unit: Decimal(1000) ** power for power, unit in enumerate("num", -3)},
    **{unit: Decimal(1000) ** power for power, unit in enumerate("kMGTPE", 1)},
    **{f"{unit}i": Decimal(1024) ** power for power, unit in enumerate("KMGTPE", 1)},
}
_LONGEST_DURATION = 1e9
_LONGEST_TEXT = 64
_TIMES_OF_A_TRACE = 2**16
"""The traces of a fleet repeat the same times, so each is converted once."""


def _text_of(value: object, example: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"expected a single value such as {example}")
    text = str(value).strip()
    if len(text) > _LONGEST_TEXT:
        raise ValueError(f"this value is too long; write one such as {example}")
    if re.search(r"\d,\d", text):
        raise ValueError(f"{text} has a comma; write decimals with a point, and no thousands separator")
    if text.startswith("-"):
        raise ValueError(f"{text} is negative; write a value such as {example}")
    return text


def parse_duration(value: object) -> float:
    """Seconds in `250us` or `1m30s`. Only zero may go without a unit."""
    if isinstance(value, str) and (plain := _PLAIN_DURATION.fullmatch(value)):  # samples and traces have many
        seconds = float(plain[1] + _EXPONENTS[plain[2]])
        if seconds >= 1e-9:
            return seconds
    return _seconds_in(_text_of(value, "250ms or 1m30s").replace("µ", "u").replace("μ", "u"))


@lru_cache(maxsize=_TIMES_OF_A_TRACE)
def _seconds_in(text: str) -> float:
    if re.fullmatch(_NUMBER, text):
        if float(text) == 0:
            return 0.0
        raise ValueError(f"{text} has no unit; write {text}s or {text}ms")
    if not text or _DURATION_PART.sub("", text):
        raise ValueError(
            f"{text!r} is not a duration; write one such as 250ms or 1m30s (ns, us, ms, s, m, h)"
        )
    seconds = float(sum(Decimal(n) * Decimal(_SECONDS[unit]) for n, unit in _DURATION_PART.findall(text)))
    if seconds > _LONGEST_DURATION:
        raise ValueError(f"{text} is over 30 years; write a shorter duration")
    if 0 < seconds < 1e-9:
        raise ValueError(f"{text} is under a nanosecond; write 0s or a longer duration")
    return seconds


def _parse_quantity(text: str, example: str) -> float:
    match = re.fullmatch(rf"({_NUMBER})\s*([A-Za-z]*)", text)
    if not match or match[2] not in _SCALE:
        raise ValueError(f"{text!r} is not a Kubernetes quantity; write one such as {example}")
    amount = float(Decimal(match[1]) * _SCALE[match[2]])
    if not math.isfinite(amount):
        raise ValueError(f"{text} is too large; write a quantity such as {example}")
    return amount


def parse_cpu(value: object) -> float:
    """Cores in `400m` or `1.5`."""
    text = _text_of(value, "400m or 2")
    cores = _parse_quantity(text, "400m or 2")
    if cores > 4096:
        raise ValueError(f"{text} is {cores:g} cores; write millicores with a small m, such as 400m")
    return cores


def parse_memory(value: object) -> float:
    """Bytes in `600Mi` or `1G`."""
    text = _text_of(value, "600Mi or 1G")
    amount = _parse_quantity(text, "600Mi or 1G")
    if text.endswith("m"):
        raise ValueError(f"{text} means {amount:g} bytes; write {text[:-1]}Mi")
    return amount


def parse_ratio(value: object) -> float:
    """A ratio written as a Kubernetes quantity: `0.05` or `50m`."""
    return _parse_quantity(_text_of(value, "0.05 or 50m"), "0.05 or 50m")


def _plain(number: Decimal) -> str:
    return f"{number.normalize():f}"


@lru_cache(maxsize=_TIMES_OF_A_TRACE)
def format_duration(seconds: float) -> str:
    """The text that `parse_duration` reads back as exactly this value."""
    unit = "s" if seconds >= 1 or seconds == 0 else "ms" if seconds >= 1e-3 else "us"
    return _plain(Decimal(repr(float(seconds))) / Decimal(_SECONDS[unit])) + unit


def format_cpu(cores: float) -> str:
    return _plain(Decimal(repr(float(cores))) * 1000) + "m"


def format_memory(size: float) -> str:
    for unit in ("Gi", "Mi", "Ki", "G", "M", "k"):
        if size and size % float(_SCALE[unit]) == 0:
            return f"{size / float(_SCALE[unit]):.0f}{unit}"
    return _plain(Decimal(repr(float(size))))


def _schema(title: str) -> WithJsonSchema:
    schema: dict[str, Any] = {"type": ["string", "number"], "format": title}
    return WithJsonSchema(schema)


Duration = Annotated[
    float, BeforeValidator(parse_duration), PlainSerializer(format_duration), _schema("go-duration")
]
Cores = Annotated[float, BeforeValidator(parse_cpu), PlainSerializer(format_cpu), _schema("cpu")]
Bytes = Annotated[float, BeforeValidator(parse_memory), PlainSerializer(format_memory), _schema("memory")]
Ratio = Annotated[float, BeforeValidator(parse_ratio), _schema("ratio")]
