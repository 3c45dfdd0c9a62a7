"""Fetches the history of the functions in some manifests, for `sim init --prometheus`."""

import math
import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path

from dateutil.parser import isoparse

from sim.importers.manifests.draft import Draft
from sim.importers.prometheus.client import TOKEN_VARIABLE, Server
from sim.importers.prometheus.fetch import fetch
from sim.importers.prometheus.queries import Queries
from sim.importers.prometheus.telemetry import qualified
from sim.importers.text import listed, read_text, shown
from sim.platforms import plugin_for
from sim.scaffold.history import workloads_of
from sim.schema import limits
from sim.schema.errors import InputError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_LENGTH = re.compile(r"(\d{1,9}(?:\.\d+)?)([smhdw])")
_MOST_STEPS = 200_000
_SINCE = "7d"
_TIMEOUT = "130s"
"""Just over Prometheus' own, so that its message comes first."""


@dataclass(frozen=True)
class Request:
    """The options of the command, as they were typed."""

    url: str
    since: str | None = None
    until: str | None = None
    step: str | None = None
    labels: Sequence[str] = ()
    namespace: str | None = None
    token_file: Path | None = None
    tenant: str | None = None
    timeout: str | None = None


def fetch_history(request: Request, draft: Draft) -> tuple[dict[str, str], list[str]]:
    """The answers to save, by the names of their files, and the warnings."""
    telemetry, workloads = plugin_for(draft.platform).telemetry(), workloads_of(draft, request.namespace)
    if not telemetry.metrics or not all(each.name for each in workloads):
        raise InputError(
            "give the manifest of a Knative Service or a Fission Function, whose name finds its series; "
            "for anything else, give saved query_range answers",
            key="--prometheus",
        )
    start, end = _range(request)
    step = math.ceil(_length(request.step, "--step")) if request.step else None
    if step and not 2 <= (end - start) / step <= _MOST_STEPS:
        raise InputError(f"write a step of which the range has from 2 to {_MOST_STEPS:,}", key="--step")
    queries = Queries(telemetry, workloads, dict(map(_label, request.labels)))
    timeout_s = _length(request.timeout or _TIMEOUT, "--timeout")
    with Server(request.url, _token(request.token_file), request.tenant, timeout_s) as server:
        files = fetch(server, telemetry, queries, start, end, step)
    warnings = list(dict.fromkeys(server.warnings))
    counters = [each.names[0] for each in telemetry.metrics if each.kind == "requests"]
    if not any(name.startswith(tuple(counters)) and not name.endswith("-all.json") for name in files):
        names = listed([qualified(each.namespace, each.name) for each in workloads], 3)
        problem = f"it has no series of requests to {names} in this time; {telemetry.how_to_enable}"
        raise InputError("; ".join([problem, *warnings[:1]]), server.address)
    return files, warnings


def _token(file: Path | None) -> str | None:
    if file is None:
        return os.environ.get(TOKEN_VARIABLE, "").strip() or None
    try:
        token = read_text(file).strip()
    except InputError as error:  # which names no file, in case the token itself was typed there
        raise InputError(error.problem, key="--token-file") from None
    if not token:
        raise InputError("this file is empty; put the token in it", key="--token-file")
    return token


def _label(text: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"([a-zA-Z_][a-zA-Z0-9_]*)=(?!~)(.*)", text, re.S)):
        raise InputError(f"{shown(text)} is not NAME=VALUE, as in cluster=prod", key="--label")
    return found[1], found[2]


def _length(text: str, option: str) -> float:
    seconds = sum(float(amount) * _SECONDS[unit] for amount, unit in _LENGTH.findall(text))
    if _LENGTH.sub("", text) or not seconds:
        raise InputError(f"{shown(text)} is no length of time; write one such as 30s, 12h or 7d", key=option)
    return seconds


def _instant(text: str, option: str, now: int) -> int:
    if _LENGTH.match(text):
        return now - round(_length(text, option))
    if re.fullmatch(r"\d{9,10}", text):
        return int(text)
    try:
        given = isoparse(text)
        return round(given.replace(tzinfo=given.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError):
        problem = f"{shown(text)} is no time; write how long ago, as in 7d, or one such as 2026-11-27T14:00Z"
        raise InputError(problem, key=option) from None


def _range(request: Request) -> tuple[int, int]:
    now = int(time.time())
    start = _instant(request.since or _SINCE, "--since", now)
    end = _instant(request.until, "--until", now) if request.until else now
    if not 120 <= end - start <= limits.SIMULATED_SECONDS:
        raise InputError(
            "write a time from 2 minutes to 31 days before --until, or before now", key="--since"
        )
    return start, end
