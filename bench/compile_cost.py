"""Measures the CPU time and peak memory of `tic build`, and fails if one of two promises is broken.

growth: a program ten times as large costs at most 15 times as much.
limits: a program past a limit is refused within 5 s and 1 GB.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from growing_programs import HEADER, SHAPES
from programs import ROOT, add_build_option, find_or_build

MAX_GROWTH = 15
# Stops a runaway build before it takes the machine down.
MAX_ADDRESS_SPACE = 8 << 30
MAX_REFUSAL_SECONDS, MAX_REFUSAL_MEGABYTES = 5, 1000


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    status: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def measure(tic: Path, source: Path, target: str, patience: int) -> Cost:
    process = subprocess.Popen(
        [tic, "build", source, "--target", target, "-o", source.with_suffix(".tic")],
        stderr=subprocess.DEVNULL,
        env=os.environ | {"TIC_CACHE_DIR": ""},
    )
    resource.prlimit(process.pid, resource.RLIMIT_CPU, (patience, patience))
    resource.prlimit(process.pid, resource.RLIMIT_AS, (MAX_ADDRESS_SPACE, MAX_ADDRESS_SPACE))
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, process.returncode)


def print_row(*cells: object, holds: bool = True) -> bool:
    print("|", " | ".join(map(str, cells)), "|" if holds else "| MISSED", flush=True)
    return holds


def report_growth(tic: Path, folder: Path, options: argparse.Namespace) -> bool:
    print_row("Shape", "Target", f"Size {options.size}", f"Size {10 * options.size}", "Time", "Memory")
    source, holds = folder / "grown.tk", True
    for name in options.names or SHAPES:
        for target in options.targets.split(","):
            costs = []
            for size in (options.size, 10 * options.size):
                source.write_text(HEADER + SHAPES[name](size))
                costs.append(measure(tic, source, target, options.patience))
            small, large = costs
            growth = large.seconds / small.seconds, large.megabytes / small.megabytes
            is_in_step = small.status == large.status == 0 and max(growth) <= MAX_GROWTH
            holds &= print_row(
                name, target, small, large, *(f"{each:.1f}x" for each in growth), holds=is_in_step
            )
    return holds


def report_limits(tic: Path, folder: Path, options: argparse.Namespace) -> bool:
    sys.path.append(str(ROOT / "tests/limits"))
    from excesses import EXCESSES  # type: ignore[import-not-found]

    print_row("Excess", "Cost", "Exit status")
    holds = True
    for name in options.names or EXCESSES:
        cost = measure(tic, EXCESSES[name].write(folder), options.targets, options.patience)
        is_prompt = cost.seconds <= MAX_REFUSAL_SECONDS and cost.megabytes <= MAX_REFUSAL_MEGABYTES
        holds &= print_row(name, cost, cost.status, holds=is_prompt and cost.status == 1)
    return holds


def main() -> None:
    reports = {"growth": report_growth, "limits": report_limits}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("promise", nargs="?", choices=reports, help="default: both")
    parser.add_argument("names", nargs="*", help="only these rows")
    parser.add_argument("--targets", default="cpu,vulkan,opengl,cuda", metavar="LIST")
    parser.add_argument("--size", type=int, default=400, help="of the smaller program, roughly in lines")
    parser.add_argument("--patience", type=int, default=60, metavar="SECONDS", help="of CPU time for a build")
    add_build_option(parser)
    options = parser.parse_args()
    (tic,) = find_or_build(options.build, "tic")
    with tempfile.TemporaryDirectory() as folder:
        results = [
            report(tic, Path(folder), options)
            for name, report in reports.items()
            if options.promise in (None, name)
        ]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
