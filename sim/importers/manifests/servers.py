"""Guesses a function's application server from its container's command, environment and image."""

import re
from dataclasses import dataclass
from itertools import pairwise

from sim.importers.documents import Object, list_at, text_at
from sim.importers.manifests.kubernetes import variables

_ONE_AT_A_TIME = {"kind": "threads", "threads": 1}
_FISSION_IMAGES: dict[str, tuple[Object, str]] = {
    "python-fastapi": ({"kind": "uvicorn"}, "uvicorn"),
    "python": (_ONE_AT_A_TIME, "bjoern, which serves one request at a time"),
    "ruby": (_ONE_AT_A_TIME, "Thin, which serves one request at a time"),
    "perl": (_ONE_AT_A_TIME, "Twiggy, which serves one request at a time"),
    "php": (_ONE_AT_A_TIME, "ReactPHP, which serves one request at a time"),
    "node": ({"kind": "node"}, "Node"),
    "go": ({"kind": "go"}, "Go's server"),
    "binary": ({"kind": "go"}, "Go's server"),
    "jvm": ({"kind": "threads"}, "a pool of threads"),
}
"""The server in each image of github.com/fission/environments (45815b4), by the start of its name."""
_KIND_OF_WORD = {
    **dict.fromkeys(("node", "nodejs", "npm", "yarn", "pnpm"), "node"),
    **dict.fromkeys(("java", "openjdk", "temurin", "corretto", "tomcat", "jetty", "spring"), "threads"),
    **dict.fromkeys(("uvicorn", "fastapi"), "uvicorn"),
    **dict.fromkeys(("go", "golang"), "go"),
    "gunicorn": "gunicorn-sync",
}
"""What a program in a command, or a word in an image's name, points to."""
_KIND_OF_VARIABLE = {
    "GUNICORN_CMD_ARGS": "gunicorn-sync",
    "UVICORN_WORKERS": "uvicorn",
    **dict.fromkeys(("GOMAXPROCS", "GOMEMLIMIT", "GOGC"), "go"),
    **dict.fromkeys(("NODE_OPTIONS", "NODE_ENV"), "node"),
    **dict.fromkeys(("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JVM_OPTS", "SERVER_TOMCAT_THREADS_MAX"), "threads"),
}
_VARIABLE = re.compile(r"\$[({]?(\w+)(?::?-(\w+))?[)}]?")
_TOMCAT_THREADS = ("--server.tomcat.threads.max", "-Dserver.tomcat.threads.max")


@dataclass(frozen=True)
class ServerGuess:
    settings: Object
    """The value for `function.server`."""
    reason: str
    has_counts: bool = False
    """Whether the container itself sets the processes or threads, so that a change of them is a fact."""


def guess_server(container: Object) -> ServerGuess | None:
    words, environment = _command(container)
    image = (text_at(container, "image") or "").partition("@")[0]
    name = image.rpartition("/")[2].partition(":")[0]
    for position, word in enumerate(words):
        program, before = word.rpartition("/")[2], words[position - 1] if position else ""
        if (kind := _KIND_OF_WORD.get(program)) and not re.match(r"--\w", before):  # not an option's value
            return _configured(kind, f"its command runs {program}", words[position + 1 :], environment)
    for start, (settings, server) in _FISSION_IMAGES.items():
        if re.fullmatch(rf"{start}(js|\d|-jersey)?-env(-.+)?", name):
            return ServerGuess(dict(settings), f"Fission's {name} image runs {server}")
    clues = [(_KIND_OF_VARIABLE.get(each), f"it sets {each}") for each in environment]
    clues += [(_KIND_OF_WORD.get(word), f"its image is {name}") for word in re.split(r"[-_.]", name)]
    clues += [("go", "ko builds its image")] if image.startswith("ko://") else []
    clues += [("gunicorn-sync", "it sets WEB_CONCURRENCY")] if "WEB_CONCURRENCY" in environment else []
    return next((_configured(kind, reason, words, environment) for kind, reason in clues if kind), None)


def option_of(container: Object, name: str) -> str | None:
    """The value of an option in a container's command."""
    return _option(_command(container)[0], name)


def _command(container: Object) -> tuple[list[str], dict[str, str]]:
    """The words of a container's command, and its environment."""
    environment = {name: str(value) for name, value in variables(container).items()}
    line = " ".join(map(str, [*list_at(container, "command"), *list_at(container, "args")]))
    return _words(line, environment), environment


def _words(line: str, environment: dict[str, str]) -> list[str]:
    """The words of a command, also inside `sh -c`, with its variables filled in and `--a=b` split."""
    filled = _VARIABLE.sub(lambda found: environment.get(found[1], found[2] or found[0]), line)
    return re.findall(r"""[^\s=;&|"']+""", re.sub(r"(?<!\S)-w(?=\d)", "-w ", filled))


def _option(words: list[str], *names: str) -> str | None:
    """The value that an option has where it last stands."""
    return next((value for name, value in reversed(list(pairwise(words))) if name in names), None)


def _configured(kind: str, reason: str, words: list[str], environment: dict[str, str]) -> ServerGuess:
    written: dict[str, str | None] = {}
    workers = environment.get("WEB_CONCURRENCY")
    if kind == "gunicorn-sync":
        words = _words(environment.get("GUNICORN_CMD_ARGS", ""), environment) + words
        written = {
            "processes": _option(words, "-w", "--workers") or workers,
            "threads": _option(words, "--threads"),
        }
        worker_class = (_option(words, "-k", "--worker-class") or "sync").lower()
        if worker_class not in ("sync", "gthread"):  # uvicorn's, gevent and the rest are event loops
            kind, written["threads"] = "uvicorn", None
        elif worker_class == "gthread" or written["threads"] not in (None, "1"):
            kind = "gunicorn-threads"
        else:
            written["threads"] = None
        if _option(words, "-c", "--config"):
            reason += ", whose configuration file is not read"
    elif kind == "uvicorn":
        written = {"processes": _option(words, "--workers") or environment.get("UVICORN_WORKERS") or workers}
    elif kind == "threads":
        words = _words(environment.get("JAVA_TOOL_OPTIONS", ""), environment) + words
        written = {
            "threads": _option(words, *_TOMCAT_THREADS) or environment.get("SERVER_TOMCAT_THREADS_MAX")
        }
    counts = {key: int(text) for key, text in written.items() if text and re.fullmatch(r"[1-9]\d{0,3}", text)}
    if unknown := [key for key, text in written.items() if text and key not in counts]:
        reason += f"; the manifest does not give its number of {' or '.join(unknown)}, so write that"
    return ServerGuess({"kind": kind, **counts}, reason, bool(counts))
