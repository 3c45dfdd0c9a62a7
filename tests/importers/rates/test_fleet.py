"""Rates that are labelled by function become each function's own load."""

import json
from pathlib import Path

import pytest
from manifest_objects import environment, function, inference_service, saved

from sim.loader import load

RATES = {"api": 60.0, "cpu-report": 0.009, "mail": 2.5}


def answer(*series):
    result = [
        {"metric": labels, "values": [[30 * n, str(rate)] for n in range(4)]} for labels, rate in series
    ]
    return json.dumps({"status": "success", "data": {"resultType": "matrix", "result": result}})


FORMS = {
    "by function": answer(*(({"function_name": name}, rate) for name, rate in RATES.items())),
    "by another label": answer(*(({"app": name}, rate) for name, rate in RATES.items())),
    "by function and status": answer(
        *(
            ({"function_name": name, "code": code}, rate * share)
            for name, rate in RATES.items()
            for code, share in (("200", 0.9), ("404", 0.1))
        )
    ),
    "with a stranger and a namesake": answer(
        *(({"function_name": name, "function_namespace": "shop"}, rate) for name, rate in RATES.items()),
        ({"function_name": "api", "function_namespace": "staging"}, 7),
        ({"function_name": "other", "function_namespace": "shop"}, 9),
    ),
    "in columns": "time,API (req/s),rps{function=cpu-report},Mail (req/s)\n0,60,0.009,2.5\n30,60,0.009,2.5\n",
    "in rows": "time,function,rps\n"
    + "".join(f"{t},{n},{r}\n" for t in (0, 30, 60) for n, r in RATES.items()),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_function_gets_its_own_rate_on_one_line(sim, form):
    Path("rates").write_text(FORMS[form])
    manifests = saved(Path(), *map(function, RATES), environment())
    status, _, said = sim("init", manifests, "rates", "-o", "fleet.yaml")
    assert status == 0, said
    loads = load("fleet.yaml").loads
    assert {each.function: {rate for _, rate in each.trace.points} for each in loads} == {
        name: {rate} for name, rate in RATES.items()
    }
    assert all(each.starts_warm for each in loads)
    assert "  - {name: mail, function: mail, trace: {" in Path("fleet.yaml").read_text()


def test_rates_of_other_functions_alone_are_refused(sim):
    Path("rates").write_text(FORMS["by function"])
    status, _, said = sim("init", saved(Path(), function("checkout"), environment()), "rates")
    assert (status, "no request rate is that of 'shop/checkout'" in said) == (2, True)


def test_of_two_answers_that_say_nothing_the_smaller_is_not_taken_for_the_traffic(sim):
    Path("a.json").write_text(answer(({}, 1.5)))
    Path("b.json").write_text(answer(({}, 250)))
    status, _, said = sim("init", "a.json", "b.json", "-o", "my.yaml")
    assert (status, "left out: a.json" in said) == (0, True)
    assert load("my.yaml").loads[0].trace.points[0][1] == 250


def test_a_function_that_another_calls_gets_no_load_of_its_own(sim):
    names = ("llm-transformer", "llm-predictor")
    Path("rates").write_text(answer(*(({"service_name": name}, 8) for name in names)))
    container = {"containers": [{"image": "example.com/llm"}]}
    manifests = saved(Path(), inference_service(predictor=container, transformer=container))
    assert sim("init", manifests, "rates", "-o", "my.yaml")[0] == 0
    assert [each.function for each in load("my.yaml").loads] == ["llm-transformer"]
