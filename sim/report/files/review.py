"""The page that `sim report` writes."""

from collections.abc import Sequence
from pathlib import Path

from sim.destination import Destination
from sim.report.pages.page import Saved, page
from sim.report.plots.names import PAGE_PLOTS
from sim.report.render.html import to_html
from sim.report.render.markdown import to_markdown
from sim.schema.errors import InputError

_IS_HTML = {".md": False, ".markdown": False, ".html": True, ".htm": True}


def wants_html(path: Path | None, format_: str | None = None) -> bool:
    """By the file's name and the format that was asked for, which must agree."""
    by_name = _IS_HTML.get(path.suffix.lower()) if path else None
    if format_ is None:
        if path and by_name is None:
            raise InputError("end the name in .md or .html, or add --format", str(path))
        return bool(by_name)
    if by_name is not None and by_name != (format_ == "html"):
        raise InputError(f"this name does not suit --format {format_}; change one of them", str(path))
    return format_ == "html"


def report_text(results: Sequence[Saved], html: bool) -> str:
    """A page that needs no other file. Markdown has tables and characters in the place of images."""
    return (to_html if html else to_markdown)(page(results, with_plots=html))


def write_report(
    results: Sequence[Saved], path: Path, format_: str | None = None, force: bool = False
) -> list[Path]:
    """Writes the page, all or nothing. Markdown's plots go in a folder beside it, which is also returned."""
    from sim.report.plots.style import plot_files

    html = wants_html(path, format_)
    if html or (path.exists() and not path.is_file()):
        return Destination.file(path, force).write({path.name: report_text(results, html)})
    folder = f"{path.stem}-plots"
    destination = Destination(path.parent, [path.name, *(f"{folder}/{name}" for name in PAGE_PLOTS)], force)
    document = page(results, with_plots=True)
    images = {f"{folder}/{name}": data for name, data in plot_files(document.plots).items()}
    destination.write({path.name: to_markdown(document, folder), **images})
    return [path, path.with_name(folder)] if images else [path]
