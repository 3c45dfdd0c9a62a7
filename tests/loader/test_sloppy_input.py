from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sim.loader import apply, from_mapping, inputs, load
from sim.loader.keys.json_schema import json_schema
from sim.loader.keys.shapes import NAMED, ROOT
from sim.schema.errors import InputError

CLEAN = """\
model: go-proxy
proxy:
  cpu: {perRequest: 500us}
  transport:
    disableKeepAlives: true
function:
  serviceTime: {uniform: [0s, 5s]}
load:
  rate: 1000
  duration: 0.5s
sweep: {proxy.replicas: [1, 2, 4]}
thresholds: ["p99_ms < 200"]
"""
TYPED = [
    CLEAN.encode("utf-8-sig"),
    CLEAN.encode("utf-16"),
    CLEAN.replace("\n", "\r\n"),
    CLEAN.replace("\n", "\r"),
    CLEAN.replace("rate: ", "rate:\t").replace("true", "true\t# why") + "\t\n",
    CLEAN.replace("  ", "\xa0\xa0"),
    CLEAN.replace("1000", "1e3"),
    CLEAN.replace("1000", "1_000"),
    CLEAN.replace("1000", "01000"),
    CLEAN.replace("1000", '"1000"'),
    CLEAN.replace("true", "on"),
    CLEAN.replace("true", "Yes"),
    CLEAN.replace("500us", "500µs"),
    CLEAN.replace("500us", "500 μs"),
    CLEAN.replace("500us", "500µs").encode("cp1252"),
    CLEAN.replace("1, 2, 4", "1,2,4"),
    CLEAN.replace("0s, 5s", "0,5s"),
    CLEAN.replace("  rate: 1000", "  <<: {rate: 1000, duration: 9s}"),
    CLEAN.replace("1, 2, 4", '"1", "2", "4"'),
    f"```yaml\n{CLEAN}```\n",
    f"---\n{CLEAN}---\n",
]


@pytest.mark.parametrize("typed", TYPED, ids=range(len(TYPED)))
def test_a_file_as_people_type_it_gives_the_clean_result(write, typed):
    assert load(write(typed)).model_dump() == load(write(CLEAN)).model_dump()


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("  rate", "\trate", 9, "tab"),
        ("  duration", "  rate: 5\n  duration", 10, "also on line 9"),
        ("0.5s", "0,5s", 10, "0,5s has a comma"),
        ("500us", "0,5ms", 3, "0,5ms has a comma"),
        ("1000", "1,000", 9, "1,000 has a comma"),
        ("1, 2, 4", "1,000", 11, "1,000 has a comma"),
        ("0s, 5s", "0,5s, 1,5s", 7, "0,5s has a comma"),
        ("load:", "// note\nload:", 8, "starts with #"),
        ("1000", "true", 9, "not a number"),
        ("1000", ".inf", 9, "write a number"),
        ("1000", "1e999", 9, "finite"),
        ("1000", "{{ rate }}", 9, "template"),
        ("1000", "!include rate.yaml", 9, "tag"),
        ("500us}", "500us", 3, "close the bracket"),
        ("  duration", "   duration", 10, "indentation"),
        ("load:", "---\nload:", 9, "second YAML document"),
        ("1000", "10\x1b00", 9, "control character"),
    ],
)
def test_an_ambiguous_file_gets_a_message_naming_the_cause(refusal, old, new, line, cause):
    message = refusal(CLEAN.replace(old, new))
    assert message.startswith(f"e.yaml:{line}: ")
    assert cause in message


def test_a_name_that_looks_like_a_number_stays_as_typed(write):
    found = load(write("name: 1.10\nfunction: {name: 007}"))
    assert (found.name, found.functions[0].name) == ("1.10", "007")


@pytest.mark.parametrize("text", ["", "# nothing", "- a\n- b", "just words"])
def test_a_file_without_settings_is_refused(refusal, text):
    assert "sim init" in refusal(text)


def _keys(shape, prefix=""):
    for key, below in shape.keys.items():
        yield prefix + key
        if below.kind == "list":
            yield from _keys(below.item, f"{key}." if not prefix and key in NAMED else f"{prefix}{key}.0.")
        yield from _keys(below, f"{prefix}{key}.")


KEYS = st.sampled_from(list(_keys(ROOT))) | st.sampled_from(list(ROOT.keys))
NUMBERS = [0, 1, -1, 2.5, 10**40, 1e308, float("nan")]
ATOMS = st.sampled_from([None, True, *NUMBERS, "", "1s", "0", "api", "a.b", "\0", "pods", "x" * 5000])
WORDS = KEYS | KEYS.map(lambda key: key.rpartition(".")[2])
VALUES = st.recursive(
    ATOMS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3), max_leaves=5
)
EDITS = st.tuples(
    st.integers(0, len(CLEAN)), st.integers(0, 9), st.text("{}[]:,&*!|>%@`'\"#-?\\ \t\n.0a<", max_size=4)
)
FUZZ = settings(max_examples=200, suppress_health_check=list(HealthCheck))


@FUZZ
@given(st.dictionaries(KEYS, VALUES, min_size=1, max_size=2))
def test_any_value_at_any_key_is_taken_or_refused(write, overrides):
    file = write(CLEAN)
    for attempt in (
        lambda: load(file, overrides),
        lambda: apply(load(file), overrides),
        lambda: from_mapping(overrides),
        lambda: from_mapping({"sweep": {key: [value] for key, value in overrides.items()}}),
    ):
        with suppress(InputError):
            assert inputs(attempt())


@FUZZ
@given(st.lists(EDITS, max_size=3))
def test_any_damage_to_the_text_is_taken_or_refused_with_the_files_name(write, edits):
    text = CLEAN
    for start, length, new in edits:
        text = text[:start] + new + text[start + length :]
    try:
        load(write(text))
    except InputError as error:
        assert error.file == "e.yaml"


def test_the_json_schema_has_the_short_forms_and_the_defaults_as_written():
    schema = json_schema()
    assert {"$ref": "#/$defs/Load"} in schema["properties"]["load"]["anyOf"]
    assert "required" not in schema["$defs"]["Hpa"]
    timeout = schema["$defs"]["Transport"]["properties"]["idleConnTimeout"]
    assert timeout["default"] == "90s"
    assert {"type": "null"} in timeout["anyOf"]
