"""The language's own tests, run in native mode.

PYTHONPATH=../compiler python3 -m unittest test_language
"""

import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, sets_of_settings
from host import CLANG, GCC, build_natively, compiler_command, parameterless_kernels

ZERO_WRITE = "C++ cannot see a write of zero, so it activates nothing"
DIVISION = "the processor traps on a division by zero, and on the lowest integer over -1"
NO_GRADIENTS = "asking for a gradient stops the program"
# These must fail, so that the list cannot outlive its reasons.
NOT_MODELLED = {
    "sparse_changes/test_writing_zero_activates": ZERO_WRITE,
    "sparse_layouts/test_binding_a_reference_and_adding_zero": ZERO_WRITE,
    "sparse_layouts/test_fill_and_inner_loops_keep_to_active_cells": ZERO_WRITE,
    "sparse_layouts/test_draws_differ_by_coordinate": ZERO_WRITE,
    "defined_behaviour/test_division_by_zero_gives_zero": DIVISION,
    "defined_behaviour/test_the_lowest_value_over_minus_one_wraps": DIVISION,
    "defined_behaviour/test_only_some_iterations_divide_by_zero": DIVISION,
    "loop_positions/test_host_bounds_follow_the_rules_that_tic_defines": DIVISION,
    "stencils/test_indices_that_wrap_at_a_run_time_size": DIVISION,
    "settings/test_gradients": NO_GRADIENTS,
    "settings/test_gradient_of_steps_in_place": NO_GRADIENTS,
}
GRADIENTS = "gradients"  # none of this file's tests is modelled


class NativeRun(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check_folder(self, name, compiler, *flags):
        program = self.folder / "program"
        sources = sorted(ROOT.glob(f"testdata/{name}/*.tk"))
        self.assertTrue(sources)
        for source, settings in [(each, pairs) for each in sources for pairs in sets_of_settings(each)]:
            with self.subTest(source.name, settings=settings):
                build_natively(source, program, compiler, "-w", "-DNDEBUG", *flags, settings=settings)
                tests = [kernel for kernel in parameterless_kernels(source) if kernel.startswith("test_")]
                self.assertTrue(tests)
                modelled = [test for test in tests if f"{source.stem}/{test}" not in NOT_MODELLED]
                if source.stem == GRADIENTS:
                    modelled = []
                else:
                    result = subprocess.run([program, *modelled], capture_output=True, text=True)
                    self.assertEqual(result.returncode, 0, result.stderr)
                for test in set(tests) - set(modelled):
                    self.assertLess(subprocess.run([program, test], capture_output=True).returncode, 0, test)


class WithClang(NativeRun):
    def test_the_language_and_acceptance_files(self):
        header, compiled = self.folder / "header.h", self.folder / "header.pch"
        header.write_text("#include <tic/lang.h>\n")
        options = ["-DNDEBUG", "-fpch-instantiate-templates", "-x", "c++-header", header, "-o", compiled]
        subprocess.run([*compiler_command(CLANG), *options], check=True)
        for name in ("acceptance", "language"):
            self.check_folder(name, CLANG, "-fuse-ld=lld", "-include-pch", compiled)


class WithGcc(NativeRun):
    def test_the_acceptance_files(self):
        self.check_folder("acceptance", GCC)
