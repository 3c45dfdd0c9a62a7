"""A plan's patches as sections of its page, and as the files that `--out` writes."""

from collections.abc import Iterator

from sim.planning.results import Plan
from sim.report.pages.document import Section

_MOST_SHOWN = 6
_SIGNATURE = "# Written by `sim plan`."
_SCRIPT = f"""#!/bin/sh
{_SIGNATURE} It changes the cluster of your current kubectl context; read plan.md first.
set -e
cd "$(dirname "$0")"
"""


def patch_sections(answer: Plan) -> Iterator[Section]:
    """Each note is given once, with the first patch that has it."""
    if answer.best and not answer.patches:
        yield Section("The change", ["The manifests have these settings already."])
    invalid = [option for option in answer.others if option.status == "invalid"]
    reasons = list(dict.fromkeys(breach for option in invalid for breach in option.breaches[:1]))
    yield Section("Why some candidates are invalid", reasons[:_MOST_SHOWN])
    applied = [patch for patch in answer.patches if patch.command]
    seen: set[str] = set()
    for patch in (*applied[:_MOST_SHOWN], *(patch for patch in answer.patches if not patch.command)):
        notes = [note for note in patch.notes if note not in seen]
        seen.update(notes)
        command = ["", *patch.command.splitlines()] if patch.command else []
        yield Section(patch.title, notes, code=[*patch.text.splitlines(), *command])
    if others := applied[_MOST_SHOWN:]:
        notes = [
            note for note in dict.fromkeys(n for patch in others for n in patch.notes) if note not in seen
        ]
        lead = f"`--out DIR` writes all {len(applied)} to DIR/patches, and DIR/apply.sh to apply them."
        yield Section(f"And {len(others)} more patches", [lead, *notes])


def patch_files(answer: Plan) -> dict[str, str]:
    """The script is written even when it is empty, so that an earlier plan's cannot be run by mistake."""
    commands = "".join(f"{patch.file_command}\n" for patch in answer.patches if patch.file_command)
    files = {patch.file: f"{_SIGNATURE}\n{patch.text}" for patch in answer.patches if patch.file}
    return files | {"apply.sh": _SCRIPT + commands}
