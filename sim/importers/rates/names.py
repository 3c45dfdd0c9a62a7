"""What the name of a series says about its values: a heading, a legend, a metric's name or a query."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sim.importers.quantities import MS_PER, UNITS

Kind = Literal["rate", "count", "counter", "requests", "unstated", "doubtful", "other"]
"""Requests in a unit of time (`rate`), in each interval (`count`), so far (`counter`), or in one of these
ways (`requests`). A name may also say nothing (`unstated`), suggest something else (`doubtful`), or
plainly be something else (`other`)."""


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


_OTHER = _any_of(
    r"v?cpus?|(?:milli)?cores?|mem|memory|rss|heap|[kmg]i?b(?:ps)?|bytes?|bits?|disk|gc|goroutines"
    r"|latenc\w+|duration|time|ms|millis\w*|seconds|p ?(?:50|75|9\d+)|percentile|quantile|buckets?"
    r"|percent\w*|pct|ratio|utili[sz]ation|usage|throttl\w+|temperature|load (?:avg|average)"
    r"|pods|replicas?|instances|nodes|(?:pod|instance|node|host) count|per (?:pod|instance|target|user)"
    r"|^pod$|concurren\w+|in ?flight|restarts?"
)
_NOT_ARRIVALS = _any_of(
    r"target|desired|expected|planned|forecast|predicted|baseline|previous|last|yesterday|ago|limit|capacity"
    r"|threshold|slo|errors?|err|fail\w*|success\w*|dropped|rejected|timeouts?|retries"
)
_GAUGE = _any_of(
    r"users?|vus?|clients|threads|workers|conns|connections?|sessions|queued?|depth|active|pending|cache"
    r"|cost|size|length|^(?:id|index|row|n|step|day|week|month|year|up)$"
)
_REQUESTS = _any_of(r"req|reqs|requests?|rq|responses|hits|calls|invocations|queries|transactions|handled")
_RATE = _any_of(r"k?[rqt]p[smh]|throughput|traffic|^(?:(?:arrival|offered) )?(?:rate|load)$")
_STATISTIC = _any_of(r"avg|average|mean|median|max|maximum|min|minimum|peak")
_TOTAL = _any_of(r"total|sum|all|overall|aggregated?|combined|grand")
_FILLER = _any_of(
    r"rate|load|count|value|of|in|the|http|number|actual|achieved|offered|measured|observed|thousands|millions"
)
_THOUSANDS = re.compile(
    r"thousand|\bk ?(?:req|[rq]p)|[(\[](?:k|\W?000'?s?)[)\]]|_k$|[x×] ?1,?000\b|\b1,?000s"
)
_MILLIONS = re.compile(r"million|\b(?:mio|mreq)")
_SECONDS_PER = {word: MS_PER[unit] / 1000 for word, unit in UNITS.items()} | {"d": 86400, "day": 86400}
_PERIOD = rf"(\d{{1,6}})?[ _-]?({'|'.join(_SECONDS_PER)})(?![a-z\d/])"
_PER = re.compile(rf"(?:/ ?|(?<![a-z])(?:per|every)[ _-]){_PERIOD}")
_ABBREVIATED = {
    "rpm": 60,
    "krpm": 60,
    "qpm": 60,
    "tpm": 60,
    "rph": 3600,
    "qph": 3600,
    "hourly": 3600,
    "daily": 86400,
}
_SELECTOR = re.compile(r'\{(?:"[^"]*+"|[^{}"])*+\}|\b(?:by|without) ?\([^()]*\)')
_WINDOW = re.compile(r"\[(?:\d|\$).*?\]|\d+ ?(?:[smh]|min)\b")
_PATH = re.compile(r"(?<!\S)/\S*")
_HISTOGRAM_COUNT = re.compile(r"_(?:duration|latenc|overhead|seconds|milliseconds)\w*_count\b")
_METRIC = re.compile(r"[\w:]+_(total|count|sum)\b")
POD_SUFFIX = re.compile(r"-[0-9a-z]{8,10}-[0-9a-z]{5}\b")
ONLY_ERRORS = re.compile(r'(?:code|status|class) ?(?:=~ ?"\W{0,2}[45]|![=~] ?"\W{0,2}2)')
"""A query's selection of the failed requests."""
_OTHER_LABEL = re.compile(r"[{, ](?:le|quantile|cpu|image|device|interface|mountpoint) ?=")


@dataclass(frozen=True)
class Meaning:
    """What the name of a series says."""

    kind: Kind
    factor: float = 1.0
    """Turns a value into requests, or for a `rate` into requests a second."""
    subject: str = ""
    """The words that say whose requests they are. Series add up only if their subjects differ."""


@lru_cache(maxsize=4096)
def read_name(name: str, is_metric: bool = False) -> Meaning:
    """`is_metric`: the name is that of a Prometheus metric, so it must speak of requests to be traffic."""
    text = _SELECTOR.sub(" ", name[:2000]).replace(".as_count()", " count").strip()  # as Datadog writes it
    text = _HISTOGRAM_COUNT.sub("_requests_total", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())
    function, metric = re.search(r"\b(i?rate|increase) ?\(", text), _METRIC.search(text)
    per = re.search(rf"\[{_PERIOD}", text) if function and function[1] == "increase" else _PER.search(text)
    seconds = next((_ABBREVIATED[w] for w in re.findall("[a-z]+", text) if w in _ABBREVIATED), 0.0)
    seconds = int(per[1] or 1) * _SECONDS_PER[per[2]] if per else seconds
    multiple = 1e3 if _THOUSANDS.search(text) else 1e6 if _MILLIONS.search(text) else 1
    # Units of time, URL paths and the random ends of pods' names do not say what is measured.
    text = _PER.sub(" ", text)
    identifiers = [*_PATH.findall(text), *POD_SUFFIX.findall(text)]
    words = " ".join(re.findall(r"[^\W\d_]+|\d+", _WINDOW.sub(" ", POD_SUFFIX.sub("", _PATH.sub("", text)))))
    of_requests = bool(_REQUESTS.search(words))

    kind: Kind
    if "%" in text or _OTHER.search(words) or _OTHER_LABEL.search(name) or (metric and metric[1] == "sum"):
        kind = "other"
    elif (
        ONLY_ERRORS.search(name)
        or _NOT_ARRIVALS.search(words)
        or (function and (re.search("[*/]", text) or _STATISTIC.search(words)))
    ):
        kind = "doubtful"
    elif _RATE.search(words) or (of_requests and (seconds or re.search(r"\bi?rate\b", words))):
        kind = "rate"
    elif re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)+", text) and not of_requests and "count" not in words:
        kind = "unstated"  # a Kubernetes name, such as user-service
    elif _GAUGE.search(words):
        kind = "doubtful"
    elif is_metric or function or (metric and (metric[1] == "total" or "{" in name)):
        kind = (
            "doubtful" if not (of_requests and (function or metric)) else "count" if function else "counter"
        )
    elif re.search(r"\b(?:cumulative|running total|so far|counter)\b", words):
        kind = "counter" if of_requests else "doubtful"
    elif re.search(r"\b(?:count|number of)\b", words) or (of_requests and words.endswith("sum")):
        kind = "doubtful" if _STATISTIC.search(words) else "count"
    else:
        kind = "requests" if of_requests else "unstated"

    for pattern in (_REQUESTS, _RATE, _STATISTIC, _TOTAL, _FILLER):
        words = pattern.sub("", words)
    return Meaning(kind, multiple / (seconds or 1), " ".join([*words.split(), *identifiers]))
