"""Records a server under eight loads: `python record.py NAME KIND POINTS.csv COMMAND...`. See README.md."""

import csv
import sys
from pathlib import Path
from statistics import fmean, quantiles

from processes import Rig

SECONDS, WARMUP, REPEATS = 7, 1, 2
CLOSED = {"c2": (2, 32), "c16": (16, 32), "c64": (64, 32), "c256": (256, 32), "c256-idle512": (256, 512)}
"""The clients and MaxIdleConnsPerHost of each closed loop."""
OPEN = {"r50": 0.5, "r70": 0.7, "r85": 0.85}
"""The rate of each open loop, as a share of the goodput of c64."""


def measure(rig, idle, clients=0, rate=0):
    with rig.proxy(idle, SECONDS) as proxy:
        before = rig.server.cpu_seconds()
        report = rig.load(proxy, SECONDS, clients, rate)
        cpu = {"app": rig.server.cpu_seconds() - before, "proxy": proxy.cpu_seconds()}
    latencies = report["latencies_ms"]
    percentiles = quantiles(latencies, n=100)
    figures = {
        "goodput": report["goodput"],
        "ok_mean_ms": fmean(latencies),
        **{f"ok_p{rank}_ms": percentiles[rank - 1] for rank in (50, 95, 99)},
        "error_ratio": report["failures"] / (report["failures"] + len(latencies)),
        **{f"{name}_cpu_ms_per_req": 1000 * seconds / report["sent"] for name, seconds in cpu.items()},
    }
    settings = {"clients": clients, "rate": rate, "max_idle_per_host": idle}
    times = {"duration_s": SECONDS, "warmup_s": WARMUP}
    return settings | times | {name: float(f"{value:.4g}") for name, value in figures.items()}


def calmest(rig, loads):
    """Of each load's runs, the one with the lowest mean: a noisy host only adds delay."""
    runs = [{test: measure(rig, **load) for test, load in loads.items()} for _ in range(REPEATS)]
    return {test: min((run[test] for run in runs), key=lambda row: row["ok_mean_ms"]) for test in loads}


def record(command):
    with Rig(command) as rig:
        measure(rig, idle=32, clients=16)  # warms the server up
        rows = calmest(
            rig, {test: {"clients": count, "idle": idle} for test, (count, idle) in CLOSED.items()}
        )
        knee = rows["c64"]["goodput"]
        return rows | calmest(
            rig, {test: {"rate": round(knee * part), "idle": 32} for test, part in OPEN.items()}
        )


def main():
    if len(sys.argv) < 5:
        raise SystemExit(__doc__)
    name, server, path, *command = sys.argv[1:]
    kind, processes, threads = [*server.split(":"), 1, 1][:3]
    known = {"server": kind, "processes": processes, "threads": threads}
    rows = [{"system": name, "test": test, **known, **row} for test, row in record(command).items()]
    is_new = not Path(path).exists()
    with Path(path).open("a", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        if is_new:
            writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
