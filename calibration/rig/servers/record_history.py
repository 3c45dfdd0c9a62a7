"""Has Prometheus watch a server under a varying load: `python record_history.py FOLDER COMMAND...`.

The folder gets every sample as `history.om`, in OpenMetrics, and the knee before and after as `knee.json`.
"""

import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

from processes import LOAD_CORE, Rig, listening

SHARES_OF_THE_KNEE = (0.15, 0.3, 0.5, 0.65, 0.4, 0.2, 0.55, 0.75, 0.6, 0.35)
SECONDS_AT_EACH, SECONDS_AT_THE_KNEE, SCRAPE_SECONDS = 30, 10, 3
POD = "newdeploy-rig-default-6a1f0c2d9b3e-7d9c5b6f4-x2k8q"


def cadvisor(server, proxy):
    """Serves both processes' CPU under cAdvisor's name, as if they were a function's pod and a router."""
    containers = {
        f'namespace="default",pod="{POD}",container="nodejs"': server,
        'namespace="fission",pod="router-5c8d7b9f6-m4t7w",container="router"': proxy,
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/plain; version=0.0.4")
            self.end_headers()
            for labels, process in containers.items():
                self.wfile.write(
                    f"container_cpu_usage_seconds_total{{{labels}}} {process.cpu_seconds()}\n".encode()
                )

        def log_message(self, *_):
            pass

    exporter = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=exporter.serve_forever, daemon=True).start()
    return exporter.server_port


def prometheus(folder, ports):
    jobs = [
        {"job_name": job, "static_configs": [{"targets": [f"127.0.0.1:{port}"]}]}
        for job, port in ports.items()
    ]
    settings = folder / "prometheus.yml"
    settings.write_text(
        json.dumps({"global": {"scrape_interval": f"{SCRAPE_SECONDS}s"}, "scrape_configs": jobs})
    )
    options = [f"--config.file={settings}", f"--storage.tsdb.path={folder}/data", "--log.level=error"]
    return listening(LOAD_CORE, ["prometheus", "--web.listen-address=127.0.0.1:{port}", *options])


def open_metrics(port):
    query = urlencode({"query": '{__name__=~"fission_.*|container_.*"}[1h]'})
    with urlopen(f"http://127.0.0.1:{port}/api/v1/query?{query}") as answer:
        for series in json.load(answer)["data"]["result"]:
            name = series["metric"].pop("__name__")
            labels = ",".join(
                f'{key}="{text}"' for key, text in series["metric"].items() if key != "instance"
            )
            yield from (f"{name}{{{labels}}} {value} {at}\n" for at, value in series["values"])
    yield "# EOF\n"


def knee(rig):
    with rig.proxy(512, SECONDS_AT_THE_KNEE) as proxy:
        return round(rig.load(proxy, SECONDS_AT_THE_KNEE, clients=64)["goodput"], 1)


def main():
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    with Rig(sys.argv[2:]) as rig:
        knee(rig)  # warms the server up
        before = knee(rig)
        with (
            rig.proxy(512, len(SHARES_OF_THE_KNEE) * SECONDS_AT_EACH) as proxy,
            prometheus(
                rig.scratch, {"router": proxy.port, "kubelet": cadvisor(rig.server, proxy)}
            ) as watcher,
        ):
            time.sleep(8)  # Prometheus takes 5 s to find its targets
            for share in SHARES_OF_THE_KNEE:
                rig.load(proxy, SECONDS_AT_EACH, rate=share * before)
            (folder / "history.om").write_text("".join(open_metrics(watcher.port)))
        (folder / "knee.json").write_text(
            json.dumps({"goodput_before": before, "goodput_after": knee(rig)}) + "\n"
        )


if __name__ == "__main__":
    main()
