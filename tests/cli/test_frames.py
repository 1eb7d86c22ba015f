"""`run --frames`: repeated steps without a window."""

import os
import pty
import subprocess

from formats import read_npy
from harness import BIN, CommandTest


class Frames(CommandTest):
    source = "live.tk"

    def test_the_steps_after_it_repeat_and_saves_are_numbered(self):
        lines = self.run_steps(
            "--call", "add(100)", "--frames", 3, "--call", "add(frame)", "--save", "strokes=s%03d.npy"
        )
        self.assertEqual(lines, ["100", "100", "101", "103"])
        self.assertEqual([read_npy(self.folder / f"s00{k}.npy")[2] for k in range(3)], [[100], [101], [103]])

    def test_a_step_reads_what_an_earlier_frame_or_a_numbered_save_wrote(self):
        self.run_steps("--save", "strokes=s.npy", "--save", "strokes=s0.npy")
        steps = "--set", "strokes=s.npy", "--call", "add(1)", "--save", "strokes=s.npy"
        self.assertEqual(self.run_steps("--frames", 3, *steps), ["1", "2", "3"])
        steps = "--call", "add(5)", "--save", "strokes=s%d.npy", "--set", "strokes=s0.npy", "--call", "add(0)"
        self.assertEqual(self.run_steps("--frames", 1, *steps), ["5", "5"])

    def test_a_folder_may_look_like_a_number(self):
        (self.folder / "50%done").mkdir()
        self.run_steps("--frames", 2, "--call", "add(1)", "--save", "strokes=50%done/s%d.npy")
        self.assertEqual(read_npy(self.folder / "50%done/s1.npy")[2], [2])

    def test_at_the_end_it_repeats_all_but_set(self):
        self.assertEqual(self.run_steps("--set", "strokes=5", "--call", "add(1)", "--frames", 2), ["6", "7"])

    def test_time_is_steady(self):
        self.assertEqual(self.run_steps("--frames", 2, "--call", "clock(time, dt)"), ["[0, 1]", "[1, 1]"])

    def test_mistakes_show_before_anything_runs(self):
        for steps, error in (
            (("--call", "add(key(escape))"), "key() takes"),
            (("--call", "add(mouse_x)"), "whole"),
            (("--show", "strokes"), "a picture has 2 axes"),
            (("--show", "imag"), "did you mean image"),
        ):
            self.assertEqual(self.run_steps("--call", "add(1)", *steps, status=1, error=error), [])

    def test_show_without_a_display_says_what_to_do(self):
        self.run_steps(
            "--show", "image", env={"DISPLAY": "", "WAYLAND_DISPLAY": ""}, status=1, error="use --frames"
        )

    def test_progress_shows_on_a_terminal(self):
        screen, terminal = pty.openpty()
        steps = ("--frames", "1000000000", "--call", "spin(100000)")
        with subprocess.Popen(
            [BIN / "tic-run", self.bundle, "--target", "cpu", *steps], stderr=terminal
        ) as process:
            os.close(terminal)
            shown = os.read(screen, 200).decode()
            process.kill()
        os.close(screen)
        self.assertRegex(shown, r"frame \d+ of 1000000000, .* s left")
