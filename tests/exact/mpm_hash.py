"""Runs 2,000 substeps of the MPM example with --exact, and compares the state's hash with the recorded one.

mpm_hash.py cpu|c|vulkan|opengl|gles|cuda|interpreter...

`cpu` takes each variant at 1, 2 and 7 threads. The last two take a quarter of an hour each.
"""

import sys
import tempfile
from pathlib import Path

from harness import MPM, MPM_FRAMES, MPM_HASH, MPM_STEPS, build, cpu_variants, require, run


def hashes_on(target, bundle):
    if target == "interpreter":
        calls = ["init", *["advance"] * MPM_FRAMES, "tic::state_hash"]
        flags = ("--exact", "--target", "vulkan", "--liberties", "--max-steps", 10**14)
        yield (
            target,
            f"{int(run('tic-interpret', MPM, *flags, *(f'--call={each}' for each in calls)).stdout):016x}",
        )
        return
    build(MPM, bundle, "--exact", targets=target)
    threads = [
        ("--cpu-variant", variant, "--threads", count) for variant in cpu_variants() for count in (1, 2, 7)
    ]
    for flags in threads if target == "cpu" else [()]:
        yield (
            " ".join(map(str, (target, *flags))),
            run("tic-run", bundle, "--target", target, *flags, *MPM_STEPS).stdout.strip(),
        )


require(sys.argv[1:], __doc__)
with tempfile.TemporaryDirectory() as folder:
    for target in sys.argv[1:]:
        for device, found in hashes_on(target, Path(folder, "mpm.tic")):
            print(device, found, flush=True)
            require(found == MPM_HASH, f"the recorded hash is {MPM_HASH}")
