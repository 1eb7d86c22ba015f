"""The campaign must notice a wrong result, and shrink the program to what causes it."""

import argparse
import contextlib
import io
import tempfile
import unittest
from pathlib import Path

from campaign import Campaign
from generator.marks import plain
from generator.program import KERNELS, generate
from generator.settings import given_settings
from runners import INTERPRETER, Outcome
from shrink import shrink


class Machinery(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_a_seed_always_gives_the_same_program(self):
        self.assertEqual(generate(7), generate(7))
        self.assertNotEqual(generate(7).marked, generate(8).marked)

    def test_programs_run_with_other_values_than_their_defaults(self):
        source = self.folder / "settings.tk"
        programs = (generate(seed, kernels=5) for seed in range(20))
        program = next(each for each in programs if "grid_a{s_" in each.marked)
        source.write_text(text := plain(program.marked))
        given = INTERPRETER(source, program.calls)
        self.assertTrue(given_settings(text))
        self.assertEqual(given.fault, "")
        source.write_text(text.replace("// given", "//"))
        self.assertNotEqual(INTERPRETER(source, program.calls), given)

    def test_a_wrong_result_is_reported_and_kept(self):
        def one_wrong(source, calls):
            *right, last = INTERPRETER(source, calls).lines
            return Outcome((*right, str(int(last) ^ 1)))

        options = argparse.Namespace(
            folder=self.folder,
            only=["wrong"],
            each=None,
            stop=False,
            no_shrink=True,
            groups=False,
            exact=False,
            kernels=KERNELS,
        )
        campaign = Campaign(options, self.folder)
        campaign.runners["wrong"] = one_wrong
        with contextlib.redirect_stdout(io.StringIO()):
            record = campaign.run(1)
            self.assertEqual(campaign.summarise([record]), 1)
        self.assertEqual(record["passed"], ["native"])
        self.assertRegex(
            record["failed"]["wrong"], rf"wrong result: call \d+, {generate(1).calls[-1].kernel}"
        )
        self.assertIn("wrong result", (self.folder / "seed1.tk").read_text())

    def test_shrinking_keeps_the_cause_in_a_program_that_runs(self):
        source, programs = self.folder / "small.tk", (generate(seed, kernels=7) for seed in range(1, 20))
        program = next(each for each in programs if "} else {" in plain(each.marked))

        def has_cause(candidate):
            source.write_text(plain(candidate.marked))
            return "} else {" in source.read_text() and not INTERPRETER(source, candidate.calls).fault

        self.assertTrue(has_cause(program))
        small = shrink(program, has_cause)
        self.assertTrue(has_cause(small))
        self.assertLess(len(plain(small.marked)), len(plain(program.marked)) / 5)
