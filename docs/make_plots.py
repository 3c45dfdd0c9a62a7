"""Redraws docs/img/ from experiments/. With the same libraries, an unchanged result gives unchanged bytes."""

from pathlib import Path

import sim
from sim.files import write_together
from sim.planning.plan.search import plan
from sim.report.plots.frontier import frontier_plot
from sim.report.plots.style import render
from sim.report.plots.sweep_plots import result_plots
from sim.report.series.sweep import Sweep
from sim.runner import Runner

ROOT = Path(__file__).resolve().parent.parent

PLOTS = {
    "go-proxy-recordings": ["rps-latency", "stages"],
    "idle-pool": ["dials"],
    "node-idle-pool": ["latency"],
    "retry-storm": ["timeline-2"],
}
"""For each experiment, the plots of `sim run --out` that a page shows, as img/EXPERIMENT-PLOT.svg."""


def main() -> None:
    images = {}
    for experiment, names in PLOTS.items():
        result = sim.run(sim.load(ROOT / "experiments" / f"{experiment}.yaml"), timeline=True)
        figures = {plot.name: plot.figure for plot in result_plots(Sweep(result))}
        for name in names:
            images[f"{Path(experiment).name}-{name}.svg"] = render(figures[name], "svg")
    with Runner() as runner:
        planned = plan(runner, sim.load(ROOT / "experiments" / "plan-fission.yaml"))
    images["plan-fission-frontier.svg"] = render(frontier_plot(planned).figure, "svg")
    write_together(ROOT / "docs" / "img", images)
    for name, image in images.items():
        print(f"docs/img/{name}: {len(image) / 1000:.0f} kB")


if __name__ == "__main__":
    main()
