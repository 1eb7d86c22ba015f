"""The CPU's code keeps its shape however a program spells an idea, and whether its sizes are settings.

python3 -m unittest test_spellings
"""

import collections
import functools
import re
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, build, printed_modules, run

JACOBI = ROOT / "bench/spellings/jacobi.tk"
BORDERS = ROOT / "testdata/shapes/borders.tk"
SIZES = ROOT / "testdata/shapes/run_time_sizes.tk"


class Built:
    def __init__(self, source: Path, *flags: str) -> None:
        self.folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
        result = build(source, self.folder, "--print-ir=form_chunks", "--remarks", *flags, targets="cpu")
        self.source = source
        self.remarks: str = result.stderr
        self.ir: str = printed_modules(result.stdout)[0][1]

    def ops_of_step(self) -> collections.Counter[str]:
        (step,) = re.findall(r'^kernel \d+ "step".*?^}', self.ir, re.MULTILINE | re.DOTALL)
        return collections.Counter(re.findall(r"= ([a-z_]+)", step))

    def remarks_on(self, kernel: str) -> str:
        lines = self.source.read_text().splitlines()
        first = next(k for k, line in enumerate(lines) if f" {kernel}()" in line)
        numbers = range(first + 1, lines.index("}", first) + 1)
        found = re.findall(r"\.tk:(\d+):\d+: remark: (.*)", self.remarks)
        return "\n".join(text for line, text in found if int(line) in numbers)


built = functools.cache(Built)


class Jacobi(unittest.TestCase):
    def check_spellings(self, model: Built, *flags: str) -> None:
        self.assertIn("tiled in time", model.remarks)
        self.assertNotRegex(model.remarks, "gather:|scatter:")
        spellings = re.findall(r"^namespace (\w+)", JACOBI.read_text(), re.MULTILINE)
        self.assertGreater(len(spellings), 5)
        for name in spellings:
            with self.subTest(name):
                program = built(JACOBI, f"-DSPELLING={name}", *flags)
                self.assertEqual(program.ops_of_step(), model.ops_of_step())

    def test_each_spelling_has_the_workloads_instructions(self) -> None:
        self.check_spellings(built(ROOT / "bench/workloads/jacobi.tk"))

    def test_they_agree_with_the_size_as_a_setting_too(self) -> None:
        self.check_spellings(built(JACOBI, "-DSPELLING=min_and_max", "-DAS_SETTING"), "-DAS_SETTING")


class Borders(unittest.TestCase):
    PLAIN = "-DPLAIN"
    EXTREMES = "-DINSIDE=min(i, min(j, k)) > 0 && max(i, max(j, k)) < n - 1"
    OPPOSITE = "-DINSIDE=!(ivec3(i, j, k).min() < 1 || ivec3(i, j, k).max() >= n - 1)"

    def test_a_test_of_an_extreme_is_one_of_each_index(self) -> None:
        for spelling in (self.PLAIN, self.EXTREMES, self.OPPOSITE):
            with self.subTest(spelling):
                program = built(BORDERS, spelling)
                self.assertNotIn("checked at run time", program.remarks_on("step"))
                self.assertIn("split into borders", program.remarks_on("step"))
                run("tic-run", "test", program.folder, "--target", "cpu")

    def test_sparse_blocks_are_fetched_ahead(self) -> None:
        program = built(BORDERS, self.EXTREMES, "-DSPARSE")
        self.assertIn("prefetch", program.ir)
        run("tic-run", "test", program.folder, "--target", "cpu", "--cpu-variant", "all")


class RunTimeSizes(unittest.TestCase):
    def test_each_optimisation_applies(self) -> None:
        for kernel, remark in (
            ("test_time_tiles", "^tiled in time"),
            ("test_fusion", "^fused with"),
            ("test_private_copies", "its own copy"),
            ("test_lane_tiles", "square tiles"),
        ):
            with self.subTest(kernel):
                self.assertRegex(built(SIZES).remarks_on(kernel), f"(?m){remark}")

    def test_borders_that_wrap_and_mirror_do_not_gather(self) -> None:
        remarks = built(SIZES).remarks_on("test_borders_that_wrap_and_mirror")
        self.assertIn("vectorised across iterations", remarks)
        self.assertNotIn("gather:", remarks)

    def test_results_are_right_on_both_sides_of_each_limit(self) -> None:
        # The bins leave room for all private copies, for some, and for none.
        for rows, columns, bins in ((0, 5, 0), (600, 500, 1000), (37, 9, 400_000), (3, 90_001, 800_000)):
            for threads in (1, 5):
                with self.subTest(rows=rows, threads=threads):
                    values = (f"rows={rows}", f"columns={columns}", f"bins={bins}")
                    settings = [word for value in values for word in ("--setting", value)]
                    options = ("--target", "cpu", "--threads", threads, *settings)
                    result = run("tic-run", "test", built(SIZES).folder, *options)
                    self.assertIn("5 passed, 0 failed", result.stdout)
