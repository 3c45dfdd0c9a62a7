"""The 24 recorded points of a real Go reverse proxy, with one set of costs for all."""

import csv

import pytest
from support import experiment, mean_metrics

from sim.bundled import bundled

with (bundled("calibration") / "recordings/go-proxy/points.csv").open() as file:
    ROWS = list(csv.DictReader(file))

PROXY_US = 100  # on top of the row's own burn
DIAL_CPU = "90us"
IDLE_CPU = "20m"
SLEEP_OVERSHOOT_MS = 0.5
LOOPBACK_DIAL_MS = 0.05
NETWORK = {"clientRtt": "0.15ms", "podRtt": "0.1ms"}


def service_time(row):
    mean = f"{row['service_mean_ms']}ms"
    if row["service_dist"] == "lognormal":
        return {"lognormal": {"mean": mean, "sigma": row["service_sigma"]}}
    return {row["service_dist"]: mean}


def as_experiment(row):
    delay = float(row["dial_delay_ms"])
    loop = {"clients": row["clients"]} if row["clients"] else {"rate": row["rate_rps"], "arrivals": "even"}
    return experiment(
        network=NETWORK,
        proxy={
            "cpu": {
                "perRequest": f"{int(row['burn_us']) + PROXY_US}us",
                "perDial": DIAL_CPU,
                "idle": IDLE_CPU,
            },
            "transport": {
                "maxIdleConns": row["max_idle"],
                "maxIdleConnsPerHost": row["max_idle_per_host"],
                "maxConnsPerHost": row["max_conns_per_host"],
                "idleConnTimeout": f"{row['idle_timeout_s']}s",
                "disableKeepAlives": row["keepalive"] == "0",
                "dialTime": f"{delay + SLEEP_OVERSHOOT_MS if delay else LOOPBACK_DIAL_MS}ms",
            },
        },
        function={
            "pods": row["backends"],
            "serviceTime": service_time(row),
            "overhead": f"{SLEEP_OVERSHOOT_MS}ms",
            "workers": int(row["backend_limit"]) or None,
            "queue": row["backend_queue"] or None,
        },
        load={
            **loop,
            "duration": f"{row['duration_s']}s",
            "warmup": f"{row['warmup_s']}s",
            "timeout": f"{row['timeout_s']}s",
        },
    )


def test_every_point_is_there():
    assert len(ROWS) == 24


@pytest.mark.parametrize("row", ROWS, ids=[row["id"] for row in ROWS])
def test_point_is_reproduced(row):
    simulated = mean_metrics(as_experiment(row), replications=30)
    allowed = {
        ("goodput", "rps"): 0.03 * float(row["rps"]),
        ("proxy_cpu_cores", "proxy_cpu_cores"): 0.15 * float(row["proxy_cpu_cores"]),
        ("ok_mean_ms", "mean_ms"): 0.05 * float(row["mean_ms"]),
        ("ok_p99_ms", "p99_ms"): 0.15 * float(row["p99_ms"]),
        ("dials_per_request", "dials_per_req"): 0.10 if row["max_idle_per_host"] == "2" else 0.05,
    }
    for (metric, column), tolerance in allowed.items():
        spread = float(row[f"{column}_max"]) - float(row[f"{column}_min"])
        assert simulated[metric] == pytest.approx(float(row[column]), abs=max(tolerance, spread)), metric
