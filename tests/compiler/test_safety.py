"""Bad indices and races are reported by line, and spoil nothing.

python3 -m unittest test_safety
"""

import re
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TARGETS, build, run

FAILING, SAFETY = ROOT / "testdata/acceptance/failing", ROOT / "testdata/safety"
EXPECTATION = re.compile(r' *// (\w+\(.*\)) prints "(.*)" and fails: (.*)')


def expectations(source):
    """Each call, what it prints, and a pattern for its message."""
    waiting, found = [], []
    for number, text in enumerate(source.read_text().splitlines(), 1):
        if match := EXPECTATION.fullmatch(text):
            waiting.append(match.groups())
            continue
        for call, printed, message in waiting:
            found.append(
                (call, printed, re.escape(f"{source.name}:{number}: {message}\n").replace(r"\*", ".*"))
            )
        waiting.clear()
    assert len(found) == source.read_text().count('" and fails:') > 0
    return found


class WithBundle(unittest.TestCase):
    def setUp(self):
        self.bundle = Path(self.enterContext(tempfile.TemporaryDirectory())) / "bundle"

    def expect_all(self, source, *flags):
        for call, printed, pattern in expectations(source):
            with self.subTest(call=call, flags=flags):
                result = run("tic-run", self.bundle, *flags, "--call", call, status=1)
                self.assertRegex(result.stderr, pattern)
                self.assertEqual(result.stdout.strip(), printed)


class Bounds(WithBundle):
    def test_on_every_target(self):
        build(SAFETY / "bounds.tk", self.bundle)
        for target in TARGETS:
            self.expect_all(SAFETY / "bounds.tk", "--target", target)
        self.expect_all(SAFETY / "bounds.tk", "--target", "cpu", "--cpu-variant", "sse4.2")

    def test_in_groups_and_algorithms(self):
        build(SAFETY / "algorithms.tk", self.bundle)
        for target in TARGETS:
            self.expect_all(SAFETY / "algorithms.tk", "--target", target)

    def test_through_pointers(self):
        build(SAFETY / "pointers.tk", self.bundle)
        for target in TARGETS:
            self.expect_all(SAFETY / "pointers.tk", "--target", target)

    def test_with_other_flags(self):
        for flag in ("-O0", "--fast-math", "--debug"):
            build(SAFETY / "bounds.tk", self.bundle, flag, targets="cpu")
            self.expect_all(SAFETY / "bounds.tk", "--target", "cpu")

    def test_the_acceptance_cases(self):
        cases = {
            "fill(100)": r"10: index \d+ is out of bounds for 'a' of shape \(16\)",
            "poke(100000000)": r"12: index 100000000 is out of bounds for 'a' of shape \(16\)",
            "poke(-1)": r"12: index -1 is out of bounds for 'a' of shape \(16\)",
            "lookup(9)": r"14: index \([01], 9\) is out of bounds for 'table' of shape \(4, 4\)",
            "local(40)": r"19: index \d+ is out of bounds for 'history' of shape \(20\)",
        }
        # A run ends at a failure, so the sum is printed in the same launch.
        source = self.bundle.with_name("out_of_bounds.tk")
        shows_sum = 'print("{}", untouched());'
        kernels = [
            f"[[tic::kernel]] void case_{k}(int x) {{ {call.split('(')[0]}(x); {shows_sum} }}\n"
            for k, call in enumerate(cases)
        ]
        source.write_text((FAILING / source.name).read_text() + "".join(kernels))
        build(source, self.bundle)
        for target in TARGETS:
            for k, (call, message) in enumerate(cases.items()):
                for spelling, printed in ((call, ""), (f"case_{k}({call.split('(')[1]}", "0\n")):
                    result = run("tic-run", self.bundle, "--target", target, "--call", spelling, status=1)
                    self.assertRegex(result.stderr, f"out_of_bounds.tk:{message}")
                    self.assertEqual(result.stdout, printed)

    def remarked_lines(self, name, *flags):
        source = next(ROOT.glob(f"bench/workloads/**/{name}.tk"))
        remarks = build(source, self.bundle, "--remarks", *flags, targets="vulkan").stderr
        lines = source.read_text().splitlines()
        found = re.findall(rf"{name}\.tk:(\d+):\d+: remark: .*index is checked", remarks)
        return {lines[int(number) - 1].strip() for number in found}

    def test_remarks_show_the_checks_that_remain(self):
        for name in (
            "jacobi",
            "lbm",
            "matmul",
            "median",
            "array_particles",
            "redblack",
            "resize",
            "stencil3d",
        ):
            self.assertEqual(self.remarked_lines(name), set(), name)
        self.assertIn(
            "if (is_visible(spheres[i])) visible[atomic_add(count[], 1)] = i;", self.remarked_lines("cull")
        )
        self.assertEqual(self.remarked_lines("cull", "--unchecked"), set())

    def test_an_unchecked_bundle_says_so(self):
        for flags in ((), ("--unchecked",)):
            build(FAILING / "out_of_bounds.tk", self.bundle, *flags, targets="cpu")
            self.assertEqual("--unchecked" in run("tic", "inspect", self.bundle).stdout, bool(flags))
            self.assertEqual("out of bounds" in (self.bundle / "manifest.json").read_text(), not flags)


class Races(WithBundle):
    def test_in_groups(self):
        build(SAFETY / "group_races.tk", self.bundle, "--debug", targets="cpu")
        self.expect_all(SAFETY / "group_races.tk", "--target", "cpu")

    def test_the_checker_at_any_thread_count(self):
        build(SAFETY / "races.tk", self.bundle, "--debug")
        for threads in (1, 8):
            self.expect_all(SAFETY / "races.tk", "--target", "cpu", "--threads", threads)
        run("tic-run", self.bundle, "--target", "vulkan", "--call", "histogram()")

    def test_the_acceptance_cases(self):
        cases = [
            (12, "'+='"), (14, "atomic_max"), (16, "'+='"), (18, "second field"), (20, "serial"),
            (23, "steps in time"), (27, "atomic_add"), (31, "second field"),
        ]  # fmt: skip
        for case, (line, remedy) in enumerate(cases, 1):
            errors = run("tic", "check", FAILING / "races_refused.tk", f"-DCASE={case}", status=1).stderr
            self.assertRegex(errors, rf"races_refused\.tk:{line}:\d+: error: race: .*{re.escape(remedy)}")
