"""What the generated code looks like, where a run would give the right answer either way.

python3 -m unittest test_shapes
"""

import functools
import json
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, build, printed_modules, run

SHAPES = ROOT / "testdata/shapes"
WORKLOADS = ROOT / "bench/workloads"
LANES = {"sse4.2": 4, "avx2": 8, "avx512": 16}
ATOMIC = r"\brmw(_cas)?\["


class Built:
    """A bundle, with its remarks and the IR from which each target was emitted."""

    def __init__(self, source):
        self.folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
        result = build(source, self.folder, "--print-ir", "--remarks", targets="cpu,vulkan")
        self.remarks = result.stderr
        self.ir = {heading.split(", ")[-1]: text for heading, text in printed_modules(result.stdout)}
        manifest = json.loads((self.folder / "manifest.json").read_text())
        self.vulkan = manifest["targets"]["vulkan"]
        names = (kernel["name"] for kernel in manifest["kernels"])
        self.plans = dict(zip(names, self.vulkan["kernels"], strict=True))

    def tasks(self, variant, kernel):
        """The IR of a kernel's parallel loops."""
        return re.findall(rf'^task \d+ "{kernel}".*?^}}', self.ir[variant], re.MULTILINE | re.DOTALL)

    def plan_ops(self, kernel):
        return re.findall(r'"op": "(\w+)"', json.dumps(self.plans[kernel]["plan"]))


built = functools.cache(Built)


class PackedCells(unittest.TestCase):
    def test_rules_work_on_whole_words_and_own_cells_need_no_atomic(self):
        automata = built(ROOT / "testdata/language/automata.tk")
        self.assertEqual(automata.remarks.count("works on all the cells of a word"), 8)
        self.assertRegex(automata.remarks, r"not on whole words of cells: line \d+ needs a cell at a time")
        for task in automata.tasks("avx2", "test_signed_codes_in_a_part_of_each_row"):
            self.assertNotRegex(task, r"\brmw\[\d+, (and|or)\]")


def elf_symbols(file):
    """Gives the names of an ELF64 file's defined and undefined symbols."""
    (table,), (size, count) = struct.unpack_from("<Q", file, 40), struct.unpack_from("<HH", file, 58)
    sections = [struct.unpack_from("<4xI16xQQI", file, table + k * size) for k in range(count)]
    _, start, length, strings = next(section for section in sections if section[0] == 2)  # SHT_SYMTAB
    names = file[sections[strings][1] :]
    defined, undefined = set(), set()
    for name, section in struct.iter_unpack("<I2xH16x", file[start : start + length]):
        (defined if section else undefined).add(names[name : names.index(0, name)].decode())
    return defined - {""}, undefined - {""}


class Workloads(unittest.TestCase):
    def each_workload(self):
        sources = sorted(WORKLOADS.glob("*.tk"))
        self.assertTrue(sources)
        return [(source.stem, built(source)) for source in sources]

    def test_every_loop_of_a_step_has_the_variants_lanes(self):
        for name, program in self.each_workload():
            for variant, lanes in LANES.items():
                with self.subTest(name, variant=variant):
                    tasks = program.tasks(variant, "step")
                    self.assertTrue(tasks)
                    for task in tasks:
                        # A scatter adds each lane's neighbouring scalars as a shorter vector.
                        widest = max(map(int, re.findall(r":[a-z]+\d*x(\d+)", task)))
                        # A fill with a constant has no data in lanes, and takes four registers at a time.
                        self.assertIn(widest, (lanes, 4 * lanes))

    def test_divergent_loops_carry_vectors(self):
        for name in ("julia", "raymarch"):
            for variant, lanes in LANES.items():
                with self.subTest(name, variant=variant):
                    (task,) = built(WORKLOADS / f"{name}.tk").tasks(variant, "step")
                    self.assertRegex(task, rf"loop .*\((?=.*:boolx{lanes})(?=.*:f32x{lanes})")

    def test_sine_has_no_scalar_arithmetic(self):
        for variant, lanes in LANES.items():
            with self.subTest(variant):
                (task,) = built(SHAPES / "sine.tk").tasks(variant, "wave")
                self.assertEqual(set(re.findall(r":(\w+) = f(?:mul|add|sub)", task)), {f"f32x{lanes}"})

    def test_objects_are_relocatable_and_need_nothing(self):
        for name, program in self.each_workload():
            for variant in LANES:
                with self.subTest(name, variant=variant):
                    file = (program.folder / f"cpu/{variant}.o").read_bytes()
                    self.assertEqual(file[:6], b"\x7fELF\x02\x01")
                    self.assertEqual(struct.unpack_from("<HH", file, 16), (1, 62))  # ET_REL, EM_X86_64
                    defined, undefined = elf_symbols(file)
                    self.assertTrue(any(symbol.startswith(f"tic_{name}_step") for symbol in defined))
                    self.assertEqual(undefined, set())

    def test_clamped_stencil_does_not_gather(self):
        remarks = built(WORKLOADS / "jacobi.tk").remarks
        self.assertIn("vectorised across iterations", remarks)
        self.assertNotRegex(remarks, "gather:|scatter:")
        # Interpolation does, which shows that the remark is there to be missed.
        self.assertIn("gather:", built(WORKLOADS / "advect.tk").remarks)

    def test_shaders_are_valid_for_vulkan_1_1(self):
        others = [(source.stem, built(source)) for source in sorted(SHAPES.glob("*.tk"))]
        for name, program in self.each_workload() + others:
            self.assertTrue(program.vulkan["tasks"])
            for task in program.vulkan["tasks"]:
                with self.subTest(name, code=task["code"]):
                    command = ["spirv-val", "--target-env", "vulkan1.1", program.folder / task["code"]]
                    subprocess.run(command, check=True)


class Plans(unittest.TestCase):
    def setUp(self):
        self.program = built(SHAPES / "plans.tk")

    def dispatches(self, kernel):
        return self.program.plan_ops(kernel).count("dispatch")

    def test_each_plain_loop_is_at_most_one_dispatch(self):
        # The first two of the three are fused.
        for kernel, loops in (("one_loop", 1), ("three_loops", 2), ("loop_after_a_read", 1)):
            with self.subTest(kernel):
                self.assertEqual(self.dispatches(kernel), loops)

    def test_the_host_runs_what_arguments_decide(self):
        for kernel, op in (("argument_condition", "if"), ("argument_trips", "loop")):
            with self.subTest(kernel):
                self.assertIn(op, self.program.plan_ops(kernel))
                self.assertEqual(self.dispatches(kernel), 1)

    def test_a_count_on_the_device_is_an_indirect_dispatch(self):
        plan = self.program.plans["device_count"]["plan"]
        self.assertEqual(["indirect" in step for step in plan if step["op"] == "dispatch"], [False, True])

    def test_only_an_exit_on_device_data_reads_back(self):
        plans = self.program.plans
        self.assertEqual([name for name in plans if plans[name]["reads_back"]], ["device_exit"])
        self.assertEqual(
            [name for name in plans if "read_back" in self.program.plan_ops(name)], ["device_exit"]
        )
        self.assertEqual(self.program.remarks.count("the host waits for the device"), 1)


class Capabilities(unittest.TestCase):
    def needs(self, name):
        """What the manifest records, checked against what the shaders declare."""
        program, declared = built(SHAPES / name), set()
        for task in program.vulkan["tasks"]:
            text = subprocess.check_output(["spirv-dis", program.folder / task["code"]], text=True)
            declared |= {word.lower() for word in re.findall(r"OpCapability (\w+)", text)}
        recorded = {name for kernel in program.vulkan["kernels"] for name in kernel["capabilities"]}
        self.assertEqual(declared - {"shader"}, {word.replace("_", "") for word in recorded})
        return recorded

    def test_floats_need_nothing(self):
        self.assertEqual(self.needs("plans.tk"), set())
        self.assertEqual(self.needs("private_updates.tk"), set())

    def test_narrow_types_need_nothing(self):
        self.assertEqual(self.needs("narrow_types.tk"), set())

    def test_a_double_reduction_needs_no_wide_atomics(self):
        self.assertEqual(self.needs("double_reduction.tk"), {"float64"})

    def test_a_double_scatter_does(self):
        self.assertIn("int64_atomics", self.needs("double_scatter.tk"))


class Updates(unittest.TestCase):
    def test_own_elements_and_reductions_leave_no_atomic(self):
        for target in (*LANES, "vulkan"):
            with self.subTest(target):
                self.assertNotRegex(built(SHAPES / "private_updates.tk").ir[target], ATOMIC)
                self.assertRegex(built(SHAPES / "double_scatter.tk").ir[target], ATOMIC)

    def test_a_float_sum_has_the_same_bits_on_any_thread_count(self):
        program = built(SHAPES / "private_updates.tk")
        # With a single chunk the threads could not differ.
        chunks = re.search(r'kernel \d+ "sum".*?launch\[.*?\] (\d+):', program.ir["sse4.2"], re.DOTALL)
        self.assertGreater(int(chunks[1]), 5)
        steps = (
            "--target",
            "cpu",
            "--cpu-variant",
            "all",
            "--call",
            "init()",
            "--repeat",
            5,
            "--call",
            "sum()",
        )
        one, five = (run("tic-run", program.folder, *steps, "--threads", n).stdout.split() for n in (1, 5))
        self.assertNotEqual(float(one[0]), 0)
        self.assertEqual(one, five)
