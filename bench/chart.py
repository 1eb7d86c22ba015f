"""Draws the results of bench/run: chart.py RESULTS.json PICTURE, whose suffix gives the format."""

import json
import statistics
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure


def draw_workload(axes: Any, times: dict[str, list[float]]) -> None:
    """A dot is the median, and its whiskers run from the fastest round to the slowest."""
    for row, (label, rounds) in enumerate(times.items()):
        if not rounds:
            axes.text(0.02, row, "no result", va="center", size=8, transform=axes.get_yaxis_transform())
            continue
        median = statistics.median(rounds)
        spread = [[median - min(rounds)], [max(rounds) - median]]
        colour = "#1f6fb2" if label.startswith("tic") else "#707070"
        axes.errorbar(median, row, xerr=spread, marker="o", markersize=5, capsize=2, color=colour)
        text = f"{median:.3g}" if median < 100 else f"{median:.0f}"
        axes.annotate(text, (max(rounds), row), (6, 0), textcoords="offset points", va="center", size=8)
    measured = [time for rounds in times.values() for time in rounds] or [1]
    axes.set(xscale="log", xlim=(min(measured) / 2, max(measured) * 8), ylim=(len(times) - 0.4, -0.6))
    axes.set_yticks(range(len(times)), list(times))
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)


def draw(results: dict[str, Any]) -> Figure:
    workloads, sections = results["workloads"], results["sections"]
    heights = [1.2 + 0.25 * len(section["times"]) for section in sections]
    figure = Figure(figsize=(max(8, 2 + 1.7 * len(workloads)), sum(heights)), layout="constrained")
    panels = figure.subfigures(len(sections), squeeze=False, height_ratios=heights)
    for panel, section in zip(panels.flat, sections, strict=True):
        panel.suptitle(section["title"])
        panel.supxlabel("milliseconds a step, on a logarithmic scale; left is faster", size=9)
        row = panel.subplots(1, len(workloads), sharey=True, squeeze=False)
        for axes, name in zip(row.flat, workloads, strict=True):
            axes.set_title(name, size=10)
            draw_workload(axes, {label: times.get(name, []) for label, times in section["times"].items()})
    return figure


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    draw(json.loads(Path(sys.argv[1]).read_text())).savefig(sys.argv[2])
