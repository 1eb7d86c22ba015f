"""`tic test` and `tic-run test`."""

import json
import re
import shutil
from pathlib import Path

from harness import DATA, NO_GPU, TARGETS, CommandTest, manifest


class TestCommand(CommandTest):
    source = "tests.tk"

    def lines(self, *options, tests=None, **expectations):
        return self.tic("test", tests or self.bundle, *options, **expectations).stdout.splitlines()

    def test_each_test_gets_fresh_fields_and_other_kernels_do_not_run(self):
        for program in ("tic", "tic-run"):
            for target in TARGETS:
                lines = self.lines("--target", target, program=program)
                passed = [line.split()[1] for line in lines if line.startswith("  pass")]
                self.assertEqual(passed, ["test_first", "test_second", "nested::test_third"])
                self.assertIn("skipped test_with_parameter: a test takes no parameters", lines)
                self.assertEqual(lines[-1], "3 passed, 0 failed")

    def test_a_failure_names_its_line_and_the_rest_still_run(self):
        lines = self.lines("--target", "all", "-DWRONG", tests=DATA / "tests.tk", status=1)
        messages = [lines[i + 1] for i, line in enumerate(lines) if line == "  FAIL  test_second"]
        self.assertEqual(len(messages), len(TARGETS))
        for message in messages:
            self.assertRegex(message, r"^tests\.tk:11: .*runs\[\] == 7.*runs is 0")
        self.assertEqual(lines[-1], "8 passed, 4 failed")

    def test_a_skipped_target_is_listed_and_not_counted(self):
        lines = self.lines("--target", "all", env=NO_GPU)
        self.assertRegex("\n".join(lines), r"(?m)^skipped vulkan: .")
        self.assertEqual(lines[-1], "3 passed, 0 failed")
        self.lines("--target", "vulkan", env=NO_GPU, status=1, error="cannot run on vulkan")

    def test_every_cpu_variant_runs_or_is_named_as_skipped(self):
        flags = Path("/proc/cpuinfo").read_text().split()
        needs = {"sse4.2": "sse4_2", "avx2": "avx2", "avx512": "avx512vl"}
        runnable = [variant for variant, flag in needs.items() if flag in flags]
        output = "\n".join(self.lines("--target", "cpu", "--cpu-variant", "all", "--threads", 2))
        self.assertEqual(re.findall(r"(?m)^cpu \((.*), 2 threads\)", output), runnable)
        self.assertEqual(runnable + re.findall(r"skipped cpu \((.*)\)", output), list(needs))
        self.assertTrue(output.endswith(f"\n{3 * len(runnable)} passed, 0 failed"), output)

    def test_no_test_passes_on_a_driver_that_runs_nothing(self):
        for fault in ("drops_kernels=1", "drops_all_work=1"):
            lines = self.lines("--target", "cuda", env={"TIC_CUDA_DOUBLE": fault}, status=1)
            self.assertEqual(lines[-1], "0 passed, 3 failed")
        lines = self.lines("--target", "cuda", env={"TIC_CUDA_DOUBLE": "drops_kernels=1"}, status=1)
        self.assertRegex(lines[-2], r"^tests\.tk:\d+: .*did not run this test to its end")

    def test_the_smoke_kernel_vouches_for_tests_that_leave_no_mark(self):
        old = shutil.copytree(self.bundle, self.folder / "old.tic")
        contents = manifest(old)
        del contents["hash"]
        for target in contents["targets"].values():
            del target["control"]["test_end"]
        (old / "manifest.json").write_text(json.dumps(contents))
        idle = {"TIC_CUDA_DOUBLE": "drops_kernels=1"}
        for program in ("tic", "tic-run"):
            lines = self.lines("--target", "cpu,cuda", tests=old, program=program)
            self.assertEqual(lines[-1], "6 passed, 0 failed")
            lines = self.lines("--target", "cpu,cuda", tests=old, program=program, env=idle, status=1)
            self.assertIn("nothing shows that this test ran", lines[-2])
            self.assertEqual(lines[-1], "3 passed, 3 failed")

    def test_run_refuses_a_driver_that_runs_nothing(self):
        idle = {"TIC_CUDA_DOUBLE": "drops_all_work=1"}
        self.run_steps("--call", "test_first()", target="cuda", env=idle, status=1, error="runs nothing")

    def test_filter(self):
        self.assertEqual(self.lines("--target", "cpu", "--filter", "ir")[-1], "2 passed, 0 failed")
        self.lines(
            "--target", "cpu", "--filter", "fourth", status=1, error="no test's name contains 'fourth'"
        )

    def test_having_no_test_is_an_error(self):
        lines = self.lines("--target", "cpu", tests=DATA / "options.tk", status=1, error="no test to run")
        self.assertEqual(lines, [])
