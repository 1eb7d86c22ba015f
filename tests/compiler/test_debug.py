"""What bad indices and `assert` report, and what print writes, on every target.

python3 -m unittest test_debug
"""

import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TARGETS, build, run

SOURCE = ROOT / "testdata/debug/faults.tk"


class Debug(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.checked, cls.plain = folder / "checked", folder / "plain"
        build(SOURCE, cls.checked, "--debug")
        build(SOURCE, cls.plain)

    def results(self, bundle, call, status=0):
        return [run("tic-run", bundle, "--target", t, "--call", call, status=status) for t in TARGETS]

    def expect(self, good, bad, message, function=None):
        bundle = self.checked if message.startswith("assertion") else self.plain
        self.results(bundle, good)
        start = f" {function or bad.split('(')[0]}("
        line = next(n for n, text in enumerate(SOURCE.read_text().splitlines(), 1) if start in text)
        for result in self.results(bundle, bad, status=1):
            self.assertIn(f"faults.tk:{line}: {message}\n", result.stderr)

    def expect_bounds(self, good, bad, index, name, shape, function=None):
        self.expect(good, bad, f"index {index} is out of bounds for '{name}' of shape {shape}", function)

    def test_each_axis_of_a_field(self):
        self.expect_bounds("stores(3, 5)", "stores(0, 6)", "(0, 6)", "board", "(4, 6)")
        self.expect_bounds("stores(0, 0)", "stores(-1, 0)", "(-1, 0)", "board", "(4, 6)")
        self.expect_bounds("overruns(6)", "overruns(7)", "(0, 6)", "board", "(4, 6)")

    def test_a_field_keeps_its_name_in_a_function(self):
        self.expect_bounds("calls(3, 5)", "calls(4, 0)", "(4, 0)", "board", "(4, 6)", function="read")

    def test_a_field_with_an_origin(self):
        self.expect_bounds("placed(-2, -4)", "placed(2, 0)", "(2, 0)", "moved", "(4, 8) and origin (-2, -4)")

    def test_arrays(self):
        self.expect_bounds(
            "array(zeros(2, 3), 1, 2)", "array(zeros(2, 3), 0, 3)", "(0, 3)", "cells", "(2, 3)"
        )
        self.expect_bounds(
            "array(zeros(1, 1), 0, 0)", "array(zeros(0, 3), 0, 0)", "(0, 0)", "cells", "(0, 3)"
        )

    def test_textures_are_width_first(self):
        self.expect_bounds("texture(7, 2)", "texture(2, 7)", "(2, 7)", "canvas", "(8, 3)")
        self.expect_bounds(
            "parameter(blank(5, 2), 4)", "parameter(blank(5, 2), 5)", "(5, 0)", "mask", "(5, 2)"
        )

    def test_locals_and_tables(self):
        self.expect_bounds("local(1, 39)", "local(0, 40)", "(0, 40)", "rows", "(2, 40)")
        self.expect_bounds("table(2)", "table(3)", "3", "primes", "(3)")
        self.expect_bounds("vector(2)", "vector(3)", "3", "v", "(3)")
        self.expect_bounds("matrix(1, 1)", "matrix(0, 2)", "(0, 2)", "m", "(2, 2)")

    def test_a_bad_access_does_nothing_and_reads_zero(self):
        for result in self.results(self.plain, "shows_suppression(6)", status=1):
            self.assertEqual(result.stdout, "0 7 0\n")

    def test_assert(self):
        self.expect("asserts(2)", "asserts(3)", "assertion failed: x % 2 == 0")
        self.expect("explains(100)", "explains(42)", "assertion failed: i != x: i is 42")

    def test_assert_is_not_evaluated_without_debug(self):
        self.results(self.plain, "asserts(3)")
        for bundle, count in ((self.plain, "0\n"), (self.checked, "1\n")):
            self.assertEqual([r.stdout for r in self.results(bundle, "counts_evaluations()")], [count] * 4)

    def test_print_with_and_without_debug(self):
        for bundle in (self.plain, self.checked):
            for result in self.results(bundle, "prints(300)"):
                self.assertCountEqual(
                    result.stdout.splitlines(), [f"line {i} of (300, 0.5)" for i in range(300)]
                )

    def test_dropped_output_is_announced(self):
        for result in self.results(self.plain, "prints(70000)"):
            self.assertIn("dropped", result.stdout.splitlines()[-1])
