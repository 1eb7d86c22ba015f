"""The order of `run`'s steps, their checking in advance, and array arguments."""

import json
import shutil

from formats import npy, read_npy
from harness import TARGETS, CommandTest


class Steps(CommandTest):
    source = "steps.tk"

    def test_steps_run_in_the_order_typed(self):
        steps = "--set counter=3 --call twice() --save counter=a.npy --call increment() --call get()"
        steps += " --set counter=10 --call increment() --call twice() --call get() --save counter=b.npy"
        for target in TARGETS:
            self.assertEqual(self.run_steps(*steps.split(), target=target), ["7", "22"])
            self.assertEqual(read_npy(self.folder / "a.npy"), ("<i4", (), [6]))
            self.assertEqual(read_npy(self.folder / "b.npy"), ("<i4", (), [22]))

    def test_repeat_applies_to_the_next_call_only(self):
        steps = (
            "--repeat 3 --set counter=10 --call next() --call next() --repeat 0 --call twice() --call get()"
        )
        for target in TARGETS:
            self.assertEqual(self.run_steps(*steps.split(), target=target), ["11", "12", "13", "14", "14"])

    def test_three_spellings_of_the_command(self):
        options = ("--target", "cpu", "--call", "next()")
        self.assertEqual(self.tic("run", self.bundle, *options).stdout, "1\n")
        self.assertEqual(self.tic("run", self.bundle, *options, program="tic-run").stdout, "1\n")
        self.assertEqual(self.tic(*options, self.bundle, program="tic-run").stdout, "1\n")

    def test_qualified_names(self):
        self.assertEqual(
            self.run_steps("--set", "fluid::mass = 2.5", "--call", " fluid::weigh ( ) "), ["2.5"]
        )

    def test_printed_lines_and_results_keep_their_order(self):
        for target in TARGETS:
            lines = self.run_steps("--call", "announce(1)", "--call", "announce(5)", target=target)
            self.assertEqual(lines, ["value = 1", "2", "value = 5", "6"])

    def test_a_failed_check_ends_the_run(self):
        steps = ("--repeat", "9", "--call", "next_below(3)", "--save", "counter=never.npy")
        for target in TARGETS:
            lines = self.run_steps(*steps, target=target, status=1, error=("steps.tk:14", "reached 3"))
            self.assertEqual(lines, ["1", "2"])
            self.assertFalse((self.folder / "never.npy").exists())

    def test_a_faulty_last_step_stops_all_from_running(self):
        self.write("short.npy", npy("<f4", (3,), [1, 2, 3]))
        (self.folder / "taken.npy").mkdir()
        cases = [
            ("--call", "nxt()", "nxt"),
            ("--call", "next(1)", "int next() takes 0 arguments, not 1"),
            ("--call", "scale([1])", "void scale(Array<float> values, float factor) takes 2"),
            ("--call", "announce(1.5)", "argument 'value': 1.5 is not a whole number"),
            ("--call", "announce(1", "expected ',' or ')'"),
            ("--call", "next();", "expected nothing more"),
            ("--call", "(1)", "expected KERNEL(ARGUMENTS)"),
            ("--call", "scale(absent.npy, 1)", "cannot read 'absent.npy'"),
            ("--set", "countr=1", "countr"),
            ("--set", "samples=short.npy", "shape (3,), but must have (4,)"),
            ("--save", "countr=out.npy", "countr"),
            ("--save", "values=out.npy", "call 'scale' first"),
            ("--save", "counter=out.txt", ".npy or .png"),
            ("--save", "samples=out.png", "a picture has 2 axes"),
            ("--save", "counter=absent/out.npy", "no folder 'absent'"),
            ("--save", "counter=taken.npy", "not a regular file"),
        ]
        for option, value, message in cases:
            with self.subTest(value):
                steps = ("--call", "next()", "--save", "counter=first.npy", option, value)
                self.assertEqual(self.run_steps(*steps, status=1, error=(f"{option} '{value}'", message)), [])
                self.assertFalse((self.folder / "first.npy").exists())

    def test_a_written_array_lasts_through_repeats_and_its_file_is_untouched(self):
        original = npy("<f4", (3,), [1, 2, 3])
        path = self.write("in put.npy", original)
        for target in TARGETS:
            steps = ("--repeat", "3", "--call", "scale(in put.npy, 2)", "--save", "values=out.npy")
            self.run_steps(*steps, target=target)
            self.assertEqual(read_npy(self.folder / "out.npy"), ("<f4", (3,), [8, 16, 24]))
            self.assertEqual(path.read_bytes(), original)

    def test_a_step_reads_what_an_earlier_one_saved(self):
        self.write("link.npy", npy("<f4", (4,), [9, 9, 9, 9]))
        steps = (
            "--call",
            "scale([1, 2, 3, 4], 2)",
            "--save",
            "values=link.npy",
            "--set",
            "samples=./link.npy",
        )
        self.assertEqual(self.run_steps(*steps, "--call", "total()"), ["20"])

    def test_a_field_and_an_array_of_one_name_must_be_told_apart(self):
        call = ("--call", "count_up(zeros(3))")
        self.run_steps(*call, "--save", "samples=a.npy", status=1, error="both a field and an array")
        self.run_steps(*call, "--save", "::samples=a.npy", "--save", "count_up.samples=b.npy")
        self.assertEqual(read_npy(self.folder / "a.npy"), ("<f4", (4,), [0, 0, 0, 0]))
        self.assertEqual(read_npy(self.folder / "b.npy"), ("<i4", (3,), [0, 1, 2]))

    def test_a_save_replaces_the_file_whole_and_follows_a_link(self):
        old = self.write("old.npy", "old contents")
        (self.folder / "reader.npy").hardlink_to(old)
        (self.folder / "link.npy").symlink_to("old.npy")
        self.run_steps("--save", "counter=link.npy")
        self.assertEqual(read_npy(old), ("<i4", (), [0]))
        self.assertEqual((self.folder / "reader.npy").read_text(), "old contents")
        self.assertEqual(len(list(self.folder.iterdir())), 3)

    def test_the_seed_decides_random_numbers(self):
        def draw(*options, target="cpu"):
            return self.run_steps(*options, "--call", "draw()", target=target)

        self.assertEqual(draw(), draw("--seed", "0"))
        self.assertEqual(draw("--seed", "7"), draw("--seed", "7", target="vulkan"))
        self.assertNotEqual(draw("--seed", "7"), draw("--seed", "8"))
        self.assertNotEqual(draw("--seed", "7"), draw("--seed", str(7 + 2**32)))

    def test_profile_goes_to_standard_error(self):
        for target in TARGETS:
            result = self.tic(
                "run", self.bundle, "--target", target, "--profile", "--repeat", 3, "--call", "total"
            )
            self.assertEqual(result.stdout, "0\n0\n0\n")
            self.assertRegex(result.stderr, r"total +steps\.tk:25 +3 +\d+\.\d+ +\d+\.\d+ +100\.0%")
            self.assertRegex(result.stderr, r"parallel loop +steps\.tk:27 +3 ")
            self.assertNotIn("increment", result.stderr)

    def test_a_trace_nests_each_loop_in_its_kernel(self):
        file = self.folder / "trace é.json"
        for target in TARGETS:
            self.tic(
                "run", self.bundle, "--target", target, f"--profile={file}", "--repeat", 3, "--call", "total"
            )
            spans = [event for event in json.loads(file.read_text())["traceEvents"] if event["ph"] == "X"]
            kernels = [span for span in spans if span["name"] == "total"]
            loops = [span for span in spans if span["name"] == "parallel loop steps.tk:27"]
            self.assertEqual(len(kernels), 3)
            for kernel, loop in zip(kernels, loops, strict=True):
                self.assertLessEqual(kernel["ts"], loop["ts"])
                self.assertLessEqual(loop["ts"] + loop["dur"], kernel["ts"] + kernel["dur"])

    def test_missing_and_damaged_bundles(self):
        self.bundle = shutil.copytree(self.bundle, self.folder / "copy.tic")
        self.write("copy.tic/cpu/kernels.so", "damaged")
        self.run_steps("--call", "get()", status=1, error="kernels.so")
        (self.bundle / "manifest.json").unlink()
        self.run_steps("--call", "get()", status=1, error="manifest.json")
        shutil.rmtree(self.bundle)
        self.run_steps("--call", "get()", status=1, error="copy.tic")
