"""Choosing targets and devices. Nothing may fall back in silence."""

import re

from formats import npy, read_npy
from harness import DATA, NO_GPU, CommandTest

CALL = ("--call", "next()")


class Devices(CommandTest):
    source = "steps.tk"

    def devices_used(self, *options, target):
        result = self.tic("run", self.bundle, "--target", target, "--profile", *options, *CALL)
        return re.findall(r"^profile of (.*)$", result.stderr, re.MULTILINE)

    def test_each_target_starts_afresh(self):
        self.write("state.npy", npy("<i4", (), [5]))
        steps = ("--set", "counter=state.npy", *CALL, "--save", "counter=state.npy")
        self.assertEqual(self.run_steps(*steps, target="all", error=("on cpu", "on vulkan")), ["6"] * 4)
        self.assertEqual(read_npy(self.folder / "state.npy")[2], [6])

    def test_each_target_keeps_what_it_saves_and_loads_only_its_own(self):
        self.run_steps(*CALL, "--save-state", "s")
        steps = ("--load-state", "s", *CALL, "--save-state", "s", *CALL, "--load-state", "s", *CALL)
        lines = self.run_steps(*steps, "--save", "counter=n.npy", target="cpu,vulkan")
        self.assertEqual(lines, ["2", "3", "3"] * 2)
        for name in ("n.cpu.npy", "n.vulkan.npy", "n.npy"):
            self.assertEqual(read_npy(self.folder / name)[2], [3])

    def test_a_named_target_without_a_device_is_an_error(self):
        for target in ("vulkan", "opengl", "cuda", "cpu,vulkan"):
            error = "cannot run on " + target.split(",")[-1]
            lines = self.run_steps(*CALL, target=target, env=NO_GPU, status=1, error=error)
            self.assertEqual(lines, [])

    def test_all_lists_the_targets_without_a_device(self):
        self.assertEqual(self.run_steps(*CALL, target="all", env=NO_GPU, error="skipped vulkan"), ["1"])

    def test_targets_missing_from_the_bundle(self):
        self.bundle = self.folder / "gpu.tic"
        self.tic("build", DATA / "steps.tk", "--target", "vulkan", "-o", self.bundle)
        self.run_steps(*CALL, target="cpu", status=1, error="no code for cpu")
        self.assertEqual(self.run_steps(*CALL, target="all", error="skipped cpu"), ["1"])
        self.run_steps(*CALL, target="all", env=NO_GPU, status=1, error="none of the bundle's targets")

    def test_threads_and_cpu_variant(self):
        used = self.devices_used("--threads", 3, "--cpu-variant", "sse4.2", target="cpu")
        self.assertEqual(used, ["cpu (sse4.2, 3 threads)"])
        every_variant = self.devices_used("--threads", 1, "--cpu-variant", "all", target="cpu")
        self.assertEqual(self.devices_used("--threads", 1, target="cpu"), every_variant[-1:])

    def test_device_by_index_or_name(self):
        [first] = self.devices_used("--device", 0, target="vulkan")
        name = first.removeprefix("vulkan (")[:-1]
        self.assertEqual(self.devices_used("--device", name[1:].upper(), target="vulkan"), [first])

    def test_a_device_that_is_not_there_is_an_error_even_with_all(self):
        for target, device in (("vulkan", "99"), ("vulkan", "abacus"), ("all", "abacus")):
            self.assertEqual(
                self.run_steps("--device", device, *CALL, target=target, status=1, error=device), []
            )
