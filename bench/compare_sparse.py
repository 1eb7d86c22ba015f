"""Times sparse layouts on the CPU, against dense ones and against the same layouts in Taichi.

Each time is the median step after ten untimed ones. Checksums must agree.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import taichi as ti
import taichi_sparse
from programs import BENCH, add_build_option, find_or_build, run

UNTIMED_STEPS, MOST_STEPS, TIME_LIMIT_MS = 10, 100, 5000


class Timing(NamedTuple):
    checksum: float
    step_ms: float
    mebibytes: float = math.nan


def time_taichi(workload: taichi_sparse.Workload) -> Timing:
    step, checksum = workload
    for _ in range(UNTIMED_STEPS):
        step()
    value = checksum()
    times: list[float] = []
    while len(times) < MOST_STEPS and sum(times) < TIME_LIMIT_MS:
        began = time.perf_counter()
        step()
        ti.sync()
        times.append(1000 * (time.perf_counter() - began))
    ti.reset()
    return Timing(value, statistics.median(times))


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare_sparse", description=__doc__)
    add_build_option(parser)
    tic, timer = find_or_build(parser.parse_args().build, "tic", "tic-time-bundle")

    def time_tic(name: str, *defines: str) -> Timing:
        with tempfile.TemporaryDirectory() as bundle:
            run(
                tic,
                "build",
                BENCH / "sparse" / name,
                "--target",
                "cpu",
                "-o",
                bundle,
                *(f"-D{each}" for each in defines),
            )
            buffers = json.loads(Path(bundle, "manifest.json").read_text())["targets"]["cpu"]["buffers"]
            checksum, step_ms = map(float, run(timer, bundle, "cpu", "", str(TIME_LIMIT_MS)).split())
            return Timing(checksum, step_ms, sum(buffers) / 2**20)

    def stencil(percent: int, *defines: str, side: int = 512) -> Timing:
        return time_tic("stencil.tk", f"PERCENT={percent}", f"SIDE={side}", *defines)

    few, full = stencil(2), stencil(100)
    # The two MPMs start from different random particles.
    rows = [
        ("stencil, 2% active", few, "dense", stencil(2, "DENSE"), 1e-9),
        ("stencil, all active", full, "dense", stencil(100, "DENSE"), 1e-9),
        ("stencil, 2% active", few, "8x the volume", stencil(2, side=1024), 1e-9),
        ("stencil, 2% active", few, "Taichi", time_taichi(taichi_sparse.stencil(2)), 1e-9),
        ("MPM", time_tic("mpm.tk"), "Taichi", time_taichi(taichi_sparse.mpm()), 0.02),
    ]
    print(f"{'':22}{'ms':>9}{'MiB':>8}   {'against':16}{'ms':>9}{'MiB':>8}{'its time / ours':>18}")
    for name, ours, other, theirs, tolerance in rows:
        print(
            f"{name:22}{ours.step_ms:9.2f}{ours.mebibytes:8.1f}   {other:16}{theirs.step_ms:9.2f}"
            f"{theirs.mebibytes:8.1f}{theirs.step_ms / ours.step_ms:18.2f}"
        )
        if not math.isclose(ours.checksum, theirs.checksum, rel_tol=tolerance):
            sys.exit(f"error: the checksums are {ours.checksum} and {theirs.checksum}")


if __name__ == "__main__":
    main()
