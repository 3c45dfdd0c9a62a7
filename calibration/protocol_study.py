"""The study of Go's reverse proxy over h2c and with streamed responses, on each point's median.

Three points are fitted. The open loops, the loads past 250 streams, the killed connections and all of
HTTP/1.1 are predicted. CPU is scored only over h2c, whose costs are the ones fitted.
"""

from collections import defaultdict
from statistics import median

FITTED = ("h2c-c10", "h2c-c100", "h2c-stream-c100")
"""A light load and a saturated one give the cost of a request, and one streamed load that of a chunk."""
FIT = {
    "proxy.cpu.perRequest": ["100us", "2ms"],
    "proxy.cpu.perChunk": ["1us", "200us"],
    "network.clientRtt": ["10us", "5ms"],
}


def tolerances(row):
    """The metrics that are compared at a point, each with its largest relative error."""
    limits = {"goodput": 0.03, "ok_p50_ms": 0.1, "ok_p99_ms": 0.15}
    if int(row["chunks"]):
        limits |= {"ttfb_p50_ms": 0.15, "ttfb_p99_ms": 0.15}
    if row["protocol"] == "h2c":
        limits["proxy_cpu_cores"] = 0.15
    return limits


def margins(row):
    """The counts that are compared at a predicted point, each with its largest absolute error."""
    if float(row["kill_at_s"]):
        return {"failures": 25 if row["protocol"] == "h2c" else 0.5}  # a tenth of a connection's streams
    return {"connections_peak": 0.5} if row["protocol"] == "h2c" else {}


def settings(row):
    sigma = float(row["sigma"])
    found = {
        "load.protocol": row["protocol"],
        "function.serviceTime": {"lognormal": {"mean": f"{row['service_mean_ms']}ms", "sigma": sigma}},
    }
    if clients := int(row["clients"]):
        found["load.stages"] = [{"duration": f"{row['ramp_s']}s", "target": clients}]
    else:
        found |= {"load.rate": float(row["rate_rps"]), "load.arrivals": "even"}
    if chunks := int(row["chunks"]):
        pace = {"perChunk": f"{row['per_chunk_ms']}ms", "perActive": f"{row['per_active_ms']}ms"}
        found["function.stream"] = {"chunks": chunks, "sigma": sigma, **pace}
    if float(row["kill_at_s"]):
        found["events"] = [{"at": f"{row['kill_at_s']}s", "disconnect": "pods"}]
    return found


def measurement(repeats):
    row = repeats[0]
    is_fitted = row["id"] in FITTED
    score = {"tolerance": tolerances(row), "margin": {} if is_fitted else margins(row)}
    names = [*score["tolerance"], *score["margin"]]
    return {
        "name": row["id"],
        "use": "fit" if is_fitted else "check",
        "set": settings(row),
        "values": {name: median(float(each[name]) for each in repeats) for name in names},
        **({} if is_fitted else {"score": {kind: limits for kind, limits in score.items() if limits}}),
    }


def study(rows):
    points = defaultdict(list)
    for row in rows:
        points[row["id"]].append(row)
    if missing := [name for name in FITTED if name not in points]:
        raise SystemExit(f"The recording lacks {', '.join(missing)}, which the study fits.")
    times = {key: f"{rows[0][f'{key}_s']}s" for key in ("duration", "warmup", "timeout")}
    return {
        "name": "go-proxy-protocols",
        "description": "A real Go reverse proxy on one core, over h2c and with streamed responses",
        "model": "go-proxy",
        "network": {"clientRtt": "0.2ms", "podRtt": "0.1ms"},
        "proxy": {
            "cpu": {"cores": 1, "perRequest": "600us", "perChunk": "20us"},
            "transport": {"maxIdleConns": 0, "maxIdleConnsPerHost": 1000, "dialTime": "0.05ms"},
            "ports": None,
        },
        "function": {"pods": 1, "overhead": "0.5ms"},  # a sleep's overshoot, as in recordings/go-proxy
        "load": {"clients": 1, **times},
        "fit": FIT,
        "measurements": [measurement(repeats) for repeats in points.values()],
    }


def studies(rows):
    return {"go-proxy-protocols": study(rows)}
