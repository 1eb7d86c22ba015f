"""The serial side and the judgements of bench/compare_tuned. Nothing here depends on a time."""

import contextlib
import io
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))

import peer_commands  # noqa: E402
from compare_tuned import Result, best_times, goals  # noqa: E402
from programs import Failure, attempt  # noqa: E402
from workload_sets import STANDARD, Workload  # noqa: E402


class Serial(unittest.TestCase):
    def test_the_rewritten_source_gives_the_checksum(self):
        cache = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.object(peer_commands, "CACHE", cache))
        for name in ("array_particles", "stencil3d"):
            with self.subTest(name):
                # This variant's flags are -march=native, which any processor can run.
                program = peer_commands.serial_program(STANDARD[name], "avx512")
                STANDARD[name].checked_time(attempt(program, "1"))


class Builds(unittest.TestCase):
    def best(self, *outputs):
        builds = {output: ["echo", output] for output in outputs}
        with contextlib.redirect_stderr(io.StringIO()):
            return best_times(Workload("a", Path(), 100), [builds], rounds=2)

    def test_the_fastest_right_build_counts(self):
        self.assertEqual(self.best("100 3", "99 1", "nan 1", "100.05 2"), [2])

    def test_a_side_needs_a_right_build(self):
        self.assertRaisesRegex(Failure, "the checksum is 98", self.best, "99 1", "98 1")


class Goals(unittest.TestCase):
    def judge(self, set_name, **speeds):
        return list(goals(set_name, {name: Result(1, *pair) for name, pair in speeds.items()}).values())

    def test_a_peer_with_another_algorithm_has_a_lower_goal(self):
        self.assertEqual(self.judge("standard", bvh=(0.3, 1), fft=(3, 1)), [True, True, True])
        self.assertEqual(self.judge("standard", bvh=(3, 1), fft=(0.3, 1)), [True, False, True])

    def test_an_unseen_set_has_lower_goals(self):
        self.assertEqual(self.judge("standard", a=(0.7, 0.92)), [False, True, False])
        self.assertEqual(self.judge("unseen", a=(0.7, 0.92)), [True, True])
