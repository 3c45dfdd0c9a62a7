"""Numbers and names as text. Whatever a user wrote passes through `plain` before it is shown."""

import json
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence

from pydantic import JsonValue

from sim.schema.result import Estimate

MISSING = "-"

# Control characters, halves of surrogate pairs and line separators; then what reorders or breaks XML.
_UNSAFE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_UNSAFE_CODES = {*range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFFFE, 0xFFFF}
_LONGEST_HEADING = 22

_LABELS = {
    "rps": "finished /s",
    "goodput": "goodput /s",
    "error_ratio": "errors %",
    "dials_per_request": "dials per request",
    "proxy_cpu_cores": "proxy CPU cores",
    "proxy_cpu_peak_cores": "proxy CPU peak cores",
    "proxy_memory_mib": "proxy memory MiB",
    "proxy_memory_mean_mib": "proxy mean memory MiB",
    "pod_cpu_cores": "pod CPU cores",
    "oom_kills": "OOM kills",
}


def plain(text: str) -> str:
    """The text as one line that is safe to show: control characters become escapes such as `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in _UNSAFE_CATEGORIES or ord(char) in _UNSAFE_CODES
        else char
        for char in text
    )


def shorten(text: str, length: int) -> str:
    """Safe text of at most `length` characters, cut in the middle. For plots, which cannot wrap."""
    text = plain(text)
    tail = (length - 1) // 2
    return text if len(text) <= length else f"{text[: length - 1 - tail]}…{text[-tail:]}"


def markdown(text: str) -> str:
    """Text that Markdown shows as written, in a paragraph, a heading or a table cell."""
    text = plain(text).strip().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = re.sub(r"[\\`*\[\]|$~#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", text)


def csv_text(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    text = plain(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _decimals(value: float, digits: int) -> int:
    return max(0, digits - 1 - math.floor(math.log10(abs(float(f"{value:.{digits}g}")))))


def number(value: float | None, digits: int = 3) -> str:
    """At least `digits` significant digits, and every digit before the point: 0.0123, 40.5, 1,204."""
    if value is None or not math.isfinite(value):
        return MISSING
    if value and not 1e-5 <= abs(value) < 1e15:
        return f"{value:.{digits - 1}e}"
    if value == int(value):
        return f"{int(value):,}"
    return f"{value:,.{_decimals(value, digits)}f}"


def percent(ratio: float | None, signed: bool = False) -> str:
    """A ratio as a percentage; `signed` is for differences, which get one decimal."""
    if ratio is None or not math.isfinite(ratio):
        return MISSING
    return f"{100 * ratio:+z,.1f}%" if signed else f"{number(100 * ratio)}%"


def span(low: float | None, high: float | None) -> str:
    """A range such as `238.9 to 241.5`, with enough digits to tell its ends apart."""
    if low is None or high is None:
        return MISSING
    digits = next((n for n in (3, 4) if number(low, n) != number(high, n)), 3)
    return f"{number(low, digits)} to {number(high, digits)}" if low != high else number(low)


def interval(estimate: Estimate) -> str:
    """An estimate such as `40.5 ±0.3`. An asymmetric interval is written out, unless it ends at zero."""
    value, low, high = estimate.value, estimate.low, estimate.high
    if value is None or low is None or high is None or not 0 < high - low < math.inf:
        return number(value)
    half = max(high - value, value - low)
    if not math.isfinite(value + half) or half < 1e-9 * abs(value):
        return number(value)
    if low != 0 and min(high - value, value - low) < 0.8 * half:
        return f"{number(value)} ({span(low, high)})"
    if not 1e-5 <= abs(value) < 1e15:
        return f"{number(value)} ±{number(half, 2)}"
    decimals = _decimals(value, 3)
    # An interval finer than the last digit is rounded up, since ±0 would claim that there is none.
    return f"{value:,.{decimals}f} ±{max(half, 10**-decimals):,.{decimals}f}"


def metric_label(metric: str) -> str:
    """A column heading with the unit that `shown` gives: `p99 ms`, `errors %`."""
    label = metric.replace("_ratio", " %").replace("p999", "p99.9").replace("_", " ")
    return _LABELS.get(metric, label)


def shown(metric: str, estimate: Estimate | None) -> Estimate:
    """The estimate in the unit of `metric_label`: ratios become percentages."""
    if estimate is None:
        return Estimate(value=None)
    if not metric.endswith("_ratio"):
        return estimate
    return Estimate(**{name: None if bound is None else 100 * bound for name, bound in estimate})


def setting(value: JsonValue) -> str:
    """A setting's value much as a file would have it."""
    if value is None:
        return "default"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {setting(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(setting(item) for item in value) + "]"
    if isinstance(value, float):
        return f"{value:.10g}"
    return value if isinstance(value, str) else json.dumps(value)


def short_keys(keys: Sequence[str]) -> dict[str, str]:
    """Shortens each dotted key from the left until it fits a heading, as long as it stays distinct."""
    names = {}
    for key in keys:
        name = key
        while len(name) > _LONGEST_HEADING and "." in name:
            rest = name.partition(".")[2]
            if len(rest) < 8 and len(name) <= 30:  # a bare `mode` or `mean` says too little
                break
            if sum(f".{other}".endswith(f".{rest}") for other in keys) > 1:
                break
            name = rest
        names[key] = name
    return names


def settings_label(settings: Mapping[str, JsonValue]) -> str:
    """Settings as a label, such as `load.clients=10, proxy.replicas=2`."""
    names = short_keys(list(settings))
    return ", ".join(f"{names[key]}={setting(value)}" for key, value in settings.items())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
