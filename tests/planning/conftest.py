import pytest


@pytest.fixture
def without_sensitivity(monkeypatch):
    """To vary each uncertain input takes as long as the search, and does not touch its answer."""
    monkeypatch.setattr("sim.planning.plan.search.plan_sensitivity", lambda *_: [])
    monkeypatch.setattr("sim.planning.capacity.search.capacity_sensitivity", lambda *_: [])
