"""A fault in the compiler must be traced to its pass and kernel, and end the process with status 1."""

import os
import signal
import unittest

from harness import run

# The address sanitizer would take the deliberate crashes before tic's own handler does.
OWN_HANDLER = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":handle_segv=0"}


def errors_of(fault, status=1):
    return run("faulty_compiler", "kernels.tk", fault, status=status, env=OWN_HANDLER).stderr


class Faults(unittest.TestCase):
    def test_a_harmless_pass_is_not_blamed(self):
        self.assertEqual(errors_of("none", status=0), "")

    def test_the_first_pass_that_changes_a_result_is_named(self):
        self.assertIn("after sabotage, kernel 'second' returns 10 instead of 25", errors_of("wrong_value"))
        self.assertRegex(errors_of("long_loop"), "after sabotage, kernel 'second' stops: .* out of bounds")

    def test_a_broken_pass_is_named(self):
        causes = {
            "invalid_ir": "signature",
            "exception": "no such thing",
            "abort": "abort",
            "stack_overflow": "segmentation fault",
        }
        for fault, cause in causes.items():
            self.assertRegex(errors_of(fault), f"pass sabotage, kernel 'second': .*{cause}")

    def test_a_failure_inside_llvm_names_the_kernel(self):
        for fault in ("llvm_fatal", "llvm_error", "llvm_invalid"):
            self.assertRegex(errors_of(fault), "an emitter, kernel 'second': .*LLVM")

    def test_a_broken_emitter_is_named(self):
        for target, emitter in (("vulkan", "SPIR-V"), ("opengl", "shader text")):
            self.assertIn(
                f"the {emitter} emitter, kernel 'second': ", errors_of(f"{target}-widen_narrow_integers")
            )

    def test_a_crash_outside_the_compiler_is_not_called_its_fault(self):
        self.assertEqual(errors_of("outside", status=-signal.SIGABRT), "")
