"""Arrays with and without ad::pair, on every target."""

from harness import TARGETS
from support import BundleTest


class Arrays(BundleTest):
    source = "arrays.tk"

    def expect(self, call, **arrays):
        for target in TARGETS:
            for name, values in arrays.items():
                with self.subTest(name, target=target):
                    self.assertEqual(self.saved(target, name, "--set", "scale=2", "--call", call), values)

    def test_the_gradient_is_added_to_the_pair(self):
        self.expect("paired([1, 2, 3], [0, 0, 100])", dx=[4, 8, 112])

    def test_an_array_without_a_pair_is_a_constant(self):
        for target in TARGETS:
            self.assertEqual(self.steps(target, "--call", "unpaired([1, 2, 3])").stdout, "14\n", target)

    def test_a_gradient_passes_through_an_array_without_a_pair(self):
        self.expect("through([1, 2, 3], zeros(3), [7, 8, 9])", dx=[52, 80, 60], work=[7, 8, 9])

    def test_time_steps_overwrite_an_array(self):
        call = "in_place([[[3, 2], [5, 1]]], [[[1, 0], [1, 1]]], 4)"
        self.expect(call, x=[48, 2, 5, 1], dx=[16, 96, 1, 21])

    def test_a_loop_over_part_of_an_array_leaves_the_rest(self):
        self.expect("partly_set([2, 5], [1, 1], 3)", dx=[1024, 0])

    def test_forward_mode(self):
        self.expect("carried([1, 2, 3], [1, 0, 5], zeros(3), [9, 9, 9])", y=[1, 4, 9], dy=[2, 0, 30])

    def test_a_pair_of_another_shape_is_an_error(self):
        for target in TARGETS:
            errors = self.steps(target, "--call", "paired([1, 2, 3], zeros(4))", status=1).stderr
            self.assertRegex(
                errors, "an array of shape .?4.? cannot hold the derivatives of one of shape .?3"
            )
