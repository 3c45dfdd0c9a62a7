import textwrap

import pytest

from sim.loader import load
from sim.schema.errors import InputError


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file under a scratch working directory and returns its relative path."""
    monkeypatch.chdir(tmp_path)

    def write(text, name="e.yaml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(text, str):
            text = (textwrap.dedent(text[1:]) if text.startswith("\n    ") else text).encode()
        path.write_bytes(text)
        return name

    return write


@pytest.fixture
def refusal(write):
    """The message with which a file is refused."""

    def refusal(text, overrides=None):
        with pytest.raises(InputError) as caught:
            load(write(text), overrides)
        return str(caught.value)

    return refusal
