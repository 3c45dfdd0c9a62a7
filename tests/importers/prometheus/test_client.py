"""How `sim init --prometheus` treats servers that misbehave, played by stand-ins on loopback."""

import json
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from manifest_objects import environment, function, saved

TOKEN = "s3cret-t0ken"


@pytest.fixture
def serve():
    """Starts a server whose `answer(request)` gives status, headers and body. Gives its URL and requests."""
    with ExitStack() as stack:

        def start(answer):
            requests = []

            class Handler(BaseHTTPRequestHandler):
                def do_GET(self):
                    requests.append(self)
                    status, headers, body = answer(self)
                    self.send_response(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

                def log_message(self, *_):
                    pass

            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            server.handle_error = lambda *_: None  # a client that timed out has hung up
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}", requests

        yield start


@pytest.fixture
def init(sim, monkeypatch):
    monkeypatch.setenv("PROMETHEUS_TOKEN", TOKEN)

    def init(url, *more):
        manifests = saved(Path(), function(), environment())
        status, out, said = sim(
            "init", manifests, "--prometheus", url, "--since", "1h", "-o", "my.yaml", *more
        )
        written = "".join(path.read_text() for path in Path().rglob("*.*"))
        assert TOKEN not in out + said + written
        return status, said

    return init


def steady_traffic(request):
    asked = {name: text for name, [text] in parse_qs(urlsplit(request.path).query).items()}
    times = range(int(asked["start"]), int(asked["end"]) + 1, int(asked["step"]))
    series = {"metric": {"function_name": "api"}, "values": [[each, "50"] for each in times]}
    is_traffic = asked["query"].startswith("sum") and "calls_total" in asked["query"]
    data = {"resultType": "matrix", "result": [series] if is_traffic else []}
    warning = f"a store is down for {request.headers['Authorization']}"
    return 200, {}, {"status": "success", "data": data, "warnings": [warning]}


def test_the_token_is_sent_and_the_servers_warning_is_shown_once(serve, init):
    url, requests = serve(steady_traffic)
    status, said = init(f"{url}/prefix/", "--tenant", "team-a")
    assert (status, said.count("a store is down")) == (0, 1)
    sent = {(each.headers["Authorization"], each.headers["X-Scope-OrgID"]) for each in requests}
    assert sent == {(f"Bearer {TOKEN}", "team-a")}
    assert all(each.path.startswith("/prefix/api/v1/query_range?") for each in requests)


def test_a_token_file_goes_before_the_environment(serve, init, tmp_path):
    url, requests = serve(steady_traffic)
    (tmp_path / "token").write_text("another\n")
    assert init(url, "--token-file", "token")[0] == 0
    assert requests[0].headers["Authorization"] == "Bearer another"


def error(kind, text):
    return {"status": "error", "errorType": kind, "error": text}


FAILURES = {
    "login page": (200, {"Content-Type": "text/html"}, "<html>Sign in</html>"),
    "refused access (401)": (401, {}, TOKEN),
    "timed out on the server": (503, {}, error("timeout", "query timed out")),
    "refused a query (422): 'too many samples for ***'": (
        422,
        {},
        error("execution", f"too many samples for {TOKEN}"),
    ),
    "may be starting": (503, {}, "Service Unavailable"),
    "is not Prometheus'": (404, {}, "404 page not found"),
    "(200) is not Prometheus'": (200, {}, [1, 2]),
    "redirects to": (302, {"Location": "/again"}, ""),
}


@pytest.mark.parametrize("message", FAILURES)
def test_each_failure_gets_one_message_and_writes_nothing(serve, init, message):
    status, said = init(serve(lambda _: FAILURES[message])[0])
    assert (status, said.count("\n")) == (2, 1)
    assert message in said
    assert [path.name for path in Path().iterdir()] == ["manifests.yaml"]


def test_a_silent_server_times_out(serve, init):
    status, said = init(serve(lambda _: time.sleep(0.5))[0], "--timeout", "0.1s")
    assert (status, "no answer in 0.1 s" in said) == (2, True)


def test_neither_a_redirect_nor_a_proxy_setting_leads_to_another_server(serve, init, monkeypatch):
    other, seen_there = serve(steady_traffic)
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, other)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    status, said = init(serve(lambda _: (302, {"Location": f"{other}/login?token={TOKEN}"}, ""))[0])
    assert (status, f"redirects to '{other}/login'" in said, seen_there) == (2, True, [])


def test_a_redirect_within_the_server_is_followed(serve, init):
    def moved(request):
        is_new = request.path.startswith("/new")
        return steady_traffic(request) if is_new else (307, {"Location": f"/new{request.path}"}, "")

    assert init(serve(moved)[0])[0] == 0


def test_a_password_in_the_address_is_sent_but_not_shown(serve, init, monkeypatch):
    monkeypatch.delenv("PROMETHEUS_TOKEN")
    url, requests = serve(lambda _: (403, {}, ""))
    assert init(url.replace("//", f"//user:{TOKEN}@"))[0] == 2
    assert requests[0].headers["Authorization"].startswith("Basic ")


def test_a_token_that_no_header_can_hold_is_refused_unseen(serve, init, monkeypatch):
    monkeypatch.setenv("PROMETHEUS_TOKEN", f"{TOKEN}\nmore")
    url, requests = serve(steady_traffic)
    assert (init(url)[0], requests) == (2, [])


@pytest.mark.parametrize(
    "more", [("--since", "soon"), ("--since", "40d"), ("--step", "0s"), ("--label", "a")]
)
def test_a_bad_option_is_named_before_anything_is_asked(serve, init, more):
    url, requests = serve(steady_traffic)
    status, said = init(url, *more)
    assert (status, more[0] in said, requests) == (2, True, [])
