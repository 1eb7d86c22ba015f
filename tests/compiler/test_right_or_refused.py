"""Each case of right_or_refused.tk passes, or fails with its line and cause, but never by its own check.

python3 -m unittest test_right_or_refused
"""

import re
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TARGETS, build, run

SOURCE = ROOT / "testdata/edges/right_or_refused.tk"
# Mesa before version 25 ends long loops early.
MESA_TARGETS = ("vulkan", "opengl")


class RightOrRefused(unittest.TestCase):
    def setUp(self):
        self.bundle = Path(self.enterContext(tempfile.TemporaryDirectory())) / "bundle"

    def assert_blames(self, case, output, cause):
        lines = SOURCE.read_text().splitlines()
        starts = [number for number, text in enumerate(lines, 1) if re.match("#(if|elif|endif)", text)]
        found = re.search(rf"right_or_refused\.tk:(\d+):.*{cause}", output)
        self.assertTrue(found, output)
        self.assertIn(int(found[1]), range(starts[case - 1], starts[case]), output)
        self.assertNotIn(", want", output)

    def test_long_loops_are_right_or_reported_as_cut(self):
        for case in (1, 2):
            build(SOURCE, self.bundle, f"-DCASE={case}")
            run("tic-run", "test", self.bundle, "--target", "cpu,cuda")
            for target in MESA_TARGETS:
                try:
                    run("tic-run", "test", self.bundle, "--target", target)
                except AssertionError as failure:
                    self.assert_blames(case, str(failure), "65,535")

    def test_a_computed_argument_and_a_result_have_gradients(self):
        for case in (3, 4):
            build(SOURCE, self.bundle, f"-DCASE={case}")
            run("tic-run", "test", self.bundle, "--target", ",".join(TARGETS))

    def test_custom_derivatives_that_would_be_wrong_are_refused(self):
        for case, cause in ((5, "not linear"), (6, "also writes")):
            self.assert_blames(case, run("tic", "check", SOURCE, f"-DCASE={case}", status=1).stderr, cause)

    def test_a_bound_that_an_int_cannot_hold_fails_the_launch(self):
        for case in (7, 8):
            build(SOURCE, self.bundle, f"-DCASE={case}")
            for target in TARGETS:
                result = run("tic-run", "test", self.bundle, "--target", target, status=1)
                self.assert_blames(case, result.stdout + result.stderr, "does not fit an int")
