"""`tic doctor` on working, missing and broken drivers."""

import json

from harness import BIN, NO_GPU, ROOT, TARGETS, CommandTest

BROKEN_VULKAN = {"LD_LIBRARY_PATH": str(BIN.parent / "tests/cli/broken_driver")}


class Doctor(CommandTest):
    def report(self, *options, **expectations):
        report = json.loads(self.tic("doctor", "--json", *options, **expectations).stdout)
        return report | {entry["target"]: entry for entry in report["targets"]}

    def test_every_device_runs_the_smoke_kernel(self):
        for program in ("tic", "tic-run"):
            report = self.report(program=program)
            self.assertEqual(report["problems"], [])
            self.assertEqual([d["select"] for d in report["cpu"]["devices"]], ["sse4.2", "avx2", "avx512"])
            for target in TARGETS:
                self.assertEqual(report[target]["devices"][0]["status"], "passed")
                self.assertEqual(report[target]["devices"][0]["exact"], {"passed": True})
            self.assertIn("float64", report["vulkan"]["devices"][0]["capabilities"])

    def test_the_text_gives_versions_limits_and_the_loop_budget(self):
        text = self.tic("doctor").stdout
        for part in ("LLVM", "buffers of", "65,535", "[software]", "driver double", "no problem found"):
            self.assertIn(part, text)

    def test_a_missing_driver_has_a_reason_and_a_remedy(self):
        report = self.report(env=NO_GPU)
        for target in TARGETS[1:]:
            self.assertEqual(report[target]["status"], "missing")
            self.assertTrue(report[target]["reason"] and report[target]["remedy"])
        self.assertEqual(
            self.report("--target", "cuda", env=NO_GPU, status=1)["problems"], ["cuda has no usable device"]
        )

    def test_it_survives_a_driver_that_crashes_or_hangs(self):
        for env, fate in (({}, "crashed"), ({"TIC_TEST_HANG": "1"}, "hung")):
            options = ("--target", "vulkan,cpu", "--timeout", 3)
            report = self.report(*options, program="tic-run", env=BROKEN_VULKAN | env, status=1)
            self.assertIn(fate, report["vulkan"]["reason"])
            self.assertEqual(report["cpu"]["devices"][0]["status"], "passed")

    def test_a_wrong_result_fails_the_device(self):
        source = self.write(
            "wrong.tk", (ROOT / "cli/commands/doctor/smoke.tk").read_text().replace("return ", "return 1 + ")
        )
        self.tic("build", source, "--target", "vulkan")
        report = self.report("--target", "vulkan", "--smoke", "wrong.tic", status=1)
        self.assertIn("wrong result", report["vulkan"]["devices"][0]["reason"])

    def test_a_driver_that_runs_no_kernel_fails(self):
        idle = {"TIC_CUDA_DOUBLE": "drops_kernels=1"}
        report = self.report("--target", "cuda", program="tic-run", env=idle, status=1)
        self.assertIn("wrong result", report["cuda"]["devices"][0]["reason"])

    def test_a_device_that_rounds_otherwise_is_refused_only_for_exact_bundles(self):
        env = {"TIC_CUDA_DOUBLE": "rounds_down=1"}
        [device] = self.report("--target", "cuda", program="tic-run", env=env)["cuda"]["devices"]
        self.assertEqual((device["status"], device["exact"]["passed"]), ("passed", False))
        source = self.write("third.tk", "[[tic::kernel]] float third(float x) { return x / 3; }")
        steps = ("run", source, "--target", "cuda", "--call", "third(1)")
        self.tic(*steps, env=env)
        self.tic(
            *steps, "--exact", env=env, status=1, error=(device["name"], "other bits for sums of floats")
        )

    def test_device_selects_one_of_several(self):
        env = {"TIC_CUDA_DOUBLE": "devices=3"}
        self.assertEqual(len(self.report("--target", "cuda", env=env)["cuda"]["devices"]), 3)
        [device] = self.report("--target", "cuda", "--device", 2, env=env)["cuda"]["devices"]
        self.assertIn("double 3", device["name"])

    def test_minimum_limits(self):
        report = self.report("--target", "vulkan,opengl", "--minimum-limits")
        limits = [report[target]["devices"][0]["limits"] for target in ("vulkan", "opengl")]
        self.assertEqual(
            [(each["buffer_count"], each["buffer_size"] >> 20) for each in limits], [(4, 128), (8, 16)]
        )
