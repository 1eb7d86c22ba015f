"""Cross-builds the runtime and the C example, and runs them and the language suite under Wine or qemu-user.

PYTHONPATH=../compiler run.py [x86_64-windows] [aarch64-linux]
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import BIN, MPM, MPM_HASH, build, flags_for, platform_files, require

HERE = Path(__file__).resolve().parent
EMULATORS = {"x86_64-windows": ["wine"], "aarch64-linux": ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]}
WINE = {"WINEPREFIX": str(BIN.parent / "platforms/wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}


def test(platform):
    folder = BIN.parent / "platforms" / platform
    options = [
        f"--toolchain={HERE / platform}.cmake",
        f"-DTIC_HOST_COMPILER={BIN / 'tic'}",
        "-DCMAKE_BUILD_TYPE=Release",
    ]
    subprocess.run(["cmake", "-S", HERE / "project", "-B", folder, "-G", "Ninja", *options], check=True)
    subprocess.run(["cmake", "--build", folder], check=True)

    def emulate(program, cwd=None):
        path = f"{folder / program}{'.exe' * platform.endswith('windows')}"
        # A file and not a pipe, which Wine's server would keep open for seconds.
        with tempfile.TemporaryFile("w+") as output:
            status = subprocess.call(
                [*EMULATORS[platform], path], cwd=cwd, env=os.environ | WINE, stdout=output
            )
            output.seek(0)
            return status, output.read()

    def run_file(source):
        with tempfile.TemporaryDirectory() as scratch:
            build(source, Path(scratch, "bundle é"), "--triple", platform, *flags_for(source), targets="cpu")
            status, output = emulate("run_tests", scratch)
        require(status == 0 and output, f"{source.name} on {platform} ended with {status}\n{output}")
        counts = re.findall(r"^passed on (\S+): (\d+)$", output, re.MULTILINE)
        return Counter({variant: int(count) for variant, count in counts})

    example = emulate("c_program/heat")
    require(example == (0, "total heat 1500, centre 3.96\n"), f"the C example gave {example}")
    with tempfile.TemporaryDirectory() as scratch:
        build(MPM, Path(scratch, "mpm.tic"), "--triple", platform, "--exact", targets="cpu")
        found = emulate("hash_mpm", scratch)
    require(found == (0, f"{MPM_HASH}\n"), f"the MPM's hash on {platform} is {found}")
    print(f"{platform}: the MPM's hash is right", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = sum(pool.map(run_file, platform_files()), Counter())
    return (
        f"{platform}: the C example and "
        + ", ".join(f"{count} tests on {variant}" for variant, count in passed.items())
        + " passed"
    )


require(set(sys.argv[1:]) <= set(EMULATORS), __doc__)
print(*[test(platform) for platform in sys.argv[1:] or EMULATORS], sep="\n")
