"""One bundle differentiates at any settings, and a budget means for them what it means for constants."""

import unittest

from harness import QUICK_MESA, TARGETS, run
from support import DATA, BundleTest


def given(**settings: float) -> list[str]:
    return [part for name, value in settings.items() for part in ("--setting", f"{name}={value}")]


class OtherValues(BundleTest):
    source = "../settings.tk"

    def test_each_kernel_passes(self) -> None:
        for target in TARGETS:
            for values in (given(count=1, rows=1, steps=1), given(count=77, rows=5, steps=70, rate=2.5)):
                with self.subTest(values, target=target):
                    result = run("tic-run", "test", self.bundle, "--target", target, *values, env=QUICK_MESA)
                    self.assertRegex(result.stdout, r"(?m)^[1-9]\d* passed, 0 failed$")


class StatedBudget(BundleTest):
    source, flags = "storage.tk", ("-DSETTING", "--checkpoint-memory", "1")

    def test_fewer_cells_allow_more_steps(self) -> None:
        for target in TARGETS:
            with self.subTest(target=target):
                errors = self.steps(target, "--call", "time_steps(40)", status=1).stderr
                self.assertIn("a loop has too many steps", errors)
                result = self.steps(target, *given(cells=4096), "--call", "time_steps(40)")
                self.assertAlmostEqual(float(result.stdout), 0.25, places=4)

    def test_a_setting_beyond_the_budget_is_refused(self) -> None:
        errors = self.steps("cpu", *given(cells=1 << 20), "--call", "time_steps(1)", status=1).stderr
        self.assertRegex(errors, r"needs more than 1 MiB.*--checkpoint-memory")
        self.assertIn("cells", errors)


class DefaultBudget(BundleTest):
    source, flags = "storage.tk", ("-DSETTING", "-DCELLS=8")

    def test_a_large_field_still_gets_enough_copies(self) -> None:
        result = self.steps("cpu", *given(cells=1 << 23), "--call", "time_steps(9)")
        self.assertAlmostEqual(float(result.stdout), 0.25, places=4)


class AtBuildTime(unittest.TestCase):
    def test_defaults_beyond_the_budget_stop_the_build(self) -> None:
        flags = ("-DSETTING", "-DCELLS=1048576", "--checkpoint-memory", "4")
        errors = run("tic", "check", DATA / "storage.tk", "--target", "cpu", *flags, status=1).stderr
        self.assertRegex(errors, r"storage.tk:\d+:\d+: error: with the default settings, this needs at least")
