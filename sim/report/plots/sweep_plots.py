"""Which plots a result gets."""

from sim.report.plots import bars
from sim.report.plots.curves import curve
from sim.report.plots.heatmap import heat_map
from sim.report.plots.names import latency_plot
from sim.report.plots.style import Plot, plot_style
from sim.report.plots.timeline import timelines
from sim.report.series.axis import load_unit
from sim.report.series.sweep import Sweep

_COSTS = {"cpu": "proxy_cpu_cores", "dials": "dials_per_request", "pods": "pods_peak"}


def _is_informative(sweep: Sweep, metric: str) -> bool:
    """Whether a cost was measured, or varies for a reason other than that more load takes more work."""
    values = [value for point in sweep.points if (value := point.metric(metric).value) is not None]
    if not values:
        return False
    if any(metric in measurement.values for measurement in sweep.result.measurements):
        return True
    if metric != "pods_peak" and all(map(load_unit, sweep.keys)):
        return False
    return max(values) - min(values) > max(0.2 * max(values), 0.02)


def _along_the_sweep(sweep: Sweep) -> list[Plot]:
    if sweep.along is None:
        return []
    plots = []
    chief = sweep.latencies[:1]
    goodput = ["goodput"] if any(point.metric("goodput").value is not None for point in sweep.points) else []
    plots += [curve(sweep, "latency", metric) for metric in chief]
    plots += [curve(sweep, "goodput", metric) for metric in goodput]
    if goodput and load_unit(sweep.along):
        plots += [curve(sweep, "rps-latency", metric, by_goodput=True) for metric in chief]
    for metric in sweep.latencies[1:]:
        plots.append(curve(sweep, latency_plot(metric), metric))
    plots += [curve(sweep, name, metric) for name, metric in _COSTS.items() if _is_informative(sweep, metric)]
    if len(sweep.keys) == 2:
        plots += [heat_map(sweep, "heatmap-latency", metric) for metric in chief]
        plots += [heat_map(sweep, "heatmap-goodput", metric) for metric in goodput]
    return plots


def result_plots(sweep: Sweep) -> list[Plot]:
    """Every plot that has data behind it, in reading order."""
    if not sweep.points:
        return []
    with plot_style():
        return [*_along_the_sweep(sweep), *bars.stages(sweep), *bars.errors(sweep), *timelines(sweep)]
