"""ad::check_gradient must notice a wrong gradient, and say where it is."""

from harness import TARGETS, run
from support import BundleTest


class CheckGradient(BundleTest):
    source = "rules.tk"

    def test_a_right_rule_passes(self):
        for target in TARGETS:
            self.steps(target, "--call", "check_rule(1, 0.01)")

    def test_a_wrong_rule_is_reported_with_its_element_and_both_slopes(self):
        for target in TARGETS:
            errors = self.steps(target, "--call", "check_rule(1.25, 0.01)", status=1).stderr
            self.assertIn(self.position("the check"), errors)
            self.assertRegex(errors, r"float 1 of element 2 is 5, but finite differences give (4|3\.99)")

    def test_the_tolerance_decides(self):
        self.steps("cpu", "--call", "check_rule(1.03, 0.01)", status=1)
        self.steps("cpu", "--call", "check_rule(1.03, 0.05)")

    def test_a_rule_that_gives_nan_fails(self):
        self.assertIn("is nan", self.steps("cpu", "--call", "check_rule(nan, 0.01)", status=1).stderr)

    def test_a_misplaced_stop_fails_its_test(self):
        output = run("tic-run", "test", self.bundle, "--target", "cpu", status=1).stdout
        self.assertIn("FAIL  test_a_misplaced_stop", output)
