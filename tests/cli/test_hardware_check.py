"""Packs a small hardware check, and runs it from elsewhere on the software devices."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from harness import BIN, ROOT, CommandTest

PACK = ROOT / "scripts/pack-hardware-check"
WRONG = "#include <tic/lang.h>\n[[tic::kernel]] void test_wrong() { tic::check(false); }\n"
WORKLOAD = """#include <tic/lang.h>
tic::Field<float, 1> x{256};
[[tic::kernel]] void init() { x.fill(1); }
[[tic::kernel]] void step() { for (int i : x) x[i] += 1; }
[[tic::kernel]] double checksum() { return x[255]; }
"""


class HardwareCheck(CommandTest):
    def pack(self, *options, **expectations):
        return self.tic("packed", "--build", BIN.parent, *options, program=PACK, **expectations)

    def pack_and_move(self, *options):
        self.pack(*options)
        shutil.move(self.folder / "packed", self.folder / "moved é")

    def check(self, *options, **expectations):
        return self.tic(*options, program=self.folder / "moved é/check", **expectations).stdout

    def unpack(self):
        """Gives the checks, for `check_unpacked` to run others in their place."""
        subprocess.run(
            ["tar", "-x", "-I", "zstd --long=31", "-f", "packed/pack.tar.zst"], cwd=self.folder, check=True
        )
        return json.loads((self.folder / "checks.json").read_text())

    def check_unpacked(self, checks, *options, **expectations):
        self.write("checks.json", json.dumps(checks))
        return self.tic(*options, program=self.folder / "bin/tic-hardware-check", **expectations).stdout

    def write_script(self, name, text):
        self.write(name, f"#!/bin/sh\n{text}\n").chmod(0o755)

    def test_a_pack_runs_anywhere_and_never_takes_software_for_a_gpu(self):
        self.pack_and_move("--only", "acceptance/textures,workloads/julia")
        output = self.check("--software", "--only", "acceptance")
        self.assertRegex(
            output, r"\n[1-9]\d* passed, 0 failed, 0 skipped, 0 not run; no real GPU was checked"
        )
        self.assertRegex(self.check("--target", "cpu", "--only", "workloads"), r"julia.*\d ms")
        output = self.check("--only", "acceptance", status=1)
        self.assertIn("which is not a GPU", output)
        for target in ("cuda", "vulkan", "opengl"):
            self.assertIn(f"problem: the target {target} is missing", output)
        idle = {"TIC_CUDA_DOUBLE": "drops_kernels=1"}
        output = self.check("--software", "--target", "cuda", "--only", "acceptance", env=idle, status=1)
        self.assertRegex(output, r"(?s)did not run this test to its end.*\n0 passed")

    def test_a_failure_is_named(self):
        self.pack_and_move("--only", "wrong", "--add", self.write("wrong.tk", WRONG))
        self.assertIn("wrong.tk:2: check failed", self.check("--target", "cpu", status=1))

    def test_a_generated_program_must_print_what_the_interpreter_does(self):
        self.pack("--only", "acceptance/textures", "--generated", "1")
        (case,) = (check for check in self.unpack() if check["name"].startswith("generated/"))
        options = ("--software", "--target", "cuda")
        self.assertIn("\n1 passed, 0 failed", self.check_unpacked([case], *options))
        wrong = case | {"success": case["success"] + "0"}
        self.assertIn("\n0 passed, 1 failed", self.check_unpacked([wrong], *options, status=1))

    def test_a_bare_machine_gets_the_loaders_and_a_driver_under_a_prefix(self):
        self.pack_and_move("--only", "engine/vulkan")
        # Its ldconfig knows no library. Mesa's descriptions stand in for NVIDIA's.
        self.write_script("prefix/bin/ldconfig", "")
        descriptions = {"vulkan/icd.d": "lvp_icd*.json", "glvnd/egl_vendor.d": "50_mesa.json"}
        for folder, pattern in descriptions.items():
            self.write(
                f"prefix/share/{folder}/nvidia.json",
                next(Path("/usr/share", folder).glob(pattern)).read_text(),
            )
        env = {"PATH": f"{self.folder}/prefix/bin:{os.environ['PATH']}"}
        notes = ["the carried libvulkan.so.1", "the carried libEGL.so.1"]
        notes += [f"={self.folder}/prefix/share/{folder}/nvidia.json" for folder in descriptions]
        output = self.check("--software", "--target", "vulkan,opengl", env=env, error=notes)
        self.assertRegex(output, r"(?s)pass +vulkan 0 \[software\] +engine/vulkan.*\n1 passed, 0 failed")

    def test_a_workload_is_timed_by_each_devices_clock(self):
        self.pack("--only", "tiny", "--add", self.write("tiny.tk", WORKLOAD))
        checks = [self.unpack()[0] | {"checksum": 11}]
        self.check_unpacked(checks, "--software", "--target", "cuda,vulkan,opengl", "-o", "results")
        results = [
            json.loads(line) for line in (self.folder / "results/results.jsonl").read_text().splitlines()
        ]
        self.assertEqual([result["device"].split()[0] for result in results], ["cuda", "vulkan", "opengl"])
        for result in results:
            self.assertFalse(result["real"])
            self.assertTrue(0 < result["device_ms"] < 1000, result)

    def test_a_peer_is_checked_and_compared(self):
        self.pack("--only", "workloads-fast-math/mpm")
        (ours,) = self.unpack()

        # A script on the CPU stands in for a CUDA program on a GPU.
        def check_with(script, **expectations):
            self.write_script("mpm", script)
            checks = [ours, ours | {"name": "cuda-peers/mpm", "peer": "mpm"}]
            return self.check_unpacked(checks, "--target", "cpu", **expectations)

        self.assertRegex(check_with(f"echo {ours['checksum']} 1e6"), r"geometric mean +\d{3,}\.\d\dx")
        self.assertIn("the checksum is 5, not", check_with("echo 5 1", status=1))
        self.assertIn("out of memory", check_with("echo out of memory; exit 1", status=1))
        self.assertRegex(check_with("echo old driver; exit 77"), "skipped.*old driver")

    def test_peers_are_compared_with_each_target_on_their_gpu(self):
        self.pack("--only", "tiny", "--add", self.write("tiny.tk", WORKLOAD))
        tiny = self.unpack()[0] | {"checksum": 11}

        # Scripts stand in for tic too, so that the times are known. Mesa's two drivers share a name.
        def timed(name, targets, host_ms, device_ms):
            script = name.replace("/", "_")
            self.write_script(script, f"echo 11 {host_ms} {device_ms}")
            return tiny | {"name": name, "peer": script, "targets": targets}

        checks = [
            *(timed(f"large/{name}", ["vulkan", "cuda"], 100, 4) for name in ("advect", "jacobi", "stream")),
            timed("large-cuda-peers/copy", ["opengl"], 100, 3),
            timed("large-tuned-cuda-peers/jacobi", ["opengl"], 100, 1),
            timed("large-tuned-cuda-peers/stream", ["opengl"], 100, 9),
        ]
        output = self.check_unpacked(checks, "--software", "--target", "cuda,vulkan,opengl")
        self.assertRegex(
            output,
            r"large on vulkan 0 \[software\] over tuned CUDA C\+\+\s+advect +-\s+jacobi +0.25x"
            r"\s+stream +2.25x\s+geometric mean of only 2 +0.75x\s+goal +0.90x",
        )
        self.assertIn(
            "stream on vulkan 0 [software] reaches 75% of the copy bandwidth; the goal is 90%", output
        )
        self.assertNotIn(" on cuda 0", output)

    def test_cub_is_compared_only_if_it_was_packed_and_its_checksum_is_exact(self):
        self.write_script("tools/nvcc", "echo cub/version.cuh: No such file; exit 1")
        env = {"PATH": f"{self.folder}/tools:{os.environ['PATH']}"}
        reason = "nvcc did not find CUB's headers"
        self.pack("--only", "scan_16m", env=env, error=f"skipped the group 'cub-peers': {reason}")
        # Scripts on the CPU stand in for both sides.
        ours, cub = (
            check | {"targets": ["cpu"], "peer": check["name"].split("/")[0]} for check in self.unpack()
        )
        self.write_script("algorithms", f"echo {ours['checksum']} 9 4")

        def check_with(peer, checksum, **expectations):
            self.write_script("cub-peers", f"echo {checksum} 9 3")
            return self.check_unpacked([ours, peer], "--target", "cpu", **expectations)

        output = check_with(cub, ours["checksum"])
        self.assertRegex(
            output, f"(?s)skipped .*cub-peers/scan_16m .*{reason}.*1 passed, 0 failed, 1 skipped"
        )
        self.assertNotIn("over CUB", output)
        packed = cub | {"obstacle": ""}
        self.assertRegex(check_with(packed, ours["checksum"]), r"over CUB\s+scan_16m +0.75x")
        output = check_with(packed, ours["checksum"] + 1, status=1)
        self.assertIn(f"the checksum is {ours['checksum'] + 1}, not {ours['checksum']}", output)
        self.assertNotIn("over CUB", output)

    def test_the_sanitizer_passes_only_if_the_tests_ran_under_it(self):
        self.pack("--only", "sanitizer-memcheck/contention")
        # On the CPU, which is real, with a script in place of the sanitizer.
        checks = [self.unpack()[0] | {"targets": ["cpu"]}]
        env = {"PATH": f"{self.folder}/tools:/usr/bin:/bin"}

        def check_with(script, status):
            self.write_script("tools/compute-sanitizer", script)
            return self.check_unpacked(checks, "--target", "cpu", env=env, status=status)

        self.assertIn("\n1 passed, 0 failed", check_with('shift 6; "$@"', 0))
        self.assertIn("Invalid write", check_with('shift 6; "$@"; echo Invalid write; exit 1', 1))
        self.assertIn("0 passed, 1 failed", check_with("true", 1))
        self.assertIn("0 failed, 1 skipped", check_with("echo Device not supported; exit 1", 1))
        self.assertIn("0 failed, 1 skipped", check_with("no-such-program", 1))

    def test_the_size_limit_and_foreign_folders(self):
        self.pack("--only", "acceptance/textures", "--limit", 0.1, status=1, error="MiB")
        self.write("packed/notes.txt", "mine")
        self.pack("--only", "acceptance/textures", status=1, error="something other than a hardware check")
