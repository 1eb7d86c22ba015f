"""The layouts that the compiler picks for the CPU, and what a host sees of them.

python3 -m unittest test_layouts
"""

import re
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, build, run

HOST = """#include <tic/lang.h>
#include <tic/settings.h>
using namespace tic;
Setting<int> n{300};
Field<int, 2> a{n, 3};
[[tic::kernel]] void mark() { for (auto [i, k] : a) a[i, k] = 3 * i + k; }
[[tic::kernel]] int marked() {
  int count = 0;
  for (auto [i, k] : a) count += a[i, k] == 3 * i + k;
  return count;
}
"""


class Columns(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_only_fields_that_lanes_go_down_are_turned(self):
        source = ROOT / "testdata/language/columns.tk"
        remarks = run("tic", "check", source, "--target", "cpu,cuda", "--remarks").stderr
        turned = re.findall(r"go down axis 0 of '(\w+)'.*\[cpu\]$", remarks, re.MULTILINE)
        self.assertEqual(sorted(turned), ["corners", "dry", "joints", "triples", "wet"])

    def test_a_host_sees_rows(self):
        source, bundle, array = (self.folder / name for name in ("a.tk", "a.tic", "a.npy"))
        source.write_text(HOST)
        build(source, bundle, targets="cpu")
        self.assertIn("along axis 0", run("tic", "inspect", bundle).stdout)
        run("tic-run", "run", bundle, "--target", "cpu", "--call", "mark()", "--save", f"a={array}")
        self.assertEqual(list(memoryview(array.read_bytes()[-3600:]).cast("i")), list(range(900)))
        steps = ["--set", f"a={array}", "--call", "marked()"]
        for extent in (1000, 7):
            steps += ["--resize", f"n={extent}", "--call", "marked()"]
        self.assertEqual(
            run("tic-run", "run", bundle, "--target", "cpu", *steps).stdout.split(), ["900", "900", "21"]
        )
