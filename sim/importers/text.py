"""Reads text as people save it: in UTF-8, UTF-16 or Windows-1252, with any line ending, gzipped or not."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from sim.schema import limits
from sim.schema.errors import InputError

LARGEST_REPORT = 64 * 2**20
"""Characters in a file that is held whole, and in one line of a streamed one."""

_HEAD = 2**18
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_NON_ASCII = bytes(range(128, 256))
_NOT_TEXT = (
    (b"PK\x03\x04", "a workbook or a zip archive; save the sheet as CSV, or unpack it"),
    (b"\xd0\xcf\x11\xe0", "an Office document; save it as CSV or plain text"),
    (b"%PDF-", "a PDF; copy its text into a plain text file"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"\x89PNG", "a picture; save the text itself"),
    (b"\xff\xd8\xff", "a picture; save the text itself"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or use gzip"),
    (b"\xfd7zXZ", "compressed with xz; unpack it, or use gzip"),
    (b"BZh91AY", "compressed with bzip2; unpack it, or use gzip"),
)
_COLOUR = re.compile(
    r"(?:\x1b|\^\[|␛|←|\ufffd|\\u001b|\\x1b|\\033|\\e)\[[0-9;?]{0,20}[A-Za-z]"
    r"|\x1b\][^\x07\x1b\n]{0,200}\x07|\x1b\(B|\[\d{1,2}(?:;\d{1,3}){0,5}m(?![\]\w]*\])"
)
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\u200b-\u200f\u2060\ufeff]")
_ODD_SPACE = re.compile("[\xa0\u2002-\u200a\u202f\u3000]")
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")


def _encoding(start: bytes) -> str:
    from charset_normalizer import from_bytes

    for magic, kind in _NOT_TEXT:
        if start.startswith(magic):
            raise InputError(f"this is {kind}")
    # The library takes a report's symbols and colour codes for noise: allow much of it, and prefer UTF-8.
    matches = from_bytes(start, threshold=3.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    if not matches:
        raise InputError("this is a binary file, or text in an unknown encoding; save it as UTF-8 text")
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding


class InputFile:
    """An open file, read once so that pipes work.

    Look at `start` or `head`, then take `binary`, or `text`, or `lines` once.
    """

    def __init__(self, binary: IO[bytes], start: bytes, name: str, limit: int) -> None:
        self.binary = binary
        self.start = start
        self.name = name
        self._limit = limit

    @cached_property
    def _stream(self) -> io.TextIOWrapper:
        is_whole = len(self.start) < limits.FILE_BYTES  # otherwise it may end inside a character
        encoding = _encoding(self.start if is_whole else self.start.rstrip(_NON_ASCII))
        return io.TextIOWrapper(self.binary, encoding, "replace")

    @cached_property
    def head(self) -> str:
        """The file's first lines."""
        return self._stream.read(_HEAD).removeprefix("\ufeff") + self._stream.readline(self._limit)

    def lines(self) -> Iterator[str]:
        """Every line with its ending, however large the file."""
        yield from io.StringIO(vars(self).get("text", self.head))
        while line := self._stream.readline(self._limit):
            yield line

    @cached_property
    def text(self) -> str:
        text = self.head + self._stream.read(self._limit)
        if len(text) > self._limit:
            raise InputError(f"this file is over {self._limit / 2**20:g} MiB; use a smaller one")
        return text

    @cached_property
    def plain(self) -> str:
        return plain(self.text)


@contextmanager
def open_input(path: Path, limit: int = LARGEST_REPORT) -> Iterator[InputFile]:
    """Opens a user's file. An InputError raised meanwhile is given the file's name, if it has none."""
    name = str(path)
    try:
        if "\0" in name:
            raise FileNotFoundError
        with ExitStack() as stack:
            binary: Any = stack.enter_context(path.open("rb"))
            if binary.peek(2).startswith(b"\x1f\x8b"):
                binary = stack.enter_context(gzip.GzipFile(fileobj=binary))
            binary = io.BufferedReader(binary, limits.FILE_BYTES)
            yield InputFile(binary, binary.peek(), name, limit)
    except InputError as error:
        raise InputError(error.problem, error.file or name, error.line, error.key) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("this gzip file is cut off or damaged; copy it again", name) from None
    except FileNotFoundError:
        raise InputError("no such file; check the path", name) from None
    except IsADirectoryError:
        raise InputError("this is a folder; name a file in it", name) from None
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}", name) from None


def read_text(path: Path) -> str:
    """The file's text, with `\\n` line endings and no byte order mark.

    Raises InputError if it is missing, unreadable, binary or over `limits.FILE_BYTES`.
    """
    with open_input(path, limits.FILE_BYTES) as source:
        return source.text


def plain(text: str) -> str:
    """The text without colour codes, invisible characters and typographic forms. Lines keep their numbers."""
    text = _INVISIBLE.sub("", _COLOUR.sub("", text) if "[" in text or "\x1b" in text else text)
    if text.isascii():
        return text
    return _FULL_WIDTH.sub(lambda wide: chr(ord(wide[0]) - 0xFEE0), _ODD_SPACE.sub(" ", text))


def shown(text: str, longest: int = 40) -> str:
    """A piece of a user's file, quoted for a message."""
    return repr(text if len(text) <= longest else text[:longest] + "...")


def listed(names: list[str], most: int = 8) -> str:
    return ", ".join(shown(name) for name in names[:most]) + (", ..." if len(names) > most else "")
