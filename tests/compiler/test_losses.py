"""A launch that would lose iterations or items fails at the line, on every target.

python3 -m unittest test_losses
"""

import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TARGETS, build, run

SOURCE = ROOT / "testdata/losses/losses.tk"


class Losses(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.bundle = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "bundle"
        build(SOURCE, cls.bundle)

    def gives(self, call, value):
        result = run("tic-run", self.bundle, "--target", ",".join(TARGETS), "--call", call)
        self.assertEqual(result.stdout.split(), [str(value)] * len(TARGETS), call)

    def fails(self, call, message, place=None):
        place = place or f" {call.split('(')[0]}("
        line = next(n for n, text in enumerate(SOURCE.read_text().splitlines(), 1) if place in text)
        for target in TARGETS:
            result = run("tic-run", self.bundle, "--target", target, "--call", call, status=1)
            self.assertIn(f"losses.tk:{line}: {message}", result.stderr)

    def test_a_bound_that_does_not_fit(self):
        for kernel, bound in (
            ("unsigned_end", 2**31),
            ("signed_end", 2**32 + 5),
            ("same_type_again", 2**31),
            ("from", -(2**32)),
            ("up_to", 2**64 - 1),
            ("axis", 2**32 + 1),
            ("enumerator", 2**32),
        ):
            self.fails(f"{kernel}({bound})", f"the loop's bound {bound} does not fit an int")
        self.fails("nested(4294967295)", "the loop's bound 4294967295", "trips += count")

    def test_wide_bounds_that_fit_or_leave_the_loop_empty(self):
        for call, trips in (
            ("unsigned_end(7)", 7),
            (f"signed_end({5 - 2**32})", 0),
            ("from(-4)", 7),
            (f"from({2**32})", 0),
            ("up_to(3)", 5),
            ("axis(3)", 6),
            ("enumerator(3)", 3),
            ("nested(3)", 12),
        ):
            self.gives(call, trips)

    def test_a_float_sum_of_doubles_does_not_drift(self):
        source = SOURCE.with_name("double_terms.tk")
        result = run("tic", "run", source, "--target", ",".join(TARGETS), "--call", "tenths(300000)")
        self.assertEqual(result.stdout.split(), ["30000"] * len(TARGETS))

    def test_an_unused_append_to_a_full_list(self):
        full = "a list of 'items' is full at 16 items"
        helpers = {"wrapped": " push(", "in_a_struct": " spawn(", "as_a_flag": " fits("}
        for kernel in ("dropped", "cast_away", "unread", "serial", "carried", "in_an_array", *helpers):
            self.gives(f"{kernel}(16)", 16)
            self.fails(f"{kernel}(17)", full, helpers.get(kernel))
        self.gives("chosen(20)", 0)
        self.fails("chosen(21)", "a list of 'others' is full at 20 items")

    def test_a_program_that_looks_at_the_result_goes_on(self):
        for kernel in ("tested", "tested_outside", "tested_member", "tested_element"):
            self.gives(f"{kernel}(100)", 16)
        self.gives("counted(100)", 84)
        self.gives("returned(16)", -1)
