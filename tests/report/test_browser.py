"""The HTML report in a real browser, served from loopback inside frames of a phone's and a laptop's width."""

import html
import json
import os
import re
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from report.made_up import named

from sim.report.files.review import report_text

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
IS_REQUIRED = bool(os.environ.get("CI"))
pytestmark = pytest.mark.skipif(not CHROMIUM and not IS_REQUIRED, reason="Chromium is not installed")

NAME = "<script>window.ran=1</script><img src=leak>" + "long" * 20
FRAMES = """<!DOCTYPE html><link rel="icon" href="data:,">
<iframe src="report.html" width="360"></iframe><iframe src="report.html" width="1280"></iframe>
<iframe src="control.html" width="360"></iframe><pre id="seen"></pre>
<script>
onload = () => seen.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
  const view = frame.contentWindow, page = view.document;
  return {
    requests: view.performance.getEntriesByType("resource").map(entry => entry.name),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    images: [...page.images].map(image => image.naturalWidth && image.clientWidth),
    heading: page.querySelector("h1").textContent,
    ran: "ran" in view,
  };
}));
</script>"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    assert CHROMIUM, "CI is set, so these tests must run; install chromium"
    folder = tmp_path_factory.mktemp("site")
    # The page's own policy would hide a request that it tried to make.
    page, policies = re.subn(
        r"<meta http-equiv=.Content-Security-Policy.*", "", report_text([named(NAME)], True)
    )
    assert policies == 1
    pages = {"report": page, "index": FRAMES, "control": f"<h1>{NAME}</h1>"}
    for name, text in pages.items():
        (folder / f"{name}.html").write_text(text, encoding="utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [
            CHROMIUM,
            *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
            *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
            f"--user-data-dir={tmp_path_factory.mktemp('profile')}",
            *("--dump-dom", f"http://127.0.0.1:{server.server_port}/"),
        ]
        try:
            dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
        finally:
            server.shutdown()
    found = json.loads(html.unescape(re.search(r'<pre id="seen">(.*?)</pre>', dom)[1]))
    return dict(zip(("phone", "laptop", "control"), found, strict=True))


def test_the_probe_catches_a_careless_page(seen):
    assert seen["control"]["requests"]
    assert seen["control"]["ran"]
    assert seen["control"]["overflow"] > 0


@pytest.mark.parametrize("device", ["phone", "laptop"])
def test_the_page_is_inert_and_fits(seen, device):
    page = seen[device]
    assert (page["requests"], page["ran"], page["heading"]) == ([], False, NAME)
    assert page["overflow"] == 0
    assert len(page["images"]) >= 8
    assert min(page["images"]) >= 320
