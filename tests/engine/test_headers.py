"""Generated headers under an engine's compiler settings, and the mistakes that they turn into compile errors.

PYTHONPATH=../compiler python3 -m unittest test_headers
"""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, ROOT, build

WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only")
CPP = ("-xc++", "-std=c++17", "-fno-exceptions", "-fno-rtti")
C = ("-xc", "-std=c99")
BUNDLES = [BIN.parent / f"tests/engine/{name}.tic" for name in ("effects", "awkward", "grass", "wind")]
BOTH = "".join(f"#include <{name}.h>\n" for name in ("errno", "stdio", "effects", "awkward", "grass", "wind"))


def errors_of(compiler, language, source, folders=BUNDLES):
    includes = [
        f"-I{folder}" for folder in (ROOT / "runtime_lib/include", ROOT / "compiler/include", *folders)
    ]
    result = subprocess.run(
        [compiler, *WARNINGS, *language, *includes, "-"], input=source, capture_output=True, text=True
    )
    return result.stderr if result.returncode else ""


class Headers(unittest.TestCase):
    def test_they_compile_cleanly_with_both_compilers(self):
        adoption = "#include <tic/cuda.h>\n#include <tic/opengl.h>\n#include <tic/vulkan.h>\n"
        for compiler in ("clang-22", "gcc"):
            for language in (CPP, C):
                self.assertEqual(errors_of(compiler, language, BOTH + adoption), "")

    def test_a_struct_of_the_library_is_the_host_s_own(self):
        call = "awkward::aim(instance, tic::Ray(), tic::quat())"
        source = f"#include <awkward.h>\nauto use(awkward::Instance& instance) {{ return {call}; }}\n"
        self.assertEqual(errors_of("clang-22", CPP, source), "")

    def test_views_take_c_arrays_spans_and_writable_views_but_no_larger_elements(self):
        source = """#include <tic/math.h>
#include <tic/typed.hpp>
using namespace tic::runtime;
struct Span { float* data() const; size_t size() const; };
struct Base { tic::ivec2 a; int b[2]; };
struct Derived : Base { float c; };
static_assert(std::is_convertible_v<float (&)[2], ArrayView<float, 1>>);
static_assert(std::is_convertible_v<Span, ArrayView<float, 1>>);
static_assert(std::is_convertible_v<ArrayView<float, 2>, ArrayView<const float, 2>>);
static_assert(!std::is_convertible_v<ArrayView<const float, 1>, ArrayView<float, 1>>);
static_assert(!std::is_constructible_v<ArrayView<Base, 1>, Derived*, int>);
static_assert(scalar_of<Base>() == TIC_I32 && scalar_of<Derived>() == TIC_SCALAR_NONE);
"""
        for compiler in ("clang-22", "gcc"):
            self.assertEqual(errors_of(compiler, CPP, source), "")

    def expect_refused(self, language, parameters, right, wrong):
        def source(statements):
            return (
                f"{BOTH}void f({parameters}) {{\n"
                + "".join(f"(void){each};\n" for each in statements)
                + "}\n"
            )

        language = (*language, "-Wno-unused-parameter", "-ferror-limit=0")
        self.assertEqual(errors_of("clang-22", language, source(right)), "")
        errors = errors_of("clang-22", language, source(wrong))
        for line, statement in enumerate(wrong, BOTH.count("\n") + 2):
            self.assertIn(f"<stdin>:{line}:", errors, statement)

    def test_wrong_arguments_in_cpp(self):
        self.expect_refused(
            CPP,
            "effects::Instance& e, awkward::Instance& a, std::vector<float>& v, "
            "const std::vector<float>& fixed, std::vector<int>& ints, float (&c_array)[2], "
            "tic::runtime::ArrayView<float, 1> view, tic::runtime::ArrayView<const float, 1> fixed_view",
            [
                "effects::scale(e, c_array, c_array, 2)",
                "effects::scale(e, view, view, 2)",
                "effects::heights.read(e, c_array)",
                "effects::scale(e, fixed, v, 2)",
                "effects::number(e, {ints.data(), 2, 3})",
                "effects::number(e, {ints.data(), TIC_I8, TIC_I16})",
                "effects::heights.read(e, v)",
            ],
            [
                "effects::scale(e, v, v)",
                "effects::scale(e, ints, v, 2)",
                "effects::scale(e, v, fixed, 2)",
                "effects::scale(e, v, std::vector<float>(3), 2)",
                "effects::scale(e, v, fixed_view, 2)",
                "effects::scale(a, v, v, 2)",
                "effects::number(e, {ints.data(), 6})",
                "effects::spawn(e, 0, {}, 200)",
                "effects::count(e, v)",
                "effects::heights.read(e, ints)",
                "effects::heights.get(e)",
                "effects::heights.read(e, std::vector<float>(64))",
                "e.write_field(nullptr, &v, sizeof v)",
                "e.launch(nullptr, std::initializer_list<float>{1, 2, 3, 4})",
            ],
        )

    def test_wrong_arguments_in_c(self):
        self.expect_refused(
            C,
            "effects_Instance e, awkward_Instance a, effects_scale_from from, effects_scale_to to, int* ints",
            ["effects_scale(e, from, to, 2)", "effects_counter_read(e, ints, 1)"],
            [
                "effects_scale(e, to, from, 2)",
                "effects_scale(a, from, to, 2)",
                "effects_scale(e, from, to)",
                "effects_heights_read(e, ints, 64)",
            ],
        )

    def test_a_layout_that_differs_on_the_host_is_an_error(self):
        for language in (CPP, C):
            source = "#include <tic/runtime.h>\n#pragma pack(1)\n#include <effects.h>\n"
            self.assertRegex(errors_of("clang-22", language, source), "effects.h:.*(static assertion|layout)")

    def test_renumbered_enumerators_change_the_signatures(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        signatures = set()
        for enumerators in ("add, mul", "none, add, mul"):
            source = folder / "modes.tk"
            source.write_text(
                f"#include <tic/lang.h>\nenum class Mode {{ {enumerators} }};\n"
                "tic::Field<Mode> last;\n[[tic::kernel]] void set(Mode mode) { last[] = mode; }\n"
            )
            build(source, folder / "out", targets="vulkan")
            manifest = json.loads((folder / "out/manifest.json").read_text())
            signatures |= {manifest[part][0]["signature"] for part in ("fields", "kernels")}
        self.assertEqual(len(signatures), 4)

    def test_any_file_name_gives_a_header_that_compiles(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for stem, identifier in (
            ("3 débris*", "k3_d_bris"),
            ("main", "main_kernels"),
            ("gamma", "gamma_kernels"),
            ("a\n#error\\", "a_error"),
        ):
            shutil.copy(ROOT / "testdata/runtime/answer.tk", folder / f"{stem}.tk")
            build(folder / f"{stem}.tk", folder / "out", "--embed", targets="cpu")
            header, embedded = ((folder / "out" / (stem + end)).read_text() for end in (".h", "_embedded.c"))
            self.assertEqual(
                errors_of("gcc", CPP, f"{header}{embedded}int main() {{ {identifier}::Instance i; }}"), ""
            )
            self.assertEqual(errors_of("gcc", C, f"{header}{embedded}{identifier}_Instance i;"), "")
