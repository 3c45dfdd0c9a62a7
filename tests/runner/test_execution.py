import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import sim
from sim.loader import apply, from_mapping
from sim.runner import Run, Runner
from sim.runner.execution import runs as execution
from sim.runner.execution.effort import expected_requests
from sim.runner.execution.pool import LocalPool

SMALL = {
    "model": "go-proxy",
    "function": {"pods": 2, "workers": 2, "serviceTime": {"exponential": "10ms"}},
    "load": {"rate": 200, "duration": "2s"},
    "replications": 3,
}


@pytest.fixture
def eager(monkeypatch):
    """Even a tiny run goes to the workers."""
    monkeypatch.setattr(execution, "_SECONDS_TO_FORK", 0)
    monkeypatch.setattr(execution, "_SECONDS_TO_SPAWN", 0)


def test_the_result_does_not_depend_on_the_number_of_jobs(eager):
    experiment = from_mapping(SMALL | {"sweep": {"load.rate": [50, 300, 100]}})
    workers = []
    together = sim.run(
        experiment,
        jobs=2,
        timeline=True,
        progress=lambda *_: workers.append(len(multiprocessing.active_children())),
    )
    assert max(workers) == 2
    assert multiprocessing.active_children() == []
    assert together == sim.run(experiment, jobs=1, timeline=True)
    assert [point.metrics["rps"].value for point in together.points] == pytest.approx([50, 300, 100], rel=0.2)


def test_tiny_work_starts_no_process():
    workers = []
    experiment = from_mapping(SMALL | {"replications": 2})
    sim.run(experiment, jobs=2, progress=lambda *_: workers.extend(multiprocessing.active_children()))
    assert workers == []


def test_progress_counts_every_run():
    seen = []
    sim.run(from_mapping(SMALL), jobs=1, progress=lambda *counts: seen.append(counts))
    assert seen == [(0, 3), (1, 3), (2, 3), (3, 3)]


def test_a_process_that_no_worker_could_import_runs_here(eager):
    def marker(simulation):
        yield simulation.env.timeout(1)
        simulation.note("marker", "passed")

    (finding,) = sim.run(from_mapping(SMALL), jobs=2, processes=[marker]).points[0].findings
    assert (finding.name, finding.first_s, finding.count) == ("marker", 1, 1)


def test_a_given_executor_gets_only_what_the_store_lacks():
    class Kept(dict):
        def get(self, run):
            return super().get(run.replication)

        def put(self, run, outcome):
            self[run.replication] = outcome

    class Counting(ThreadPoolExecutor):
        def submit(self, function, run):
            submitted.append(run.replication)
            return super().submit(function, run)

    submitted = []
    runs = [Run(from_mapping(SMALL), replication) for replication in range(3)]
    with Counting(1) as executor, Runner(executor=executor, store=Kept()) as runner:
        runner.outcomes(runs[1:2])
        assert runner.outcomes(runs) == Runner(1).outcomes(runs)
    assert submitted == [1, 0, 2]


def test_a_refusal_in_a_worker_gets_its_file_line_and_point(eager, tmp_path):
    file = tmp_path / "e.yaml"
    file.write_text("name: stuck\nload: {clients: 1, duration: 1s}\nsweep: {seed: [7]}")
    with pytest.raises(sim.InputError, match=r"e\.yaml:2: load: .*cannot advance.*seed=7"):
        sim.run(sim.load(file), jobs=2)
    assert multiprocessing.active_children() == []


def test_the_pool_outlives_a_killed_worker_but_gives_up_on_a_call_that_always_kills():
    pool = LocalPool(1, ready=1)
    try:
        first = pool.submit(os.getpid).result()
        os.kill(first, signal.SIGKILL)
        assert pool.submit(os.getpid).result() not in (first, os.getpid())
        with pytest.raises(ZeroDivisionError):
            pool.submit(divmod, 1, 0).result()
        with pytest.raises(ChildProcessError, match="killed twice"):
            pool.submit(signal.raise_signal, signal.SIGKILL).result()
    finally:
        pool.stop()
    assert multiprocessing.active_children() == []


def test_a_run_of_hours_says_so_before_it_starts(caplog):
    def stop(done, total):
        raise KeyboardInterrupt

    experiment = apply(from_mapping(SMALL), {"load.rate": 100_000, "load.duration": "24h"})
    with pytest.raises(KeyboardInterrupt):
        sim.run(experiment, jobs=1, progress=stop)
    assert "hours" in caplog.text


@pytest.mark.parametrize(
    "load",
    [
        {"clients": 50, "duration": "10s"},
        {"clients": 2, "duration": "20s"},
        {"clients": 2, "duration": "1s", "timeout": "200us"},
        {"rate": 0, "stages": [{"duration": "20s", "target": 300}]},
        {"trace": {"points": [["0s", 100], ["10s", 200]]}},
        {"clients": 3, "requests": 3000},
    ],
)
def test_the_guess_at_a_runs_effort_follows_its_requests(load):
    experiment = from_mapping(SMALL | {"load": load, "replications": 1})
    simulated = sim.run(experiment).points[0].metrics["requests"].value
    assert expected_requests(experiment, experiment.loads[0]) == pytest.approx(simulated, rel=0.25)
