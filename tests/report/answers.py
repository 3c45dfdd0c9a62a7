"""A calibration, a capacity and a plan built by hand: a spike that needs more warm pods."""

from report.made_up import metrics, timeline

import sim
from sim.fitting.results import ComparedFigure
from sim.planning.results import (
    CapacityPoint,
    Cost,
    Option,
    Patch,
    RangeEnd,
    Sensitivity,
    SettingChange,
    Standing,
    TriedRate,
)
from sim.schema.calibration import CalibratedValue
from sim.schema.result import Estimate, Input, Verdict

KEY = "function.knative.min-scale"
FIT = {"range": {"rps": (200, 480), "rps_per_pod": (200, 480)}, "residuals": {"throughput": 0.02}}
HEADING = {
    "name": "spike",
    "engine": "compiled",
    "routersim": "0.1.0",
    "seed": 1,
    "replications": 3,
    "calibrated": True,
    "fitted_range": FIT["range"],
    "residuals": FIT["residuals"],
    "thresholds": ["p99_ms < 500"],
    "inputs": [Input(key="proxy.replicas", value=2, origin="set")],
    "warnings": ["extrapolating: twice the load"],
}


def standing(p99):
    verdict = Verdict(threshold="p99_ms < 500", value=p99, holds=p99 < 500)
    return Standing(
        name="as written",
        holds=verdict.holds,
        breaches=[] if verdict.holds else [verdict.threshold],
        reasons=[] if verdict.holds else [verdict.described],
        thresholds=[verdict],
        bottleneck="none" if verdict.holds else "cold-start",
        metrics=metrics(500) | {"p99_ms": Estimate(value=p99)},
    )


def option(pods, p99):
    found = standing(p99)
    return Option(
        settings={KEY: pods},
        status="holds" if found.holds else "fails",
        holds=found.holds,
        holds_at_bound=found.holds,
        cost=0.05 * pods,
        usual=Cost(total=0.05 * pods, parts={}, rate=400, pods=pods),
        peak=Cost(total=0.5, parts={}, rate=2000, pods=10),
        metrics=found.metrics,
        breaches=found.breaches,
        conditions=[found],
        timeline=timeline(30) | {"ready_pods": [pods] * 30, "p99_ms": [p99] * 30},
    )


def plan(**changes):
    two, three, four, five = option(2, 4443), option(3, 900), option(4, 60), option(5, 45)
    start = Sensitivity(
        key="function.startTime",
        meaning="the time a pod takes to start",
        value="3s",
        assumed=True,
        low=RangeEnd(value="1.5s", holds=True, differs=False),
        high=RangeEnd(
            value="30s", holds=False, reason=two.conditions[0].reasons[0], differs=True, break_even="12s"
        ),
        changes_answer=True,
        how_to_measure="time one",
    )
    field = {"field": "autoscaling.knative.dev/minScale", "resource": "Knative Service checkout"}
    fields = {
        "best": four,
        "cautious": four,
        "closest": None,
        "current": two,
        "options": [four, five],
        "others": [two, three],
        "frontier": [two, three, four, five],
        "latency_metric": "p99_ms",
        "latency_bound": 500,
        "cost_unit": "an hour",
        "currency": "USD",
        "cost_basis": "the usual load",
        "candidates": 4,
        "sensitivity": [start],
        "changes": [SettingChange(key=KEY, before=2, after=4, **field)],
        "patches": [
            Patch(title="Patch for checkout", text="spec: {}", command="kubectl patch ksvc checkout")
        ],
        "command": "sim plan spike.yaml",
    }
    return sim.Plan(**HEADING | fields | changes)


def capacity(**changes):
    def tried(rate):
        return TriedRate(
            rate=rate, holds=rate < 4800, breaches=[], thresholds=[], metrics=metrics(rate, 4900)
        )

    fields = {
        "capacity": Estimate(value=4800, low=4790, high=4810, predicted_low=4100, predicted_high=5700),
        "own_rate": 2000,
        "headroom": -0.5,
        "peak_capacity": 1000,
        "bottleneck": "pod-workers",
        "binding": ["p99_ms < 500"],
        "trials": [tried(4700), tried(4895)],
        "curve": [tried(700), tried(3000)],
        "as_written": standing(4443),
        "timeline": option(2, 4443).timeline,
        "command": "sim capacity spike.yaml",
    }
    return sim.Capacity(**HEADING | fields | changes, points=[CapacityPoint(**fields)])


def calibration(**changes):
    unknown = dict.fromkeys(("error", "predicted_low", "predicted_high", "held"))
    figures = [
        ComparedFigure(
            **{"measurement": name, "settings": {}, "metric": metric, "use": "fit"} | unknown,
            **{"recorded": value, "simulated": 1.1 * value, "relative": False, "extrapolates": False},
        )
        for name, rate, p99 in (("light.txt", 200, 30), ("heavy.txt", 480, 85))
        for metric, value in (("rps", rate), ("p99_ms", p99))
    ]
    values = {"function.workers": CalibratedValue(origin="fitted", value=8)}
    return sim.Calibration(
        **FIT | {"name": "tests", "values": values, "figures": figures, "knee_error": 0.1} | changes
    )
