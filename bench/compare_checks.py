"""Measures what the checks of indices cost against --unchecked: CPU time, AMD's instructions and build time.

Fails if a checksum is wrong or a goal is missed.
"""

import argparse
import resource
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from machine_code import amd_instructions, tasks_on_amd
from programs import Failure, add_build_option, attempt, find_or_build, positive
from tables import exit_with_verdicts, table
from workload_sets import STANDARD

TIME_LIMIT_MS = "50"
COLUMNS = ("CPU time", "AMD instructions", "Build time")
MEAN_GOALS = (1.05, 1.1, 1.15)
WORST_TIME_GOAL = 1.25


def best_ratio(rounds: int, measure: Callable[[bool], float]) -> float:
    """The least with checks over the least without, in turns."""
    turns = [{checked: measure(checked) for checked in (k % 2 == 0, k % 2 != 0)} for k in range(rounds)]
    return min(turn[True] for turn in turns) / min(turn[False] for turn in turns)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Comparison:
    def __init__(self, name: str, folder: Path, options: argparse.Namespace, programs: list[Path]) -> None:
        self.workload, self.options = STANDARD[name], options
        self.tic, self.timer, self.driver = programs
        self.bundles = {checked: folder / f"{name}-{checked}.tic" for checked in (True, False)}

    def build(self, checked: bool) -> float:
        flags = [*([] if checked else ["--unchecked"]), *([] if self.options.strict else ["--fast-math"])]
        began = children_seconds()
        attempt(
            self.tic, "build", self.workload.source, "--target", "all", *flags, "-o", self.bundles[checked]
        )
        return children_seconds() - began

    def time(self, checked: bool) -> float:
        arguments = ["cpu", self.options.variant, TIME_LIMIT_MS, *self.workload.timer_arguments()]
        try:
            return self.workload.checked_time(attempt(self.timer, self.bundles[checked], *arguments))
        except Failure as failure:
            raise Failure(f"{self.workload.name}: {failure}") from None

    def count_instructions(self, checked: bool) -> float:
        bundle = self.bundles[checked]
        tasks = [task for task in tasks_on_amd(bundle) if task["kernel"] == "step"]
        return sum(len(amd_instructions(self.driver, bundle / task["code"])) for task in tasks)

    def ratios(self) -> list[float]:
        build = best_ratio(min(self.options.rounds, 3), self.build)
        return [best_ratio(self.options.rounds, self.time), best_ratio(1, self.count_instructions), build]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare_checks", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(sorted(STANDARD))}")
    parser.add_argument("--rounds", type=positive, default=5, metavar="N", help="default: %(default)s")
    parser.add_argument("--variant", default="", help="the CPU variant (default: the best)")
    parser.add_argument("--strict", action="store_true", help="build without --fast-math")
    add_build_option(parser)
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(STANDARD):
        parser.error(f"there is no workload '{min(unknown)}'")
    programs = find_or_build(options.build, "tic", "tic-time-bundle", "tic-driver-code")

    with tempfile.TemporaryDirectory() as folder:
        names = options.workloads or sorted(STANDARD)
        ratios = {name: Comparison(name, Path(folder), options, programs).ratios() for name in names}
    means = [statistics.geometric_mean(column) for column in zip(*ratios.values(), strict=True)]
    rows = [
        [name, *(f"{ratio:.2f}x" for ratio in row)]
        for name, row in (ratios | {"geometric mean": means}).items()
    ]
    print(table([["With checks, of the unchecked", *COLUMNS], *rows]))
    goals = {
        f"{column}, in the mean, at most {goal}x": mean <= goal
        for column, mean, goal in zip(COLUMNS, means, MEAN_GOALS, strict=True)
    }
    goals[f"CPU time, for each, at most {WORST_TIME_GOAL}x"] = all(
        row[0] <= WORST_TIME_GOAL for row in ratios.values()
    )
    print()
    exit_with_verdicts(goals)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
