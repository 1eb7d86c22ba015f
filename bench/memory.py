"""Measures each workload on the CPU with --fast-math, at its own size and with ten times the elements.

Fails if one takes more from the allocator hook than 1.3 times its fields, 4 MB and its per-thread copies,
or if those copies pass their cap. Also shows how the time per element grows.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from programs import (
    BENCH,
    Failure,
    add_build_option,
    add_workloads_argument,
    attempt,
    find_or_build,
    positive,
)
from tables import table, verdict

FIELD_FACTOR, SLACK = 1.3, 4e6
COPIES_CAP = (64 << 20) + 4096  # with their locks
TIME_LIMIT_MS = "1000"
GROWTH = 10
# Constants that give ten times the elements, to within 0.2%. nbody's element is a pair of bodies, and a
# finer grid needs a shorter time step to stay stable.
LARGER = {
    "advect": {"n": "3240"},
    "jacobi": {"n": "3240"},
    "julia": {"width": "6480", "height": "3240"},
    "mpm": {"particles": "655360", "cells": "810", "dt": "3e-5f"},
    "nbody": {"bodies": "25920"},
    "raymarch": {"width": "2024", "height": "1138"},
    "stream": {"n": "10 << 24"},
}


class Memory(NamedTuple):
    fields: int
    allocated: int
    copies: int

    @property
    def limit(self) -> float:
        return FIELD_FACTOR * self.fields + SLACK + min(self.copies, COPIES_CAP)


def write_source(workload: str, constants: dict[str, str], path: Path) -> None:
    text = (BENCH / f"workloads/{workload}.tk").read_text()
    for name, value in constants.items():
        text, count = re.subn(
            rf"^(constexpr .*\b{name} = )[^,;]+", rf"\g<1>{value}", text, flags=re.MULTILINE
        )
        if count != 1:
            raise Failure(f"{workload}.tk does not have one constant named {name}")
    path.write_text(text)


def build_and_count(tic: Path, counter: Path, source: Path) -> Memory:
    bundle = source.with_suffix(".tic")
    flags: list[str | Path] = ["--target", "cpu", "--fast-math", "-I", BENCH / "workloads", "-o", bundle]
    # Only the IR tells the copies from the compiler's other storage.
    result = subprocess.run([tic, "build", source, *flags, "--print-ir"], capture_output=True, text=True)
    if result.returncode != 0:
        raise Failure(f"cannot build {source.name}: {result.stderr[-500:]}")
    sizes = re.findall(r'^field \d+ "" copies size (\d+)', result.stdout + result.stderr, re.MULTILINE)
    fields, allocated = map(int, attempt(counter, bundle).split())
    if allocated < fields:
        raise Failure(f"some fields of {source.name} did not come from the allocator hook")
    return Memory(fields, allocated, max(map(int, sizes), default=0))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/memory", description=__doc__)
    add_workloads_argument(parser)
    parser.add_argument("--rounds", type=positive, default=3, metavar="N", help="default: %(default)s")
    parser.add_argument("--no-times", action="store_true", help="measure only memory")
    add_build_option(parser)
    options = parser.parse_args()
    tic, counter, timer = find_or_build(options.build, "tic", "tic-count-memory", "tic-time-bundle")

    sizes = [["Megabytes", "Fields", "Allocated", "Of which copies", "Limit", "Result"]]
    growth = [["Workload", "Milliseconds a step", f"At {GROWTH}x the size", "Time per element"]]
    holds = True
    for workload in options.workloads:
        with tempfile.TemporaryDirectory() as folder:
            bundles = []
            for scale, constants in ((1, {}), (GROWTH, LARGER[workload])):
                source = Path(folder, f"{workload}_{scale}.tk")
                write_source(workload, constants, source)
                memory = build_and_count(tic, counter, source)
                bundles.append(source.with_suffix(".tic"))
                fits = memory.allocated <= memory.limit
                cells = (f"{size / 1e6:.2f}" for size in (*memory, memory.limit))
                sizes.append([f"{workload}, {scale}x", *cells, verdict(fits)])
                holds &= fits
            if options.no_times:
                continue
            rounds = [
                [float(attempt(timer, bundle, "cpu", "", TIME_LIMIT_MS).split()[1]) for bundle in bundles]
                for _ in range(options.rounds)
            ]
        small, large = map(statistics.median, zip(*rounds, strict=True))
        growth.append([workload, f"{small:.2f}", f"{large:.2f}", f"{large / small / GROWTH:.2f}x"])
    print(table(sizes), *([] if options.no_times else [table(growth)]), sep="\n\n")
    sys.exit(0 if holds else 1)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
