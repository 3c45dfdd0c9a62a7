import json
import re
from urllib.parse import unquote

import pytest
from report.made_up import point, result, swept

from sim.cli import main
from sim.schema.result import Input, Sizing

ONE = result(
    [point({}, timeline={}, sizing=[Sizing(key="limits.cpu", value="2000m", rule="twice the peak")])]
)


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, saved=ONE):
        content = saved if isinstance(saved, bytes) else saved.model_dump_json().encode()
        (tmp_path / "result.json").write_bytes(content)
        with pytest.raises(SystemExit) as stop:
            main(["report", *arguments])
        return stop.value.code, *capsys.readouterr()

    return run


def test_markdown_on_stdout_stands_alone(report):
    inputs = [Input(key="proxy.cpu.perRequest", value="1ms", origin="fitted", source="three k6 runs")]
    status, out, _ = report(".", saved=swept({"load.rate": [100, 500, 900, 2000]}, inputs=inputs))
    assert status == 0
    for expected in (
        "**It does not hold at 2 of 4 points. At load.rate=900, p99_ms &lt; 30 fails, at 46.1 ms.**",
        "hold up to load.rate=500 and break at load.rate=900, limited by proxy-cpu",
        "| 2000 | 503 pod-queue | 45,000 | 37.5% | 2.5 to 60 |",
        "| 2000 | wait: proxy-cpu | 500 |",
        "| proxy.cpu.perRequest | 1ms | fitted | three k6 runs |",
        "load.rate (requests/s)",
        "```text\nsim run made-up.yaml\n```",
    ):
        assert expected in out
    assert "![" not in out


def test_a_markdown_file_links_to_plots_that_exist(report, tmp_path):
    assert report("result.json", "-o", "new/my review (1).md")[:2] == (0, "")
    page = (tmp_path / "new/my review (1).md").read_text()
    (link,) = re.findall(r"!\[.*\]\((\S+)\)", page)
    assert (tmp_path / "new" / unquote(link)).read_bytes().startswith(b"\x89PNG")
    assert "| limits.cpu | 2000m | twice the peak |" in page


def test_html_is_one_file_and_the_same_each_time(report, tmp_path):
    assert report(".", "-o", "review.HTML")[0] == 0
    assert {path.name for path in tmp_path.iterdir()} == {"result.json", "review.HTML"}
    assert (tmp_path / "review.HTML").read_text().startswith(report(".", "--format", "html")[1] + "\n<!--")


def test_a_result_redirected_by_powershell_is_read(report):
    assert report(".", saved=ONE.model_dump_json().encode("utf-16"))[1] == report(".")[1]


def changed(**fields):
    return json.dumps(ONE.model_dump() | fields).encode()


@pytest.mark.parametrize(
    ("arguments", "saved", "message"),
    [
        (["absent"], ONE, "absent: No such file"),
        (["."], b"name: x\nload: {}", "result.json:1: this is not JSON"),
        (["."], b"\x89PNG\xff", "this is not JSON"),
        (["."], b"[" * 5000, "this is not JSON"),
        (["."], b'{"metrics": {}}', "this is not a result"),
        (["."], changed(version=2), "upgrade routersim"),
        (["."], changed(points=[]), "nothing to report"),
        (["."], changed(points=[{"settings": {}, "metrics": {"rps": 3}}]), "points.0.metrics.rps"),
        ([".", "-o", "a.pdf"], ONE, "end the name in .md or .html"),
        ([".", "-o", "a.md", "--format", "html"], ONE, "does not suit"),
        ([".", "-o", "result.json", "--format", "md"], ONE, "an input of the command"),
        ([".", "-o", "result.json/a.md"], ONE, "Not a directory"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_message_and_writes_nothing(report, tmp_path, arguments, saved, message):
    status, out, err = report(*arguments, saved=saved)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err
    assert [path.name for path in tmp_path.iterdir()] == ["result.json"]


def test_a_real_run_becomes_a_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "real.yaml").write_text(
        "function: {pods: 1, workers: 1, queue: 0, serviceTime: 100ms}\n"
        "load: {rate: 5, arrivals: even, duration: 4s}\n"
        "sweep: {load.rate: [5, 40]}\n"
        "measurements: [{set: {load.rate: 5, function.serviceTime: 0.1s}, values: {goodput: 4}}]\n"
        "replications: 1\n"
    )
    for arguments in (["run", "real.yaml", "--out", "out", "--jobs", "1"], ["report", "out"]):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(arguments)
    page = capsys.readouterr().out.partition("# real")[2]
    assert re.search(r"\| load.rate=5 \| fit \| goodput /s \| 4 \| [45]", page)
    assert "| 40 | 503 pod-queue |" in page
    assert "| function.queue | 0 | set | real.yaml:1 |" in page
