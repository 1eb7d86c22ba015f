"""Times the target c on one thread beside the same source as serial C++, both with fast math.

A speed is the serial time over tic's. Fails if a checksum is wrong or the goal is missed.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import peer_commands
from compare_tuned import best_times
from peer_commands import Command
from programs import Failure, add_build_option, attempt, find_or_build, positive
from tables import table, verdict
from workload_sets import STANDARD, Workload

GOAL = 0.9
TIME_LIMIT_MS = "150"


def speed(workload: Workload, options: argparse.Namespace, tic: Path, timer: Path) -> float:
    variant = "avx512" if peer_commands.has_avx512() else "avx2"
    compiler = [
        f"CC={options.compiler}",
        f"CFLAGS=-O3 -fno-math-errno {' '.join(peer_commands.VARIANTS[variant])}",
    ]
    with tempfile.TemporaryDirectory(suffix=".tic") as bundle:
        attempt(tic, "build", workload.source, "--target", "c", "--fast-math", "-o", bundle)
        arguments = ["--threads", "1", bundle, "c", "", TIME_LIMIT_MS, *workload.timer_arguments()]
        sides: list[dict[str, Command]] = [
            {"c": ["env", *compiler, timer, *arguments]},
            {"serial C++": [peer_commands.serial_program(workload, variant), TIME_LIMIT_MS]},
        ]
        c_ms, serial_ms = best_times(workload, sides, options.rounds)
    return serial_ms / c_ms


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare_c", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(sorted(STANDARD))}")
    parser.add_argument("--compiler", default="clang-22", help="for the C (default: %(default)s)")
    parser.add_argument("--rounds", type=positive, default=3, metavar="N", help="default: %(default)s")
    add_build_option(parser)
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(STANDARD):
        parser.error(f"there is no workload '{min(unknown)}'")
    tic, timer = find_or_build(options.build, "tic", "tic-time-bundle")

    speeds = {
        name: speed(STANDARD[name], options, tic, timer) for name in options.workloads or sorted(STANDARD)
    }
    mean = statistics.geometric_mean(speeds.values())
    rows = [[name, f"{ratio:.2f}x"] for name, ratio in (speeds | {"geometric mean": mean}).items()]
    print(table([[f"c, with {options.compiler}", "Of serial"], *rows]))
    print(f"\nof serial, in the mean, at least {GOAL}x: {verdict(mean >= GOAL)}")
    sys.exit(0 if mean >= GOAL else 1)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
