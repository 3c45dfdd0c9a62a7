"""Seeded results are unchanged. After a change that is meant to move them, run `make fingerprints`."""

import json

import pytest
from fingerprints.fingerprint_cases import CASES, MACHINE, STORED

RECORDED = json.loads(STORED.read_text())


def test_every_case_has_a_fingerprint():
    assert set(RECORDED["digests"]) == set(CASES)


@pytest.mark.skipif(RECORDED["machine"] != MACHINE, reason=f"they were recorded with {RECORDED['machine']}")
@pytest.mark.parametrize("case", CASES)
def test_a_seeded_result_is_unchanged(case):
    assert CASES[case]() == RECORDED["digests"][case]
