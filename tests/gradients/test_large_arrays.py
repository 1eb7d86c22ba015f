"""Gradients over arrays of any size need no flag, and reserve nothing before their launch."""

import json
import math

from harness import TARGETS
from support import BundleTest

LARGE = "zeros(4000000)"


def after_steps(steps: int) -> list[float]:
    """The value and its slope by k, as `go` computes them."""
    value, slope = 1.0, 0.0
    for _ in range(steps):
        value, slope = value - value * value / steps, slope - (value * value + 2 * value * slope) / steps
    return [value, slope]


class LargeArrays(BundleTest):
    source = "large_arrays.tk"

    def expect(self, calls: dict[str, list[float]], targets: tuple[str, ...] = TARGETS) -> None:
        """The calls run on one instance, so each finds the storage as the one before left it."""
        for target in targets:
            printed = self.steps(target, *(part for call in calls for part in ("--call", call))).stdout
            for (call, expected), line in zip(calls.items(), printed.splitlines(), strict=True):
                with self.subTest(call, target=target):
                    for found, wanted in zip(json.loads(line), expected, strict=True):
                        self.assertAlmostEqual(found, wanted, places=4)

    def test_a_large_array(self) -> None:
        self.expect({f"once({LARGE})": [math.sin(1) ** 2, math.sin(2)], f"go({LARGE}, 3)": after_steps(3)})

    def test_more_steps_than_fit_the_largest_buffer_of_a_small_device(self) -> None:
        self.expect({f"go({LARGE}, 19)": after_steps(19)}, ("vulkan",))
        self.expect({f"go({LARGE}, {steps})": after_steps(steps) for steps in (17, 70)}, ("cpu",))

    def test_storage_follows_each_launch(self) -> None:
        sizes = ((5, 1), (3000, 70), (7, 0), (2, 300), (9000, 2))
        calls = {f"go(zeros({size}), {steps})": after_steps(steps) for size, steps in sizes}
        self.expect(calls | {"peaks(zeros(1000))": [3, 3], "once(zeros(0))": [0, 0]})

    def test_tables_as_large_as_an_array(self) -> None:
        self.expect({"peaks(zeros(1500000))": [3, 3]}, ("cpu", "vulkan"))

    def test_the_undo_log_holds_every_write(self) -> None:
        self.expect({f"logged(zeros(70), {steps})": after_steps(steps) for steps in (1, 16, 17, 256, 257)})
        self.expect({"logged(zeros(1000000), 5)": after_steps(5)}, ("cpu", "vulkan"))

    def test_an_instance_starts_small(self) -> None:
        for target, section in json.loads((self.bundle / "manifest.json").read_text())["targets"].items():
            self.assertLess(sum(section["buffers"]), 1 << 20, target)
