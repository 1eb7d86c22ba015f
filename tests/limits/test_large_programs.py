"""Code follows the size of the source, and a rebuild compiles only what has changed."""

import re
import tempfile
import unittest
from pathlib import Path

from harness import QUICK_MESA, printed_modules, run

HEADER = "#include <tic/lang.h>\nusing namespace tic;\n"
LINES = "".join(
    f"  x = x * 0.99f + y * {k + 1}e-4f; y = y > x ? y * 0.999f : y + x * 1e-3f;\n" for k in range(90)
)
LONG = f"""Field<float, 1> in{{19}}, out{{19}};
float relax(float x, float y) {{
{LINES}  return x + 0.01f * y;
}}
"""
INVERSE = """Field<float, 1> traces{8};
[[tic::kernel]] float run(float diagonal) {
  for (int i : traces) {
    mat<float, 19> m;
    for (int r = 0; r < 19; ++r)
      for (int c = 0; c < 19; ++c) m(r, c) = r == c ? diagonal + i : 1.0f / (1 + r + 2 * c);
    traces[i] = trace(inverse(m) * m);
  }
  return traces[3];
}
"""


def chain(count):
    return "".join(f"x = relax(x, {k % 7}.5f); " for k in range(count))


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = self.folder / "source.tk"

    def call(self, target, call, **options):
        return run("tic", "run", self.source, "--target", target, "--call", call, env=QUICK_MESA, **options)


class OneCopy(InFolder):
    def copies(self, target):
        """In the first of the target's forms of its code."""
        module = printed_modules(run("tic", "check", self.source, "--target", target, "--print-ir").stdout)[
            0
        ][1]
        functions = re.split(r"\n(?=task|helper|kernel|plan)", module)
        return [
            each.count("0.009:f32") for each in functions if " variant " not in each and "0.009:f32" in each
        ]

    def test_many_calls_in_one_loop_are_one_copy_with_the_same_result(self):
        body = "in[i] = i; float x = in[i]; {} out[i] = x;"
        looped = "for (int k = 0; k < n; ++k) x = relax(x, k % 7 + 0.5f);"
        self.source.write_text(
            f"{HEADER}{LONG}[[tic::kernel]] void written() {{"
            f" for (int i : in) {{ {body.format(chain(40))} }} }}\n"
        )
        for target in ("vulkan", "cuda"):
            self.assertEqual(self.copies(target), [1], target)
        with self.source.open("a") as source:
            source.write(
                f"[[tic::kernel]] float worst(int n) {{ written(); float worst = 0;"
                f" for (int i : in) {{ float x = i; {looped}"
                " atomic_max(worst, abs(x / out[i] - 1)); } return worst; }\n"
            )
        for target in ("cpu", "vulkan", "cuda"):
            self.assertLess(float(self.call(target, "worst(40)").stdout), 1e-4, target)

    def test_many_kernels_share_a_function_on_the_cpu(self):
        kernel = "[[tic::kernel]] void k{0}() {{ for (int i : in) out[i] = relax(in[i], {0}); }}\n"
        self.source.write_text(HEADER + LONG + "".join(map(kernel.format, range(40))))
        # The scalar form and one of vectors.
        self.assertEqual(self.copies("cpu"), [1, 1])

    def test_a_gradient_goes_through_the_one_copy(self):
        self.source.write_text(
            f"{HEADER}{LONG}float all(float x) {{ float start = x; {chain(30)} return x + start * x; }}\n"
            "[[tic::kernel]] vec2 slopes() { for (int i : in) in[i] = i; ad::grad(out).fill(1);\n"
            "  ad::tape([] { for (int i : in) out[i] = all(in[i]); });\n"
            "  return vec2(ad::grad(in)[9], out[10] - out[8]); }\n"
        )
        self.assertLess(sum(self.copies("vulkan")), 10)
        slope, rise = map(float, re.findall(r"[^\[\], \n]+", self.call("cpu", "slopes()").stdout))
        self.assertAlmostEqual(slope / rise, 0.5, delta=0.01)

    def test_a_large_matrix_stays_in_loops(self):
        self.source.write_text(HEADER + INVERSE)
        code = run("tic", "check", self.source, "--target", "vulkan", "--print-ir").stdout
        self.assertLess(code.count("\n"), 15_000)
        self.assertAlmostEqual(float(self.call("cpu", "run(5)").stdout), 19, delta=1e-3)


class Rebuilds(InFolder):
    KERNELS = 30
    KERNEL = """[[tic::kernel]] void k{0}(int n) {{
  for (int i : in) {{
    check(n >= 0, "in {0}");
    out[i + n] += sin(in[i] * {0}.5f) * exp(in[i]);{1}
  }}
}}
"""

    def build(self, name, cache, edit=""):
        kernels = [self.KERNEL.format(k, edit * (k == 3)) for k in range(self.KERNELS)]
        self.source.write_text(HEADER + "Field<float, 1> in{64}, out{64};\n" + "".join(kernels))
        bundle = self.folder / name
        run("tic", "build", self.source, "--target", "cpu", "-o", bundle, env={"TIC_CACHE_DIR": str(cache)})
        return {path.relative_to(bundle): path.read_bytes() for path in bundle.rglob("*") if path.is_file()}

    def test_an_edit_that_moves_lines_and_messages_compiles_one_kernel_to_the_clean_bytes(self):
        cache, edit = self.folder / "cache é", '\n    check(in[n] < 9, "new");'
        self.build("first", cache)
        entries = set(cache.glob("llvmcache-*"))
        self.assertGreater(len(entries), 3 * self.KERNELS)
        rebuilt = self.build("first", cache, edit)
        self.assertEqual(len(set(cache.glob("llvmcache-*")) - entries), 3)
        self.assertEqual(rebuilt, self.build("clean", "", edit))
        for call, message in (
            ("k20(-1)", r"source\.tk:127.*in 20"),
            ("k20(1)", r"source\.tk:128.*index 64"),
        ):
            failed = run("tic-run", self.folder / "first", "--target", "cpu", "--call", call, status=1)
            self.assertRegex(failed.stderr, message)

        for number, entry in enumerate(sorted(cache.glob("llvmcache-*"))[::9]):
            content = entry.read_bytes()
            entry.write_bytes(content[: number * 7] if number % 2 else content[:-90] + b"x" * 90)
        self.assertEqual(rebuilt, self.build("damaged", cache, edit))
