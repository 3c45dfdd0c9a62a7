"""What Fission's keys accept, refuse and warn of."""

import pytest

from sim.loader import from_mapping, warnings_of
from sim.schema.errors import InputError


def loaded(model="fission-1.27", **sections):
    return from_mapping({"model": model, "load": {"burst": 1}, **sections})


@pytest.mark.parametrize("value", [90, "90", 90.0, "90s", "1m30s"])
def test_timeouts_are_bare_seconds_or_durations(value):
    function = loaded(function={"fission": {"functionTimeout": value}}).functions[0]
    assert function.fission.function_timeout == 90


@pytest.mark.parametrize(("value", "mode"), [("off", "off"), (False, "off"), (True, "on")])
def test_the_index_mode_survives_yaml_1_1(value, mode):
    subject = loaded(fission={"router": {"endpointSliceCache": {"mode": value}}})
    assert subject.fission.router.endpoint_slice_cache.mode == mode


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"functionTimeout": 0}, "functionTimeout"),
        ({"idletimeout": True}, "idletimeout"),
        ({"requestsPerPod": 0}, "requestsPerPod"),
        ({"executor": "newdeploy", "minScale": 3, "maxScale": 2}, "maxScale"),
    ],
)
def test_impossible_values_are_refused_by_key(settings, key):
    with pytest.raises(InputError, match=f"function.fission.{key}"):
        loaded(function={"fission": settings})


def test_functions_of_one_environment_must_agree_on_its_pool():
    functions = [{"name": f"f{size}", "fission": {"environment": "py", "poolsize": size}} for size in (3, 4)]
    with pytest.raises(InputError, match=r"f4\.fission\.poolsize: f3 has another value"):
        loaded(function=functions)


@pytest.mark.parametrize(
    ("sections", "key"),
    [
        ({"function": {"fission": {"executor": "newdeploy", "requestsPerPod": 5}}}, "requestsPerPod"),
        ({"function": {"fission": {"maxScale": 5}}}, "maxScale"),
        ({"function": {"fission": {"executor": "newdeploy", "maxScale": 5}}}, "maxScale"),
        (
            {"function": {"cpu": {"request": "200m"}, "fission": {"executor": "newdeploy", "maxScale": 5}}},
            "maxScale",
        ),
        ({"function": {"fission": {"poolsize": 5, "environmentVersion": 2}}}, "poolsize"),
        ({"function": {"fission": {"provisionedConcurrency": {"target": 2}}}}, "target"),
        ({"model": "fission-1.10", "function": {"fission": {"concurrency": 5}}}, "concurrency"),
        (
            {"model": "fission-1.25", "proxy": {"transport": {"maxIdleConnsPerHost": 9}}},
            "maxIdleConnsPerHost",
        ),
        ({"fission": {"router": {"endpointSliceCache": {"endpointLB": True}}}}, "endpointLB"),
    ],
)
def test_a_key_without_effect_gets_a_warning(sections, key):
    (warning,) = [text for text in warnings_of(loaded(**sections)) if "no effect" in text]
    assert f"{key}: this has no effect" in warning
