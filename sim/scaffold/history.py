"""What production history gives an experiment: each function's load, measurements, and first guesses."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import numpy as np

from sim.files import is_stream
from sim.importers.documents import Object
from sim.importers.manifests.draft import ASSUMED, Draft, Section, first_few
from sim.importers.prometheus.estimates import cpu_cost, light_latency, lognormal_of
from sim.importers.prometheus.history import Component, History, names_in
from sim.importers.prometheus.levels import Level, incident_steps, levels_of
from sim.importers.prometheus.observed import observed_csv, rate_heading
from sim.importers.prometheus.recognition import Recorded, as_requests
from sim.importers.prometheus.telemetry import Workload
from sim.importers.quantities import duration_text, rounded
from sim.importers.rates.series import Array
from sim.importers.yaml_text import Commented
from sim.platforms import plugin_for
from sim.scaffold.contents import Contents
from sim.scaffold.coverage import coverage, doubts
from sim.schema.errors import InputError
from sim.schema.units import MIB, format_cpu, format_memory

_MOST_MEASURED = 3
"""Functions. Calibration fits each by itself, which takes too long for a fleet."""
_REQUESTS_A_RUN, _SHORTEST_S, _LONGEST_S, _WARMUP_S = 20_000, 20, 600, 10
_TELLING = 0.005
"""A bucket with a smaller share on either side of its bound says little."""
_NOTABLE_IDLE = 0.05


@dataclass
class Replay:
    loads: list[Object] = field(default_factory=list)
    measurements: list[Object] = field(default_factory=list)
    observed: dict[Path, str] = field(default_factory=dict)
    """The file to write beside the experiment, if its loads need one."""
    found: list[str] = field(default_factory=list)
    """What the history holds, and what it lacks."""


def workloads_of(draft: Draft, namespace: str | None) -> list[Workload]:
    """`namespace` is that of the manifests that state none."""
    plugin = plugin_for(draft.platform)
    return [
        plugin.workload(each.manifests[0], each.get("name"), each.manifests[0].namespace or namespace)
        if each.manifests
        else Workload(None)
        for each in draft.functions
    ]


def is_history(draft: Draft, files: Sequence[Contents]) -> bool:
    """Whether the files hold more than bare rates, or rates that name functions."""
    names = {function.get("name") for function in draft.functions if function.manifests}
    series = [series for each in files if each.rates for series in each.rates.series]
    is_named = any(
        names & names_in(each.name, each.labels) or {"function_name", "service_name"} & each.labels.keys()
        for each in series
    )
    return any(each.recorded for each in files) or bool(names and is_named)


def replay(draft: Draft, files: Sequence[Contents], output: Path | None, namespace: str | None) -> Replay:
    """Also writes its guesses and warnings into the draft."""
    bare = {
        as_requests(series, str(each.path)): each
        for each in files
        if each.rates and not any(series.kind == "requests" for series in each.recorded)
        for series in each.rates.series
    }
    recorded = [series for each in files for series in each.recorded]
    telemetry = plugin_for(draft.platform).telemetry()
    history = History([*recorded, *bare], workloads_of(draft, namespace), telemetry)
    pairs = list(zip(draft.functions, history.functions, strict=True))
    called = {_name(section): function for section, function in pairs if function.requests.any()}
    if not called:
        raise InputError("the history has no request to these functions; choose a time in which it has some")
    if idle := [_name(section) for section, _ in pairs if _name(section) not in called]:
        draft.warnings.append(f"the history has no request to {first_few(idle)}, so no load goes there")
    draft.warnings += doubts(history, called)
    by_name = {_name(section): function for section, function in pairs}
    for section, function in pairs:
        _guess_function(section, function, [by_name[name] for name in _callees(section)])
    _guess_proxy(draft.system, history.proxy)

    found = Replay(found=list(coverage(history, called, telemetry)) if recorded else [])
    for callee in (name for section in draft.functions for name in _callees(section)):
        called.pop(callee, None)  # its requests come from its caller
    folder = output.parent if output else Path()
    traces = dict(_in_users_files(called, bare, folder))
    if recorded or len(traces) < len(called):
        if output is None or is_stream(output):
            raise InputError("this history gives a file of rates to keep beside the experiment; add -o FILE")
        path = output.with_name(f"{output.stem}-observed.csv")
        found.observed = {path: observed_csv(history, called)}
        traces = {name: {"file": path.name, "series": rate_heading(name)} for name in called}
    for name, trace in traces.items():
        found.loads.append(
            ({"name": name, "function": name} if pairs[1:] else {}) | {"trace": Commented(trace)}
        )
    found.measurements = list(_measurements(draft, history, called))
    return found


def _name(function: Section) -> str:
    return str(function.get("name") or "function")


def _callees(function: Section) -> list[str]:
    return [call["function"] for call in function.get("calls") or ()]


def _in_users_files(
    called: dict[str, Component], bare: dict[Recorded, Contents], folder: Path
) -> Iterator[tuple[str, Object]]:
    """The trace of each function whose rate is one series of the one file that holds them all."""
    sources = {each.path: each.rates for each in bare.values()}
    for name, function in called.items() if len(sources) == 1 else ():
        [(path, rates)] = sources.items()
        if rates and len(function.series) == 1 and path.is_file():
            [own] = function.series
            namesakes = [each.name for each in rates.series if name in each.labels.values()]
            file = Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
            yield name, {"file": file, "series": name if namesakes == [own.name] else own.name}


def _read_off(section: Section, key: str, value: object, reason: str) -> None:
    """Assumes the value, also in place of a guess that the manifests led to."""
    if key not in section.stated_in:
        section.offer(key, value, ASSUMED + reason)


def _guess_cpu(section: Section, key: str, component: Component, rates: Array, is_sidecar: bool) -> float:
    """Gives the CPU time of a request; 0 if the history has none."""
    cores, pods = component.cores(is_sidecar), component.pods
    if cores is None or (cost := cpu_cost(component, cores, rates)) is None:
        return 0.0
    _read_off(section, f"{key}.perRequest", duration_text(cost.per_request_s, 3), "from the CPU at each rate")
    peak = np.nanmax(cores if pods is None else cores / np.maximum(pods, 1))
    if cost.idle_cores > max(_NOTABLE_IDLE * peak, 0.001):
        _read_off(
            section, f"{key}.idle", format_cpu(round(cost.idle_cores, 3)), "the CPU left with no requests"
        )
    return cost.per_request_s


def _guess_memory(section: Section, key: str, component: Component, is_sidecar: bool) -> None:
    if used := component.memory(is_sidecar):
        base = format_memory(math.ceil(used / MIB) * MIB)
        _read_off(section, f"{key}.base", base, "the typical working set in the history")


def _guess_function(section: Section, function: Component, callees: list[Component]) -> None:
    cpu_s = _guess_cpu(section, "cpu", function, function.requests, False)
    _guess_memory(section, "memory", function, False)
    if function.has_proxying_sidecar:
        _guess_cpu(section, "sidecar.cpu", function, function.requests, True)
        _guess_memory(section, "sidecar.memory", function, True)
    if latency := light_latency(function):
        mean_s, sigma = lognormal_of(latency)
        in_calls_s = sum(lognormal_of(each)[0] for each in map(light_latency, callees) if each)
        lognormal = {"mean": duration_text(max(mean_s - cpu_s - in_calls_s, mean_s / 10), 3), "sigma": sigma}
        _read_off(section, "serviceTime", {"lognormal": lognormal}, "from the latency at light load")
    if starts := function.start_times():
        reason = "the median time that its pods took from their creation to being ready"
        _read_off(section, "startTime", duration_text(max(median(starts), 0.5)), reason)


def _guess_proxy(system: Section, proxy: Component) -> None:
    _guess_cpu(system, "proxy.cpu", proxy, proxy.counted("proxy"), False)
    _guess_memory(system, "proxy.memory", proxy, False)


def _measurements(draft: Draft, history: History, called: dict[str, Component]) -> Iterator[Object]:
    busiest_first = sorted(called, key=lambda name: -called[name].requests.sum())
    # A caller's latency and the CPU of all pods would be those of its callees too.
    callers = {_name(each) for each in draft.functions if _callees(each)}
    chosen = [name for name in busiest_first if name not in callers][:_MOST_MEASURED]
    levels = {name: found for name in chosen if (found := levels_of(called[name]))}
    timed = [name for name in busiest_first if called[name].of("seconds", "buckets")]
    if others := [name for name in timed if name not in levels]:
        draft.warnings.append(
            f"nothing is fitted for {first_few(others)}, whose costs are only read off the history and whose "
            f"limits are unknown; measurements are for the {_MOST_MEASURED} busiest functions that have a "
            "steady load and call no other"
        )
    for name, (busiest, *lighter) in levels.items():
        if seconds := incident_steps(called[name]).sum() * history.steps.length:
            draft.warnings.append(
                f"for {duration_text(seconds)} in all, over 1% more of {name}'s requests failed than usual; "
                "those times are replayed, but not fitted to"
            )
        load, prefix = (f"load.{name}", f"{name} at ") if draft.functions[1:] else ("load", "")
        for level in sorted(lighter, key=lambda level: level.rate):
            yield {"name": prefix + _label(level), "use": "fit"} | _entry(level, load, history)
        began = datetime.fromtimestamp(history.steps.edges[busiest.steps.argmax()], UTC)
        remark = f"the busiest steady load, first met at {began:%Y-%m-%d %H:%M} UTC"
        use = {"use": Commented("check", remark), "refit": True} if lighter else {"use": "fit"}
        yield {"name": prefix + _label(busiest), **use} | _entry(busiest, load, history)


def _label(level: Level) -> str:
    pods = f" on {level.pods} pod{'s' * (level.pods > 1)}" if level.pods else ""
    return f"{rounded(level.rate, 3)}/s{pods}"


def _entry(level: Level, load: str, history: History) -> Object:
    latency = level.latency
    seconds = round(min(max(_REQUESTS_A_RUN / level.rate, _SHORTEST_S), _LONGEST_S))
    settings = {
        f"{load}.rate": rounded(level.rate),
        f"{load}.duration": f"{_WARMUP_S + seconds}s",
        f"{load}.warmup": f"{_WARMUP_S}s",
        **({"tested.pods": level.pods} if level.pods else {}),
    }
    replicas = history.proxy.pods
    if replicas is not None and (count := round(np.nan_to_num(replicas)[level.steps].mean())) > 1:
        settings["proxy.replicas"] = count
    values = {"rps": level.rate, "mean_ms": 1000 * (latency.mean_s or 0), "pod_cpu_cores": level.cores}
    bounds = [bound for bound, share in latency.within.items() if _TELLING < share < 1 - _TELLING]
    if not latency.mean_s:  # then the empty and the full bucket on either side place the latency
        bounds += [bound for bound, share in latency.within.items() if share <= _TELLING][-1:]
        bounds += [bound for bound, share in latency.within.items() if share >= 1 - _TELLING][:1]
    within = {duration_text(bound): round(latency.within[bound], 4) for bound in sorted(bounds)}
    return {
        "tool": f"{latency.vantage}-metrics",
        "set": Commented(settings),
        "values": Commented({name: rounded(value) for name, value in values.items() if value}),
        **({"within": Commented(within)} if within else {}),
    }


def load_section(found: Replay) -> Object | list[Commented]:
    timeout = Commented("30s", f"{ASSUMED}when a client gives up")
    if len(found.loads) == 1:
        return found.loads[0] | {"timeout": timeout}
    return [Commented(load | {"timeout": timeout}) for load in found.loads]
