"""Which of a GPU's own instructions a task uses, and in which of its variants.

python3 -m unittest test_gpu_instructions
"""

import functools
import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, build, run


class Built:
    def __init__(self, *flags):
        self.folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
        source = ROOT / "testdata/shapes/gpu_instructions.tk"
        self.remarks = build(source, self.folder, "--remarks", *flags, targets="vulkan,cuda").stderr
        self.tasks = json.loads((self.folder / "manifest.json").read_text())["targets"]["vulkan"]["tasks"]
        self.ptx = (self.folder / "cuda/kernels.ptx").read_text()

    def task(self, kernel):
        return next(task for task in self.tasks if task["kernel"] == kernel and task["parallel"])

    def text(self, task):
        return subprocess.check_output(["spirv-dis", self.folder / task["code"]], text=True)

    def code(self, kernel):
        return self.text(self.task(kernel))

    def variants(self, kernel):
        return [
            (each["capabilities"], each.get("unless", [])) for each in self.task(kernel).get("variants", [])
        ]


built = functools.cache(Built)


class Instructions(unittest.TestCase):
    def test_a_store_of_whole_words_takes_no_atomic(self):
        for kernel in ("scale_halves", "copy_colours"):
            self.assertNotIn("OpAtomic", built("--unchecked").code(kernel))

    def test_only_fast_math_takes_the_hardware_functions(self):
        for flags in ((), ("--fast-math",)):
            program = built(*flags)
            self.assertEqual(" Sin " in program.code("sines"), bool(flags))
            self.assertEqual("PackHalf2x16" in program.code("scale_halves"), bool(flags))
            self.assertEqual("sin.approx.ftz" in program.ptx, bool(flags))
            self.assertIn("cvt.rn.f16", program.ptx)

    def test_fast_math_takes_the_hardware_minimum(self):
        for flags in ((), ("--fast-math",)):
            self.assertEqual(" FMin " in built(*flags).code("limit_tiles"), bool(flags))

    def test_a_tile_is_a_group_of_two_axes(self):
        self.assertIn("LocalSize 32 4 1", built().code("limit_tiles"))

    def test_a_lone_half_is_loaded_and_rounded_by_the_hardware(self):
        program = built("--fast-math")
        code = program.text(program.task("scale_each_half")["variants"][0])
        self.assertRegex(code, r"OpLoad %ushort")
        self.assertIn("FPRoundingMode RTE", code)
        self.assertNotIn("PackHalf2x16", code)

    def test_cuda_moves_a_vector_of_a_field_or_an_aligned_array_in_one_access(self):
        for kernel in ("dim_colours", "dim_array"):
            entry = next(each for each in built().ptx.split(".entry ") if each.startswith(f"tic_{kernel}_"))
            for access in ("ld", "st"):
                self.assertRegex(entry, rf"{access}\.global\.(v4\.b32|v2\.b64)")

    def test_a_product_and_a_sum_fuse(self):
        self.assertIn(" Fma ", built().code("scale_and_add"))

    def test_no_invocation_divides_to_find_its_indices(self):
        self.assertNotRegex(built().code("transpose"), r"Op[SU](Div|Mod|Rem)")

    def test_what_is_only_read_is_declared_so(self):
        code = built("--unchecked").code("transpose")
        self.assertEqual((code.count("NonWritable"), code.count("Restrict")), (1, 2))

    def test_only_debug_shaders_have_names_and_lines(self):
        self.assertNotRegex(built().code("sines"), "OpLine|OpName")
        code = built("--debug").code("sines")
        self.assertIn('OpString "gpu_instructions.tk"', code)
        self.assertRegex(code, r'OpName \S+ "sines')
        self.assertIn(str(built("--debug").task("sines")["line"]), re.findall(r"OpLine \S+ (\d+)", code))


class Variants(unittest.TestCase):
    def test_the_best_comes_first_and_the_task_itself_needs_nothing(self):
        software = ["software_driver"]
        both, one = ["float_atomics", "subgroups"], ["subgroups"]
        expected = [(both, software), (both, []), (one, software), (one, []), ([], software)]
        self.assertEqual(built().variants("bin_and_sum"), expected)
        self.assertEqual(re.findall(r"OpCapability (\w+)", built().code("bin_and_sum")), ["Shader"])

    def test_a_narrow_store_is_plain_where_the_device_has_one(self):
        program = built("--unchecked")
        self.assertEqual(program.variants("copy_bytes"), [(["narrow_storage"], [])])
        self.assertIn("OpAtomic", program.code("copy_bytes"))
        self.assertNotIn("OpAtomic", program.text(program.task("copy_bytes")["variants"][0]))

    def test_only_fast_math_computes_in_halves_where_the_device_can(self):
        self.assertNotIn("half_arithmetic", str(built("--unchecked").variants("half_polynomial")))
        program = built("--fast-math")
        best = program.task("half_polynomial")["variants"][0]
        self.assertIn("half_arithmetic", best["capabilities"])
        self.assertRegex(program.text(best), "OpFMul %half")
        self.assertNotRegex(program.text(best), "OpFConvert %float|UnpackHalf2x16")
        self.assertNotIn("OpCapability Float16", program.code("half_polynomial"))
        for variants in ("", "no_half_arithmetic"):
            steps = ("--call", "half_polynomial([0.5, -2, 7])")
            result = run(
                "tic-run", program.folder, "--target", "vulkan", *steps, env={"TIC_VARIANTS": variants}
            )
            self.assertEqual(result.stdout, "0.25 14 140\n")

    def test_narrow_integers_wrap_by_themselves_where_the_device_can(self):
        def scramble(value, modulus):
            x = (value * 77 + 5) % modulus
            x = (x + (x >> 3)) % modulus
            x = x * (min(x, 90) + 1) % modulus
            return x ^ x >> 5

        program = built()
        for kernel, name, modulus in (("scramble_bytes", "uchar", 256), ("scramble_shorts", "ushort", 65536)):
            best = program.task(kernel)["variants"][0]
            self.assertIn("narrow_arithmetic", best["capabilities"])
            self.assertIn(f"OpIMul %{name}", program.text(best))
            self.assertNotRegex(program.code(kernel), "OpCapability Int(8|16)")
            values = [0, 200, modulus - 1]
            for variants in ("", "no_narrow_arithmetic"):
                steps = ("--target", "vulkan", "--call", f"{kernel}({values})")
                result = run("tic-run", program.folder, *steps, env={"TIC_VARIANTS": variants})
                self.assertEqual(result.stdout.split(), [str(scramble(each, modulus)) for each in values])

    def test_an_option_settles_the_choice(self):
        for option, has_atomics in (("--enable", False), ("--disable", True)):
            program = built("--unchecked", option, "narrow_storage")
            self.assertEqual(program.variants("copy_bytes"), [])
            self.assertEqual("OpAtomic" in program.code("copy_bytes"), has_atomics)

    def test_each_emulation_has_a_remark(self):
        for line, text in ((15, "'narrow_storage'"), (33, "'float_atomics'"), (34, "this loop is serial")):
            self.assertRegex(built().remarks, rf"gpu_instructions.tk:{line}:.*remark: .*{text}")
