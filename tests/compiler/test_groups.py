"""The barriers, sizes and dispatches of groups and of a sort.

python3 -m unittest test_groups
"""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, build, run


class Groups(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        source = ROOT / "testdata/shapes/groups.tk"
        cls.remarks = build(
            source, cls.folder, "--no-readback", "--remarks", targets="cpu,vulkan,cuda"
        ).stderr
        cls.targets = json.loads((cls.folder / "manifest.json").read_text())["targets"]

    def task(self, kernel, target="vulkan"):
        (task,) = (each for each in self.targets[target]["tasks"] if each["kernel"] == kernel)
        return task

    def text(self, task):
        return subprocess.check_output(["spirv-dis", self.folder / task["code"]], text=True)

    def test_only_a_meeting_of_invocations_takes_a_barrier(self):
        for kernel, barriers in (
            ("keeps_to_own_elements", 0),
            ("reverses", 1),
            ("passes_through_a_field", 1),
        ):
            code = self.text(self.task(kernel))
            self.assertEqual(code.count("OpControlBarrier"), barriers, kernel)
            self.assertEqual("Coherent" in code, kernel == "passes_through_a_field")

    def test_a_size_is_kept_where_every_device_has_it(self):
        self.assertEqual(self.task("reverses")["group_size"], 64)
        self.assertEqual(self.task("passes_through_a_field")["group_size"], 128)
        self.assertEqual(self.task("passes_through_a_field", "cuda")["group_size"], 512)

    def test_a_reduction_takes_subgroups_and_no_atomic(self):
        task = self.task("sums_rows")
        self.assertNotIn("OpAtomic", self.text(task))
        self.assertIn("OpGroupNonUniformFAdd", self.text(task["variants"][0]))

    def test_an_inner_loop_runs_in_lanes(self):
        self.assertRegex(self.remarks, r"groups.tk:37:.*vectorised across iterations")

    def test_a_million_keys_take_at_most_16_dispatches(self):
        profile = run("tic-run", self.folder, "--target", "vulkan", "--profile", "--call", "sorts()").stderr
        runs = re.findall(r"^ +(?:parallel loop|serial code) +\S+ +(\d+)", profile, re.MULTILINE)
        self.assertIn(sum(map(int, runs)), range(12, 17))
