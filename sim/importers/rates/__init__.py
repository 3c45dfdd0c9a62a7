"""Request rates over time: Prometheus answers, Grafana exports, and any CSV of time and rate."""

from pathlib import Path

from sim.importers.documents import find_documents, objects
from sim.importers.rates.answers import read_answers
from sim.importers.rates.exports import read_csv
from sim.importers.rates.series import Rates, check
from sim.importers.text import InputFile, open_input
from sim.schema.errors import InputError

__all__ = ["Rates", "find_rates", "read_trace"]


def read_trace(path: Path, series: str | None = None) -> list[tuple[float, float]]:
    """Seconds from 0 and requests a second, of the named series or else of the sum of all."""
    with open_input(path) as file:
        if rates := find_rates(file):
            return rates.trace(series)
        raise InputError(
            "found no rates over time; use a Prometheus query_range answer, a Grafana CSV export, "
            "or a CSV with the headings time and rate"
        )


def find_rates(file: InputFile) -> Rates | None:
    """None if the file does not look like a series; raises InputError if it does and cannot be read."""
    documents = find_documents(file.plain)
    answers = [found for _, document in documents.found for _, found in objects(document)]
    if documents.broken and file.plain.lstrip()[0] in "{[":
        raise documents.broken
    rates = read_answers(answers) or read_csv(file.plain.split("\n"))
    if rates:
        check(rates)
    return rates
