"""What a step of each workload costs a GPU, as far as its code shows: there may be no GPU to time it on.

python3 -m unittest test_gpu_shapes
"""

import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

from harness import ROOT, build, skip


class Shape(NamedTuple):
    dispatches: int  # in the plan's text, so those of a loop count once
    workgroup_barriers: int
    atomics: int


SHAPES = {
    "advect": Shape(2, 0, 0),
    "jacobi": Shape(2, 0, 0),
    "julia": Shape(1, 0, 0),
    "mpm": Shape(4, 0, 27),
    "nbody": Shape(3, 0, 0),
    "raymarch": Shape(1, 0, 0),
    "stream": Shape(3, 4, 0),
}
# A task that checks an index claims the fault record with one compare-and-swap.
REPORTS = {"mpm": 2}
# With this many, a multiprocessor's 65,536 registers still hold 1,024 threads.
MOST_REGISTERS = 64


@functools.cache
def bundle_of(name):
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    flags = ("--fast-math", "--enable", "float_atomics,subgroups")
    build(ROOT / f"bench/workloads/{name}.tk", folder, *flags, targets="vulkan,cuda")
    return folder


def step_of(name, target):
    """Gives the step's plan as text, and the task of each dispatch in it."""
    manifest = json.loads((bundle_of(name) / "manifest.json").read_text())
    section = manifest["targets"][target]
    plan = json.dumps(
        section["kernels"][[each["name"] for each in manifest["kernels"]].index("step")]["plan"]
    )
    return plan, [section["tasks"][int(number)] for number in re.findall(r'"task": (\d+)', plan)]


class Vulkan(unittest.TestCase):
    def test_every_workload_is_listed(self):
        self.assertEqual(set(SHAPES), {file.stem for file in ROOT.glob("bench/workloads/*.tk")})

    def test_dispatches_barriers_and_atomics(self):
        for name, expected in SHAPES.items():
            with self.subTest(name):
                plan, tasks = step_of(name, "vulkan")
                files = [bundle_of(name) / task["code"] for task in tasks]
                code = "".join(subprocess.check_output(["spirv-dis", file], text=True) for file in files)
                atomics = code.count("OpAtomic") - code.count("OpAtomicCompareExchange")
                self.assertEqual(Shape(len(tasks), code.count("OpControlBarrier"), atomics), expected)
                self.assertEqual(code.count("OpAtomicCompareExchange"), REPORTS.get(name, 0))
                self.assertNotIn("read_back", plan)


class Cuda(unittest.TestCase):
    def test_registers_and_spills(self):
        if not shutil.which("ptxas"):
            skip("the CUDA toolkit's ptxas is not on PATH")
        for name in SHAPES:
            (code,) = bundle_of(name).glob("cuda/*.ptx")
            entries = "--entry=" + ",".join(
                task["entry"] for task in step_of(name, "cuda")[1] if task["parallel"]
            )
            for architecture in ("sm_75", "sm_90"):
                with self.subTest(name, architecture=architecture):
                    command = ["ptxas", "--verbose", entries, "-arch", architecture, code, "-o", os.devnull]
                    report = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
                    registers = max(map(int, re.findall(r"Used (\d+) registers", report)))
                    self.assertLessEqual(registers, MOST_REGISTERS)
                    self.assertEqual(set(re.findall(r"(\d+) bytes (?:stack frame|spill)", report)), {"0"})
