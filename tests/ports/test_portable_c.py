"""The target `c` on a few files, and with no runtime. `scripts/test-ports c` runs all the suites."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, build, run

STRICT = "-std=c99 -pedantic-errors -Wall -Wextra -Werror"
SOURCE = """#include <tic/lang.h>
using namespace tic;
Field<int, 1> counts{7};
[[tic::kernel]] int tally(Array<const int> values, int shift) {
  for (int i : values) counts[values[i] + shift] += 1;
  return counts[3];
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

    def test_a_missing_compiler_is_named(self):
        (self.folder / "k.tk").write_text(SOURCE)
        result = run("tic", "run", self.folder / "k.tk", "--target", "c", env={"CC": "no-such-cc"}, status=1)
        self.assertIn("name one with CC", result.stderr)

    def test_it_runs_with_no_runtime(self):
        (self.folder / "k.tk").write_text(SOURCE)
        build(self.folder / "k.tk", self.folder / "k.tic", targets="c")
        section = json.loads((self.folder / "k.tic/manifest.json").read_text())["targets"]["c"]
        (size,) = section["buffers"]
        numbers = {"SIZE": size, "KERNEL": section["kernels"][0]["symbols"]["c"]}
        numbers |= {name.upper(): section["control"][name]["offset"] for name in ("result", "fault")}
        macros = [f"-D{name}={value}" for name, value in numbers.items()]
        host = Path(__file__).with_name("without_runtime.c")
        command = ["gcc", *STRICT.split(), "-DTIC_ONE_THREAD", *macros, host, "k.tic/c/kernels.c", "-lm"]
        subprocess.run(command, cwd=self.folder, check=True)
        self.assertEqual(
            subprocess.check_output(self.folder / "a.out", text=True),
            "result 3, fault 0\nresult 3, fault 1\n",
        )
