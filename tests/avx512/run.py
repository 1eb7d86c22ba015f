"""Runs the CPU's AVX-512 variant under an emulator.

run.py [FILE.tk]...

It runs the files' test_* kernels. With none, it takes the language suite, and compares the MPM's hash too.
"""

import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bochs
from harness import MPM, MPM_HASH, MPM_STEPS, build, flags_for, platform_files, require

DEVICE = "--target cpu --cpu-variant avx512"
THREADS = (1, 2, 7)


def compare_hash(folder, threads):
    build(MPM, folder / "files/mpm.tic", "--exact", targets="cpu")
    output = bochs.run_script(folder, f"tic-run mpm.tic {DEVICE} --threads {threads} {' '.join(MPM_STEPS)}")
    require(MPM_HASH in output, f"the recorded hash is {MPM_HASH}\n{output}")
    return f"the MPM's hash is right with --threads {threads}"


def run_tests(folder, sources):
    script = ""
    for source in sources:
        name = f"{source.parent.name}-{source.stem}.tic"
        build(source, folder / "files" / name, *flags_for(source), targets="cpu")
        script += f"echo {name}; tic-run test {name} {DEVICE} --threads 3\n"
    counts = re.findall(r"^(\d+) passed, 0 failed$", bochs.run_script(folder, script), re.MULTILINE)
    require(len(counts) == len(sources), f"{len(counts)} of {len(sources)} files passed")
    return f"{sum(map(int, counts))} tests of {len(sources)} files passed"


def in_new_folder(job):
    function, *arguments = job
    with tempfile.TemporaryDirectory() as name:
        Path(name, "files").mkdir()
        print(function(Path(name), *arguments), flush=True)


bochs.fetch()
sources = [Path(each).resolve() for each in sys.argv[1:]] or platform_files()
cores = len(os.sched_getaffinity(0))
shares = [(run_tests, sources[first::cores]) for first in range(min(cores, len(sources)))]
hashes = [] if sys.argv[1:] else [(compare_hash, threads) for threads in THREADS]
with ThreadPoolExecutor(cores) as pool:
    list(pool.map(in_new_folder, hashes + shares))
