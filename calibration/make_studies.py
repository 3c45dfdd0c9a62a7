"""Writes the studies that are tables of recorded points: `python calibration/make_studies.py`."""

import csv

import fission_rig_studies
import protocol_study
import server_studies

from sim.bundled import bundled
from sim.files import write_atomically
from sim.importers.yaml_text import Commented, block

FOLDER = bundled("calibration")
WRITERS = {
    "servers": server_studies,
    "blind-servers": server_studies,
    "fission": fission_rig_studies,
    "go-proxy-protocols": protocol_study,
}


def text_of(study, recording, writer):
    measurements = [{key: Commented(value) for key, value in each.items()} for each in study["measurements"]]
    heading = f"# Written from recordings/{recording}/points.csv by {writer.__name__}.py."
    return "".join(f"{line}\n" for line in (heading, *block(study | {"measurements": measurements})))


def main():
    for recording, writer in WRITERS.items():
        with (FOLDER / "recordings" / recording / "points.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        for name, study in writer.studies(rows).items():
            write_atomically(FOLDER / "studies" / f"{name}.yaml", text_of(study, recording, writer))


if __name__ == "__main__":
    main()
