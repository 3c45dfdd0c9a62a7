"""Load-test reports, recognised by their content. Each load generator has a module in `tools`."""

from collections.abc import Iterator
from pathlib import Path

from sim.importers.documents import find_documents, objects
from sim.importers.reports import table
from sim.importers.reports.console import unescaped, without_prefixes
from sim.importers.reports.log import Log
from sim.importers.reports.run import Run
from sim.importers.reports.tools import (
    ab,
    fission_benchmark,
    fortio,
    ghz,
    hey,
    jmeter,
    k6,
    k6_log,
    k6_text,
    locust,
    oha,
    vegeta,
    wrk,
)
from sim.importers.tables import is_long_table
from sim.importers.text import InputFile, open_input
from sim.schema.errors import InputError

__all__ = ["Run", "find_log", "find_runs", "read_runs", "unrecognised"]

_LOGS = (vegeta, k6_log, hey, oha, jmeter)  # vegeta first, since its log can be binary
_PRINTED = (k6_text, hey, vegeta, wrk, fortio, locust, ab)
_OBJECTS = (k6, vegeta, oha, ghz, fortio, fission_benchmark)
_ARRAYS = (locust, fission_benchmark)


def read_runs(path: Path) -> list[Run]:
    """Every report in the file, in order. Raises InputError if there is none."""
    with open_input(path) as file:
        if runs := find_runs(file):
            return runs
        raise unrecognised(file)


def unrecognised(file: InputFile, others: str = "") -> InputError:
    if not file.plain.strip():
        return InputError("this file is empty; if a tool wrote it, check that the test ran to its end")
    if file.plain.lstrip()[:15].lower().startswith(("<!doctype html", "<html")):
        return InputError("this is a web page; save the tool's text, JSON or CSV output instead")
    return InputError(
        "found no report of k6, hey, vegeta, wrk, wrk2, fortio, oha, Locust, ab, JMeter, ghz "
        f"or Fission's benchmark, {others}and no table with headings such as clients, rps and p99_ms; "
        "if it is one of these, it is cut off before its results"
    )


def find_log(file: InputFile) -> Log | None:
    """Reads the file as a stream if it has a line for each request; None if it has not."""
    return next((log for tool in _LOGS if (log := tool.read_log(file))), None)


def find_runs(file: InputFile) -> list[Run]:
    """The file's reports, if any. Raises InputError if something looks like one and none can be read."""
    # A page that shows a summary may also quote a few lines of a log.
    found = _find_reports(file.plain) if file.start[:4096].count(b"\n```") > 2 else []
    if not any(isinstance(item, Run) for item in found):
        found = [log.run] if (log := find_log(file)) else found or _find_reports(file.plain)
    runs = sorted((item for item in found if isinstance(item, Run)), key=lambda run: run.line)
    problems = [item for item in found if isinstance(item, InputError)]
    if problems and not runs:
        raise problems[0]
    for run in runs:
        run.wait_at_end()
        run.check()
    for problem in problems[:10]:
        runs[-1].warnings.append(f"line {problem.line} is left out: {problem.problem}")
    return runs


def _find_reports(text: str) -> list[Run | InputError]:
    bare = "" if "{" not in text[:100] and is_long_table(text) else without_prefixes(text)
    printed = unescaped(bare)
    found = [item for tool in _PRINTED for item in tool.read_text(printed)]
    documents = find_documents(bare)
    for line, document in documents.found:
        for item in _in_document(document):
            item.line = line
            found.append(item)
    if not any(isinstance(item, Run) for item in found):
        try:
            tools_own = [*locust.read_csv(text), *jmeter.read_csv(text)]
            found += tools_own or ([] if bare.lstrip()[:1] == "{" else table.read_csv(text))
        except InputError as error:
            found.append(error)
    # Logs quote scraps of JSON, so broken JSON matters only where no printed report was read.
    if documents.broken and not any(
        isinstance(item, Run) and item.format in ("text", "table") for item in found
    ):
        found.append(documents.broken)
    return found


def _in_document(document: object) -> Iterator[Run | InputError]:
    for array_tool in _ARRAYS if isinstance(document, list) else ():
        yield from array_tool.read_json(document)
    for key, candidate in objects(k6.wrapped(document)):
        for tool in _OBJECTS:
            for item in tool.read_json(candidate):
                if isinstance(item, Run):
                    item.name = item.name or key
                    if not item.values():
                        item = InputError(f"this {item.tool} report holds no results; save it again")
                yield item
