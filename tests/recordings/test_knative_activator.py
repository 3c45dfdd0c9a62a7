"""Slicing and admission against Knative's own code."""

import csv
import math
from pathlib import Path
from statistics import fmean

import pytest

from sim.loader import from_mapping
from sim.platforms.knative.path.slicing import UNLIMITED, assign, capacity
from sim.simulation import simulate

RECORDINGS = Path(__file__).parents[2] / "calibration/recordings"
REPLICATIONS = 24


def rows(name):
    return list(csv.DictReader((RECORDINGS / name).read_text().splitlines()))


def test_every_slice_and_capacity_matches():
    recorded = rows("knative-slicing.csv")
    assert len(recorded) == 760
    for row in recorded:
        pods, activators, limit, index = (int(value) for value in list(row.values())[:4])
        places = [place for place, _ in assign(pods, activators, index, limit, False)]
        assert places == [int(place) for place in row["assigned_pod_indices"].split()], row
        for column, found in (
            ("capacity_pod_routing", capacity(len(places), limit)),
            ("capacity_cluster_ip_routing", capacity(pods, limit, activators)),
        ):
            assert row[column] == ("inf" if found == UNLIMITED else str(found)), row


def experiment_of(row):
    """The only costs are the differences between the lines of the recording's table of overheads."""
    proxied, pods, service = row["mode"] == "proxy", int(row["pods"]), f"{row['service_ms']}ms"
    client, slot, sidecar, sleep = (930, 470, 270, 70) if proxied else (670, 250, 250, 60)
    load = {"clients": int(row["clients"])} if row["clients"] else {"rate": row["rate"], "arrivals": "even"}
    return from_mapping(
        {
            "model": "knative-1.23",
            "knative": {"activator-capacity": 1},  # the rig has no subset: every activator is in the path
            "network": {"clientRtt": f"{client - slot}us", "podRtt": f"{slot - sidecar}us"},
            "proxy": {
                "replicas": max(1, int(row["activators"])),
                "spread": "even" if row["front"] == "pinned" else "random",
                "cpu": {"perRequest": "0s", "perDial": "0s"},
            },
            "function": {
                "serviceTime": {row["service_dist"]: service},
                "overhead": f"{sleep}us",
                "workers": int(row["app_workers"]) or None,
                "sidecar": {"cpu": {"perRequest": f"{sidecar - sleep}us"}},
                "knative": {
                    "containerConcurrency": row["container_concurrency"],
                    "min-scale": pods,
                    "max-scale": pods,
                    "target-burst-capacity": -1 if proxied else 0,
                },
            },
            "load": {**load, "duration": f"{row['duration_s']}s", "warmup": f"{row['warmup_s']}s"},
        }
    )


@pytest.mark.parametrize("row", rows("knative-activator/points.csv"), ids=lambda row: row["id"])
def test_the_real_activator_is_matched(row):
    experiment = experiment_of(row)
    outcomes = [simulate(experiment, replication) for replication in range(REPLICATIONS)]

    def mean(metric):
        return fmean(outcome.metrics[metric] for outcome in outcomes)

    assert mean("goodput") == pytest.approx(float(row["goodput"]), rel=0.03)
    assert mean("error_ratio") == pytest.approx(float(row["error_ratio"]), abs=0.01)
    shares = [fmean(column) for column in zip(*(outcome.pod_shares for outcome in outcomes), strict=True)]
    assert shares == pytest.approx([float(share) for share in row["pod_shares"].split()], abs=0.03)
    for metric in ("mean_ms", "p95_ms"):
        recorded = float(row[metric])
        standard_error = float(row[f"{metric}_sd"]) / math.sqrt(int(row["repeats"]))
        allowed = max(0.1 * recorded, 3 * standard_error + 0.02 * recorded)
        assert mean(f"ok_{metric}") == pytest.approx(recorded, abs=allowed)
