"""Checks the jelly example's gradient against Taichi's and finite differences, and measures its time and
memory on the CPU. The exit status is 1 if a goal is missed."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from programs import BENCH, ROOT, add_build_option, find_or_build, positive, run
from tables import table, verdict
from taichi_jelly import LAUNCH, STEPS, STIFFNESS, jelly

PARAMETERS = {"launch x": (LAUNCH[0], 0.01), "launch y": (LAUNCH[1], 0.01), "stiffness": (STIFFNESS, 1.0)}
TIMED_MILLISECONDS = "1000"


def steps_on(runner: Path, bundle: Path, *steps: str) -> list[str]:
    return [str(runner), str(bundle), "--target", "cpu", "--call", "init()", *steps]


def finite_differences(runner: Path, bundle: Path) -> list[float]:
    slopes = []
    for moved, (_, step) in enumerate(PARAMETERS.values()):
        steps = []
        for offset in (step, -step):
            x, y, stiffness = (
                start + offset * (k == moved) for k, (start, _) in enumerate(PARAMETERS.values())
            )
            steps += [
                "--set",
                f"launch=[{x}, {y}]",
                "--set",
                f"stiffness={stiffness}",
                "--call",
                f"run({STEPS})",
            ]
        above, below = map(float, run(*steps_on(runner, bundle, *steps)).split())
        slopes.append((above - below) / (2 * step))
    return slopes


def resident_mebibytes(command: list[str]) -> float:
    """The process reports its own peak, since that of a child of this one would start from Taichi's."""
    with tempfile.NamedTemporaryFile("r") as report:
        subprocess.run(
            ["time", "--format=%M", f"--output={report.name}", *command],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        return int(report.read()) / 1024


def milliseconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare_gradients", description=__doc__)
    parser.add_argument("--rounds", type=positive, default=5)
    add_build_option(parser)
    arguments = parser.parse_args()
    tic, runner, timer = find_or_build(arguments.build, "tic", "tic-run", "tic-time-bundle")
    run(ROOT / "scripts/install-packages", "time")
    goals = []
    with tempfile.TemporaryDirectory() as folder:

        def build(name: str, source: Path, *flags: str) -> Path:
            run(tic, "build", source, "--target", "cpu", "--fast-math", "-o", Path(folder, name), *flags)
            return Path(folder, name)

        example = build("example", ROOT / "examples/jelly/jelly.tk")
        forward, both = build("forward", BENCH / "jelly.tk"), build("both", BENCH / "jelly.tk", "-DBACKWARD")
        taichi_forward, taichi_gradient = jelly()

        ours = json.loads(run(*steps_on(runner, example, "--call", f"gradient({STEPS})")))
        rows = [["By", "tic", "Taichi", "Finite differences", "Largest difference"]]
        for name, *slopes in zip(
            PARAMETERS, ours, taichi_gradient(), finite_differences(runner, example), strict=True
        ):
            difference = max(abs(slopes[0] / other - 1) for other in slopes[1:])
            rows.append([name, *(f"{slope:.5g}" for slope in slopes), f"{difference:.2%}"])
            goals.append((f"the gradient by {name} agrees within 1%", difference <= 0.01))
        print(table(rows), end="\n\n")

        contenders: dict[str, Callable[[], float]] = {
            "tic, forward": lambda: float(run(timer, forward, "cpu", "", TIMED_MILLISECONDS).split()[1]),
            "tic, forward and backward": lambda: float(
                run(timer, both, "cpu", "", TIMED_MILLISECONDS).split()[1]
            ),
            "Taichi, forward": lambda: milliseconds(taichi_forward),
            "Taichi, tape": lambda: milliseconds(taichi_gradient),
        }
        rounds = [[measure() for measure in contenders.values()] for _ in range(arguments.rounds)]
        rows = [["", "ms", "Half the range"]]
        for name, times in zip(contenders, zip(*rounds, strict=True), strict=True):
            rows.append([name, f"{statistics.median(times):.1f}", f"{(max(times) - min(times)) / 2:.1f}"])
        print(table(rows), end="\n\n")
        cost = statistics.median(each[1] / each[0] for each in rounds)
        lead = statistics.median(each[3] / each[1] for each in rounds)
        goals.append((f"the gradient costs {cost:.2f}x a forward run, and at most 5x", cost <= 5))
        goals.append((f"it is {lead:.1f}x as fast as Taichi's tape, and at least 2x", lead >= 2))

        without, short, long = (
            resident_mebibytes(steps_on(runner, example, "--call", call))
            for call in (f"run({STEPS})", f"gradient({STEPS})", f"gradient({10 * STEPS})")
        )
        short, long = short - without, long - without
        goals.append(
            (
                f"it touches {short:.1f} MiB more, and {long:.1f} MiB at 10x the steps: at most 4x",
                long <= 4 * short,
            )
        )
        fall = float(run(*steps_on(runner, example, "--call", "fit(24)")))
        goals.append((f"in 24 rounds the loss falls {fall:.0f}-fold, and at least 100-fold", fall >= 100))
    for goal, holds in goals:
        print(f"{verdict(holds):7}{goal}")
    sys.exit(0 if all(holds for _, holds in goals) else 1)


if __name__ == "__main__":
    main()
