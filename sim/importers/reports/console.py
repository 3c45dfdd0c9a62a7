"""What the readers of printed reports share. They search for labels, so a line's prefix does no harm."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sim.importers.quantities import DURATION, NUMBER, milliseconds, number, scaled
from sim.schema.errors import InputError

_PREFIX = re.compile(
    r"^(?:[\w.-]{1,80} {1,40}\|(?: |$)"  # docker compose
    r"|(?:[^\t\n]{1,80}\t){0,2}\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:[\d.]{2,12}Z?\]?(?: std(?:out|err) F)? "  # CI
    r"|\[pod/[^\]\n]{1,200}\] "
    r"| {0,3}>(?: |$)){1,3}",
    re.M,
)
_GARBLED_MICRO = re.compile(r"(?<=\d) ?(?:[^\x00-\x7f]{1,6}|\?{1,3})s\b")
_ENTITY = re.compile(r"&(?:[a-z]{2,6}|#\d{2,5});")
_MARKUP = re.compile(r"\*\*|</?(?:pre|code|span|b|p|div|br|font)\b[^<>\n]{0,200}>|\\(?=[_\[\]*#])")
_HEADING = re.compile(r"^#{1,6} ++(\S.{0,79})$", re.M)
_FLAG = re.compile(r"""(?<!\S)--?([A-Za-z][\w-]*+)(?:[= ]\s*+["']?([^\s"'`-][^\s"'`]*+))?""")
_QUOTED_PHRASE = re.compile(r"""(?<=[ =])(["'])(?![\w.]++\1)(?:(?!\1).)*+\1""")
_LONGEST_SECTION = 200_000


def without_prefixes(text: str) -> str:
    """The text without what container logs, CI logs and quoting put before each line."""
    return _PREFIX.sub("", text)


def unescaped(text: str) -> str:
    """The text without what Markdown, HTML and wrong code pages do to a report. Lines keep their numbers."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\xa0", " ").replace("\n", " "), text)
    text = _GARBLED_MICRO.sub("us", _MARKUP.sub("", re.sub(r"\\[nt](?=[\s\\\dA-Z\[])", " ", text)))
    # Cut off in its last unit, milliseconds would read as minutes.
    return text[:-30] + re.sub(r"(?<=\d) ?m[\d.]*\Z", "", text[-30:])


def cut_off(tool: str, missing: str, line: int) -> InputError:
    return InputError(f"this {tool} report is cut off: it lacks {missing}; save the whole of it", line=line)


@dataclass(frozen=True)
class Section:
    """One report's text, and the text between the start of the one before and it."""

    text: str
    before: str
    line: int

    def find(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.text)

    def number(self, label: str, after: str = "") -> float | None:
        match = self.find(rf"{label}\s*+({NUMBER}){after}")
        return number(match[1]) if match else None

    def milliseconds(self, label: str) -> float | None:
        match = self.find(rf"{label}\s*+({DURATION})")
        return milliseconds(match[1]) if match else None

    def seconds(self, label: str) -> float | None:
        return scaled(self.milliseconds(label), 1e-3)

    @property
    def title(self) -> str | None:
        """The nearest Markdown heading above the report."""
        headings = [
            text for text in _HEADING.findall(self.before) if not text.startswith(("target ", "range,"))
        ]
        return headings[-1].strip() if headings else None

    def flags(self, command: str) -> dict[str, str]:
        """The options of the command pasted above the report; none if it is unclear which that is."""
        text = re.sub(r"\\ *+\n", " ", self.before[-4000:])
        lines = [line for line in text.split("\n") if line.strip()]
        found = [
            (index, match[1])
            for index, line in enumerate(lines)
            if (
                match := re.search(
                    rf"(?<![\w-]){command}(?:\.exe|_\w+)?((?: ++[^\s|;]++)*? ++--?[A-Za-z].*)", line
                )
            )
        ]
        if not found or (
            len(found) > 1 and found[-2][0] == found[-1][0] - 1 and found[-2][1] != found[-1][1]
        ):
            return {}
        options = re.split(r"\||&&|; ", _QUOTED_PHRASE.sub("text", found[-1][1]))[0]
        options = re.sub(r"(?<= )(-[A-Za-z])(?=\d)", r"\1 ", options)
        return dict(_FLAG.findall(options))


def sections(text: str, *landmarks: str) -> Iterator[Section]:
    """The text cut into reports, given patterns that a report has once each, in their order.

    An excerpt may begin at any of them.
    """
    found = sorted((m.start(), rank) for rank, mark in enumerate(landmarks) for m in re.finditer(mark, text))
    starts = [at for (_, before), (at, rank) in pairwise([(0, len(landmarks)), *found]) if rank <= before]
    line, previous = 1, 0
    for begin, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line += text.count("\n", previous, begin)
        before = text[max(previous, begin - _LONGEST_SECTION) : begin]
        yield Section(text[begin : min(end, begin + _LONGEST_SECTION)], before, line)
        previous = begin


def seconds_of(flag: str | None) -> float | None:
    """A command's duration option, where a bare number is seconds."""
    return number(flag or "") or scaled(milliseconds(flag or ""), 1e-3)


def bad_statuses(statuses: dict[str, int]) -> int:
    """How many responses had a status outside 200-399."""
    return sum(count for status, count in statuses.items() if status[:1] not in ("2", "3"))
