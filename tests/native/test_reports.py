"""What a native program prints and how it fails.

PYTHONPATH=../compiler python3 -m unittest test_reports
"""

import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, run
from host import CLANG, build_natively, compiler_command

SOURCE = ROOT / "testdata/native/reports.tk"
SEED = 2**40 + 5


class Reports(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program = Path(cls.enterClassContext(tempfile.TemporaryDirectory()), "reports")
        build_natively(
            SOURCE, cls.program, CLANG, f"-DSEED={SEED}", "-Wall", "-Wextra", "-Wpedantic", "-Werror"
        )

    def test_printed_values_and_random_numbers_are_tics(self):
        for kernel in ("print_values", "print_draws"):
            expected = run(
                "tic", "run", SOURCE, "--target", "cpu", "--seed", SEED, "--call", f"{kernel}()"
            ).stdout
            self.assertTrue(expected)
            self.assertEqual(subprocess.check_output([self.program, kernel, kernel], text=True), 2 * expected)

    def test_a_failure_stops_the_program_with_a_message(self):
        for kernel, message in {
            "fail_check": r"reports.tk:\d+: check failed: found \(0, 0\)",
            "fail_assertion": r"reports.tk:\d+: assertion failed",
            "index_before_origin": r"index \(-2, 0\) is out of bounds for shape \(4, 6\)",
            "index_past_texture": r"index \(0, 3\) is out of bounds for shape \(2, 3\)",
            "index_past_node": r"index \(4, 0\) is out of bounds",
            "index_past_list": r"index \(1\) is past the end of its list",
            "fill_pool": "a pool is full at its capacity of 2",
        }.items():
            with self.subTest(kernel):
                result = subprocess.run([self.program, kernel], capture_output=True, text=True)
                self.assertEqual(result.returncode, -signal.SIGABRT)
                self.assertRegex(result.stderr, message)

    def test_a_host_program(self):
        program = self.program.with_name("host")
        subprocess.run([*compiler_command(CLANG), SOURCE.with_name("host.cpp"), "-o", program], check=True)
        self.assertEqual(
            subprocess.check_output([program], text=True).splitlines(),
            [
                "line: 1560 [10, 20, 30, 400, 500, 600]",
                "caught: index (1) is out of bounds for shape (1)",
                "line: 100",
                "line: 0",
            ],
        )


class Settings(unittest.TestCase):
    def test_a_bad_value_is_an_error_that_names_the_setting(self):
        program = Path(self.enterContext(tempfile.TemporaryDirectory()), "settings")
        names = ("count", "blocks", "level", "pool.size")
        settings = [f'{name}=value_of("{name}")' for name in names]
        warnings = ("-Wall", "-Wextra", "-Werror")
        build_natively(SOURCE.with_name("settings.tk"), program, CLANG, *warnings, settings=settings)

        def start(changes):
            values = {"count": "3", "blocks": "0", "level": "200", "pool.size": "2"} | changes
            return subprocess.run([program, "show"], env=values, capture_output=True, text=True)

        self.assertEqual(start({}).stdout, "(3, 6) 0 200\n")
        for name, value, message in (
            ("count", "-1", "is negative, with the settings count = -1"),
            ("blocks", "-2", "is negative, with the settings .*blocks = -2"),
            ("blocks", "1000000000", "more than 2147483647, with the settings .*blocks = 1000000000"),
            ("count", "1000000000", "out of memory, with the settings count = 1000000000"),
            ("level", "256", "the setting 'level' cannot hold the value"),
            ("level", "-1", "the setting 'level' cannot hold the value"),
            ("pool.size", "5", "the setting 'pool.size' is in a struct with fields"),
        ):
            with self.subTest(name, value=value):
                result = start({name: value})
                self.assertEqual(result.returncode, -signal.SIGABRT)
                self.assertRegex(result.stderr, message)
