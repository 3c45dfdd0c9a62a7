"""The docs are run: each page's `sim` commands and Python examples, in order, in a scratch folder."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sim.schema import limits
from sim.schema.metrics import BOTTLENECKS, METRICS

ROOT = Path(__file__).parent.parent
PAGES = {
    str(path.relative_to(ROOT)): path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
}


def blocks(page, language):
    return re.findall(
        rf"^ *```{language}\n(.*?)^ *```", PAGES[page].read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def commands(page):
    lines = (line.strip() for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    return [line for line in lines if line.startswith("sim ")]


@pytest.fixture
def run_in_scratch(tmp_path):
    for folder in ("experiments", "calibration", "docs/examples"):
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, tmp_path / folder)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return lambda *words: subprocess.run(
        words, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600, check=False
    )


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_on_a_page_exit_as_it_says(page, run_in_scratch):
    for command in commands(page):
        script = f'set -o pipefail; sim() {{ {shlex.quote(sys.executable)} -m sim "$@"; }}\n{command}'
        done = run_in_scratch("bash", "-c", script)
        expected = re.search(r"# exits (\d)$", command)
        assert done.returncode == (int(expected[1]) if expected else 0), (
            f"{command}\n{done.stdout}{done.stderr}"
        )
        assert "Traceback" not in done.stderr, f"{command}\n{done.stderr}"


def test_the_python_examples_run(run_in_scratch, tmp_path):
    (tmp_path / "examples.py").write_text("\n".join(blocks("docs/python-api.md", "python")))
    done = run_in_scratch(sys.executable, "examples.py")
    assert done.returncode == 0, done.stderr
    assert done.stdout


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_that_exist(page):
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", PAGES[page].read_text("utf-8"))
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []


def test_the_settings_page_is_current():
    written = runpy.run_path(str(ROOT / "docs/make_settings.py"))["page"]()
    assert PAGES["docs/settings.md"].read_text("utf-8") == written, "run `make docs`"


def test_every_metric_and_bottleneck_is_documented():
    text = PAGES["docs/results.md"].read_text("utf-8")
    names = [name.removeprefix("ok_") for name in (*METRICS, *BOTTLENECKS)]
    assert [name for name in names if f"`{name}`" not in text] == []


def test_every_limit_is_documented():
    text = PAGES["docs/limits.md"].read_text("utf-8")
    figures = {name: value for name, value in vars(limits).items() if name.isupper()}
    figures["FILE_BYTES"] //= 2**20
    figures["SIMULATED_SECONDS"] //= 24 * 3600
    figures["WAITED_SECONDS"] //= 24 * 3600
    assert [name for name, value in figures.items() if f"| {value:,} " not in text] == []
