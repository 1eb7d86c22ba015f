"""Libraries as Debian ships them give in a kernel what they give on the host.

python3 -m unittest test_third_party
"""

import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import QUICK_MESA, ROOT, TARGETS, build, run

DATA = ROOT / "testdata/third_party"
MAIN = """#include <cstdio>
#include "samples.h"
int main() { for (int i = 0; i < sample_count; ++i) std::printf("%.9g\\n", sample_at(i)); }
"""


class ThirdParty(unittest.TestCase):
    def test_glm_and_stb_perlin_agree_with_the_host(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run(
            ["g++", "-xc++", "-", f"-I{DATA}", "-o", folder / "host"], input=MAIN, text=True, check=True
        )
        wanted = subprocess.check_output([folder / "host"], text=True).split()
        self.assertEqual(len(wanted), 48)
        build(DATA / "samples.tk", folder / "bundle")
        for target in TARGETS:
            steps = ("--target", target, "--call", "print_samples()")
            found = run("tic-run", folder / "bundle", *steps, env=QUICK_MESA).stdout.split()
            for k, (ours, theirs) in enumerate(zip(found, wanted, strict=True)):
                self.assertAlmostEqual(float(ours), float(theirs), delta=1e-4, msg=f"{target}, sample {k}")
