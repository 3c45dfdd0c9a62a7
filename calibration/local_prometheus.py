"""A real Prometheus on loopback that holds the given samples."""

import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx


@contextmanager
def prometheus_with(open_metrics):
    """Gives the server's URL. The text is OpenMetrics, with a time on every sample."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "samples").write_text(open_metrics)
        (folder / "prometheus.yml").touch()
        fill = "promtool tsdb create-blocks-from --max-block-duration=1000h openmetrics samples data"
        subprocess.run(fill.split(), cwd=folder, check=True, stdout=subprocess.DEVNULL)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        options = "--config.file=prometheus.yml --storage.tsdb.path=data --log.level=error"
        command = ["prometheus", f"--web.listen-address={address}", *options.split()]
        with subprocess.Popen(command, cwd=folder) as server:
            try:
                _wait_for(f"http://{address}/-/ready")
                yield f"http://{address}"
            finally:
                server.kill()


def _wait_for(url):
    for _ in range(300):
        with suppress(httpx.TransportError):
            if httpx.get(url, trust_env=False).is_success:
                return
        time.sleep(0.1)
    raise TimeoutError("Prometheus did not start")
