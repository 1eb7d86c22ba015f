"""Checks a benchmark's checksum after ten steps on the CPU. Software drivers are slow at a benchmark's size,
so Vulkan and OpenGL must match the CPU after two.

workload.py FILE.tk [FLAG]...
"""

import json
import sys
import tempfile
from pathlib import Path

from harness import build, require, run


def checksum(bundle, target, steps):
    calls = "--call", "init()", "--repeat", steps, "--call", "step()", "--call", "checksum()"
    return float(run("tic-run", bundle, "--target", target, *calls).stdout)


def compare(target, found, expected, tolerance):
    require(abs(found / expected - 1) <= tolerance, f"{target} gives {found}, not {expected}")


source = Path(sys.argv[1])
published = json.loads(source.with_name("checksums.json").read_text())[source.stem]
with tempfile.TemporaryDirectory() as bundle:
    build(source, bundle, *sys.argv[2:])
    compare("cpu", checksum(bundle, "cpu", 10), published, 1e-3)
    on_the_cpu = checksum(bundle, "cpu", 2)
    for target in ("vulkan", "opengl"):
        compare(target, checksum(bundle, target, 2), on_the_cpu, 2e-4)
