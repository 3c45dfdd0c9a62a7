"""No command replaces an input, and none replaces the user's other files without --force."""

import json
import os
import shutil
from functools import cache
from pathlib import Path

import pytest

from sim.authorship import is_ours
from sim.destination import Destination, forget_inputs
from sim.report.plots.style import new_figure, render
from sim.schema.errors import InputError

SMALL = {
    "model": "go-proxy",
    "function": {"pods": 1, "workers": 1, "serviceTime": "50ms"},
    "load": {"rate": 5, "arrivals": "even", "duration": "3s"},
    "thresholds": ["p99_ms < 200"],
    "replications": 2,
    "plan": {"vary": {"function.pods": [1, 2]}},
    "measurements": [{"values": {"mean_ms": 60}}],
    "fit": {"function.serviceTime": ["20ms", "90ms"]},
}
REPORT = Path(__file__).parents[1] / "importers/files/ab.txt"
RATES = "time,rate\n0,5\n10,6\n20,5\n"
INPUTS = {
    "experiment": None,
    "model": ({"model": "./input"}, "model: go-proxy"),
    "parent model": ({"model": "child.yaml"}, "model: go-proxy"),
    "report": ({"measurements": [{"file": "input"}]}, REPORT.read_text("utf-8")),
    "trace": ({"load": {"trace": {"file": "input"}}}, RATES),
    "swept trace": ({"sweep": {"load": [SMALL["load"], {"trace": {"file": "input"}}]}}, RATES),
    "samples": ({"function": {"serviceTime": {"samples": "input"}}}, "10ms\n20ms\n"),
}
WRITERS = {
    "timeline.csv": ["run", "e.yaml", "-o", "."],
    "errors.png": ["run", "e.yaml", "-o", "."],
    "capacity.md": ["capacity", "e.yaml", "-o", "."],
    "plan.json": ["plan", "e.yaml", "-o", "."],
    "apply.sh": ["plan", "e.yaml", "-o", "."],
    "compare.json": ["compare", "e.yaml", "e.yaml", "-o", "."],
    "m.yaml": ["calibrate", "e.yaml", "-o", "m.yaml"],
}


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _one_picture_for_all_plots(monkeypatch):
    """Whose a plot's file is does not depend on what it shows, and drawing is slow."""
    monkeypatch.setattr("sim.report.plots.style.render", lambda _, suffix: picture(suffix))


@cache
def picture(suffix):
    figure = new_figure("A plot")
    figure.add_subplot()
    return render(figure, suffix)


@pytest.fixture
def refusal(sim, monkeypatch):
    """The message of a command that must stop before it simulates, and change nothing."""

    def refusal(*words):
        before = files()
        with monkeypatch.context() as patch:
            patch.delattr("sim.runner.Runner.as_finished")
            status, out, err = sim(*words)
        assert (status, out, files()) == (2, "", before), err
        return err.splitlines()[-1]

    return refusal


@pytest.mark.parametrize("kind", INPUTS)
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_never_replaced_under_any_name(refusal, kind, link):
    changes, text = INPUTS[kind] or ({}, "")
    Path("e.yaml").write_text(json.dumps(SMALL | changes))
    Path("child.yaml").write_text("model: ./input")
    Path("input").write_text(text, "utf-8")
    for name, words in WRITERS.items():
        link("input" if text else "e.yaml", name)
        assert refusal(*words, "--force").startswith(f"error: {name}: this is an input")
        Path(name).unlink()


def test_init_does_not_replace_the_model_that_it_reads(refusal):
    Path("m.yaml").write_text("model: go-proxy")
    assert "an input" in refusal("init", "--model", "m.yaml", "-o", "m.yaml", "--force")


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "errors.png"])
def test_the_users_file_needs_force_and_our_own_does_not(sim, refusal, name):
    Path("e.yaml").write_text(json.dumps(SMALL))
    Path(name).write_text('{"mine": true}')
    assert refusal(*WRITERS[name]).endswith("add --force to replace it")
    assert sim(*WRITERS[name], "--force")[0] == 0
    assert "mine" not in Path(name).read_text()
    assert sim(*WRITERS[name])[0] == 0


@pytest.mark.parametrize("page", ["review.md", "review.html"])
def test_a_page_becomes_the_users_once_it_is_edited_or_copied(sim, refusal, page):
    Path("r.json").write_text(sim("run", "e.yaml", "--json", e=SMALL)[1])
    assert sim("report", "r.json", "-o", page)[0] == 0
    Path(page).write_bytes(Path(page).read_bytes().replace(b"\n", b"\r\n"))
    assert sim("report", "r.json", "-o", page)[0] == 0
    text = Path(page).read_text("utf-8")
    shutil.copy(page, f"kept-{page}")
    assert "--force" in refusal("report", "r.json", "-o", f"kept-{page}")
    for edited in (text + "Approved.", text.replace("Verdict", "Our verdict")):
        Path(page).write_text(edited, "utf-8")
        assert "edited" in refusal("report", "r.json", "-o", page)


def test_force_removes_nothing_and_an_input_is_never_stale(sim):
    with_phases = SMALL | {"phases": [{"name": "early", "duration": "1s"}]}
    sim("run", "e.yaml", "-o", ".", e=with_phases)
    sim("plan", "e.yaml", "-o", ".")
    Path("errors.png").write_text("mine")
    assert sim("run", "e.yaml", "-o", ".", "--force", e=SMALL)[0] == 0
    assert not Path("phases.csv").exists()
    assert Path("errors.png").read_text() == "mine"
    assert Path("frontier.png").exists()

    traced = SMALL | {"load": {"trace": {"file": "phases.csv", "series": "rate"}}}
    Path("errors.png").unlink()
    Path("phases.csv").write_text("point,time_s,rate,goodput\n1,0,5,5\n1,3,5,5\n")
    assert is_ours(Path(), "phases.csv")
    assert sim("run", "e.yaml", "-o", ".", e=traced)[0] == 0
    assert Path("phases.csv").exists()


def test_files_whose_names_come_from_the_work_follow_the_same_rules(tmp_path):
    def write(*names, folder=tmp_path):
        Destination(folder, ["plan.json", "plan.md"]).write(dict.fromkeys(names, "replicas: 2"))

    forget_inputs()
    write("plan.md", folder=tmp_path / "other")
    write("patches/a.yaml", "patches/b.yaml", "patches/c.yaml")
    with (tmp_path / "patches/b.yaml").open("a") as patch:
        patch.write("mine: 1\n")
    with pytest.raises(InputError, match="edited"):
        write("patches/b.yaml")
    write("patches/c.yaml")
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert left == {"other/plan.md", "patches/b.yaml", "patches/c.yaml"}


def test_an_answer_is_printed_even_if_a_patch_cannot_be_written(sim):
    busy = SMALL | {"load": SMALL["load"] | {"rate": 30}, "plan": {"vary": {"function.pods": [1, 4]}}}
    sim("plan", "e.yaml", "-o", "out", e=busy)
    [patch] = Path("out/patches").iterdir()
    patch.write_text("mine: 1")
    status, out, _ = sim("plan", "e.yaml", "-o", "out", "--json")
    assert (status, json.loads(out)["best"]["holds"], patch.read_text()) == (2, True, "mine: 1")


def test_what_the_first_release_wrote_is_ours():
    """The larger of these files are cut short."""
    folder = Path(__file__).with_name("written-by-0.1.0")
    found = {path.name: is_ours(folder, path.name) for path in folder.iterdir()}
    assert len(found) == 13
    assert [name for name, ours in found.items() if not ours] == []


def test_a_folders_newest_result_is_shown_and_the_others_are_named(sim):
    sim("run", "e.yaml", "-o", "out", e=SMALL)
    sim("capacity", "e.yaml", "-o", "out")
    Path("out/plan.json").write_text(json.dumps(SMALL))
    for newest, older, title in (("capacity", "result", "# Capacity"), ("result", "capacity", "# e\n")):
        os.utime(f"out/{older}.json", (0, 0))
        os.utime(f"out/{newest}.json")
        status, out, err = sim("report", "out")
        assert (status, out[: len(title)]) == (0, title)
        assert err == f"note: this shows out/{newest}.json, the newest; for another, name out/{older}.json\n"
