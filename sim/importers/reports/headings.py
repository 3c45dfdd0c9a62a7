"""What the heading of a column in a plain table of results means."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sim.importers.quantities import UNITS, number, time_unit
from sim.importers.reports.run import percentile_name
from sim.schema.metrics import METRICS

_SETTING = re.compile(r"(?:load|proxy|function|network|knative|fission|cluster|ingress|hosts)\.[\w.-]+")
_PER_SECOND = re.compile(
    r"\b(?:(?:requests?|reqs?|r|ops|trans|queries) ?(?:/|per) ?s(?:ec|econd)?|qps|tps)\b"
)
_PERCENTILE = re.compile(
    r"\b(?:t?p|q|pct|percentile) ?(\d+(?:[. ]\d+)?)\b|\b(\d+(?:\.\d+)?) ?(?:%|th\b|pct\b)"
)
_FILLER = re.compile(
    "of|the|no|n|num|number|http|req|in|per|total|overall|all|ile|line|percentile|pct"
    "|lat|latency|latencies|resp|responses?|times?|rt"
)
_CLIENTS = "clients?|users?|vus?|c|conns?|connections?|threads?|workers"
_MEANINGS = {
    "clients": rf"concurrency(?: level)?|(?:(?:virtual|concurrent|parallel|max|peak) )?"
    rf"(?:{_CLIENTS})(?: count)?|concurrent(?: requests)?",
    "rate": r"(?:(?:target|offered|requested|arrival|input|request|send|attack|set) )?(?:rate|load)(?: rps)?"
    r"|(?:target|offered|requested|input)(?: rps)?|rps (?:target|offered|requested)",
    "rps": r"(?:(?:achieved|actual|measured|observed|avg|average|mean) )?"
    r"(?:rps|throughput(?: rps)?)(?: achieved| actual| avg| mean)?|(?:achieved|actual)(?: rate)?(?: rps)?",
    "goodput": r"goodput(?: rps)?|(?:ok|good|successful) rps",
    "error_ratio": r"(?:errors?|err|failures?|fail|failed) (?:rate|ratio)(?: %)?"
    r"|% (?:errors?|failed|failures)|(?:errors?|err|failures?|fails?|failed)(?: requests)? (?:%|percent\w*)",
    "success": r"(?:success|ok)(?: rate| ratio)?(?: %)?",
    "failures": r"(?:errors?|failures?|fails|failed)(?: count| requests)?",
    "requests": r"(?:requests?|reqs|samples)(?: count| sent| handled)?|count",
    "mean_ms": r"mean|avg|average",
    "p50_ms": r"median|med",
    "max_ms": r"max|maximum|slowest",
    "duration": r"(?:test |run )?duration",
    "warmup": r"warm ?up",
    "timeout": r"timeout",
    "thinkTime": r"think",
    "name": r"name|id|label|test|scenario|run|case",
    "tool": r"tool|generator",
}


@dataclass(frozen=True)
class Heading:
    meaning: str | None
    """A metric, a dotted setting or a key of `_MEANINGS`; None if it is unknown."""
    ms_per_unit: float | None = None
    percent: bool = False


def _words(heading: str) -> list[str]:
    text = re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])", " ", heading.replace("VUs", "vus")).lower()
    text = _PER_SECOND.sub("rps", re.sub(r"(?<=\d),(?=\d)", ".", text.replace("_", " ")))
    text = re.sub(r"/ ?s(?:ec)?\b", " persecond", text)
    return re.findall(r"p?\d+(?:\.\d+)?|[^\W\d_]+|%", text)


@lru_cache(maxsize=4096)
def read_heading(heading: str) -> Heading:
    if len(heading) > 80 or not heading.strip("0123456789., "):
        return Heading(None)
    if _SETTING.fullmatch(heading):
        return Heading({"load.clients": "clients", "load.rate": "rate"}.get(heading, heading))
    unit = time_unit(heading)
    if heading.lower() in METRICS:
        return Heading(heading.lower(), unit)
    words = [word for word in _words(heading) if word not in UNITS or word == "min"]
    if match := _PERCENTILE.search(text := " ".join(words)):
        percent = (match[1] or match[2]).replace(" ", ".")
        rest = {word for word in text.replace(match[0], " ").split() if not _FILLER.fullmatch(word)}
        rest -= {"duration", "request", "median", "th"}
        name = (
            "max_ms" if percent == "100" else percentile_name(99.9 if percent == "999" else number(percent))
        )
        return Heading(name if not rest else f"ok_{name}" if name and rest == {"ok"} else None, unit)
    words = ["%" if word == "pct" else word for word in words]
    text = " ".join(word for word in words if not _FILLER.fullmatch(word))
    if not text and {"latency", "response", "rt"}.intersection(words):
        return Heading("mean_ms", unit)
    text = re.sub(r"^(mean|avg|average|median|max) duration$|^duration (mean|avg|med|max)$", r"\1\2", text)
    meaning = next((name for name, pattern in _MEANINGS.items() if re.fullmatch(pattern, text)), None)
    return Heading(meaning, unit, "%" in words or "percent" in text)
