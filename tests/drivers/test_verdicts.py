"""How scripts/test-drivers counts, and that it knows a driver from another."""

import unittest

from drivers import CURRENT_MESA, Driver
from verdicts import judge

NAMES = ["test_a", "test_b"]
REFUSED = (
    "  FAIL  2 tests could not start\n'x' cannot run on 'd': the device lacks the capability 'float64'; use"
)


def counts(*arguments):
    verdict = judge(NAMES, *arguments)
    return verdict.passed, verdict.failed, verdict.skipped


class Verdicts(unittest.TestCase):
    def test_a_pass_needs_its_line(self):
        self.assertEqual(counts(0, "  pass  test_a\n  pass  test_b\n"), (2, 0, 0))
        self.assertEqual(counts(0, "2 passed, 0 failed\n"), (0, 2, 0))
        self.assertEqual(counts(-11, "  pass  test_a\n"), (1, 1, 0))
        self.assertEqual(counts(-11, "  pass  test_a\n  pass  test_b\n"), (2, 1, 0))

    def test_only_a_refusal_by_name_is_skipped(self):
        self.assertEqual(counts(1, REFUSED), (0, 0, 2))
        self.assertEqual(counts(1, "  FAIL  2 tests could not start\nthe device was lost\n"), (0, 2, 0))
        self.assertEqual(counts(1, f"  FAIL  test_a\n{REFUSED}"), (0, 2, 0))
        self.assertEqual(counts(0, "  pass  test_a\n  pass  test_b\n", 3), (2, 0, 3))

    def test_a_test_that_the_device_cannot_run_is_skipped_alone(self):
        skip = "  skip  {0}\nkernel '{0}' cannot run on 'd': the device lacks the capability 'float64'; use\n"
        self.assertEqual(counts(0, "  pass  test_a\n" + skip.format("test_b")), (1, 0, 1))
        self.assertEqual(counts(1, "  FAIL  test_a\n" + skip.format("test_b")), (0, 1, 1))
        self.assertEqual(counts(1, skip.format("test_a") + skip.format("test_b")), (0, 0, 2))
        self.assertEqual(counts(0, "  pass  test_a\n  skip  test_b\n"), (1, 1, 0))

    def test_another_driver_than_the_intended_one_is_an_error(self):
        with self.assertRaisesRegex(LookupError, "not the driver in use"):
            Driver("angle", "gles", "^ANGLE", {}).identify()
        self.assertNotRegex("llvmpipe (LLVM 15.0.6, 256 bits); llvmpipe Mesa 22.3.6", CURRENT_MESA)
