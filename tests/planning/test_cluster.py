"""Against a real Dask scheduler and workers, which these tests start on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from planning.queues import QUICK, mmc

from sim.api.workers import open_runner
from sim.loader import from_mapping
from sim.runner import Runner, run_on
from sim.runner.execution import cluster
from sim.runner.execution import runs as execution
from sim.schema.errors import InputError

distributed = pytest.importorskip("distributed")

ROOT = Path(__file__).parents[2]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SWEEP = mmc(load={"rate": 150, "duration": "60s"}, sweep={"function.workers": list(range(4, 16))})
QUESTION = QUICK | {
    "fit": {"function.serviceTime": ["5ms", "50ms"]},
    "measurements": [{"set": {"load.clients": 2}, "values": {"goodput": 80, "mean_ms": 25}}],
}


@contextmanager
def started(folder):
    """The scheduler's address and process, and the two workers' processes."""
    file = str(folder / "scheduler.json")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "DASK_TEMPORARY_DIRECTORY": str(folder)}
    worker = ["dask_worker", "--no-nanny", "--nthreads", "1"]
    scheduler, *workers = processes = [
        subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.{name}", *options, *LOOPBACK, "--scheduler-file", file],
            env=environment,
            stderr=subprocess.DEVNULL,
        )
        for name, *options in (["dask_scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=file, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, scheduler, workers
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with started(tmp_path_factory.mktemp("dask")) as found:
        yield found


@pytest.fixture
def address(running):
    return running[0]


def forbid_local_runs(monkeypatch):
    monkeypatch.setattr(execution, "simulate", lambda *_, **__: pytest.fail("this ran here"))


@pytest.mark.parametrize("command", ["run", "capacity", "plan", "calibrate"])
def test_a_cluster_gives_the_local_answer(sim, address, monkeypatch, command):
    status, local, _ = sim(command, "e.yaml", "--json", e=QUESTION)
    forbid_local_runs(monkeypatch)
    assert sim(command, "e.yaml", "--json", "--scheduler", address)[:2] == (status, local)
    assert json.loads(local)


def test_a_worker_with_another_simulator_is_refused(sim, address, monkeypatch):
    monkeypatch.setattr(cluster, "simulator_identity", lambda: "another release")
    status, _, err = sim("run", "e.yaml", "--scheduler", address, e=QUESTION)
    assert status == 2
    assert "a worker has other code or libraries" in err


def test_a_sweep_outlives_a_worker_and_resumes_after_losing_the_scheduler(running, tmp_path, monkeypatch):
    """This ends the cluster, so it comes after the other tests that use it."""
    monkeypatch.setenv("ROUTERSIM_CACHE", str(tmp_path / "cache"))
    experiment = from_mapping(SWEEP)
    local = run_on(Runner(1), experiment)

    def killing(process):
        def progress(done, total):
            if done == 6:
                process.kill()

        return progress

    address, scheduler, workers = running
    with open_runner(None, address) as runner:
        assert run_on(runner, experiment, progress=killing(workers[0])) == local
    assert [worker.poll() is None for worker in workers] == [False, True]
    with pytest.raises(InputError, match="the scheduler went away"), open_runner(None, address) as runner:
        run_on(runner, experiment, progress=killing(scheduler))

    simulated, execute = [], execution.execute
    monkeypatch.setattr(execution, "execute", lambda each: simulated.append(each) or execute(each))
    with open_runner(1, None) as runner:
        assert run_on(runner, experiment) == local
    assert 0 < len(simulated) <= 36 - 6


def test_an_address_where_nothing_listens_gets_one_message(sim, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 1)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        status, out, err = sim("plan", "e.yaml", "--scheduler", address, e=QUESTION)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert "no Dask scheduler answered" in err
