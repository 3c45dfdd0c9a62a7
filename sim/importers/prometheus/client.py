"""Prometheus' `query_range` over HTTP. Only the given server is contacted, and no message holds a secret."""

import re
import ssl
from dataclasses import dataclass
from typing import Any, Self

import httpx

from sim.importers.documents import Object, at, list_at, object_at, text_at
from sim.importers.text import shown
from sim.schema.errors import InputError

TOKEN_VARIABLE = "PROMETHEUS_TOKEN"

_MOST_POINTS = 11_000
_LONGEST_GET = 2000
_MOST_REDIRECTS = 3
_CONNECT_S = 10.0
_ENDPOINT = "/api/v1/query_range"
_GIVE_A_TOKEN = f"put a token in {TOKEN_VARIABLE}, or name its file with --token-file"


@dataclass(frozen=True)
class Span:
    """The instants at which a query is evaluated, in Unix seconds. Both ends are included."""

    start: int
    end: int
    step: int

    def parts(self) -> list["Span"]:
        """Spans that Prometheus accepts, each beginning one step after the last."""
        starts = range(self.start, self.end + 1, _MOST_POINTS * self.step)
        return [
            Span(each, min(each + (_MOST_POINTS - 1) * self.step, self.end), self.step) for each in starts
        ]


def _parsed(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url.strip())
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 2**16:
            return parsed
    except (httpx.InvalidURL, ValueError):
        pass
    raise InputError("this is no address; write one such as http://localhost:9090", key="--prometheus")


def _public(url: httpx.URL) -> str:
    """Without the parts that may hold a secret."""
    return str(url.copy_with(userinfo=b"", query=None, fragment=None))


class Server:
    """Use it in a `with` block. Every failure is an InputError."""

    def __init__(self, url: str, token: str | None, tenant: str | None, timeout_s: float) -> None:
        given = _parsed(url)
        for name, text in (("token", token), ("tenant", tenant)):
            if text and not re.fullmatch(r"[!-~]+", text):
                raise InputError(f"the {name} has a space, a line break or a non-ASCII letter; give it alone")
        self.address = _public(given).rstrip("/").removesuffix(_ENDPOINT)
        self.warnings: list[str] = []
        self._secrets = [text for text in (token, given.password) if text]
        self._parameters = dict(given.params)
        self._timeout_s = timeout_s
        headers = {"X-Scope-OrgID": tenant} if tenant else {}
        self._client = httpx.Client(
            auth=(given.username, given.password or token or "") if given.username else None,
            headers=headers | ({"Authorization": f"Bearer {token}"} if token else {}),
            timeout=httpx.Timeout(timeout_s, connect=min(timeout_s, _CONNECT_S)),
            verify=ssl.create_default_context(),
            trust_env=False,  # or HTTP_PROXY would receive the token
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def query_range(self, query: str, span: Span) -> list[Object]:
        """Each series as Prometheus gives it: its `metric` and its `values`."""
        found: dict[str, Object] = {}
        for part in span.parts():
            answer = self._ask({"query": query, "start": part.start, "end": part.end, "step": part.step})
            self.warnings += [
                f"Prometheus warned, so data may be missing: {self._quoted(warning)}"
                for warning in list_at(answer, "warnings")[:10]
            ]
            for result in list_at(answer, "data", "result"):
                labels = object_at(result, "metric")
                series = found.setdefault(repr(sorted(labels.items())), {"metric": labels, "values": []})
                series["values"] += list_at(result, "values")
        return list(found.values())

    def _ask(self, parameters: Object) -> Any:
        response = self._send(self._parameters | parameters)
        status = response.status_code
        if status in (401, 403):
            fix = "check that the token is current and may read metrics" if self._secrets else _GIVE_A_TOKEN
            raise self._error(f"it refused access ({status}); {fix}")
        try:
            answer = response.json()
        except (ValueError, RecursionError):
            answer = None
        if text_at(answer, "errorType") == "timeout" or status == 504:
            raise self._error("a query timed out on the server; use a shorter --since or a longer --step")
        if at(answer, "status") == "error":
            raise self._error(f"it refused a query ({status}): {self._quoted(at(answer, 'error'))}")
        if response.is_success and at(answer, "data", "resultType") == "matrix":
            return answer
        if response.is_success and "html" in response.headers.get("content-type", ""):
            raise self._error(f"it answered with a web page, such as a login page; {_GIVE_A_TOKEN}")
        if status >= 500 or status == 429:
            raise self._error(f"it answered {status}, so it may be starting or overloaded; try again")
        raise self._error(f"its answer ({status}) is not Prometheus'; give the address before {_ENDPOINT}")

    def _send(self, parameters: Object) -> httpx.Response:
        url = self.address + _ENDPOINT
        is_short = len(parameters["query"]) < _LONGEST_GET
        try:
            client = self._client
            response = client.get(url, params=parameters) if is_short else client.post(url, data=parameters)
            for _ in range(_MOST_REDIRECTS):
                onward = response.next_request
                if onward is None or not _is_same_server(onward.url, response.url):
                    break
                response = client.send(onward)
        except httpx.ConnectTimeout:
            raise self._error("connecting timed out; check the address, and your VPN or tunnel") from None
        except httpx.TimeoutException:
            fix = "raise --timeout, or use a shorter --since"
            raise self._error(f"it timed out, with no answer in {self._timeout_s:g} s; {fix}") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            fix = (
                "name your CA's file in SSL_CERT_FILE" if "CERTIFICATE" in str(error) else "check the address"
            )
            raise self._error(f"cannot reach it ({self._quoted(error)}); {fix}") from None
        if response.next_request:
            raise self._error(
                f"it redirects to {self._quoted(_public(response.next_request.url))}, which is not followed; "
                f"if that is a login page, {_GIVE_A_TOKEN}, and otherwise give that address"
            )
        return response

    def _quoted(self, said: object) -> str:
        """A server may repeat the request's headers in what it says."""
        text = str(said)
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return shown(text, 200)

    def _error(self, problem: str) -> InputError:
        return InputError(problem, self.address)


def _is_same_server(one: httpx.URL, other: httpx.URL) -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)
