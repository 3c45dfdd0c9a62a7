"""What only a real process shows: signals, pipes, start methods and imports."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
SIM = [sys.executable, "-m", "sim"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and /dev/full")


def start(words, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen(words, env=ENVIRONMENT, text=True, start_new_session=True, **options)


def living(group):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group = stat.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if int(its_group) == group and state != "Z":
            found.append(stat.parent.name)
    return found


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@linux_only
@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGTERM, 143), (os.kill, signal.SIGKILL, -9)],
)
def test_a_stopped_run_leaves_no_process_and_no_file(tmp_path, send, number, status):
    (tmp_path / "e.yaml").write_text("load: {rate: 10000, duration: 10h}")
    process = start(
        [*SIM, "run", "e.yaml", "--jobs", "2", "--out", "out"],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    try:
        wait_for(lambda: len(living(process.pid)) == 3)
        send(process.pid, number)
        _, err = process.communicate(timeout=60)
        wait_for(lambda: not living(process.pid))
    finally:
        if living(process.pid):
            os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == status
    assert "Traceback" not in err
    assert not (tmp_path / "out").exists()


def test_spawned_workers_do_not_run_a_script_that_has_no_main_guard(tmp_path):
    (tmp_path / "e.yaml").write_text("model: go-proxy\nload: {rate: 100, duration: 2s}")
    (tmp_path / "script.py").write_text(
        "import multiprocessing, sim, sim.runner.execution.runs\n"
        "print('started')\n"
        "multiprocessing.set_start_method('spawn')\n"
        "sim.runner.execution.runs._SECONDS_TO_SPAWN = 0\n"
        "experiment, seen = sim.load('e.yaml'), set()\n"
        "watch = lambda *_: seen.update(multiprocessing.active_children())\n"
        "result = sim.run(experiment, jobs=2, progress=watch)\n"
        "print([type(worker).__name__ for worker in seen], result == sim.run(experiment, jobs=1))\n"
    )
    out, err = start([sys.executable, "script.py"], cwd=tmp_path).communicate(timeout=120)
    assert (out, err) == ("started\n['SpawnProcess', 'SpawnProcess'] True\n", "")


def test_a_closed_pipe_is_quiet_and_is_not_taken_for_a_breach():
    reader, writer = os.pipe()
    os.close(reader)
    process = start([*SIM, "schema"], stdout=writer)
    os.close(writer)
    assert (process.communicate(timeout=60)[1], process.returncode) == ("", 141)


@linux_only
def test_a_full_disk_is_one_message():
    with Path("/dev/full").open("w") as full:
        process = start([*SIM, "--version"], stdout=full)
    assert process.communicate(timeout=60)[1] == "error: the output: No space left on device\n"
    assert process.returncode == 2


@linux_only
def test_running_out_of_memory_is_one_message(tmp_path):
    (tmp_path / "e.yaml").write_text("function: {serviceTime: 1h}\nload: {rate: 100000, duration: 15s}")
    script = (
        "import resource, sim.cli, sim.runner\n"
        "cap = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize() + 150 * 2**20\n"
        "resource.setrlimit(resource.RLIMIT_AS, (cap, cap))\n"
        "sim.cli.main(['run', 'e.yaml', '--jobs', '1', '--json'])\n"
    )
    process = start([sys.executable, "-c", script], cwd=tmp_path)
    assert process.communicate(timeout=120) == (
        "",
        "error: out of memory; use fewer --jobs, or a smaller load\n",
    )
    assert process.returncode == 2


def test_help_imports_nothing_heavy():
    out, imported = start([sys.executable, "-X", "importtime", "-m", "sim", "--help"]).communicate(timeout=60)
    assert "run" in out
    assert [name for name in ("pydantic", "numpy", "simpy", "rich", "ruamel") if f" {name}" in imported] == []


def disturbed(module, action, *words):
    """A command line that runs `action` when `module` is about to be imported."""
    script = (
        "import signal, sys\n"
        "class Finalized:\n"
        "    def __del__(self): signal.raise_signal(signal.SIGINT)\n"
        "class Hook:\n"
        "    def find_spec(self, name, *_):\n"
        f"        if name == {module!r}: {action}\n"
        "sys.meta_path.insert(0, Hook())\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from sim.cli import main\n"
        "main()\n"
    )
    return [sys.executable, "-c", script, *words]


@pytest.mark.parametrize("module", ["typer", "pydantic", "simpy", "matplotlib"])
def test_ctrl_c_inside_an_import_ends_cleanly(tmp_path, module):
    (tmp_path / "e.yaml").write_text("load: {rate: 10, duration: 1s}")
    process = start(disturbed(module, "Finalized()", "run", "e.yaml", "-o", "out"), cwd=tmp_path)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out, err.splitlines()[-1]) == (130, "", "interrupted")
    assert "Traceback" not in err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("module", "action"),
    [
        ("typer", "1 / 0"),
        ("pydantic", "1 / 0"),
        ("pydantic", "raise EOFError"),
        ("pydantic", "sys.exit('x')"),
    ],
)
def test_a_crash_is_not_taken_for_a_breach(module, action):
    process = start(disturbed(module, action, "schema"))
    assert "this is a bug in routersim" in process.communicate(timeout=60)[1]
    assert process.returncode == 70
