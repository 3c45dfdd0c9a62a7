"""The rig's processes: the application server alone on one core, and the proxy and the load on the other."""

import json
import os
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
SERVER_CORE, LOAD_CORE = "0", "1"


@dataclass
class Listener:
    pid: int
    port: int

    def cpu_seconds(self):
        """User and system time, with that of its child processes."""
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        fields = [
            Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in (self.pid, *children)
        ]
        return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


@contextmanager
def listening(core, command):
    """Runs a command on one core. It is to listen on the loopback port that `{port}` and PORT give."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [str(word).replace("{port}", str(port)) for word in command]
    environment = os.environ | {"PORT": str(port)}
    with subprocess.Popen(["taskset", "-c", core, *words], cwd=FOLDER, env=environment) as process:
        try:
            wait_for(port)
            yield Listener(process.pid, port)
        finally:
            process.terminate()


def wait_for(port):
    for _ in range(200):
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise SystemExit(f"Nothing listens on port {port}; have the server use PORT or {{port}}.")


class Rig(ExitStack):
    def __init__(self, command):
        super().__init__()
        self.scratch = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self._program = self.scratch / "rig"
        subprocess.run(["go", "build", "-o", self._program, "."], cwd=FOLDER, check=True)
        self.server = self.enter_context(listening(SERVER_CORE, command))

    def proxy(self, idle, seconds):
        """A new proxy, with an empty pool."""
        options = (
            f"-role=proxy -listen={{port}} -target={self.server.port} -idle={idle} -duration={seconds + 60}s"
        )
        return listening(LOAD_CORE, [self._program, *options.split()])

    def load(self, proxy, seconds, clients=0, rate=0):
        options = f"-role=load -target={proxy.port} -clients={clients} -rate={rate} -duration={seconds}s"
        command = ["taskset", "-c", LOAD_CORE, self._program, *options.split()]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
