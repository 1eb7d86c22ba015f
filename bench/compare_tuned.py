"""Times tic's CPU code beside a tuned peer, and beside the same source as serial C++.

A speed is the other side's time over tic's, so above 1 tic is faster. Fails if a checksum is wrong or a goal
is missed.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import peer_commands
from peer_commands import Command
from programs import Failure, add_build_option, attempt, find_or_build, positive
from tables import table, verdict
from workload_sets import SETS, Workload

# The peers of these change the algorithm or the data structure.
OTHER_ALGORITHMS = ("bvh", "redblack", "resize")


@dataclass(frozen=True)
class Result:
    tic_ms: float
    of_tuned: float
    of_serial: float


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/compare_tuned", description=__doc__)
    names = [name for workloads in SETS.values() for name in workloads]
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(names)} (default: the whole set)")
    parser.add_argument(
        "--set", choices=[*SETS, "all"], help="default: standard, or the sets of the named workloads"
    )
    parser.add_argument("--variant", choices=peer_commands.VARIANTS, help="for all sides (default: the best)")
    for flag, default, unit, meaning in (
        ("--threads", 1, "N", "for tic and the tuned peer"),
        ("--rounds", 3, "N", "the best one counts"),
        ("--limit", 150, "MS", "for the timed steps of a run"),
    ):
        parser.add_argument(
            flag, type=positive, default=default, metavar=unit, help=f"{meaning} (default: {default})"
        )
    parser.add_argument("--strict", action="store_true", help="build tic's side without --fast-math")
    add_build_option(parser)
    options = parser.parse_args()

    if repeated := [name for name in names if names.count(name) > 1]:
        parser.error(f"two sets have a workload '{repeated[0]}', so its peer is ambiguous; rename one")
    options.set = options.set or ("all" if options.workloads else "standard")
    if unknown := set(options.workloads) - set(SETS.get(options.set, names)):
        place = "" if options.set == "all" else f" in the set '{options.set}'"
        parser.error(f"there is no workload '{min(unknown)}'{place}")
    if options.variant == "avx512" and not peer_commands.has_avx512():
        parser.error("this processor lacks AVX-512")
    options.variant = options.variant or ("avx512" if peer_commands.has_avx512() else "avx2")
    return options


def best_times(workload: Workload, sides: list[dict[str, Command]], rounds: int) -> list[float]:
    """Each side's least time over its builds, which take turns. A side needs one build that is right."""
    times: dict[str, list[float]] = {label: [] for builds in sides for label in builds}
    for round_ in range(rounds):
        turns = [(builds, label) for builds in sides for label in builds]
        for builds, label in reversed(turns) if round_ % 2 else turns:
            try:
                times[label].append(workload.checked_time(attempt(*builds[label])))
            except Failure as failure:
                del builds[label]
                if not builds:
                    raise Failure(f"{label}: {failure}") from None
                print(f"{workload.name}: leaving out {label}: {failure}", file=sys.stderr)
    return [min(min(times[label]) for label in builds) for builds in sides]


def measure(workload: Workload, options: argparse.Namespace, tic: Path, timer: Path) -> Result:
    limit, threads = str(options.limit), str(options.threads)
    # One thread stays unbound, as tic's does, so that it can move away from a busy core.
    openmp = ["env", f"OMP_NUM_THREADS={threads}", f"OMP_PROC_BIND={str(options.threads > 1).lower()}"]
    tuned = peer_commands.tuned_programs(workload.name, options.variant)
    serial = peer_commands.serial_program(workload, options.variant)
    with tempfile.TemporaryDirectory(suffix=".tic") as bundle:
        flags = [] if options.strict else ["--fast-math"]
        attempt(tic, "build", workload.source, "--target", "cpu", *flags, "-o", bundle)
        arguments = ["--threads", threads, bundle, "cpu", options.variant, limit, *workload.timer_arguments()]
        sides: list[dict[str, Command]] = [
            {"tic": [timer, *arguments]},
            {f"the peer for {build}": [*openmp, program, limit] for build, program in tuned.items()},
            {"serial C++": [serial, limit]},
        ]
        tic_ms, tuned_ms, serial_ms = best_times(workload, sides, options.rounds)
    return Result(tic_ms, tuned_ms / tic_ms, serial_ms / tic_ms)


def goals(set_name: str, results: dict[str, Result]) -> dict[str, bool]:
    mean_goal, serial_goal = (0.8, 0.95) if set_name == "standard" else (0.65, 0.9)
    mean = statistics.geometric_mean(result.of_tuned for result in results.values())
    judged = {f"of tuned, in the mean, at least {mean_goal}x": mean >= mean_goal}
    if set_name == "standard":
        judged[f"of tuned, for each, at least 0.5x (0.25x for {', '.join(OTHER_ALGORITHMS)})"] = all(
            result.of_tuned >= (0.25 if name in OTHER_ALGORITHMS else 0.5) for name, result in results.items()
        )
    judged[f"of serial, for each, at least {serial_goal}x"] = all(
        result.of_serial >= serial_goal for result in results.values()
    )
    return judged


def report(options: argparse.Namespace, sets: dict[str, dict[str, Result]]) -> bool:
    """Prints the table and the goals, and says whether all of them hold."""
    title = f"{options.variant}, {'strict' if options.strict else '--fast-math'}, threads: {options.threads}"
    rows = [[title, "tic ms", "Of tuned", "Of serial"]]
    verdicts = []
    for set_name, results in sets.items():
        speeds = {name: (result.of_tuned, result.of_serial) for name, result in results.items()}
        rows += [
            [name, f"{results[name].tic_ms:.3f}", *(f"{x:.2f}x" for x in speeds[name])] for name in speeds
        ]
        columns = list(zip(*speeds.values(), strict=True))
        for summary, sum_up in (("worst", min), ("geometric mean", statistics.geometric_mean)):
            rows.append([f"{set_name}: {summary}", "", *(f"{sum_up(column):.2f}x" for column in columns)])
        total = len(SETS[set_name])
        part = f" ({len(results)} of {total} workloads)" if len(results) < total else ""
        verdicts += [(f"{set_name}{part}: {goal}", holds) for goal, holds in goals(set_name, results).items()]
    print(table(rows), "", *(f"{goal}: {verdict(holds)}" for goal, holds in verdicts), sep="\n")
    return all(holds for _, holds in verdicts)


def main() -> None:
    options = parse_options()
    tic, timer = find_or_build(options.build, "tic", "tic-time-bundle")
    sets: dict[str, dict[str, Result]] = {}
    failures = []
    for set_name in SETS if options.set == "all" else [options.set]:
        for name, workload in SETS[set_name].items():
            if options.workloads and name not in options.workloads:
                continue
            print(f"timing {name}", file=sys.stderr)
            try:
                result = measure(workload, options, tic, timer)
                sets.setdefault(set_name, {})[name] = result
            except Failure as failure:
                failures.append(f"error: {name}: {failure}")
    holds = report(options, sets)
    sys.exit("\n".join(failures) or (0 if holds else 1))


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
