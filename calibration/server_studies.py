"""A study for each recorded application server, as a user who knows its kind and its cores would write it.

The closed loops of 2, 16 and 64 clients are fitted, with their CPU readings and no `fit` keys. The open loops
and the closed loops of 256 clients are predicted.
"""

from itertools import groupby

FITTED = ("c2", "c16", "c64")
METRICS = ("goodput", "ok_p50_ms", "ok_p95_ms", "ok_p99_ms")


def server(row):
    settings = {"kind": row["server"], "processes": int(row["processes"])}
    return settings | ({"threads": int(row["threads"])} if row["server"].endswith("threads") else {})


def measurement(row):
    load = {"load.clients": int(row["clients"])} if int(row["clients"]) else {"load.rate": int(row["rate"])}
    settings = load | {
        "load.duration": f"{row['duration_s']}s",
        "proxy.transport.maxIdleConnsPerHost": int(row["max_idle_per_host"]),
    }
    values = {name: float(row[name]) for name in METRICS}
    if row["test"] in FITTED:
        for metric, column in (("pod_cpu_cores", "app"), ("proxy_cpu_cores", "proxy")):
            values[metric] = round(float(row[f"{column}_cpu_ms_per_req"]) * values["goodput"] / 1000, 4)
    use = "fit" if row["test"] in FITTED else "check"
    return {"name": f"{row['system']} {row['test']}", "use": use, "set": settings, "values": values}


def study(name, rows):
    return {
        "name": name,
        "description": f"The recorded server {name} on one core, behind a Go proxy",
        "model": "go-proxy",
        "network": {"clientRtt": "0.1ms", "podRtt": "0.05ms"},
        "proxy": {"cpu": {"cores": 1}, "transport": {"maxIdleConns": 0, "dialTime": "0.05ms"}, "ports": None},
        "function": {"pods": 1, "server": server(rows[0]), "cpu": {"cores": 1}},
        "load": {"clients": 1, "duration": "7s", "warmup": "1s", "timeout": "20s"},
        "replications": 4,
        "measurements": [measurement(row) for row in rows],
    }


def studies(rows):
    return {
        f"servers/{name}": study(name, list(own)) for name, own in groupby(rows, lambda row: row["system"])
    }
