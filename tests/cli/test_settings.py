"""--setting and --resize, and the tests that a device cannot run."""

import json
import shutil

from harness import TARGETS, CommandTest, manifest


class Settings(CommandTest):
    source = "settings.tk"

    def test_a_run_has_the_settings_given(self):
        steps = ("--set", "values=[1, 2, 3, 4]", "--call", "total()")
        for target in TARGETS:
            given = ("--setting", "count=4", "--setting", "gain=2")
            self.assertEqual(self.run_steps(*given, *steps, target=target), ["20"])
        self.run_steps("--call", "size()", *steps, status=1, error="--set 'values=")

    def test_a_resize_is_a_step(self):
        lines = self.run_steps(
            *("--set", "values=[1, 2, 3]", "--resize", "count=2,gain=1", "--call", "total()"),
            *("--save", "values=two.npy", "--resize", "count=4", "--call", "total()"),
            *("--set", "values=5", "--call", "total()", "--resize", "count=2"),
            *("--set", "values=two.npy", "--call", "total()"),
        )
        self.assertEqual(lines, ["3", "3", "20", "3"])

    def test_a_state_brings_its_settings(self):
        self.run_steps("--setting", "count=2", "--set", "values=[3, 5]", "--save-state", "two.state")
        steps = ("--load-state", "two.state", "--call", "total()", "--set", "values=[1, 1]")
        lines = self.run_steps("--setting", "count=9", *steps, "--call", "size()", target="vulkan")
        self.assertEqual(lines, ["4", "2"])

    def test_a_bad_setting_is_named(self):
        for word, cause in (
            ("cuont=1", "no setting named 'cuont'; did you mean count"),
            ("count=1.5", "setting 'count'"),
            ("count=3000000000", "setting 'count'"),
            ("strict=2", "setting 'strict': expected true or false"),
            ("count=-1", "'count' = -1"),
        ):
            for option in ("--setting", "--resize"):
                self.run_steps(option, word, status=1, error=cause)
        self.run_steps("--setting", "count", status=2, error="NAME=VALUE")
        too_large = ("--setting", "count=2000000000")
        self.run_steps(*too_large, target="vulkan", status=1, error="'count' = 2000000000")

    def test_each_test_has_them(self):
        test = ("test", self.bundle, "--target", "cpu", "--setting", "strict=true")
        self.assertIn("1 passed, 1 failed\n", self.tic(*test, status=1).stdout)
        self.assertIn("2 passed, 0 failed\n", self.tic(*test, "--setting", "count=5").stdout)

    def test_inspect_shows_them_and_the_shapes_that_they_give(self):
        output = self.tic("inspect", self.bundle, "--setting", "count=256").stdout
        self.assertRegex(output, r"count +int +256 \(default 3\) +settings.tk:5\n +gain +float +0.5 ")
        self.assertRegex(output, r"values +int +\(256,\) +1.0 KiB +follows settings\n")
        self.assertRegex(output, r"test_in_doubles .*; needs float64\n")

    def test_a_test_that_the_device_cannot_run_is_skipped(self):
        bundle = shutil.copytree(self.bundle, self.folder / "edited.tic")
        contents = manifest(bundle)
        del contents["hash"]
        codes = contents["targets"]["vulkan"]["kernels"]
        self.assertEqual([code["capabilities"] for code in codes], [[], [], [], ["float64"]])
        codes[3]["capabilities"] = ["float128"]
        (bundle / "manifest.json").write_text(json.dumps(contents))
        test = ("test", bundle, "--target", "vulkan")
        output = self.tic(*test).stdout
        self.assertRegex(output, r"  skip  test_in_doubles\n.*lacks the capability 'float128'")
        self.assertTrue(output.endswith("\n1 passed, 0 failed, 1 skipped\n"), output)
        self.assertIn(
            "0 passed, 0 failed, 1 skipped", self.tic(*test, "--filter", "doubles", status=1).stdout
        )


class SpatialStructures(CommandTest):
    source = "spatial.tk"

    def test_what_a_resize_cuts_off_stays_empty(self):
        def sizes_after(cell_size, capacity):
            resizes = ("--resize", f"capacity={capacity}", "--resize", "capacity=200")
            return ("--call", f"build({cell_size})", *resizes, "--call", "sizes()")

        # The points of the second are all kept, but not its cells.
        lines = self.run_steps(*sizes_after(10, 6), *sizes_after(1, 7), *sizes_after(10, 7))
        self.assertEqual(lines, ["0 0", "0 7", "7 7"])

    def test_a_place_past_the_points_fails(self):
        steps = ("--call", "build(1)", "--call", "in_order(7)")
        self.run_steps(*steps, status=1, error="in_order(7) is outside a hash grid of 7 points")
