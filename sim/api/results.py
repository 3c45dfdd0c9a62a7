"""Each command's JSON document, with the means to look at it from Python."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from sim.fitting.results import Calibrated
from sim.planning import results as answers
from sim.report.files import folders
from sim.report.files.review import write_report
from sim.report.pages.page import Saved, page
from sim.report.render.html import to_notebook
from sim.report.series import rows
from sim.schema import result
from sim.schema.errors import InputError

if TYPE_CHECKING:
    from sim.report.plots.style import Plot


class _Views:
    _tables: ClassVar[Mapping[str, Callable[[Any], list[rows.Row]]]]

    def rows(self, table: str | None = None) -> list[rows.Row]:
        """One of its tables as flat dictionaries, which `pandas.DataFrame` takes. By default, the first."""
        if table is not None and table not in self._tables:
            raise InputError(f"there is no table {table!r}; write one of {', '.join(self._tables)}")
        return self._tables[table or next(iter(self._tables))](self)

    def plots(self) -> dict[str, "Plot"]:
        """The plots of its page, by name. A notebook shows each, and `.figure` is matplotlib's."""
        return {plot.name: plot for plot in page([cast(Saved, self)], with_plots=True).plots}

    def report(self, path: str | os.PathLike[str], *others: Saved, force: bool = False) -> list[Path]:
        """Writes its page as `sim report` does, as .html or .md, joined with any `others`."""
        return write_report([cast(Saved, self), *others], Path(path), force=force)

    def __repr__(self) -> str:
        document = page([cast(Saved, self)], with_plots=False)
        return f"<sim.{type(self).__name__}, {document.title}. {document.conclusion}>"

    __str__ = __repr__

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        return to_notebook(page([cast(Saved, self)], with_plots=False))


class _Answer(_Views):
    def save(self, folder: str | os.PathLike[str], force: bool = False) -> list[Path]:
        """Writes what the command's `--out` does, and returns the paths."""
        name = folders.command_of(cast(folders.Answer, self))
        return folders.write_answer(
            cast(folders.Answer, self), folders.answer_folder(Path(folder), name, force)
        )


class Result(_Views, result.Result):
    """What `sim run` finds."""

    _tables: ClassVar = rows.OF_A_RESULT

    def save(self, folder: str | os.PathLike[str], force: bool = False) -> list[Path]:
        """Writes what `sim run --out` does, and returns the paths."""
        has_phases = any(point.phases for point in self.points)
        return folders.write_folder(self, folders.result_folder(Path(folder), has_phases, force))


class Calibration(_Views, Calibrated):
    """What `sim calibrate` finds."""

    _tables: ClassVar = rows.OF_A_CALIBRATION


class Capacity(_Answer, answers.Capacity):
    """What `sim capacity` finds."""

    _tables: ClassVar = rows.OF_A_CAPACITY


class Plan(_Answer, answers.Plan):
    """What `sim plan` finds."""

    _tables: ClassVar = rows.OF_A_PLAN


class Comparison(_Answer, answers.Comparison):
    """What `sim compare` finds."""

    _tables: ClassVar = rows.OF_A_COMPARISON
