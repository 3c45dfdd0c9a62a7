"""A page of sections. All text is raw until it is rendered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sim.report.format.tables import Table

if TYPE_CHECKING:
    from sim.report.plots.style import Plot


@dataclass(frozen=True)
class Section:
    """Its parts appear in the order of these fields. One with no parts is left out."""

    title: str
    lines: Sequence[str] = ()
    """Shown as a list if there are several."""
    plots: Sequence["Plot"] = ()
    code: Sequence[str] = ()
    commands: Sequence[str] = ()
    """A block of their own, so that they can be copied whole."""
    tables: Sequence[Table] = ()

    def __bool__(self) -> bool:
        return bool(self.lines or self.plots or self.code or self.commands or self.tables)


@dataclass(frozen=True, kw_only=True)
class Document:
    """Its parts appear in the order of these fields. Those before `lead` make up the first screen."""

    title: str
    verdict: str
    holds: bool | None
    """None if nothing was judged."""
    gist: str = ""
    """A few more sentences for someone who reads no further."""
    warnings: Sequence[str] = ()
    summary: Sequence[Section] = ()
    """Short sections, which stand side by side where there is room."""
    lead: Sequence[str] = ()
    """Paragraphs that say what was simulated."""
    sections: Sequence[Section] = ()
    appendix: Sequence[Section] = ()
    """What a reviewer needs and a terminal does not."""

    @property
    def conclusion(self) -> str:
        return f"{self.verdict} {self.gist}".strip()

    @property
    def plots(self) -> list["Plot"]:
        return [plot for section in self.sections for plot in section.plots]
