import html
import json
import re
import shlex
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from planning.queues import QUICK

HOPELESS = QUICK | {"thresholds": ["p99_ms < 1", "requests > 0"]}
NAME = "<script>=1+1 $x$ [red]*y*[/red]"


def test_capacity_json_has_the_documented_shape(sim):
    status, out, _ = sim("capacity", "e.yaml", "--json", e=QUICK)
    found = json.loads(out)
    assert (status, list(found["capacity"])) == (0, ["value", "low", "high"])
    assert found["bottleneck"] == "pod-workers"
    assert found["headroom"] < 0


def test_plan_json_has_the_documented_shape(sim):
    status, out, _ = sim("plan", "e.yaml", "--json", e=QUICK)
    found = json.loads(out)
    assert (status, found["best"]["settings"]) == (0, {"function.pods": 2})
    assert [option["settings"]["function.pods"] for option in found["options"]] == [2, 3]


@pytest.mark.parametrize(("command", "verdict"), [("capacity", "No rate holds"), ("plan", "No set-up holds")])
def test_no_answer_exits_with_1(sim, command, verdict):
    status, out, _ = sim(command, "e.yaml", e=HOPELESS)
    assert status == 1
    assert verdict in " ".join(out.rpartition("\n\n")[2].split())


@pytest.mark.parametrize(
    "words", [("capacity", "e.yaml"), ("plan", "e.yaml"), ("compare", "e.yaml", "e.yaml")]
)
def test_a_saved_answer_gives_the_same_page_and_so_does_its_command(sim, words):
    _, page, _ = sim(*words, "--set", "seed=7", "--markdown", "--out", "out", e=QUICK)
    assert sim("report", "out")[:2] == (0, page)
    assert sim(*shlex.split(page.splitlines()[-2])[1:], "--markdown")[1] == page


@pytest.mark.parametrize(
    ("words", "changes", "message"),
    [
        (["capacity"], {"load": None}, "there is no load to start from"),
        (["plan"], {"plan": None}, "there is nothing to search"),
        (["plan"], {"plan": {"vary": {"proxy.replica": [1]}}}, "did you mean replicas"),
        (["plan"], {"plan": {"vary": {"seed": [1, 2]}}}, "seed is no part of a set-up"),
        (["plan", "--set", "plan.stresses=[{set: {function.pod: 1}}]"], {}, "plan.stresses.0.set"),
        (["plan", "--set", "plan.stresses=[{name: calm}]"], {}, "this stress changes nothing"),
        (["plan", "--set", "plan.stresses=[{deploy: api}]"], {}, "plan.stresses.0.deploy"),
        (["plan", "--set", "plan.prices={cpu: 0}"], {}, "every set-up is free"),
        (["plan", "--json", "--markdown"], {}, "only one can be printed"),
        (["compare", "e.yaml", "--bar", "p99_ms -20%"], {}, "is no bar"),
        (["compare", "e.yaml", "--bar", "p99 < -20%"], {}, "write one such as p99_ms"),
        (["compare", "absent.yaml"], {}, "no such file"),
        (
            [
                "compare",
                "e.yaml",
                "--set-a",
                "sweep={load.rate: [1,2]}",
                "--set-b",
                "sweep={load.rate: [3,4]}",
            ],
            {},
            "cannot be matched",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_message_and_writes_nothing(sim, tmp_path, words, changes, message):
    status, out, err = sim(*words, "e.yaml", "--out", "out", e=QUICK | changes)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err
    assert not (tmp_path / "out").exists()


def test_an_answer_is_not_mistaken_for_a_result(sim):
    for command in ("capacity", "plan"):
        sim(command, "e.yaml", "--out", "out", e=QUICK)
    assert "keeps no runs" in sim("compare", "out/capacity.json", "e.yaml")[2]


@pytest.mark.parametrize(
    ("words", "places"),
    [
        (["capacity", "e.yaml"], ["Capacity of {}", "Load {} is a closed loop"]),
        (["plan", "e.yaml"], ["Plan for {}", "Patch for Deployment {}", "function.{}.pods=", "({})"]),
        (["compare", "e.yaml", "b.yaml"], ["function.{}.workers"]),
    ],
    ids=["capacity", "plan", "compare"],
)
def test_names_stay_text(sim, tmp_path, words, places):
    question = QUICK | {
        "name": NAME,
        "function": [QUICK["function"] | {"name": name} for name in (NAME, "other")],
        "load": [
            {"name": NAME, "function": NAME, "clients": 2, "duration": "5s"},
            {"name": "other", "function": "other", "rate": 1, "duration": "5s"},
        ],
        "plan": {"vary": {f"function.{NAME}.pods": [1, 4]}, "stresses": [{"name": NAME, "loadFactor": 3}]},
    }
    changed = question | {"function": [each | {"workers": 5} for each in question["function"]]}
    status, terminal, _ = sim(*words, "--out", "out", e=question, b=changed)
    assert status == 0
    tokens = MarkdownIt("commonmark").enable("table").parse((tmp_path / f"out/{words[0]}.md").read_text())
    parts = [child for token in tokens for child in token.children or [token]]
    assert not {part.type for part in parts} & {"html_inline", "html_block", "em_open", "link_open"}
    page = sim("report", "out", "--format", "html")[1]
    assert "<script" not in page
    for text in (terminal, "".join(part.content for part in parts), html.unescape(re.sub("<.*?>", "", page))):
        assert [place for place in places if place.format(NAME) not in text] == []
    if words[0] == "plan":
        assert NAME in "".join(ElementTree.parse(tmp_path / "out/frontier.svg").getroot().itertext())
