"""Packs a small hardware check, and runs it from elsewhere on the software devices."""

import json
import shutil

from harness import BIN, ROOT, CommandTest

PACK = ROOT / "scripts/pack-hardware-check"
WRONG = "#include <tic/lang.h>\n[[tic::kernel]] void test_wrong() { tic::check(false); }\n"


class HardwareCheck(CommandTest):
    def pack(self, *options, **expectations):
        return self.tic("packed", "--build", BIN.parent, *options, program=PACK, **expectations)

    def check(self, *options, **expectations):
        return self.tic(*options, program=self.folder / "moved é/check", **expectations).stdout

    def test_a_pack_runs_anywhere_and_never_takes_software_for_a_gpu(self):
        self.pack("--only", "acceptance/textures,workloads/julia")
        shutil.move(self.folder / "packed", self.folder / "moved é")
        output = self.check("--software", "--only", "acceptance")
        self.assertRegex(
            output, r"\n[1-9]\d* passed, 0 failed, 0 skipped, 0 not run; no real GPU was checked"
        )
        self.assertRegex(self.check("--target", "cpu", "--only", "workloads"), r"julia.*\d ms")
        self.assertIn("which is not a GPU", self.check("--target", "cuda", status=77))

    def test_a_failure_is_named(self):
        self.pack("--only", "wrong", "--add", self.write("wrong.tk", WRONG))
        shutil.move(self.folder / "packed", self.folder / "moved é")
        self.assertIn("wrong.tk:2: check failed", self.check("--target", "cpu", status=1))

    def test_a_peer_is_checked_and_compared(self):
        self.pack("--only", "workloads-fast-math/mpm")
        shutil.move(self.folder / "packed", self.folder / "moved é")
        plan = self.folder / "moved é/checks.json"
        (ours,) = json.loads(plan.read_text())
        plan.write_text(json.dumps([ours, ours | {"name": "cuda-peers/mpm", "peer": "mpm"}]))

        # A script on the CPU stands in for a CUDA program on a GPU.
        def check_with(script, **expectations):
            self.write("moved é/mpm", f"#!/bin/sh\n{script}\n")
            (self.folder / "moved é/mpm").chmod(0o755)
            return self.check("--target", "cpu", **expectations)

        self.assertRegex(check_with(f"echo {ours['checksum']} 1e6"), r"geometric mean +\d{3,}\.\d\dx")
        self.assertIn("the checksum is 5, not", check_with("echo 5 1", status=1))
        self.assertIn("out of memory", check_with("echo out of memory; exit 1", status=1))
        self.assertRegex(check_with("echo old driver; exit 77"), "skipped.*old driver")

    def test_the_size_limit_and_foreign_folders(self):
        self.pack("--only", "acceptance/textures", "--limit", 0.1, status=1, error="MiB")
        self.write("packed/notes.txt", "mine")
        self.pack("--only", "acceptance/textures", status=1, error="something other than a hardware check")
