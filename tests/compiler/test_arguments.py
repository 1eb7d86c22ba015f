"""Kernels that take arguments give the expected results on every target.

python3 -m unittest test_arguments
"""

import itertools
import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TARGETS, build, run


class Arguments(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.bundle = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        build(ROOT / "testdata/arguments/kernels.tk", cls.bundle)

    def expect(self, result, call, *before):
        for target in TARGETS:
            with self.subTest(call, target=target):
                output = run("tic-run", self.bundle, "--target", target, *before, "--call", call).stdout
                self.assertEqual(float(output), result)

    def test_a_division_stays_behind_its_test_for_zero(self):
        self.expect(1, "divides_unless_zero([1, 2, 3], 0)")
        self.expect(2 + 142 + 6, "divides_unless_zero([1, 2, 3], 7)")

    def test_the_host_does_not_run_an_endless_loop_that_the_device_skips(self):
        self.expect(0, "strides_if_enabled(4, 0)")
        self.expect(3, "strides_if_enabled(5, 2)", "--set", "enabled=1")

    def test_loops_without_exits_compile(self):
        self.expect(4, "may_never_end(false)")

    def test_the_host_computes_counts_with_loops_and_bit_operations(self):
        self.expect(sum(range(7 + 3)), "counts_levels(100)")
        manifest = json.loads((self.bundle / "manifest.json").read_text())
        position = [kernel["name"] for kernel in manifest["kernels"]].index("counts_levels")
        self.assertFalse(manifest["targets"]["vulkan"]["kernels"][position]["reads_back"])

    def test_arguments_beyond_the_push_constants(self):
        values = list(range(40))
        self.expect(sum(value * (value + 1) for value in values), f"sums_a_wide_argument({{{values}}})")

    def test_each_launch_has_its_own_wide_argument(self):
        rest, shades = f"{json.dumps([True] * 34)}, {[0] * 33}", (1, 1, 3, 1)
        calls = [
            part for shade in shades for part in ("--call", f"looks_up(500, {{{[shade] * 35}, {rest}}})")
        ]
        totals = [str(500 * shade) for shade in shades]
        for target in TARGETS:
            self.assertEqual(run("tic-run", self.bundle, "--target", target, *calls).stdout.split(), totals)

    def test_arrays_swap_in_a_loop(self):
        cells = [[[10 * row + column, -column - 5] for column in range(3)] for row in range(2)]
        self.expect(2 * -6, f"ping_pongs({cells}, zeros(2, 3), 1)")
        self.expect(4 * 10, f"ping_pongs({cells}, zeros(2, 3), 2)")

    def kernel_on_vulkan(self, name):
        """Its plan's steps, and the code of its tasks."""
        manifest = json.loads((self.bundle / "manifest.json").read_text())
        section = manifest["targets"]["vulkan"]
        position = [kernel["name"] for kernel in manifest["kernels"]].index(name)
        files = [self.bundle / task["code"] for task in section["tasks"] if task["kernel"] == name]
        code = [subprocess.check_output(["spirv-dis", file], text=True) for file in files]
        return section["kernels"][position]["plan"], code

    def test_a_large_argument_is_indexed_in_place(self):
        shades, offsets = [7 * k for k in range(35)], [(k - 9) << 33 for k in range(33)]
        is_lit = [k % 3 != 1 for k in range(34)]
        total = sum(shades[i % 35] + offsets[i % 33] for i in range(500) if is_lit[i % 34])
        self.expect(total, f"looks_up(500, {{{shades}, {json.dumps(is_lit)}, {offsets}}})")
        values = list(range(40))
        total = sum((1000 if k == 5 else k) * (k + 1) for k in values)
        self.expect(total, f"changes_a_wide_argument({{{values}}}, 5)")

    def test_copies_of_a_large_argument(self):
        first, second = list(range(300)), [k * k % 97 for k in range(300)]
        mixed = second[:100] + first[100:]
        total = sum((first[i] - 2 * second[299 - i] + second[i] + mixed[i]) * i for i in range(300))
        self.expect(total, f"passes_on_copies({{{first}, {second}}})")

    def test_what_is_not_pushed_arrives_as_one_block_ahead_of_the_plan(self):
        scales = [
            [[scale * (row == column) for column in range(4)] for row in range(4)] for scale in (2, 3, 5)
        ]
        total = sum(30 * (i + trip + 3) for i in range(3) for trip in range(4))
        self.expect(total, f"transforms({scales[0]}, {scales[1]}, {scales[2]}, 4)")
        for name in ("looks_up", "transforms"):
            plan, _ = self.kernel_on_vulkan(name)
            start = list(itertools.takewhile(lambda step: "task" not in json.dumps(step), plan))
            uploads = [step for step in start if step["op"] == "upload"]
            self.assertEqual(len(uploads), json.dumps(plan).count('"upload"'))
            self.assertGreater(len(uploads), 10)
            for before, after in itertools.pairwise(uploads):
                self.assertEqual(after["offset"], before["offset"] + before["size"])

    def test_a_scatter_into_an_array_of_any_size(self):
        # The second fills a group's table, and the third does not fit it.
        for rows, columns in ((3, 5), (2, 256), (3, 171)):
            total = sum(columns - 1 - i * i % columns + i for i in range(1001))
            self.expect(total, f"bins_squares(zeros({rows}, {columns}), 1001)")
        _, code = self.kernel_on_vulkan("bins_squares")
        self.assertEqual(sum("OpAtomicIAdd" in each and "OpControlBarrier" in each for each in code), 1)

    def test_few_long_rows_and_many_short_ones(self):
        # One invocation could not make the trips of the first on Mesa.
        for rows, columns in ((3, 100_003), (65, 1024), (4097, 3), (0, 2000)):
            sums = [sum((row + column) % 7 for column in range(columns)) for row in range(rows)]
            self.expect(
                sum(each * (row % 3 + 1) for row, each in enumerate(sums)), f"sums_rows({rows}, {columns})"
            )

    def test_a_light_loop_on_either_side_of_the_length_for_batches(self):
        for count in (700, 2**19 + 641):
            total = sum((i - 5) * (i | 1) for i in range(count)) % 2**32
            self.expect(total, f"updates_each_once(zeros({count}), -5, {count - 5})")
        for rows, columns in ((7, 33), (1027, 515)):
            total = sum((i - 5 + j) * (i | 1) for i in range(rows) for j in range(columns)) % 2**32
            self.expect(total, f"updates_each_cell_once(zeros({rows}, {columns}), -5)")
