"""Tells the files that routersim wrote from the user's own.

Text that people edit ends in a seal: a comment with a checksum of the file's name and content, so that an
edited or renamed file becomes the user's. Other files, and those of 0.1.0, are recognised by their content.
"""

import hashlib
import re
from pathlib import Path
from urllib.parse import quote

PLOT_SIGNATURE = "Drawn by routersim"
"""The creator that each plot's metadata names."""

_COMMENTS = {
    **dict.fromkeys((".md", ".markdown"), "\n[//]: # ({})\n"),
    **dict.fromkeys((".html", ".htm"), "\n<!-- {} -->\n"),
    **dict.fromkeys((".yaml", ".yml", ".sh"), "\n# {}\n"),
}
_SEAL = re.compile(rb"\n(?:\[//]: # \(|<!-- |# )routersim output (\S+), checksum (\w+)(?:\)| -->)?")
_MOST_BYTES = 64 * 2**20
_UNSEALED = {
    "JSON": rb'\{\n(?s:.*?)(?m:^  "(engine": "(compiled|interpreted)"|changed": \{))',
    "CSV": rb"point,(.*,)?(bottleneck,steady,holds\b|phase,(\w+),\3_low,\3_high\b|time_s(\n|,.*\bgoodput\b))",
    "plot": rb"(\x89PNG|<\?xml)(?s:.{0,4096})" + PLOT_SIGNATURE.encode(),
    "model": rb"# Written by `sim calibrate`\.",
    "HTML": rb"<!DOCTYPE html>\n(.*\n){4}.*default-src 'none'; img-src data:; style-src 'unsafe-inline'",
    "Markdown": rb"# (?s:.*\n## Reproduce\n)(\nMade by routersim .*\n|\n`+text\nsim .*\n`+\n)+\Z",
}


def sealed(name: str, data: str | bytes, group: str) -> str | bytes:
    """The data with its seal, if its format has comments. Files written together share a `group`."""
    comment = _COMMENTS.get(Path(name).suffix.lower())
    if comment is None or isinstance(data, bytes):
        return data
    text = data if data.endswith("\n") else data + "\n"
    checksum = _checksum(name, text.encode(errors="backslashreplace"))
    return text + comment.format(f"routersim output {_word(group)}, checksum {checksum}")


def is_ours(folder: Path, name: str) -> bool:
    """Whether routersim wrote the file, and nobody has changed it as far as can be told."""
    content = _content(folder / name)
    if seal := _SEAL.search(content):
        return _is_intact(seal, name)
    return any(re.match(pattern, content) for pattern in _UNSEALED.values())


def sealed_names(folder: Path, group: str) -> list[str]:
    """The unchanged files of a group, in the folder and one level below it."""
    paths = [path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.suffix in _COMMENTS]
    seals = {path.relative_to(folder).as_posix(): _SEAL.search(_content(path)) for path in paths}
    wanted = _word(group).encode()
    return [name for name, seal in seals.items() if seal and seal[1] == wanted and _is_intact(seal, name)]


def _is_intact(seal: re.Match[bytes], name: str) -> bool:
    before, after = seal.string[: seal.start()], seal.string[seal.end() :]
    return seal[2] == _checksum(name, before).encode() and not after.strip()


def _checksum(name: str, content: bytes) -> str:
    return hashlib.sha256(f"{_word(name)} ".encode() + content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _word(name: str) -> str:
    return quote(name, errors="surrogateescape")


def _content(path: Path) -> bytes:
    """Empty for anything but a readable file. Line endings do not count, since git may change them."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as stream:
            return stream.read(_MOST_BYTES).replace(b"\r\n", b"\n")
    except OSError:
        return b""
