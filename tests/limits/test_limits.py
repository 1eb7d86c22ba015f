"""What the compiler does past its limits and well inside them. bench/compile_cost measures the price."""

import sys
import tempfile
import unittest
from pathlib import Path

from excesses import EXCESSES, HEADER, doubling_calls, kernel
from harness import ROOT, run

sys.path.append(str(ROOT / "bench"))
import growing_programs


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = self.folder / "source.tk"


class Refusals(InFolder):
    def test_each_excess_is_an_error_at_a_line_of_the_source(self):
        for name, excess in EXCESSES.items():
            with self.subTest(name):
                bundle = self.folder / "out"
                result = run(
                    "tic",
                    "build",
                    excess.write(self.folder),
                    "--target",
                    excess.targets,
                    "-o",
                    bundle,
                    status=1,
                )
                first = next(line[:400] for line in result.stderr.splitlines() if "error: " in line[:400])
                self.assertRegex(first, r"(excess\.tk|included\.h):\d+:\d+: (fatal )?error: ")
                self.assertIn(excess.message, first)
                self.assertFalse(bundle.exists())


class Within(InFolder):
    def result_of(self, body):
        self.source.write_text(HEADER + kernel(body))
        return int(run("tic", "run", self.source, "--target", "cpu", "--call", "run(3)").stdout)

    def test_a_long_expression(self):
        self.assertEqual(self.result_of("a = a" + " + a" * 4000 + ";"), 3 * 4001)

    def test_deep_parentheses(self):
        self.assertEqual(self.result_of("a = " + "(1 + " * 1000 + "a" + ")" * 1000 + ";"), 1003)

    def test_a_long_chain_of_branches(self):
        chain = "".join(f"if (a == {k}) a = f[a] + {7 * k}; else " for k in range(500, 0, -1))
        self.assertEqual(self.result_of(chain + ";"), 21)

    def test_a_tree_of_calls_that_doubles_at_each_level(self):
        self.source.write_text(HEADER + doubling_calls(20, "return a + f[0] + 1;") + kernel("a = g20(a);"))
        self.assertEqual(
            run("tic", "run", self.source, "--target", "cpu", "--call", "run(3)").stdout, "1048579\n"
        )

    def test_many_statements_and_a_long_list(self):
        table = f"constexpr int t[] = {{{', '.join(map(str, range(20_000)))}}};"
        self.assertEqual(self.result_of(table + "a += 2;" * 10_000 + "a = t[a - 10000];"), 10_003)


class ManyIterations(InFolder):
    def test_a_gpu_runs_each_of_more_than_2_to_the_31(self):
        body = """for (auto [row, column] : ndrange(65536, 32769))
                    if (column > 32766 && row % a == 0) f[0] += row;
                  a = f[0];"""
        self.source.write_text(HEADER + kernel(body))
        for target in ("vulkan", "opengl"):
            result = run("tic", "run", self.source, "--target", target, "--call", "run(3)")
            self.assertEqual(int(result.stdout), 2 * sum(range(0, 65536, 3)))


class LongKernels(InFolder):
    """These are compiled in cheaper ways than short ones, which must not change what they compute."""

    CHECK = """
[[tic::kernel]] void fill() { for (int i : a) a[i] = float(i % 7) / 8; }
[[tic::kernel]] u32 digest() {
  u32 total = 0;
  for (int i : range(100)) total += (b[i] == b[i] ? bit_cast<u32>(b[i]) : 1) * (2 * i + 1);
  return total;
}
"""

    def test_values_masks_and_locals_cross_the_cuts(self):
        self.compare_with_the_interpreter(750, ["--target", "cpu"], ["--target", "cpu", "-O0"])

    def test_cuda_code_too_large_for_llvms_costly_passes(self):
        self.compare_with_the_interpreter(5000, ["--target", "cuda"])

    def compare_with_the_interpreter(self, length, *configurations):
        self.source.write_text(growing_programs.HEADER + growing_programs.mixed(length) + self.CHECK)
        calls = ["--call", "fill()", "--call", "run(100)", "--call", "digest()"]
        expected = run("tic-interpret", self.source, *calls).stdout
        for flags in configurations:
            self.assertEqual(run("tic", "run", self.source, *flags, *calls).stdout, expected)
