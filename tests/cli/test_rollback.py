"""The steps --snapshot, --restore and --hash."""

from harness import CommandTest

SOURCE = """#include <tic/lang.h>
tic::Field<int, 1> dice{8};
[[tic::kernel]] void roll() { for (int i : dice) dice[i] += tic::random<tic::u32>() % 6; }
"""


class Rollback(CommandTest):
    def setUp(self):
        super().setUp()
        self.run_dice = ("run", self.write("dice.tk", SOURCE), "--target")

    def test_a_restore_brings_back_the_fields_and_the_random_numbers(self):
        roll = ("--call", "roll", "--hash")
        steps = (*roll, "--snapshot", "a", *roll, "--restore", "a", "--hash", *roll)
        lines = self.tic(*self.run_dice, "cpu,vulkan", *steps).stdout.split()
        self.assertRegex(lines[0], "^[0-9a-f]{16}$")
        self.assertNotEqual(lines[0], lines[1])
        self.assertEqual(lines, lines[:2] * 4)

    def test_a_mistake_is_found_before_anything_runs(self):
        self.tic(*self.run_dice, "cpu", "--restore", "a", status=1, error="no earlier --snapshot")
        self.tic("build", "dice.tk", "--target", "cpu")
        self.tic("run", "dice.tic", "--target", "cpu", "--hash", status=1, error="--state-hash")
