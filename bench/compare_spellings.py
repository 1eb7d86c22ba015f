"""Times jacobi and mpm on the CPU against themselves: with other spellings, and with sizes as settings.

Fails if one gives another checksum, or takes over 1.15 times as long as its workload.
"""

import argparse
import math
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from programs import BENCH, CHECKSUMS, Failure, add_build_option, attempt, find_or_build, positive
from settings_source import with_settings
from tables import table, verdict

GOAL = 1.15
TIME_LIMIT_MS = "40"
JACOBI = BENCH / "spellings/jacobi.tk"


class Variant(NamedTuple):
    workload: str
    name: str
    source: Path
    flags: tuple[str, ...] = ()


def jacobi_spellings() -> list[str]:
    return re.findall(r"^namespace (\w+)", JACOBI.read_text(), re.MULTILINE)


def write_mpm_with_settings(folder: Path) -> Path:
    path = folder / "mpm.tk"
    path.write_text(with_settings((BENCH / "workloads/mpm.tk").read_text()))
    return path


def variants(folder: Path) -> list[Variant]:
    """Each workload comes before its own variants."""
    found = [Variant("jacobi", "", BENCH / "workloads/jacobi.tk")]
    for name in jacobi_spellings():
        found.append(Variant("jacobi", name, JACOBI, (f"-DSPELLING={name}",)))
        found.append(Variant("jacobi", f"{name}, setting", JACOBI, (f"-DSPELLING={name}", "-DAS_SETTING")))
    return [
        *found,
        Variant("mpm", "", BENCH / "workloads/mpm.tk"),
        Variant("mpm", "settings", write_mpm_with_settings(folder)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare_spellings", description=__doc__)
    parser.add_argument("--rounds", type=positive, default=20, metavar="N", help="default: %(default)s")
    parser.add_argument("--variant", default="", help="the CPU variant (default: the best)")
    parser.add_argument("--strict", action="store_true", help="build without --fast-math")
    add_build_option(parser)
    options = parser.parse_args()
    tic, timer = find_or_build(options.build, "tic", "tic-time-bundle")
    flags = ["--target", "cpu", "-I", str(BENCH / "workloads"), *([] if options.strict else ["--fast-math"])]

    with tempfile.TemporaryDirectory() as folder:
        bundles = {each: Path(folder, f"{k}.tic") for k, each in enumerate(variants(Path(folder)))}
        for each, bundle in bundles.items():
            attempt(tic, "build", each.source, *flags, *each.flags, "-o", bundle)
        best = dict.fromkeys(bundles, math.inf)
        for _ in range(options.rounds):
            for each, bundle in bundles.items():
                checksum, time = map(
                    float, attempt(timer, bundle, "cpu", options.variant, TIME_LIMIT_MS).split()
                )
                if not math.isclose(checksum, CHECKSUMS[each.workload], rel_tol=1e-3):
                    raise Failure(f"{each.workload} {each.name} has the checksum {checksum}")
                best[each] = min(best[each], time)

    own = {each.workload: time for each, time in best.items() if not each.name}
    ratios = {each: time / own[each.workload] for each, time in best.items()}
    rows = [
        [f"{each.workload} {each.name}".strip(), f"{best[each]:.2f}", f"{ratio:.2f}x", verdict(ratio <= GOAL)]
        for each, ratio in ratios.items()
    ]
    print(table([["Program", "Milliseconds a step", "Of its workload", f"At most {GOAL}x"], *rows]))
    sys.exit(0 if max(ratios.values()) <= GOAL else 1)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
