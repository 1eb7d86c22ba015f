"""Runs the suite on SwiftShader, ANGLE and a current Mesa, and compiles it with AMD's compiler.

The drivers are unpacked into $TIC_DRIVERS, by default build/drivers.
"""

import argparse
import os
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

from drivers import NAMES, SYSTEM, fetch
from harness import MPM, MPM_HASH, MPM_STEPS, ROOT
from suite import BUILD, BuildError, kernels_of, list_files, tests_of
from verdicts import Verdict, expect, judge

PROGRAMS = ("tic", "tic-run", "tic-compile-shaders", "tic_runtime_tests", "tic_runtime_test_bundles")
# These repeat other groups' files with a flag, and run only if --only names them.
VARIATIONS = ("*-O0", "*-debug", "*-fast-math")
RUNTIME, SAME_BITS = "runtime/device", "exact/mpm_hash"


def matches(name, patterns):
    return any(fnmatchcase(part, pattern) for pattern in patterns for part in (name, *name.split("/")))


def check_file(file, driver):
    whole = file.whole_bundle()
    if driver.runs_nothing:
        return judge(
            [kernel["name"] for kernel in kernels_of(whole)], *driver.run("tic-compile-shaders", whole)
        )
    try:
        bundle = file.narrow_bundle("gles") if driver.target == "gles" else whole
    except BuildError as error:
        return judge(tests_of(whole), 1, str(error))
    tests = tests_of(bundle)
    outcome = driver.run("tic-run", "test", bundle, "--target", driver.target) if tests else (0, "")
    return judge(tests, *outcome, left_out=len(tests_of(whole)) - len(tests))


def check_runtime(driver):
    if driver.runs_nothing:
        return check_that_nothing_passes(driver)
    tags = "[device]" if driver.has_wide_types else "[device]~[64-bit]"
    program = BUILD / "tests/runtime/tic_runtime_tests"
    status, output = driver.run(program, tags, env={"TIC_TEST_TARGET": driver.target})
    return expect(status == 0 and "All tests passed" in output, output)


def check_same_bits(driver):
    status, output = driver.run("tic", "run", MPM, "--exact", "--target", driver.target, *MPM_STEPS)
    return expect(status == 0 and MPM_HASH in output, output)


def check_that_nothing_passes(driver):
    source = ROOT / "testdata/cli/tests.tk"
    tested, ran, examined = (
        driver.run("tic", *command, "--target", driver.target)
        for command in (("test", source), ("run", source, "--call", "test_first()"), ("doctor",))
    )
    is_noticed = (
        "0 passed, 3 failed" in tested[1] and "runs nothing" in ran[1] and "wrong result" in examined[1]
    )
    return expect(is_noticed, tested[1] + ran[1] + examined[1])


def report(name, driver, check):
    began = time.monotonic()
    try:
        verdict = check()
    except BuildError as error:
        verdict = Verdict(failed=1, output=str(error))
    word = "FAIL" if verdict.failed else "pass" if verdict.passed else "skipped"
    line = f"{word:8}{driver.label:19} {name:36}{verdict.passed} of {verdict.passed + verdict.failed}"
    line += f" in {time.monotonic() - began:.1f} s"
    line += f"; {verdict.skipped} skipped: {verdict.reason}" if verdict.skipped else ""
    print(f"{line}\n{textwrap.indent(verdict.output, ' ' * 10)}".rstrip() + "\n", end="", flush=True)
    return driver.label, verdict


def totals(verdicts):
    counts = (sum(getattr(verdict, key) for verdict in verdicts) for key in ("passed", "failed", "skipped"))
    return "{} passed, {} failed, {} skipped".format(*counts)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/test-drivers", description=__doc__)
    add = parser.add_argument
    add("--driver", action="append", choices=(*NAMES, SYSTEM), help="use only this one; may be repeated")
    add("--variants", action="store_true", help="run the files with each variant of their tasks forced")
    add("--only", action="append", metavar="LIST", help="groups, files or GROUP/FILE, as ctest names them")
    add(
        "--jobs",
        type=int,
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="default: one for each core",
    )
    add("--no-build", action="store_true", help="use the programs in build/ as they are")
    return parser, parser.parse_args()


def main():
    parser, arguments = parse_arguments()
    if not arguments.no_build:
        subprocess.run([ROOT / "scripts/build", *PROGRAMS], check=True, stdout=sys.stderr)
    files = list_files()
    patterns = [pattern for word in arguments.only or [] for pattern in word.split(",")]
    for pattern in patterns:
        if not any(matches(name, [pattern]) for name in (RUNTIME, SAME_BITS, *(file.name for file in files))):
            parser.error(f"no test matches '{pattern}'")
    named_groups = {pattern.split("/")[0] for pattern in patterns}
    files = [
        file
        for file in files
        if matches(file.name, patterns or ["*"])
        and (not matches(file.name, VARIATIONS) or matches(file.name.split("/")[0], named_groups))
    ]

    downloads = Path(os.environ.get("TIC_DRIVERS", BUILD / "drivers")).resolve()
    drivers = [each for name in dict.fromkeys(arguments.driver or NAMES) for each in fetch(name, downloads)]
    for driver in drivers:
        print(f"{driver.label}: {driver.identify()}", flush=True)
    if arguments.variants:
        drivers = [each for driver in drivers for each in driver.with_each_variant()]

    # One job for each file, so that no two build one bundle.
    def check_on_each_driver(file):
        suited = [each for each in drivers if each.target == "vulkan" or "opengl" in file.targets]
        return [report(file.name, each, lambda each=each: check_file(file, each)) for each in suited]

    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = [result for of_file in pool.map(check_on_each_driver, files) for result in of_file]
        if not arguments.variants and matches(RUNTIME, patterns or ["*"]):
            results += pool.map(lambda each: report(RUNTIME, each, lambda: check_runtime(each)), drivers)
        if not arguments.variants and matches(SAME_BITS, patterns or ["*"]):
            running = [each for each in drivers if not each.runs_nothing]
            results += pool.map(lambda each: report(SAME_BITS, each, lambda: check_same_bits(each)), running)

    print()
    for driver in drivers:
        own = [verdict for label, verdict in results if label == driver.label]
        print(f"{driver.label}{' (compiled, not run)' * driver.runs_nothing}: {totals(own)}")
    verdicts = [verdict for _, verdict in results]
    print(totals(verdicts))
    return any(verdict.passed for verdict in verdicts) and not any(verdict.failed for verdict in verdicts)


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except (LookupError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
