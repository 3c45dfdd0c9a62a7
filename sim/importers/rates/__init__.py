"""Request rates over time: Prometheus answers, Grafana exports, and any CSV of time and rate."""

from pathlib import Path

from sim.importers.documents import find_documents
from sim.importers.rates.answers import read_answers
from sim.importers.rates.exports import read_csv
from sim.importers.rates.series import Rates, Trace
from sim.importers.rates.traffic import request_rates
from sim.importers.text import InputFile, open_input
from sim.schema.errors import InputError

__all__ = ["Rates", "find_rates", "read_trace"]


def read_trace(path: Path, series: str | None = None) -> Trace:
    """Seconds from 0 and requests a second, of the named series or else of all the traffic."""
    with open_input(path) as file:
        if rates := find_rates(file, series):
            return rates.trace
        raise InputError(
            "found no rates over time; use a Prometheus query_range answer, a Grafana CSV export, "
            "or a CSV with the headings time and rate"
        )


def find_rates(file: InputFile, series: str | None = None) -> Rates | None:
    """The file's request rates; None if it holds no series. Raises InputError if they cannot be used."""
    documents = find_documents(file.plain)
    if documents.broken and file.plain.lstrip()[0] in "{[":
        raise documents.broken
    export = read_answers([document for _, document in documents.found]) or read_csv(file.plain.split("\n"))
    return request_rates(export, Path(file.name).stem, series) if export else None
