"""Runs the suites on the targets that CI has no time or tools for.

Downloads go to $TIC_DRIVERS, or build/drivers.
"""

import argparse
import os
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase

import direct3d
import portable_c
import sdl3
from files import suite_files
from harness import ROOT

PORTS = {"c": portable_c, "sdl3": sdl3, "direct3d": direct3d}


def report(job):
    name, checks = job
    results, began = [], time.monotonic()
    for label, verdict in checks():
        word = "FAIL" if verdict.failed else "pass" if verdict.passed else "skipped"
        line = f"{word:8}{label:7}{name:36}{verdict.passed} of {verdict.passed + verdict.failed}"
        line += f" in {time.monotonic() - began:.1f} s"
        line += f"; {verdict.skipped} skipped: {verdict.reason}" if verdict.skipped else ""
        print(f"{line}\n{textwrap.indent(verdict.output, ' ' * 10)}".rstrip() + "\n", end="", flush=True)
        results.append((label, verdict))
        began = time.monotonic()
    return results


def main():
    parser = argparse.ArgumentParser(prog="scripts/test-ports", description=__doc__)
    parser.add_argument("port", choices=PORTS)
    parser.add_argument("--only", default="*", metavar="LIST", help="patterns such as language/floats,engine")
    parser.add_argument("--no-build", action="store_true", help="use the programs in build/ as they are")
    arguments = parser.parse_args()
    if not arguments.no_build:
        subprocess.run(
            [ROOT / "scripts/build", "tic", "tic-run", "tic_runtime_shared"], check=True, stdout=sys.stderr
        )
    # A port gives pairs of a name and a function, which yields pairs of a label and a verdict.
    with (
        PORTS[arguments.port].jobs(suite_files()) as jobs,
        ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool,
    ):
        chosen = [job for job in jobs if any(fnmatchcase(job[0], each) for each in arguments.only.split(","))]
        results = [result for of_job in pool.map(report, chosen) for result in of_job]
    for label in dict.fromkeys(label for label, _ in results):
        own = [verdict for other, verdict in results if other == label]
        counts = (sum(getattr(verdict, key) for verdict in own) for key in ("passed", "failed", "skipped"))
        print("{}: {} passed, {} failed, {} skipped".format(label, *counts))
    return any(verdict.passed for _, verdict in results) and not any(verdict.failed for _, verdict in results)


sys.exit(0 if main() else 1)
