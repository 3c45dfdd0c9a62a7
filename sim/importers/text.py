"""Reads text as people save it: in any common encoding and line ending, gzipped or not."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from sim.destination import note_input
from sim.schema import limits
from sim.schema.errors import InputError

LARGEST_REPORT = 64 * 2**20
"""Characters in a file that is held whole, and in one line of a streamed one."""

_HEAD = 2**18
_SNIFFED = 4096
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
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


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("routersim-cp1252", _as_windows_1252)


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    for magic, kind in _NOT_TEXT:
        if start.startswith(magic):
            raise InputError(f"this is {kind}")
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) <= len(start) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    if even + odd > 4 + len(start) / 500:
        raise InputError("this is a binary file, not text; save it as plain text")
    return "utf-8-sig"


class Source:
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
        encoding = _encoding(self.start)
        return io.TextIOWrapper(self.binary, encoding, "routersim-cp1252" if "8" in encoding else "replace")

    @cached_property
    def head(self) -> str:
        """The first lines."""
        return self._stream.read(_HEAD) + self._stream.readline(self._limit)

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
def open_source(path: Path, limit: int = LARGEST_REPORT) -> Iterator[Source]:
    """An InputError raised while it is open is given this file's name, if it has none."""
    note_input(path)
    name = str(path)
    try:
        if "\0" in name:
            raise FileNotFoundError
        with ExitStack() as stack:
            binary: Any = stack.enter_context(path.open("rb"))
            if binary.peek(2).startswith(b"\x1f\x8b"):
                binary = stack.enter_context(gzip.GzipFile(fileobj=binary))
            yield Source(binary, binary.peek(_SNIFFED)[:_SNIFFED], name, limit)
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
    with open_source(path, limits.FILE_BYTES) as source:
        return source.text


def plain(text: str) -> str:
    """Without colour codes, invisible characters and typographic forms. Lines keep their numbers."""
    text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", _COLOUR.sub("", text)))
    return _FULL_WIDTH.sub(lambda wide: chr(ord(wide[0]) - 0xFEE0), text)


def shown(text: str, longest: int = 40) -> str:
    """A piece of a user's file, quoted for a message."""
    return repr(text if len(text) <= longest else text[:longest] + "...")


def listed(names: list[str], most: int = 8) -> str:
    return ", ".join(shown(name) for name in names[:most]) + (", ..." if len(names) > most else "")
