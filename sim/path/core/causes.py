"""Why a request failed."""

from typing import Final, final


@final
class Cause:
    """`kind` is an HTTP status, `timeout`, `connection` or `client`; `limit` is the bottleneck that it
    points to, or empty if only the waiting before it can tell."""

    def __init__(self, kind: str, reason: str, limit: str = "") -> None:
        self.kind = kind
        self.reason = reason
        self.name = f"{kind} {reason}".strip()
        self.limit = limit
        self.answered = kind.isdecimal()
        self.truncates = kind == "200"
        """Whether a stream was ended early, but in good order, so that its client sees a success."""


TIMEOUT: Final = Cause("timeout", "client")
GRACEFUL_STOP: Final = Cause("client", "graceful-stop")
CALLER_DIED: Final = Cause("client", "caller-died")
RATE_LIMITED: Final = Cause("client", "rate-limit", "client-rate-limit")
PROXY_REFUSED: Final = Cause("connection", "refused", "proxy-down")
PROXY_RESET: Final = Cause("connection", "reset", "proxy-down")
PROXY_OUT_OF_MEMORY: Final = Cause("connection", "reset-oom", "proxy-memory")
PROXY_REFUSED_AFTER_OOM: Final = Cause("connection", "refused-oom", "proxy-memory")
PROXY_QUEUE: Final = Cause("503", "proxy-queue", "proxy-queue")
NO_PODS: Final = Cause("503", "no-pods", "pod-down")
POD_QUEUE: Final = Cause("503", "pod-queue", "pod-workers")
SIDECAR_QUEUE: Final = Cause("503", "queue-proxy", "pod-concurrency")
DIAL_REFUSED: Final = Cause("502", "dial-refused", "pod-down")
DIAL_TIMEOUT: Final = Cause("502", "dial-timeout", "pod-down")
DIAL_STARVED: Final = Cause("502", "dial-timeout-busy-proxy", "proxy-cpu")
NO_PORTS: Final = Cause("502", "ports-exhausted", "ports")
POD_RESET: Final = Cause("502", "pod-reset", "pod-down")
STALE_CONNECTION: Final = Cause("502", "stale-connection", "pod-down")
UPSTREAM_TIMEOUT: Final = Cause("504", "timeout")


def is_dial_timeout(cause: Cause) -> bool:
    """The dialler cannot tell a pod that does not answer from its own lack of CPU."""
    return cause is DIAL_TIMEOUT or cause is DIAL_STARVED
