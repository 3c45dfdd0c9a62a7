"""Keys that the user set and that have no effect."""

from collections.abc import Iterator

from pydantic import BaseModel

from sim.loader.keys.dotted import EVERY, dotted, for_each_name, parse_key
from sim.loader.keys.shapes import NAMED, attributes
from sim.loader.merge.assignments import PRESENT, Assignment
from sim.loader.merge.draft import names_of
from sim.loader.merge.provenance import provenance_of
from sim.loader.yaml.document import Steps
from sim.loader.yaml.sources import Place
from sim.platforms import plugin_for
from sim.schema.experiment import Experiment
from sim.schema.function import Function
from sim.schema.load import Load, Retries, Tenants
from sim.schema.proxy import Ingress, Proxy

_Reasons = dict[str, str]
"""Why each key, relative to its section, has no effect."""


def _each(keys: str, reason: str) -> _Reasons:
    return dict.fromkeys(keys.split(), reason)


def _across_sections(experiment: Experiment) -> Iterator[tuple[Steps, str]]:
    loads = experiment.loads
    for key, reason in plugin_for(experiment.platform).unused(experiment):
        yield tuple(key.split(".")), reason
    for key, reason in _of_protocols(experiment).items():
        yield tuple(key.split(".")), reason
    if len(experiment.functions) == experiment.functions[0].count == 1:
        yield ("load", EVERY, "tenants"), "there is only one function, with no copies"
    placed = {
        getattr(part, "host", None)
        for part in (experiment.proxy, experiment.ingress, *experiment.functions, *loads)
    }
    for host in set(experiment.hosts) - placed:
        yield ("hosts", host), "no proxy, function, load or ingress names it as its host"
    for bucket in set(experiment.rate_limits) - {load.rate_limit for load in loads}:
        yield ("rateLimits", bucket), "no load names it as its rateLimit"
    if loads and all(load.length is not None for load in loads):
        ends = [load.start + (load.length or 0) for load in loads]
        ends += [(phase.start or 0) + phase.duration for phase in experiment.phases]
        end = max(*ends, sum(phase.duration for phase in experiment.phases))
        for index, event in enumerate(experiment.events):
            if event.at > end:
                yield ("events", index), f"the load ends before it, at {end:g}s"


def _of_protocols(experiment: Experiment) -> _Reasons:
    reasons: _Reasons = {}
    if experiment.ingress and experiment.ingress.kind and not experiment.gateway:
        reason = f"with proxy.spread: {experiment.proxy.spread}, clients reach the proxy past any gateway"
        reasons |= {f"ingress.{key}": reason for key in ("kind", *Ingress.gateway_keys(reason))}
    if all(function.protocol == "h2c" for function in experiment.functions):
        pool = "maxIdleConns maxIdleConnsPerHost maxConnsPerHost idleConnTimeout disableKeepAlives"
        reasons |= {f"proxy.transport.{key}": "it does not apply to HTTP/2" for key in pool.split()}
    return reasons


def _of_proxy(proxy: Proxy) -> _Reasons:
    if proxy.transport.disable_keep_alives:
        pool = "transport.maxIdleConns transport.maxIdleConnsPerHost transport.idleConnTimeout"
        return _each(pool, "disableKeepAlives is true, so no connection is ever idle")
    return {"ports.proxyClosesFirst": "it applies only when disableKeepAlives is true"}


def _of_function(function: Function) -> _Reasons:
    return {} if function.workers else {"queue": "no request waits without a limit on workers"}


def _of_load(load: Load) -> _Reasons:
    reasons = {"cpu.request": "nothing pays for, or scales, the load generator"}
    if load.protocol == "h2c":
        reasons["keepAlive"] = "HTTP/2 always keeps its connections"
    else:
        reasons["connections"] = "only the clients of protocol: h2c share connections"
    if load.kind != "clients":
        reasons |= _each(
            "thinkTime ratePerClient tenants.sticky", "it applies only to a closed loop of clients"
        )
    if load.kind not in ("rate", "trace"):
        reasons["arrivals"] = "it applies only to an open loop, with rate or trace"
    if load.kind == "clients":
        reasons["maxClients"] = "it applies only to an open loop"
    return reasons


def _of_retries(retries: Retries) -> _Reasons:
    if retries.attempts == 1:
        return _each("causes backoff factor maxBackoff jitter", "attempts is 1, so nothing is retried")
    return {} if retries.backoff else _each("factor maxBackoff jitter", "backoff is 0s")


def _of_tenants(tenants: Tenants) -> _Reasons:
    reasons = {} if tenants.spread == "hot" else _each("hot hotShare", "spread is not hot")
    return reasons | ({} if tenants.spread == "zipf" else {"exponent": "spread is not zipf"})


_RULES = {
    Proxy: _of_proxy,
    Function: _of_function,
    Load: _of_load,
    Retries: _of_retries,
    Tenants: _of_tenants,
}


def _walk(section: BaseModel, steps: Steps) -> Iterator[tuple[Steps, str]]:
    reasons = _RULES[type(section)](section) if type(section) in _RULES else {}  # type: ignore[operator]
    for key, reason in (reasons | getattr(section, "unused", dict)()).items():
        yield (*steps, *key.split(".")), reason
    for key, name in attributes(type(section)).items():
        if isinstance(value := getattr(section, name), BaseModel):
            yield from _walk(value, (*steps, key))


def _without_effect(experiment: Experiment) -> dict[Steps, str]:
    names = names_of(experiment)
    found: dict[Steps, str] = {}
    for steps, reason in _walk(experiment, ()):
        found[parse_key(dotted(steps), names) if steps[0] in NAMED else steps] = reason
    found.update(_across_sections(experiment))
    for section, entries in (("function", experiment.functions), ("load", experiment.loads)):
        for name, entry in zip(names[section] or [EVERY], entries, strict=False):
            found.update(_walk(entry, (section, name)))
    return found


def _reason(steps: Steps, unused: dict[Steps, str]) -> str | None:
    for key in (steps, (steps[0], EVERY, *steps[2:])) if steps[0] in NAMED else (steps,):
        for length in range(1, len(key) + 1):
            if key[:length] in unused:
                return unused[key[:length]]
    return None


class UnusedKeys:
    """Finds the keys that have no effect at any of an experiment's points or measurements."""

    def __init__(self) -> None:
        self._suspects: dict[Steps, tuple[Place, str]] = {}
        self._used: set[Steps] = set()

    def see(self, variant: Experiment) -> None:
        provenance = provenance_of(variant)
        open_cases = [
            item
            for item in provenance.history
            if not (item.place.source.is_model or item.place.source.is_manifest)
            and item.value not in (None, PRESENT)
            and item.steps not in self._used
        ]
        if not open_cases:
            return
        unused, names = _without_effect(variant), names_of(variant)
        for item in open_cases:
            if provenance.winner(item.steps) is not item:
                continue
            for steps, place in _parts(item):
                reasons = [_reason(each, unused) for each in for_each_name(steps, names)]
                if all(reasons):
                    self._suspects.setdefault(steps, (place, str(reasons[0])))
                else:
                    self._used.add(steps)

    def warnings(self) -> list[str]:
        return [
            str(place.error(f"this has no effect: {reason}", dotted(steps)))
            for steps, (place, reason) in self._suspects.items()
            if steps not in self._used
        ]


def _parts(item: Assignment) -> list[tuple[Steps, Place]]:
    if item.steps == ("events",):
        return [(("events", index), item.place.at(index)) for index in range(len(item.value))]
    return [(item.steps, item.place)]
