"""Columns of durations."""

import pytest
from importers.importer_files import FILES, RAW, saved

from sim.importers.samples import read_durations
from sim.schema.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "12.5ms\n2s\n",
        "12,5 ms\n2 s\n",
        "latency_ms\n12.5\n\n2000\n",
        "Latency (ms)\n12,5\n2000\n",
        "Tuesday\nid;status;duration (s)\n1;200;0,0125\n2;200;2\nTotal;;2,0125\n",
        "iteration,ms\n1,12.5\n2,2000\n",
    ],
)
def test_durations_take_their_unit_from_cells_or_heading(text, tmp_path):
    assert read_durations(saved(tmp_path, text)) == [0.0125, 2]


def test_a_raw_log_gives_the_durations_of_its_successes():
    assert read_durations(FILES / "k6-log.json") == [0.01, 0.02, 0.06]
    assert len(read_durations(RAW / "hey-requests.csv")) == 2194


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12\n13\n", "no unit"),
        ("1,109.3\n2,110.3\n", "no unit"),
        ("a_ms,b_ms\n1,2\n", "several"),
        ("", "no dur"),
    ],
)
def test_unclear_durations_are_refused(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_durations(saved(tmp_path, text))
