"""How `capacity`, `plan` and `compare` give their answers."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.streams import print_json, tell
from sim.schema.errors import InputError

if TYPE_CHECKING:
    from sim.report.pages.answer_page import AnyAnswer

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
        from sim.report.pages.answer_page import answer_folder

        if as_json and as_markdown:
            raise InputError("only one can be printed; remove --json or --markdown, or use --out for both")
        self._name, self._as_json, self._as_markdown = name, as_json, as_markdown
        self._out = answer_folder(out, name, force) if out else None

    def give(
        self, answer: "AnyAnswer", files: Sequence[str], options: Mapping[str, Sequence[str] | None]
    ) -> None:
        """Writes and prints the answer. `files` and `options` make up the command that reproduces it."""
        from rich.console import Console

        from sim.report.pages.answer_page import answer_page, print_answer, write_answer
        from sim.report.pages.document import to_markdown

        words = [word for flag, values in options.items() for value in values or () for word in (flag, value)]
        answer = answer.model_copy(update={"command": shlex.join(["sim", self._name, *files, *words])})
        if self._out:  # first, so that a closed pipe cannot lose the answer
            written = write_answer(self._out, self._name, answer)
            tell(f"wrote {', '.join(path.name for path in written)} to {self._out.folder}")
        if self._as_json:
            print_json(answer.model_dump(mode="json"))
        elif self._as_markdown:
            print(to_markdown(answer_page(answer, with_plots=False)), end="")
        else:
            print_answer(answer, Console())
