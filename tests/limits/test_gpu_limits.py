"""What GPUs and their drivers cannot do: long loops, large locals, and plain loads of what others write."""

import functools
import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, QUICK_MESA, ROOT, build, run

SOURCES = Path(__file__).parent / "gpu"
SHADER_TARGETS = ("vulkan", "opengl")


@functools.cache
def bundle_of(source, *flags, targets="vulkan,opengl,cuda"):
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    build(SOURCES / source, folder, *flags, targets=targets)
    return folder


def manifest_of(bundle):
    return json.loads((bundle / "manifest.json").read_text())


def arguments_for(bundle, target, calls):
    return [bundle, "--target", target, *(part for call in calls for part in ("--call", call))]


def results_of(bundle, target, *calls):
    return run("tic-run", *arguments_for(bundle, target, calls), env=QUICK_MESA).stdout.split()


class LongLoops(unittest.TestCase):
    SUMS = (
        ("serial()", 100_000),
        ("second_of_three(10)", 100_020),
        ("nested()", 90_000),
        ("unsigned_bound()", 100_000),
        ("awaited()", 100_000),
        ("computed()", 100_000),
        ("backward()", 20_000),
    )

    def setUp(self):
        self.bundle = bundle_of("long_loops.tk", targets="vulkan,opengl")

    def test_a_loop_runs_to_its_end_or_fails_the_launch_at_its_line(self):
        lines = (SOURCES / "long_loops.tk").read_text().splitlines()
        for target in SHADER_TARGETS:
            for call, total in self.SUMS:
                with self.subTest(call, target=target):
                    command = [BIN / "tic-run", *arguments_for(self.bundle, target, ["start(100000)", call])]
                    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
                    if result.returncode == 0:
                        self.assertAlmostEqual(int(result.stdout), total, delta=20 * (call == "backward()"))
                        continue
                    self.assertEqual(result.returncode, 1)
                    named = re.search(r"long_loops\.tk:(\d+): the driver cut this loop short", result.stderr)
                    self.assertTrue(named, result.stderr)
                    self.assertTrue(lines[int(named[1]) - 1].endswith("// " + call.split("(")[0]), named[0])

    def test_loops_within_the_budget_pass(self):
        calls = "start(65000)", "serial()", "second_of_three(10)", "awaited()", "spread(140000)"
        for target in SHADER_TARGETS:
            with self.subTest(target):
                self.assertEqual(
                    results_of(self.bundle, target, *calls), ["65000", "65020", "65000", "80000"]
                )

    def test_counted_loops_have_no_test(self):
        for name in ("julia", "nbody", "raymarch", "stream"):
            with self.subTest(name):
                bundle = bundle_of(ROOT / f"bench/workloads/{name}.tk", "--fast-math", targets="vulkan")
                self.assertEqual(manifest_of(bundle)["messages"], [])


class Slices(unittest.TestCase):
    def test_every_index_comes_once(self):
        # The slices cut the first axis, the middle one, the last one, and none.
        boxes = "box(-2, 3, 100, 300)", "box(0, 2, 700, 100)", "box(0, 1, 2, 66000)", "box(0, 3, 0, 70000)"
        bundle = bundle_of("slices.tk", "--no-readback", targets="all")
        calls = *boxes, "under_a_condition(270000, 0)", "under_a_condition(270000, 1)", "halves()"
        expected = results_of(bundle, "cpu", *calls)
        self.assertEqual(expected[3:], ["0", "-1", "269999", "140000"])
        for target in SHADER_TARGETS:
            with self.subTest(target):
                self.assertEqual(results_of(bundle, target, *calls), expected)
        self.assertEqual(results_of(bundle, "cuda", "halves()"), expected[-1:])

    def test_an_empty_box_ends_at_once_however_long_its_other_axes(self):
        bundle, most = bundle_of("slices.tk", "--no-readback", targets="all"), 2**31 - 1
        calls = f"box(0, 0, {most}, {most})", f"box(0, {most}, 0, {most})", f"box(0, {most}, {most}, 0)"
        for target in (*SHADER_TARGETS, "cuda"):
            self.assertEqual(results_of(bundle, target, *calls), ["0"] * 3)


class Locals(unittest.TestCase):
    def test_they_hold_their_values(self):
        for target in (*SHADER_TARGETS, "cuda"):
            with self.subTest(target):
                smallest = ["--minimum-limits"] if target != "cuda" else []
                run("tic-run", "test", bundle_of("locals.tk"), "--target", target, *smallest, env=QUICK_MESA)

    def test_they_leave_bindings_for_settings_and_an_array(self):
        bundle, call = bundle_of("crowded_locals.tk"), ("--call", "mix([1, 2, 3])")
        result = run(
            "tic-run", "run", bundle, "--target", "vulkan", "--minimum-limits", *call, env=QUICK_MESA
        )
        self.assertEqual(result.stdout.split(), ["6"])

    def test_no_invocation_holds_them(self):
        bundle = bundle_of("locals.tk")
        self.assertNotIn(".local", (bundle / "cuda/kernels.ptx").read_text())
        for shader in bundle.glob("opengl/*.comp"):
            self.assertNotRegex(shader.read_text(), r"uint \w+\[\d{4,}\]")


class Tables(unittest.TestCase):
    def code_of(self, target, kernel):
        bundle = bundle_of("tables.tk", targets="vulkan,opengl,cuda,hlsl,msl")
        tasks = manifest_of(bundle)["targets"][target]["tasks"]
        (task,) = (each for each in tasks if each["kernel"] == kernel and each["parallel"])
        if target == "vulkan":
            return subprocess.check_output(["spirv-dis", bundle / task["code"]], text=True)
        text = (bundle / task["code"]).read_text()
        return (
            re.search(rf"\.entry {task['entry']}\(.*?^}}", text, re.S | re.M)[0] if target == "cuda" else text
        )

    def test_a_task_that_changes_a_table_has_no_plain_load_of_it(self):
        # These kernels load nothing but tables.
        for kernel in ("pointers", "masks", "lengths"):
            with self.subTest(kernel):
                spirv, ptx = self.code_of("vulkan", kernel), self.code_of("cuda", kernel)
                self.assertIn("OpAtomicLoad", spirv)
                places = re.findall(r"(%\w+) = OpAccessChain %_ptr_StorageBuffer", spirv)
                self.assertFalse(set(places) & set(re.findall(r"OpLoad %\w+ (%\w+)", spirv)))
                self.assertIn("ld.relaxed.gpu.global", ptx)
                self.assertNotIn("ld.global", ptx)
                self.assertRegex(self.code_of("opengl", kernel), r"\bcoherent\b.* buffer ")
                self.assertIn("globallycoherent", self.code_of("hlsl", kernel))
                self.assertIn("atomic_load_explicit", self.code_of("msl", kernel))

    def test_a_task_that_only_reads_has_plain_loads(self):
        for target in ("vulkan", "opengl", "cuda", "hlsl", "msl"):
            with self.subTest(target):
                self.assertNotRegex(
                    self.code_of(target, "only_reads"), r"(?i)atomic|relaxed|coherent|volatile"
                )
