"""Request rates over time: Prometheus answers, Grafana exports, and any CSV of time and rate."""

from contextlib import suppress
from pathlib import Path

from sim.importers.documents import find_documents
from sim.importers.rates.answers import read_answers
from sim.importers.rates.exports import read_csv
from sim.importers.rates.series import Export, Rates, Trace
from sim.importers.rates.traffic import request_rates
from sim.importers.text import InputFile, open_input
from sim.schema.errors import InputError

__all__ = ["Export", "Rates", "find_export", "read_trace", "request_rates"]


def read_trace(path: Path, series: str | None = None, parsed: dict[Path, Export] | None = None) -> Trace:
    """Seconds from 0 and requests a second, of the named series or else of all the traffic.

    `parsed` keeps each file that was read, for the loads that take other series of it.
    """
    parsed = {} if parsed is None else parsed
    if path in parsed:
        with suppress(InputError):  # reading it again gives the error its place
            return request_rates(parsed[path], path.stem, series).trace
    with open_input(path) as file:
        if export := find_export(file):
            parsed[path] = export
            return request_rates(export, path.stem, series).trace
        raise InputError(
            "found no rates over time; use a Prometheus query_range answer, a Grafana CSV export, "
            "or a CSV with the headings time and rate"
        )


def find_export(file: InputFile) -> Export | None:
    """All of the file's series, whatever they measure; None if it holds none."""
    documents = find_documents(file.plain)
    if documents.broken and file.plain.lstrip()[0] in "{[":
        raise documents.broken
    return read_answers([document for _, document in documents.found]) or read_csv(file.plain.split("\n"))
