import csv
import io

import pytest
from report.made_up import metrics, named, point, result, swept

from sim.destination import forget_inputs
from sim.report.files import folders
from sim.report.files.saved import read_result
from sim.report.series import sheets

BARE = result([point({}, stages_ms={}, timeline={})])


def write_folder(result, folder):
    forget_inputs()
    return folders.write_folder(result, folders.result_folder(folder, has_phases=False))


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_new_result_replaces_ours_and_only_ours(tmp_path):
    first = result([point({"load.rate": rate}, rate, phases={"burst": metrics(5)}) for rate in (100, 2000)])
    written = write_folder(first, tmp_path)
    plots = ["latency", "latency-p50", "goodput", "rps-latency", "stages", "errors", "timeline"]
    data = {"result.json", "points.csv", "timeline.csv"}
    expected = data | {"phases.csv"} | {f"{plot}.{suffix}" for plot in plots for suffix in ("svg", "png")}
    assert {path.name for path in written} == set(contents(tmp_path)) == expected
    assert read_result(tmp_path) == first

    theirs = {"notes.txt": b"mine", "latency-before.svg": contents(tmp_path)["latency.svg"]}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    write_folder(BARE, tmp_path)
    assert {name: content for name, content in contents(tmp_path).items() if name not in data} == theirs


def test_someone_else_s_phases_stay(tmp_path):
    (tmp_path / "phases.csv").write_text("phase,start\nburst,5\n")
    write_folder(BARE, tmp_path)
    assert (tmp_path / "phases.csv").read_text() == "phase,start\nburst,5\n"


def test_a_failure_leaves_the_folder_as_it_was(tmp_path):
    write_folder(BARE, tmp_path)
    (tmp_path / "stages.png").mkdir()
    before = contents(tmp_path)
    with pytest.raises(OSError, match=r"stages\.png"):
        write_folder(result([point({}, timeline={})], name="second"), tmp_path)
    assert contents(tmp_path) == before


def test_csv_holds_exact_figures_and_empty_nulls():
    made = swept({"load.rate": [100, 2000], "function.knative.target-burst-capacity": [-1]})
    calm, overloaded = rows(sheets.points_csv(made))
    assert float(calm["p99_ms_high"]) == made.points[0].metrics["p99_ms"].high
    assert calm["function.knative.target-burst-capacity"] == "-1"
    assert (overloaded["holds"], overloaded["errors.timeout"]) == ("false", "15000.0")
    seconds = rows(sheets.timeline_csv(made))
    assert len(seconds) == 40
    assert (seconds[20]["load.rate"], seconds[20]["time_s"], seconds[20]["p99_ms"]) == ("2000", "0.0", "")


@pytest.mark.parametrize("sheet", [sheets.points_csv, sheets.phases_csv, sheets.timeline_csv])
def test_a_formula_stays_text(sheet):
    cells = [cell for row in csv.reader(io.StringIO(sheet(named("=1+1")))) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") for cell in cells)
