"""Turns the workloads' times into tables, and judges them against the project's goals."""

import statistics
from dataclasses import dataclass, field
from typing import NamedTuple

from ceilings import Ceilings
from tables import table, verdict


@dataclass
class Contender:
    """One compiler, with one set of options, on one device."""

    peer: str  # or "tic"
    target: str
    variant: str = ""
    fast_math: bool = True
    not_run: str = ""  # the reason
    times: dict[str, list[float]] = field(default_factory=dict)  # of each workload, in each round
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str:
        flag = "--fast-math" if self.peer == "tic" and self.fast_math else ""
        return " ".join(filter(None, (self.peer, self.variant, flag)))

    def median(self, workload: str) -> float | None:
        if workload in self.failures or workload not in self.times:
            return None
        return statistics.median(self.times[workload])


@dataclass
class Section:
    """The contenders on one device. tic's best build comes first."""

    title: str
    target: str
    runs_on_cpu: bool
    contenders: list[Contender]


class Goal(NamedTuple):
    against: str
    peers: tuple[str, ...]  # the fastest counts, for each workload
    mean: float
    worst: float


GOALS = {
    "cpu": [
        Goal("tuned ISPC", ("ispc",), 0.7, 0.4),
        Goal("the faster of Taichi and Quadrants", ("taichi", "quadrants"), 4, 1),
    ],
    "vulkan": [Goal("Taichi on the same driver", ("taichi",), 1.2, 0.9)],
}


def time_cell(contender: Contender, workload: str) -> str:
    median = contender.median(workload)
    if median is None:
        return "not run" if contender.not_run else "FAILED"
    times = contender.times[workload]
    spread = f" ±{(max(times) - min(times)) / 2 / median:.0%}" if len(times) > 1 else ""
    return f"{median:.{3 if median < 1 else 2 if median < 100 else 0}f}{spread}"


def speed_ups(ours: Contender, peers: list[Contender], workloads: list[str]) -> dict[str, float]:
    """Over the fastest of the peers, for the workloads in which all have a time."""
    ratios = {}
    for workload in workloads:
        time, *others = (contender.median(workload) for contender in (ours, *peers))
        if time and others and all(others):
            ratios[workload] = min(filter(None, others)) / time
    return ratios


def times_table(section: Section, workloads: list[str]) -> str:
    rows = [[each.label, *(time_cell(each, name) for name in workloads)] for each in section.contenders]
    return table([["Milliseconds a step", *workloads], *rows])


def speed_ups_table(section: Section, workloads: list[str]) -> str:
    ours, *others = section.contenders
    rows = [[f"Speed-up of {ours.label} over", *workloads, "Geometric mean"]]
    for other in others:
        if ratios := speed_ups(ours, [other], workloads):
            cells = (f"{ratios[name]:.2f}x" if name in ratios else "" for name in workloads)
            mean = (
                f"{statistics.geometric_mean(ratios.values()):.2f}x" if len(ratios) == len(workloads) else ""
            )
            rows.append([other.label, *cells, mean])
    return table(rows) if len(rows) > 1 else ""


def shares_table(section: Section, workloads: list[str], ceilings: Ceilings) -> str:
    bounds = {name: ceilings.least_time(name) for name in workloads}
    rows = [["Share of the ceiling", *workloads], ["(which)", *(kind for _, kind in bounds.values())]]
    for each in section.contenders:
        times = {name: each.median(name) for name in workloads}
        if any(times.values()):
            rows.append([each.label, *(f"{bounds[n][0] / t:.1%}" if t else "" for n, t in times.items())])
    return table(rows)


def goal_row(goal: Goal, section: Section, workloads: list[str], total: int) -> list[str]:
    ours = section.contenders[0]
    peers = [each for each in section.contenders if each.peer in goal.peers and not each.not_run]
    ratios = speed_ups(ours, peers, workloads) if ours.fast_math else {}
    if not ratios:
        return [goal.against, "", "", "not run"]
    mean = statistics.geometric_mean(ratios.values())
    worst = min(ratios, key=lambda name: ratios[name])
    caveats = [f"{len(ratios)} of {total} workloads"] if len(ratios) < total else []
    caveats += [f"{peers[0].peer} only"] if len(peers) < len(goal.peers) else []
    holds = mean >= goal.mean and ratios[worst] >= goal.worst and not ours.failures
    return [
        goal.against,
        f"{mean:.2f}x, goal {goal.mean:g}x",
        f"{worst} {ratios[worst]:.2f}x, goal {goal.worst:g}x",
        verdict(holds) + (f" ({', '.join(caveats)})" if caveats else ""),
    ]


def report(sections: list[Section], workloads: list[str], total: int, ceilings: Ceilings | None) -> str:
    """`total` is the number of workloads in a full run."""
    parts = []
    for section in sections:
        parts += [f"## {section.title}", times_table(section, workloads), speed_ups_table(section, workloads)]
        if ceilings and section.runs_on_cpu:
            parts.append(shares_table(section, workloads, ceilings))
        heading = [f"Goal of {section.contenders[0].label}", "Geometric mean", "Worst workload", "Result"]
        parts.append(
            table([heading, *(goal_row(g, section, workloads, total) for g in GOALS[section.target])])
        )
        notes = [f"- {each.label} was not run: {each.not_run}" for each in section.contenders if each.not_run]
        for each in section.contenders:
            notes += [f"- {each.label} FAILED in {name}: {why}" for name, why in each.failures.items()]
        parts.append("\n".join(notes))
    return "\n\n".join(filter(None, parts))
