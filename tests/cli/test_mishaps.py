"""Builds that are killed, fill the disk or meet each other, and bundles that are damaged afterwards."""

import contextlib
import itertools
import os
import resource
import shutil
import signal
import subprocess

from harness import BIN, DATA, ROOT, CommandTest, snapshot

SOURCE = ROOT / "testdata/runtime/answer.tk"
# From the old bundle to the new, one file changes, one stays, one goes and one comes.
OLD = ("--target", "vulkan,hlsl", "-DANSWER=1")
NEW = ("--target", "vulkan,msl", "-DANSWER=2")


def limit_file_size(size):
    def apply():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return apply


class Builds(CommandTest):
    def setUp(self):
        super().setUp()
        self.bundle = self.folder / "out"
        self.write("out/notes.txt", "mine")
        self.build(NEW)
        self.new = snapshot(self.bundle)
        self.build(OLD)
        self.old = snapshot(self.bundle)

    def build(self, options):
        self.tic("build", SOURCE, "-o", "out", *options)

    def start(self, options, interrupt=None, **settings):
        env = {"LD_PRELOAD": str(BIN.parent / "tests/cli/libtic_interrupter.so"), "TIC_INTERRUPT": interrupt}
        command = [BIN / "tic", "build", SOURCE, "-o", self.bundle, *options]
        env = os.environ | (env if interrupt else {})
        return self.enterContext(
            subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True, **settings)
        )

    def restore(self, files):
        shutil.rmtree(self.bundle)
        for name, contents in files.items():
            self.write(f"out/{name}", contents)

    def test_a_build_stopped_at_any_step_leaves_a_whole_bundle_and_the_next_one_tidies_up(self):
        old_listing = self.tic("inspect", "out").stdout
        self.build(NEW)
        new_listing = self.tic("inspect", "out").stdout
        listings = set()
        for step in itertools.count(1):
            self.restore(self.old)
            if self.start(NEW, f"{step} {signal.SIGKILL:d}").wait() == 0:
                break
            # Loading checks each file against its hash.
            listings.add(self.tic("inspect", "out").stdout)
            self.build(OLD)
            self.assertEqual(snapshot(self.bundle), self.old, step)

            full = self.start(NEW, f"{step} 0")
            if full.wait() != 0:
                self.assertRegex(full.stderr.read(), "cannot .*out.*: No space left")
            self.assertIn(self.tic("inspect", "out").stdout, (old_listing, new_listing))
        self.assertEqual(listings, {old_listing, new_listing})

    def test_a_first_build_that_is_killed_does_not_hinder_the_next(self):
        for step in itertools.count(1):
            self.restore({"notes.txt": "mine"})
            if self.start(NEW, f"{step} {signal.SIGKILL:d}").wait() == 0:
                break
            self.build(OLD)
            self.assertEqual(snapshot(self.bundle), self.old, step)
        self.assertGreater(step, 5)

    def test_two_builds_take_turns(self):
        first = self.start(NEW, f"6 {signal.SIGSTOP:d}")
        self.assertTrue(os.WIFSTOPPED(os.waitpid(first.pid, os.WUNTRACED)[1]))
        second = self.start(OLD)
        # Time for it to overtake the first, if it could.
        with contextlib.suppress(subprocess.TimeoutExpired):
            second.wait(timeout=2)
        first.send_signal(signal.SIGCONT)
        self.assertEqual((first.wait(), second.wait()), (0, 0))
        self.assertEqual(snapshot(self.bundle), self.old)

    def test_a_full_disk_leaves_the_old_bundle(self):
        # The CPU's objects first go to a temporary folder.
        for options, size, name in (
            (NEW, 10, "out/"),
            (NEW, len(self.new["manifest.json"]) - 1, "out/manifest.json"),
            (("--target", "cpu"), 10, r"\.o"),
        ):
            build = self.start(options, preexec_fn=limit_file_size(size))
            self.assertRegex(build.stderr.read(), f"cannot write '.*{name}.*': File too large")
            self.assertEqual((build.wait(), snapshot(self.bundle)), (1, self.old))


class Files(CommandTest):
    def setUp(self):
        super().setUp()
        self.bundle = shutil.copytree(ROOT / "testdata/compatibility/0.1/bundle", self.folder / "bundle")

    def test_any_file_that_is_cut_changed_or_missing_is_named(self):
        for name, whole in snapshot(self.bundle).items():
            digit = whole.rindex(b"1") if name == "manifest.json" else len(whole) // 2
            changed = whole[:digit] + bytes([whole[digit] ^ 2]) + whole[digit + 1 :]
            for damaged in (whole[:-1], changed):
                self.write(f"bundle/{name}", damaged)
                self.run_steps(status=1, error=f": {name} does not match")
            (self.bundle / name).unlink()
            self.run_steps(status=1, error=f"cannot read {name}")
            self.write(f"bundle/{name}", whole)
        self.run_steps()

    def test_converted_line_ends_are_named(self):
        for name in ("opengl/0.comp", "manifest.json"):
            self.write(f"bundle/{name}", (self.bundle / name).read_bytes().replace(b"\n", b"\r\n"))
            self.run_steps(status=1, error=f"{name} has had its line ends changed")

    def test_a_full_disk_leaves_a_saved_file_as_it_was(self):
        # Loading CPU code writes a file too.
        self.tic("build", DATA / "values.tk", "--target", "cuda", "-o", "bundle")
        for option, argument, name in (
            ("--save", "grey=old.npy", "old.npy"),
            ("--save", "grey=old.png", "old.png"),
            ("--save-state", "old.state", "old.state"),
        ):
            self.write(name, "precious")
            before = snapshot(self.folder)
            steps = ("--target", "cuda", option, argument)
            message = f"cannot write '{name}': File too large"
            self.tic("run", "bundle", *steps, preexec_fn=limit_file_size(20), status=1, error=message)
            self.assertEqual(snapshot(self.folder), before)

    def test_a_save_keeps_permissions_and_links_and_takes_a_long_name(self):
        private = self.write("p" * 255, "")
        private.chmod(0o600)
        (self.folder / "link").symlink_to(private)
        self.run_steps("--save-state", "link")
        self.assertEqual((private.read_bytes()[:8], private.stat().st_mode & 0o777), (b"ticstate", 0o600))
