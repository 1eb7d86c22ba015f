"""The interpreter's imitation of a GPU's driver must catch what each protecting pass prevents."""

import re
import unittest

from harness import ROOT, run

LANGUAGE = ROOT / "testdata/language"


def failures(source, target, *flags, status):
    flags = ("--target", target, "--test", "--liberties", *flags)
    return set(re.findall(r"FAIL  test_(\w+)", run("tic-interpret", source, *flags, status=status).stdout))


class Liberties(unittest.TestCase):
    def check_needs(self, name, source, target, expected):
        self.assertLessEqual(expected, failures(LANGUAGE / source, target, "--without", name, status=1))

    def test_division_and_square_root_need_correcting(self):
        expected = {"any_operands", "constant_operands", "whole_numbers"}
        for source in ("quotients.tk", "quotients_double.tk"):
            self.check_needs("ensure_correct_rounding", source, "vulkan", expected)

    def test_nan_and_the_sign_of_zero_need_protecting(self):
        expected = {"extremes", "signs", "constants_from_loops"}
        self.check_needs("protect_special_floats", "special_floats.tk", "vulkan", expected)

    def test_exact_arithmetic_needs_no_precise(self):
        expected = {"elementary_functions", "a_compensated_sum"}
        self.check_needs("pin_float_order", "special_floats.tk", "gles", expected)
        for source in ("special_floats.tk", "quotients.tk"):
            self.assertEqual(failures(LANGUAGE / source, "gles", status=0), set())
        self.assertEqual(failures(LANGUAGE / "math_elementary.tk", "gles", "--fast-math", status=0), set())

    def test_a_float_is_computed_in_one_place(self):
        # Most of these quotients come out below 1 in a task.
        calls = [f"root({a}, {a})" for a in (41, 47, 55, 61)]
        calls += ["count(41, 41)", "set(0.1, 0.3)", "rounded_product_less_itself()"]
        flags = ("--target", "vulkan", "--liberties", "--fast-math", *(f"--call={call}" for call in calls))
        results = run("tic-interpret", "one_home.tk", *flags).stdout.split()
        self.assertEqual(list(map(float, results)), [0, 0, 0, 0, 100, 0])
