"""A file gives the same result however it was saved, and a damaged one is never silently misread."""

import gzip
import json
import random
import re

import pytest
from importers.importer_files import (
    ALL,
    FILES,
    PRINTED,
    RAW,
    TEXTS,
    by_name,
    excerpt,
    found_in,
    mutated,
    saved,
)

from sim.importers import text as text_module
from sim.importers.reports import read_runs
from sim.importers.samples import read_durations
from sim.importers.text import read_text
from sim.schema.errors import InputError


def prefixed(prefix):
    return lambda text: "".join(prefix + line for line in text.splitlines(keepends=True))


ANY_FILE = {
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be without a mark": lambda text: text.encode("utf-16-be"),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "doubled carriage returns": lambda text: text.replace("\n", "\r\r\n"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "markdown": lambda text: f"# Results\n\nFrom Tuesday:\n\n```text\n{text}\n```\n\nThat is all.\n",
}
PRINTED_FILE = {
    "colours": lambda text: re.sub(r"\d[\d.]*\w*", "\x1b[36m\\g<0>\x1b[0m", text),
    "colours without escapes": lambda text: re.sub(r"(?<==)\d[\d.]*\w*", "[36m\\g<0>[0m", text),
    "docker compose": prefixed("load-1  | "),
    "CI log": prefixed("2025-01-02T03:04:05.6789012Z "),
    "quoted": prefixed("> "),
    "windows-1252": lambda text: text.encode("cp1252", "replace"),
    "wrong code page": lambda text: text.encode().decode("cp437"),
    "no-break spaces": lambda text: text.expandtabs().replace(" ", "\xa0"),
    "squeezed spaces": lambda text: re.sub(r"[ \t]+", " ", text),
}
CSV_FILE = {
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "title row": lambda text: f"sep=,\nLoad test of Tuesday,,\n,,\n{text}",
    "pasted table": lambda text: "".join(f"| {line.replace(',', ' | ')} |\n" for line in text.splitlines()),
}


def assert_same(path, forms, folder):
    text = excerpt(path).replace('"', "") if forms is CSV_FILE else excerpt(path)
    text = text.replace("/a,b", "/a")
    expected = found_in(saved(folder, text))
    for name, form in forms.items():
        assert found_in(saved(folder, form(text))) == expected, name


@pytest.mark.parametrize("path", TEXTS, ids=by_name)
def test_encodings_and_wrappings_change_nothing(path, tmp_path):
    assert_same(path, ANY_FILE, tmp_path)


@pytest.mark.parametrize("path", PRINTED, ids=by_name)
def test_what_terminals_and_logs_add_changes_nothing(path, tmp_path):
    assert_same(path, PRINTED_FILE, tmp_path)


@pytest.mark.parametrize("path", [path for path in ALL if path.suffix == ".csv"], ids=by_name)
def test_what_spreadsheets_do_changes_nothing(path, tmp_path):
    assert_same(path, CSV_FILE, tmp_path)


@pytest.mark.parametrize(
    "path", [*PRINTED, FILES / "k6-export.json", RAW / "vegeta-report.json"], ids=by_name
)
def test_a_report_cut_anywhere_is_refused_or_flagged_and_never_misread(path, tmp_path):
    text = excerpt(path)
    text = text.partition("\n\n")[2] if path.name == "locust.txt" else text  # without its interim table
    (whole,) = read_runs(path)
    for end in range(1, len(text), 1 + len(text) // 150):
        try:
            (run,) = read_runs(saved(tmp_path, text[:end]))
        except InputError as error:
            assert "cut off" in error.problem or "empty" in error.problem
            continue
        if run.values() != whole.values() and run.tool == whole.tool:
            assert any("cut off" in warning for warning in run.warnings), text[:end]
        for name in run.values().keys() & whole.values().keys() - {"requests", "error_ratio"}:
            assert run.values()[name] == whole.values()[name], text[:end]


@pytest.mark.parametrize(
    "path", [FILES / "k6-log.json", FILES / "k6-log.csv", FILES / "vegeta.bin"], ids=by_name
)
def test_a_log_whose_writer_was_killed_is_read_up_to_the_cut(path, tmp_path):
    (run,) = read_runs(saved(tmp_path, path.read_bytes()[:-14]))
    assert run.requests == 3
    assert any("cut off" in warning for warning in run.warnings)


def test_a_log_larger_than_any_report_is_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(text_module.open_input.__wrapped__, "__defaults__", (1000,))
    header, *rows = (RAW / "hey-requests.csv").read_text().splitlines(keepends=True)
    (run,) = read_runs(saved(tmp_path, gzip.compress("".join([header, *rows * 4]).encode())))
    assert run.requests == 4 * len(rows)
    with pytest.raises(InputError, match="over"):
        read_runs(RAW / "hey-summary.txt")


def test_read_text_decodes_and_refuses(tmp_path):
    assert read_text(saved(tmp_path, "a: 5µs\r\n".encode("utf-16"))) == "a: 5µs\n"
    assert read_text(saved(tmp_path, "name: café\ncost: 5µs\n".encode("cp1252"))) == "name: café\ncost: 5µs\n"
    for symbols in ("# → ±\nx: 1\n", "# 0.7 ⇒ 70%\ncost: 5µs\n"):
        assert read_text(saved(tmp_path, symbols)) == symbols
    huge = saved(tmp_path, gzip.compress(b"a" * 9 * 2**20))
    for path, cause in ((huge, "over 8 MiB"), (tmp_path / "absent", "no such file"), (tmp_path, "folder")):
        with pytest.raises(InputError, match=cause):
            read_text(path)


@pytest.mark.parametrize("path", ALL, ids=by_name)
def test_a_damaged_file_gives_a_result_or_a_message(path, tmp_path):
    chance = random.Random(path.name)
    data = path.read_bytes() if path.suffix == ".bin" else excerpt(path).encode()
    for _ in range(40):
        damaged = saved(tmp_path, mutated(data, chance))
        for read in (found_in, read_durations) if path.suffix == ".csv" else (found_in,):
            try:
                json.dumps(read(damaged), allow_nan=False)
            except InputError as error:
                assert error.file == str(damaged)
