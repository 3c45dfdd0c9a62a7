"""k6's console summary, in the layouts of every release."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sim.importers.quantities import DURATION, NUMBER, milliseconds, number, ratio, scaled
from sim.importers.reports.console import Section, cut_off, seconds_of
from sim.importers.reports.run import Run
from sim.importers.reports.tools import k6
from sim.schema.errors import InputError

_OWN = r"http_req(?:s|_[a-z_]++)|iteration(?:s|_duration)|dropped_iterations|vus|vus_max"
_TOKEN = re.compile(
    r"(?P<total>TOTAL RESULTS|execution: local)|(?P<part>\b(?:SCENARIO|GROUP): )|(?P<fence>```)"
    r"|(?<!\w)(?P<name>\w++(?:\{[^{}\n]{1,200}\})?|\{[^{}\n]{1,200}\}) ?[.…]{2,}+ ?:"
    r"|(?<![\w'\"])(?P<bare>http_req(?:s|_duration|_failed))[ .…]*+:?(?=\s++(?:\d|avg=|min=|med=))"
)
_STATISTIC = re.compile(rf"\b(avg|min|med|max|count|p\(?[\d.]{{1,8}}\)?) ?= ?({DURATION}|{NUMBER}(?=\s))")
_LONGEST_VALUES = 1500


@dataclass
class _Summary:
    start: int
    metrics: dict[str, str] = field(default_factory=dict)


def read_text(text: str) -> Iterator[Run | InputError]:
    if "http_req" not in text and "execution: local" not in text and "iteration_duration" not in text:
        return
    line, previous, summaries = 1, 0, _summaries(text)
    for summary in summaries:
        line += text.count("\n", previous, summary.start)
        yield _read(summary.metrics, Section("", text[previous : summary.start], line))
        previous = summary.start
    if not summaries and "execution: local" in text:
        yield cut_off("k6", "the summary that ends a run", text.count("\n"))


def _summaries(text: str) -> list[_Summary]:
    """A summary ends where a metric comes again or a new run begins."""
    found: list[_Summary] = []
    tokens = list(_TOKEN.finditer(text))
    if any(token["name"] == "http_req_duration" for token in tokens):
        tokens = [token for token in tokens if not token["bare"]]  # prose that quotes the summary
    current, parent, in_part = None, "", False
    in_sections = "TOTAL RESULTS" in text  # 1.x, whose full summary repeats metrics for each part
    for token, end in zip(tokens, [*(token.start() for token in tokens[1:]), len(text)], strict=False):
        name = (token["name"] or token["bare"] or "").replace(" ", "")
        if token["total"] or (token["fence"] and (in_part or (current and "http_reqs" in current.metrics))):
            current, in_part = None, False
        in_part = in_part or bool(token["part"] and current and in_sections)
        if not name or in_part:
            continue
        name, parent = (parent + name, parent) if name.startswith("{") else (name, name)
        if name != k6.EXPECTED and not re.fullmatch(_OWN, name):
            continue
        if current is None or name in current.metrics:
            found.append(current := _Summary(token.start()))
        current.metrics[name] = text[token.end() : min(end, token.end() + _LONGEST_VALUES)]
    return found


def _statistics(name: str, text: str) -> k6.Statistics:
    found: dict[str, float | None] = {}
    is_trend = name.startswith(("http_req_", "iteration_")) and name != "http_req_failed"
    for key, value in _STATISTIC.findall(text.split("\n\n\n")[0]):
        is_time = is_trend and key != "count"
        found.setdefault(key, milliseconds(value) if is_time else number(value))
    if name == "http_req_failed":
        if match := re.match(rf"\s*+({NUMBER}) ?%", text):
            found["value"] = scaled(number(match[1]), 0.01)
        if match := re.match(rf"\s*+[\d.,]++ ?%[^\d\n]{{1,40}}({NUMBER})([^\d\n]{{1,40}})({NUMBER})", text):
            found["passes"] = number(match[1])
            found["total" if "out of" in match[2] else "fails"] = number(match[3])
            counts = (
                found["passes"] or 0,
                found.get("total") or (found["passes"] or 0) + (found.get("fails") or 0),
            )
            if abs((ratio(*counts) or 0) - (found.get("value") or 0)) > 2e-4:  # the last count is cut short
                found = {"value": found.get("value")}
    elif name.startswith("vus"):
        match = re.match(rf"\s*+({NUMBER})[ \t]*+\n", text)
        found["value"] = number(match[1]) if match else None
    elif not is_trend and (match := re.match(rf"\s*+({NUMBER})(?=[ \t])(?:\s++\(?({NUMBER})/s)?", text)):
        found |= {"count": number(match[1]), "rate": number(match[2] or "")}
    return {key: value for key, value in found.items() if value is not None}


def _read(printed: dict[str, str], section: Section) -> Run | InputError:
    metrics = {name: _statistics(name, text) for name, text in printed.items()}
    if not metrics.get("http_req_duration") and "rate" not in metrics.get("http_reqs", {}):
        return k6.no_http(section.line)
    if "http_reqs" not in metrics and not metrics.get("http_req_failed"):
        return cut_off("k6", "`http_reqs`", section.line)
    run = k6.fill(Run("k6", "text", section.line, section.title), metrics, _scenario(section.before))
    for name, value in (("http_reqs", run.rps), ("http_req_duration", metrics.get("http_req_duration"))):
        if not value:
            run.warn_cut_off(f"a whole `{name}` line")
    if run.rps and "vus" not in metrics and (run.duration_s or 0) > 2:
        run.warn_cut_off("`vus`")
    return run


def _scenario(text: str) -> k6.Scenario:
    """The load, from the header or, if that was not kept, the last progress line."""
    text = text.rpartition("execution: local")[2]
    described = re.findall(r"\* [^\s:]++: ([^\n]*+)", text.partition("scenarios:")[2][:5000])
    line = described[0] if len(described) == 1 else ""
    found = k6.Scenario(is_known=bool(described))
    if stop := re.search(rf"gracefulStop: ({DURATION})", line):
        found = replace(found, graceful_stop_s=seconds_of(stop[1]))
    elif re.search(r"duration: \S++\s++iterations:", text[:2000]):  # the header of k6 before 0.27
        found = replace(found, graceful_stop_s=0)
    if match := re.match(rf"({NUMBER}) looping VUs for ({DURATION})", line):
        return replace(found, vus=number(match[1]), duration_s=seconds_of(match[2]))
    if match := re.match(rf"\d++ iterations (?:shared among|for each of) ({NUMBER}) VUs", line):
        return replace(found, vus=number(match[1]))
    if match := re.match(rf"({NUMBER}) iterations/s for ({DURATION}) \(maxVUs: (?:\d++-)?(\d{{1,9}})", line):
        rate, duration_s, max_vus = number(match[1]), seconds_of(match[2]), number(match[3])
        return replace(found, iterations_per_s=rate, max_vus=max_vus, duration_s=duration_s)
    last = text.rpartition("running (")[2][:2000]
    ended = re.findall(rf"\[[ =]*+(?:100% )?\] (\S++) VUs ++({DURATION})(?: ++({NUMBER}) iters/s)?", last)
    if not described and len(ended) == 1:
        vus, duration, per_s = ended[0]
        return replace(
            found, vus=number(vus), iterations_per_s=number(per_s), duration_s=seconds_of(duration)
        )
    return found
