"""Times builds of the MPM workload with --fast-math, and fails if one of two goals is missed.

A Vulkan build takes at most 8 times as long as Clang's syntax check of an empty file. A build for all four
targets takes less time than Taichi needs to compile its port for the CPU alone, with no cache.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import peer_commands
from programs import BENCH, Failure, add_build_option, attempt, find_or_build, positive
from tables import table, verdict

VULKAN, ALL_TARGETS = "tic, vulkan", "tic, all four targets"
CLANG, TAICHI = "clang++-22 -fsyntax-only, empty file", "Taichi, cpu"
MOST_RATIOS = {(VULKAN, CLANG): 8, (ALL_TARGETS, TAICHI): 1}


def seconds_of(*command: str | Path) -> float:
    began = time.perf_counter()
    attempt(*command)
    return time.perf_counter() - began


def list_timers(tic: Path, folder: Path) -> dict[str, Callable[[], float]]:
    def build(targets: str) -> float:
        bundle = Path(tempfile.mkdtemp(dir=folder), "mpm.tic")
        source = BENCH / "workloads/mpm.tk"
        return seconds_of(tic, "build", source, "--fast-math", "--target", targets, "-o", bundle)

    os.environ["TIC_CACHE_DIR"] = ""
    empty = folder / "empty.cpp"
    empty.touch()
    timers: dict[str, Callable[[], float]] = {
        VULKAN: lambda: build("vulkan"),
        CLANG: lambda: seconds_of("clang++-22", "-fsyntax-only", empty),
        ALL_TARGETS: lambda: build("cpu,vulkan,opengl,cuda"),
    }
    # Loads the programs from disk.
    timers[VULKAN]()
    timers[CLANG]()
    try:
        port = peer_commands.start("taichi")("mpm")
        timers[TAICHI] = lambda: float(attempt(*port, "compile"))
    except Failure as failure:
        print(f"Taichi was not run: {failure}\n")
    return timers


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compile_time", description=__doc__)
    parser.add_argument("--rounds", type=positive, default=7, metavar="N", help="default: %(default)s")
    add_build_option(parser)
    options = parser.parse_args()
    (tic,) = find_or_build(options.build, "tic")
    with tempfile.TemporaryDirectory() as folder:
        timers = list_timers(tic, Path(folder))
        rounds = [{name: timer() for name, timer in timers.items()} for _ in range(options.rounds)]
    times = {name: [each[name] for each in rounds] for name in timers}

    rows = [["Seconds", "Median", "Least", "Most"]]
    for name, values in times.items():
        rows.append([name, *(f"{pick(values):.3f}" for pick in (statistics.median, min, max))])
    goals, holds = [["Time of", "Over that of", "Ratio", "At most", "Result"]], True
    for (ours, theirs), most in MOST_RATIOS.items():
        if theirs not in times:
            goals.append([ours, theirs, "", f"{most}x", "not run"])
            continue
        ratio = statistics.median(times[ours]) / statistics.median(times[theirs])
        goals.append([ours, theirs, f"{ratio:.2f}x", f"{most}x", verdict(ratio <= most)])
        holds &= ratio <= most
    print(table(rows), table(goals), sep="\n\n")
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
