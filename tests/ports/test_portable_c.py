"""The target `c` on a few files, and with no runtime. `scripts/test-ports c` runs all the suites."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, ROOT, build, run

STRICT = "-std=c99 -pedantic-errors -Wall -Wextra -Werror"
EXAMPLE = ROOT / "examples/c_without_runtime"
LOADER = """#include <stdio.h>
#include <tic/runtime.h>
extern const TicFunction tally_c_functions[];
extern const size_t tally_c_function_count;
int main(int count, char** arguments) {
  TicBundleDesc desc = {.struct_size = sizeof desc, .path = arguments[count - 1],
                        .functions = tally_c_functions, .function_count = tally_c_function_count};
  TicBundle* bundle;
  puts(tic_bundle_load(&desc, &bundle) == TIC_OK ? "loaded" : tic_last_error());
}
"""


class PortableC(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="tic é ")))

    def test_strict_compilers_pass_the_acceptance_tests(self):
        for name, compiler, flags in (
            ("control_flow", "gcc", "-O0"),
            ("engine_cpp", "clang-22", "-O0 -fsanitize=undefined -fsanitize-trap=undefined"),
            ("groups", "gcc", "-O1"),
        ):
            source = ROOT / f"testdata/acceptance/{name}.tk"
            result = run(
                "tic", "test", source, "--target", "c", env={"CC": compiler, "CFLAGS": f"{STRICT} {flags}"}
            )
            self.assertRegex(result.stdout, r"\n[1-9]\d* passed, 0 failed\n")

    def call(self, *command):
        return subprocess.check_output(command, cwd=self.folder, text=True)

    def test_a_missing_compiler_is_named(self):
        result = run("tic", "run", EXAMPLE / "tally.tk", "--target", "c", env={"CC": "no-such-cc"}, status=1)
        self.assertIn("name one with CC", result.stderr)

    def test_it_runs_with_no_runtime(self):
        self.call("cmake", "--install", BIN.parent, "--prefix", "tic")
        options = (f"-DCMAKE_PREFIX_PATH={self.folder}/tic", f"-DCMAKE_C_FLAGS={STRICT}")
        self.call("cmake", "-S", EXAMPLE, "-B", "build", "-G", "Ninja", *options)
        self.call("cmake", "--build", "build")
        self.assertEqual(self.call("build/tally"), "result 3, fault 0\nresult 3, fault 1\n")

    def test_linked_code_of_another_build_is_refused(self):
        build(EXAMPLE / "tally.tk", self.folder / "own", targets="c")
        build(EXAMPLE / "tally.tk", self.folder / "other", "--unchecked", targets="c")
        (self.folder / "main.c").write_text(LOADER)
        library = BIN.parent / "lib"
        flags = (
            f"-I{ROOT}/runtime_lib/include",
            f"-L{library}",
            f"-Wl,-rpath,{library}",
            "-ltic_runtime",
            "-lm",
        )
        self.call("gcc", "main.c", "own/c/kernels.c", *flags)
        self.assertEqual(self.call("./a.out", "own"), "loaded\n")
        self.assertIn("is of another build", self.call("./a.out", "other"))
