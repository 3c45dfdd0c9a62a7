import json

import pytest

from sim.cli import main


@pytest.fixture
def sim(tmp_path, monkeypatch, capsys):
    """Runs a command line in a scratch folder, and gives its status, stdout and stderr.

    Each keyword is written as an experiment file first: `e={...}` becomes e.yaml.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTERSIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "200")

    def sim(*words, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.yaml").write_text(json.dumps(content, indent=1))
        local = [] if words[0] in ("init", "report") or "--scheduler" in words else ["--jobs", "1"]
        with pytest.raises(SystemExit) as stop:
            main([*words, *local])
        return stop.value.code, *capsys.readouterr()

    return sim
