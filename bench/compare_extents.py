"""Times workloads on the CPU against themselves, with settings for their extents or arrays for their fields.

Fails if one gives another checksum, or takes over 1.25 times as long as its workload.
"""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from programs import BENCH, Failure, add_build_option, attempt, find_or_build, positive
from settings_source import with_settings
from tables import table, verdict
from workload_sets import STANDARD, Workload

GOAL = 1.25
TIME_LIMIT_MS = "40"


def forms_of(workload: Workload, folder: Path) -> dict[str, Workload]:
    """The workload itself comes first."""
    forms = {"constants": workload}
    if "Setting<" in (text := with_settings(workload.source.read_text())):
        forms["settings"] = replace(workload, source=folder / workload.source.name)
        forms["settings"].source.write_text(text)
    if (source := BENCH / "spellings/arrays" / workload.source.name).exists():
        forms["arrays"] = replace(workload, source=source)
    return forms


def ratios_of(workload: Workload, options: argparse.Namespace, tic: Path, timer: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        forms = forms_of(workload, Path(folder))
        for name, form in forms.items():
            flags = ["--target", "cpu", "--fast-math", "-I", str(workload.source.parent)]
            attempt(tic, "build", form.source, *flags, "-o", Path(folder, f"{name}.tic"))

        def time(name: str) -> float:
            arguments = ["cpu", options.variant, TIME_LIMIT_MS, *forms[name].timer_arguments()]
            return forms[name].checked_time(
                attempt(timer, "--threads", "1", Path(folder, f"{name}.tic"), *arguments)
            )

        rounds = [{name: time(name) for name in forms} for _ in range(options.rounds)]
    best = {name: min(each[name] for each in rounds) for name in forms}
    own = best.pop("constants")
    return {f"{workload.name}, {name}": milliseconds / own for name, milliseconds in best.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare_extents", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(STANDARD)}")
    parser.add_argument("--rounds", type=positive, default=5, metavar="N", help="default: %(default)s")
    parser.add_argument("--variant", default="", help="the CPU variant (default: the best)")
    add_build_option(parser)
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(STANDARD):
        parser.error(f"there is no workload '{min(unknown)}'")
    tic, timer = find_or_build(options.build, "tic", "tic-time-bundle")
    ratios: dict[str, float] = {}
    for name in options.workloads or STANDARD:
        ratios |= ratios_of(STANDARD[name], options, tic, timer)
    rows = [[name, f"{ratio:.2f}x", verdict(ratio <= GOAL)] for name, ratio in ratios.items()]
    print(table([["Program", "Of its workload", f"At most {GOAL}x"], *rows]))
    sys.exit(0 if all(ratio <= GOAL for ratio in ratios.values()) else 1)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
