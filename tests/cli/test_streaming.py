"""A large field is saved and loaded without a copy of it in memory."""

import os
import struct
import subprocess

from harness import BIN, DATA, CommandTest

ROWS, COLUMNS = 2048, 3072
MIB = 2**20


class Streaming(CommandTest):
    def peak(self, target, *steps):
        """Gives the most memory that the steps took, in bytes, and their output."""
        command = [BIN / "tic-run", "large.tic", "--target", target, *steps]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True) as process:
            _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            return 1024 * usage.ru_maxrss, process.stdout.read()

    def check(self, layout, target, loads_npy=True):
        self.tic("build", DATA / "large.tk", f"-DLAYOUT={layout}", "--target", target, "-o", "large.tic")
        fill, count = ("--call", "fill()"), ("--call", "count_wrong()")
        limit = self.peak(target, *fill, *count)[0] + (24 if target == "cpu" else 56) * MIB
        self.assertLess(self.peak(target, *fill, "--save", "f=f.npy", "--save-state", "state")[0], limit)
        with open(self.folder / "f.npy", "rb") as file:
            for i, j in ((0, 64), (227, 3071), (228, 0), (1000, 2000), (ROWS - 1, COLUMNS - 1)):
                file.seek(12 * ((i - ROWS) * COLUMNS + j), os.SEEK_END)
                self.assertEqual(struct.unpack("<3i", file.read(12)), (i, j, i ^ j))
        for load in [("--load-state", "state")] + [("--set", "f=f.npy")] * loads_npy:
            memory, output = self.peak(target, *load, *count)
            self.assertEqual(output, "0\n")
            self.assertLess(memory, limit)

    def test_planes(self):
        self.check(0, "cpu")

    def test_strips_on_a_gpu(self):
        self.check(1, "vulkan")

    def test_a_pool_on_a_gpu(self):
        # A .npy file would activate every block.
        self.check(2, "vulkan", loads_npy=False)
