"""Measures what --exact costs on one CPU core. Fails if a checksum is wrong or a goal is missed."""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from compare_checks import TIME_LIMIT_MS, best_ratio
from programs import Failure, add_build_option, attempt, find_or_build, positive
from tables import exit_with_verdicts, table
from workload_sets import STANDARD, Workload

MEAN_GOAL, WORST_GOAL = 1.5, 3


def cost(workload: Workload, rounds: int, tic: Path, timer: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        bundles = {exact: Path(folder, f"{exact}.tic") for exact in (True, False)}
        for exact, bundle in bundles.items():
            attempt(tic, "build", workload.source, "--target", "cpu", *["--exact"] * exact, "-o", bundle)
        arguments = ["cpu", "", TIME_LIMIT_MS, *workload.timer_arguments()]
        return best_ratio(
            rounds, lambda exact: workload.checked_time(attempt(timer, bundles[exact], *arguments))
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare_exact", description=__doc__)
    parser.add_argument("--rounds", type=positive, default=3, metavar="N", help="default: %(default)s")
    add_build_option(parser)
    options = parser.parse_args()
    tic, timer = find_or_build(options.build, "tic", "tic-time-bundle")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    ratios = {name: cost(STANDARD[name], options.rounds, tic, timer) for name in sorted(STANDARD)}
    mean = statistics.geometric_mean(ratios.values())
    rows = [[name, f"{ratio:.2f}x"] for name, ratio in (ratios | {"geometric mean": mean}).items()]
    print(table([["With --exact", "Time"], *rows]))
    goals = {
        f"in the mean, at most {MEAN_GOAL}x": mean <= MEAN_GOAL,
        f"for each, at most {WORST_GOAL}x": max(ratios.values()) <= WORST_GOAL,
    }
    print()
    exit_with_verdicts(goals)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
