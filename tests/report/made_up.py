"""Results built by hand, with figures from an M/M/1 queue so that they look like real ones."""

import io
import itertools
import math

from rich.console import Console

from sim.report.pages.terminal import print_result
from sim.schema.result import Estimate, Finding, Input, Measured, Point, Result, Sizing, Verdict

HOSTILE = [
    "<script>alert(1)</script>",
    "=1+1",
    "$x$",
    "$\\frac{$",
    "[red]",
    "[/b]",
    "a|b`*_",
    "\x1b[2J\x07\n\u202e",
    ":smile:",
    "_日本",
]


def estimate(value, spread=0.02, **more):
    return Estimate(value=value, low=value * (1 - spread), high=value * (1 + spread), **more)


def metrics(rate, capacity=1000.0):
    goodput = min(rate, capacity)
    mean = 1000 / max(capacity - rate, 2)
    latency = {"mean_ms": mean, "max_ms": 10 * mean}
    latency |= {f"p{rank}_ms": -mean * math.log(1 - rank / 100) for rank in (50, 90, 95, 99)}
    values = {"requests": 60 * rate, "rps": rate, "goodput": goodput, "error_ratio": 1 - goodput / rate}
    values |= latency | {f"ok_{name}": value for name, value in latency.items()}
    values |= {"proxy_cpu_cores": goodput / 1000, "proxy_memory_mib": 40.0, "dials_per_request": 0.01}
    return {name: estimate(value, 0.1 if "_ms" in name else 0.004) for name, value in values.items()}


def timeline(seconds):
    time = [float(second) for second in range(seconds)]
    queued = [900.0 if second == seconds // 3 else 10 + 8 * math.sin(9 * second / seconds) for second in time]
    return {
        "time_s": time,
        "sent": [500.0] * seconds,
        "goodput": [480.0] * seconds,
        "p99_ms": [None, *queued[1:]],
        "queued": queued,
        "pods": [1 + 5 * second // seconds for second in time],
        "panic": [float(second < seconds / 5) for second in time],
    }


def point(settings, rate=500.0, capacity=1000.0, **changes):
    values = metrics(rate, capacity)
    p99, mean = values["p99_ms"].value, values["mean_ms"].value
    failed = 60 * max(0, rate - capacity)
    fields = {
        "settings": settings,
        "metrics": values,
        "errors": {"503 pod-queue": 0.75 * failed, "timeout": 0.25 * failed} if failed else {},
        "error_times_s": {"503 pod-queue": (2.5, 60.0)} if failed else {},
        "bottleneck": "proxy-cpu" if rate > 0.6 * capacity else "none",
        "stages_ms": {"network": 0.05, "service": 0.1, "proxy-cpu": mean - 0.15},
        "thresholds": [Verdict(threshold="p99_ms < 30", value=p99, holds=p99 < 30)],
        "timeline": timeline(20),
    }
    return Point(**fields | changes)


def result(points, **changes):
    fields = {
        "name": "made-up",
        "engine": "compiled",
        "routersim": "0.1.0",
        "seed": 1,
        "replications": 5,
        "settings": {"load": [{"name": "load", "rate": 500, "duration": "60s"}]},
        "command": "sim run made-up.yaml",
    }
    return Result(points=points, **fields | changes)


def swept(lists, **changes):
    """A product of lists. The rate is `load.rate` if swept; each other key's later values add capacity."""
    points = []
    for values in itertools.product(*lists.values()):
        settings = dict(zip(lists, values, strict=True))
        steps = sum(lists[key].index(value) for key, value in settings.items() if key != "load.rate")
        points.append(point(settings, settings.get("load.rate", 900), 1000 + 250 * steps))
    return result(points, **changes)


def measured(settings, use="fit", name=None, **values):
    return Measured(name=name, settings=settings, use=use, values=values)


def named(name):
    """A result with this name in every place that a user's text can reach."""
    points = [
        point(
            {"load.rate": rate, f"function.{name}.host": value},
            rate,
            functions={name: metrics(100), "other": metrics(200)},
            loads={name: metrics(100), "other": metrics(200)},
            phases={name: metrics(100)},
            errors={name: 3.0},
            warnings=[name],
            findings=[Finding(name="oom", message=name, first_s=1, last_s=2, count=1)],
            sizing=[Sizing(key="requests.cpu", value="100m", rule=name)],
        )
        for rate in (300, 900)
        for value in (name, "other")
    ]
    return result(
        points,
        name=name,
        description=name,
        command=f"sim run {name}",
        settings={"phases": [{"name": name, "duration": "5s"}]},
        inputs=[Input(key=name, value=name, origin="measured", source=name)],
        measurements=[measured(points[0].settings, name=name, p99_ms=7)],
    )


def printed(result, width=80, **options):
    console = Console(file=io.StringIO(), width=width, color_system=None, **options)
    print_result(result, console)
    return console.file.getvalue()
