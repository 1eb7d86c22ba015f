"""Times a workload's port to Taichi, Quadrants or Warp as harness.h times a C++ peer.

time_port.py PEER TARGET                        only starts the peer
time_port.py PEER TARGET WORKLOAD MILLISECONDS  prints the checksum and the milliseconds of a step
time_port.py PEER TARGET WORKLOAD compile       prints the seconds that compiling took
"""

import importlib
import os
import statistics
import sys
import time
from collections.abc import Callable

Action = Callable[[], object]
UNTIMED_STEPS, MOST_TIMED_STEPS = 10, 100


def start_taichi(peer: str, target: str) -> Action:
    # Quadrants has kept Taichi's API, so one source serves both.
    ti = sys.modules["taichi"] = importlib.import_module(peer)
    arch = getattr(ti, target)
    threads = len(os.sched_getaffinity(0))
    ti.init(
        arch=arch, enable_fallback=False, fast_math=True, offline_cache=False, cpu_max_num_threads=threads
    )
    # An environment variable can override the argument.
    if ti.lang.impl.current_cfg().arch != arch:
        sys.exit(f"{peer} did not start on {target}")
    return ti.sync


def start_warp(target: str) -> Action:
    import warp as wp

    wp.config.enable_backward = False
    wp.init()
    wp.set_device(target)
    return wp.synchronize


def seconds_of(*actions: Action) -> float:
    began = time.perf_counter()
    for action in actions:
        action()
    return time.perf_counter() - began


def measure(peer: str, target: str, workload: str = "", limit: str = "") -> str:
    wait = start_warp(target) if peer == "warp" else start_taichi(peer, target)
    if not workload:
        return ""
    port = importlib.import_module(f"{'warp' if peer == 'warp' else 'taichi'}_ports.{workload}")
    if limit == "compile":
        # The first calls compile and run, and the second only run.
        cold, warm = (seconds_of(port.init, port.step, wait) for _ in range(2))
        return f"{cold - warm:.4f}"

    seconds_of(port.init, *[port.step] * UNTIMED_STEPS, wait)
    checksum = port.checksum()
    times = [1e3 * seconds_of(port.step, wait)]
    while len(times) < MOST_TIMED_STEPS and sum(times) < float(limit):
        times.append(1e3 * seconds_of(port.step, wait))
    return f"{checksum:.9g} {statistics.median_high(times):.4f}"


if __name__ == "__main__":
    if len(sys.argv) not in (3, 5):
        sys.exit(__doc__)
    # The peers print banners, some from native code.
    with os.fdopen(os.dup(1), "w") as results:
        os.dup2(2, 1)
        print(measure(*sys.argv[1:]), file=results)
