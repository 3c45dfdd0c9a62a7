import pytest
from planning.queues import mmc

from sim.api.workers import open_runner
from sim.loader import from_mapping
from sim.planning.plan.search import plan
from sim.runner import run_on
from sim.runner.execution import runs as execution

SWEEP = mmc(load={"rate": 50, "duration": "2s"}, sweep={"function.pods": [1, 2, 3, 4]})


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ROUTERSIM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def attempt(cache, monkeypatch):
    """Runs a command's work, with Ctrl-C after so many runs. Gives its answer and the runs simulated."""
    execute = execution.execute

    def attempt(sections, stop_after=None, work=run_on):
        simulated = []

        def counted(run):
            if len(simulated) == stop_after:
                raise KeyboardInterrupt
            simulated.append(run)
            return execute(run)

        monkeypatch.setattr(execution, "execute", counted)
        try:
            with open_runner(1, None) as runner:
                return work(runner, from_mapping(sections)), len(simulated)
        except KeyboardInterrupt:
            return None, len(simulated)

    return attempt


@pytest.mark.parametrize(
    ("work", "sections"),
    [(run_on, SWEEP), (plan, SWEEP | {"plan": {"vary": SWEEP["sweep"]}})],
    ids=["sweep", "plan"],
)
def test_only_what_is_missing_is_simulated_again(attempt, cache, work, sections):
    whole, runs = attempt(sections, work=work)
    assert attempt(sections, 5, work) == (None, 5)
    assert attempt(sections, work=work) == (whole, runs - 5)
    assert not list(cache.iterdir())


def test_a_damaged_run_is_simulated_again(attempt, cache):
    whole, runs = attempt(SWEEP)
    attempt(SWEEP, 5)
    cut, altered, *_ = cache.iterdir()
    cut.write_bytes(cut.read_bytes()[:200])
    altered.write_bytes(altered.read_bytes().replace(b'"requests": ', b'"requests": 1'))
    assert attempt(SWEEP) == (whole, runs - 3)


def test_a_changed_trace_gets_no_stale_run(attempt, tmp_path):
    trace = tmp_path / "trace.csv"
    traced = SWEEP | {"load": {"trace": str(trace)}}
    trace.write_text("time,rate\n0,10\n1,20\n")
    attempt(traced, 5)
    trace.write_text("time,rate\n0,10\n1,30\n")
    assert attempt(traced)[1] == 12
