"""The gradient campaign must notice wrong derivatives."""

import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from gradients import judge
from smooth.comparison import REFERENCE
from smooth.program import generate

SEED = 3


class Smooth(unittest.TestCase):
    def judge(self, program):
        with tempfile.TemporaryDirectory() as folder:
            return judge(program, REFERENCE, Path(folder) / "program.tk")

    def judge_with_soft(self, value):
        """Gives the verdict if the program's own calls of `soft` give this value of `v`."""
        program = generate(SEED)
        head, rest = program.marked.split("\n", 1)
        text = f"{head}\nReal altered(Real v) {{ return {value}; }}\n{rest.replace('soft(', 'altered(')}"
        return self.judge(replace(program, marked=text))

    def test_a_seed_always_gives_the_same_program(self):
        self.assertEqual(generate(7), generate(7))
        self.assertNotEqual(generate(7).marked, generate(8).marked)

    def test_a_rule_that_is_off_by_a_ten_thousandth_fails(self):
        rule = "[](Real p, Real dp) {{ return {} * dp * (1 - p * p) / ((1 + p * p) * (1 + p * p)); }}"
        for factor, verdict in ((1, "passed"), (1.0001, "failed")):
            outcome = self.judge_with_soft(f"ad::custom(soft, {rule.format(factor)}, v)")
            self.assertEqual(outcome[0], verdict, outcome)

    def test_a_misplaced_stop_fails(self):
        self.assertRegex(self.judge_with_soft("v / (1 + v * ad::stop(v))")[1], "^wrong tangent")

    def test_a_fault_of_reverse_mode_alone_fails(self):
        program = generate(SEED)
        text = program.marked.replace("if (mode == reverse) {", "if (mode == reverse && input != 0) {")
        self.assertRegex(self.judge(replace(program, marked=text))[1], "^wrong gradient")

    def test_a_tape_that_loses_its_writes_fails(self):
        program = generate(SEED)
        text = program.marked.replace("ad::tape(", "ad::backward(")
        outcome = self.judge(replace(program, marked=text, reversal="tape"))
        self.assertRegex(outcome[1], "^wrong state after ad::tape")
