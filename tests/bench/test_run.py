"""The judgements of bench/run. Nothing here installs a peer or depends on a time."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "bench"
sys.path.append(str(BENCH))

from speed_report import GOALS, Contender, Section, goal_row  # noqa: E402


class Goals(unittest.TestCase):
    def judge(self, taichi, quadrants, total=2):
        def contender(peer, times):
            return Contender(peer, "cpu", times={"a": [times[0]], "b": [times[1]]})

        times = {"tic": (1, 1), "taichi": taichi, "quadrants": quadrants}
        section = Section("", "cpu", True, [contender(*entry) for entry in times.items()])
        return " ".join(goal_row(GOALS["cpu"][1], section, ["a", "b"], total))

    def test_the_faster_peer_counts_in_each_workload(self):
        self.assertRegex(self.judge((2, 100), (100, 12.5)), r"5\.00x.* a 2\.00x.* holds$")

    def test_the_mean_and_the_worst_must_both_hold(self):
        self.assertIn("MISSED", self.judge((3, 3), (9, 9)))
        self.assertIn("MISSED", self.judge((0.9, 100), (9, 100)))

    def test_a_subset_says_so(self):
        self.assertIn("holds (2 of 7 workloads)", self.judge((5, 5), (5, 5), total=7))


class Peers(unittest.TestCase):
    def test_an_absent_peer_is_not_run_and_a_wrong_one_fails(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        wrong = folder / "wrong"
        wrong.write_text("#!/bin/sh\necho 5 1\n")
        wrong.chmod(0o755)
        tools = {"TIC_BENCH_TOOLS": folder, "WARP_PYTHON": folder / "absent", "TAICHI_PYTHON": wrong}
        options = ["mpm", "--quick", "--peers", "warp,taichi", "--rounds", "1", "--limit", "1", "-o", folder]
        command = [BENCH / "run", "--build", Path(os.environ["TIC_BIN"]).parent, *options]
        result = subprocess.run(command, env=os.environ | tools, capture_output=True, text=True)
        self.assertEqual(result.returncode, 1, result.stderr)
        tables = (folder / "tables.md").read_text()
        self.assertRegex(tables, r"\| tic \S+ --fast-math +\| +\d")
        self.assertIn("warp was not run", tables)
        self.assertIn("taichi FAILED in mpm: the checksum is 5.0", tables)
