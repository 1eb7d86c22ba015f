"""What a bundle asks of a device, and what --enable and --disable do about it.

python3 -m unittest test_capabilities
"""

import json
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TARGETS, build, run

SHAPES = ROOT / "testdata/shapes"


class Capabilities(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def needs(self, source, *flags, targets="vulkan,opengl"):
        build(source, self.folder / "out", *flags, targets=targets)
        manifest = json.loads((self.folder / "out/manifest.json").read_text())
        return [
            sorted({name for kernel in section["kernels"] for name in kernel["capabilities"]})
            for section in manifest["targets"].values()
        ]

    def source(self, body):
        file = self.folder / "k.tk"
        file.write_text(f"#include <tic/lang.h>\nusing namespace tic;\n{body}\n")
        return file

    def refusal(self, source, target, *flags):
        return run("tic", "check", source, "--target", target, *flags, status=1).stderr

    def test_narrow_types_textures_and_random_need_nothing(self):
        for file in (
            SHAPES / "narrow_types.tk",
            ROOT / "testdata/acceptance/textures.tk",
            ROOT / "testdata/export/random.tk",
        ):
            self.assertEqual(self.needs(file, "--disable", "float64,int64,int64_atomics"), [[], []])

    def test_speed_ups_are_required_only_when_enabled(self):
        source = self.source(
            "Field<float, 1> bins{9};\n[[tic::kernel]] int f(int n) {"
            "int sum = 0; for (int i : range(n)) { bins[i % 9] += 1; sum += i; } return sum; }"
        )
        self.assertEqual(self.needs(source), [[], []])
        enabled = self.needs(source, "--enable", "float_atomics,subgroups")
        self.assertEqual(enabled, [["float_atomics", "subgroups"], []])

    def test_cuda_reduces_with_warp_operations_unless_disabled(self):
        for flags, uses_warps in (((), True), (("--disable", "subgroups"), False)):
            build(SHAPES / "private_updates.tk", self.folder, *flags, targets="cuda")
            self.assertEqual("shfl.sync" in (self.folder / "cuda/kernels.ptx").read_text(), uses_warps)

    def test_disable_gives_an_error_at_the_line_on_every_target(self):
        for capability, kind in (("float64", "double"), ("int64", "i64")):
            source = self.source(f"Field<{kind}> x;\n[[tic::kernel]] void f() {{\n  x[] = x[] * x[];\n}}")
            self.assertEqual(self.needs(source), [[capability]] * 2)
            for target in TARGETS:
                message = self.refusal(source, target, "--disable", capability)
                self.assertRegex(message, f"k.tk:5:.*error: .*'{capability}', which --disable turned off")

    def test_the_exports_refuse_wide_types_at_their_line(self):
        source = self.source("Field<double> x;\n[[tic::kernel]] void f() {\n  x[] = x[] * x[];\n}")
        for target in ("gles", "hlsl", "msl"):
            self.assertRegex(
                self.refusal(source, target), f"k.tk:5:.*'float64', which the target '{target}' lacks"
            )

    def test_a_wide_sum_needs_no_wide_atomics_but_a_maximum_does(self):
        kernel = "Field<i64, 1> x{{9}};\n[[tic::kernel]] void f(int n) {{ for (int i : range(n)) {}; }}"
        self.assertEqual(self.needs(self.source(kernel.format("x[i % 9] += i"))), [["int64"]] * 2)
        maximum = self.source(kernel.format("atomic_max(x[i % 9], i)"))
        self.assertRegex(
            self.refusal(maximum, "vulkan", "--disable", "int64_atomics"), "k.tk:4:.*'int64_atomics'"
        )

    def test_building_opens_no_driver(self):
        result = run(
            "tic",
            "build",
            SHAPES / "sine.tk",
            "--target",
            "all",
            "-o",
            self.folder,
            env={"LD_DEBUG": "files"},
        )
        self.assertIn("libLLVM", result.stderr)
        self.assertNotRegex(result.stderr, "libvulkan|libEGL|libGL|libcuda")
