"""How `capacity`, `plan` and `compare` give their answers."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.options import command_line
from sim.cli.streams import print_json, tell
from sim.schema.errors import InputError

if TYPE_CHECKING:
    from sim.report.files.folders import Answer

MarkdownOption = Annotated[bool, typer.Option("--markdown", help="Print Markdown, to paste into a review.")]
OutOption = Annotated[
    Path | None,
    typer.Option(
        "--out", "-o", metavar="DIR", help="Write the answer here as JSON and Markdown, with any plot."
    ),
]


class Output:
    """Where an answer goes. Make it after loading and before the work, which a bad option then stops."""

    def __init__(self, name: str, as_json: bool, as_markdown: bool, out: Path | None, force: bool) -> None:
        from sim.report.files.folders import answer_folder

        if as_json and as_markdown:
            raise InputError("only one can be printed; remove --json or --markdown, or use --out for both")
        self._name, self._as_json, self._as_markdown = name, as_json, as_markdown
        self._out = answer_folder(out, name, force) if out else None

    def give(
        self, answer: "Answer", files: Sequence[str], options: Mapping[str, Sequence[str] | None]
    ) -> None:
        """Writes and prints the answer. `files` and `options` make up the command that reproduces it."""
        from sim.report.files.folders import write_answer

        answer = answer.model_copy(update={"command": command_line(self._name, files, options)})
        try:  # writing comes first, so that a closed pipe cannot lose the answer; nor can a full disk
            written = write_answer(answer, self._out) if self._out else []
        finally:
            self._print(answer)
        if self._out:
            folder = self._out.folder
            report = shlex.join(["sim", "report", str(folder), "-o", "review.html"])
            tell(f"wrote {len(written)} files to {folder}; `{report}` makes a page of them")

    def _print(self, answer: "Answer") -> None:
        from rich.console import Console

        from sim.report.pages.page import page
        from sim.report.render.markdown import to_markdown
        from sim.report.render.terminal import print_document

        if self._as_json:
            print_json(answer.model_dump(mode="json"))
        elif self._as_markdown:
            print(to_markdown(page([answer], with_plots=False)), end="")
        else:
            print_document(page([answer], with_plots=False), Console())
