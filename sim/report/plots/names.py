"""The names of the plots' files. They are checked before a run, so this does not load matplotlib."""

from sim.report.series.sweep import LATENCIES

FORMATS = ("svg", "png")
MOST_TIMELINES = 4


def latency_plot(metric: str) -> str:
    """`latency-ok-p50` for `ok_p50_ms`."""
    return f"latency-{metric.removesuffix('_ms').replace('_', '-')}"


def timeline_plot(number: int) -> str:
    return "timeline" if number == 1 else f"timeline-{number}"


def _files(*plots: str) -> list[str]:
    return [f"{plot}.{suffix}" for plot in plots for suffix in FORMATS]


RESULT_PLOTS = _files(
    *("latency", "goodput", "rps-latency", "heatmap-latency", "heatmap-goodput"),
    *("stages", "errors", "cpu", "dials", "pods"),
    *(latency_plot(prefix + metric) for prefix in ("", "ok_") for metric in LATENCIES),
    *(timeline_plot(number + 1) for number in range(MOST_TIMELINES)),
)
ANSWER_PLOTS = {
    "capacity": _files("capacity-curve", "capacity-timeline"),
    "plan": _files("frontier", "plan-timeline", "plan-timeline-2"),
    "compare": [],
}
PAGE_PLOTS = [*RESULT_PLOTS, *ANSWER_PLOTS["capacity"], *ANSWER_PLOTS["plan"], *_files("load-tests")]
