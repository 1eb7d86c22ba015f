"""Running out of checkpoint storage is an error that names the flag, and the flag cures it."""

import re
import unittest

from harness import TARGETS, run
from support import DATA, BundleTest

# A call that fits 1 MiB, one that does not, the comment on its line, and the cause.
CASES = (
    ("time_steps(4)", "time_steps(40)", "time steps", "a loop has too many steps"),
    ("overwrites(40)", "overwrites(900)", "overwrites", "overwrites too many values"),
    (
        "large_array(zeros(8), zeros(8))",
        "large_array(zeros(300000), zeros(300000))",
        "large array",
        "too large",
    ),
)


class SmallBudget(BundleTest):
    source, flags = "storage.tk", ("--checkpoint-memory", "1")

    def test_what_fits_is_right(self):
        for target in TARGETS:
            for call, *_ in CASES:
                with self.subTest(call, target=target):
                    self.assertAlmostEqual(float(self.steps(target, "--call", call).stdout), 0.25, places=4)

    def test_what_does_not_fit_is_an_error_at_its_line(self):
        for target in TARGETS:
            for _, call, comment, cause in CASES:
                with self.subTest(call, target=target):
                    result = self.steps(target, "--call", call, status=1)
                    self.assertRegex(result.stderr, f"{self.position(comment)}.*storage ran out: .*{cause}")
                    self.assertIn("larger --checkpoint-memory (now 1 MiB)", result.stderr)
                    self.assertEqual(result.stdout, "")


class LargerBudget(BundleTest):
    source, flags = "storage.tk", ("--checkpoint-memory", "8")

    def test_the_same_calls_now_fit(self):
        for target in TARGETS:
            for _, call, *_ in CASES:
                with self.subTest(call, target=target):
                    self.assertAlmostEqual(float(self.steps(target, "--call", call).stdout), 0.25, places=4)


class AtBuildTime(unittest.TestCase):
    def check(self, *flags, status=0):
        source = DATA / "storage.tk"
        return run("tic", "check", source, "--target", "cpu", "-DCELLS=1048576", *flags, status=status).stderr

    def test_a_budget_below_the_least_is_refused_with_one_that_builds(self):
        errors = self.check("--checkpoint-memory", "4", status=1)
        found = re.search(
            r"storage.tk:\d+:\d+: error: this needs at least (\d+) MiB.*--checkpoint-memory", errors
        )
        self.assertTrue(found, errors)
        self.check("--checkpoint-memory", found[1])
        self.check("--checkpoint-memory", int(found[1]) - 1, status=1)

    def test_remarks_give_sizes_within_the_budget(self):
        remarks = self.check("--checkpoint-memory", "40", "--remarks")
        sizes = [int(size) for size in re.findall(r"this has (\d+) MiB of checkpoint storage", remarks)]
        self.assertEqual(len(sizes), len(CASES), remarks)
        self.assertLessEqual(max(sizes), 40)

    def test_the_budget_must_be_a_positive_number(self):
        for value in ("0", "-1", "much"):
            self.assertIn("--checkpoint-memory", self.check("--checkpoint-memory", value, status=2))
