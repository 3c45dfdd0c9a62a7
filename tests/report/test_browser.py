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
from report.answers import calibration, capacity, plan
from report.made_up import named

from sim.report.files.review import report_text

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
IS_REQUIRED = bool(os.environ.get("CI"))
pytestmark = pytest.mark.skipif(not CHROMIUM and not IS_REQUIRED, reason="Chromium is not installed")

NAME = "<script>window.ran=1</script><img src=leak>" + "long" * 20
FRAMES = """<!DOCTYPE html><link rel="icon" href="data:,">
<iframe src="report.html" width="360"></iframe><iframe src="report.html" width="1280"></iframe>
<iframe src="joined.html" width="360" height="740"></iframe>
<iframe src="joined.html" width="1280" height="720"></iframe>
<iframe src="control.html" width="360"></iframe><pre id="seen"></pre>
<script>
onload = () => seen.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
  const view = frame.contentWindow, page = view.document;
  const shown = () => [...page.querySelectorAll(".spot > span")].filter(tip => tip.offsetWidth);
  const bottom = selector => page.querySelector(selector)?.getBoundingClientRect().bottom;
  return {
    warningEnds: bottom(".warning"),
    summaryEnds: bottom(".summary"),
    tipsAtRest: shown().length,
    tips: [...page.querySelectorAll(".spot")].map(spot => {
      spot.focus({preventScroll: true});
      const box = spot.firstChild.getBoundingClientRect();
      const fits = box.width > 0 && box.left >= 0 && box.right <= page.documentElement.clientWidth;
      return fits && spot.textContent;
    }),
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
    joined = report_text([calibration(), capacity(), plan()], True)
    pages = {"report": page, "joined": joined, "index": FRAMES, "control": f"<h1>{NAME}</h1>"}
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
    return dict(zip(("phone", "laptop", "joined phone", "joined laptop", "control"), found, strict=True))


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


def test_the_decision_is_on_the_first_screen(seen):
    assert seen["joined phone"]["warningEnds"] < 740
    assert seen["joined laptop"]["summaryEnds"] < 720


@pytest.mark.parametrize("device", ["phone", "joined phone", "joined laptop"])
def test_a_touch_shows_values_within_the_screen(seen, device):
    page = seen[device]
    assert (page["tipsAtRest"], page["overflow"], page["requests"]) == (0, 0, [])
    assert all(page["tips"])
    assert any("p99" in tip for tip in page["tips"])
