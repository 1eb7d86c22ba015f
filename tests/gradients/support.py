"""Builds one file of testdata/gradients/host for a class of tests, and runs steps on it."""

import ast
import struct
import tempfile
import unittest
from pathlib import Path

from harness import QUICK_MESA, ROOT, build, run

DATA = ROOT / "testdata/gradients/host"


class BundleTest(unittest.TestCase):
    source = ""
    flags = ()

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.bundle = cls.folder / "bundle.tic"
        build(DATA / cls.source, cls.bundle, *cls.flags)

    def steps(self, target, *steps, status=0):
        return run("tic-run", self.bundle, "--target", target, *steps, status=status, env=QUICK_MESA)

    def saved(self, target, name, *steps):
        """The floats of a field or an array after the steps."""
        path = self.folder / "saved.npy"
        self.steps(target, *steps, "--save", f"{name}={path}")
        header, _, data = path.read_bytes()[10:].partition(b"\n")
        self.assertEqual(ast.literal_eval(header.decode())["descr"], "<f4")
        return [value for (value,) in struct.iter_unpack("<f", data)]

    def position(self, comment):
        """The file and line that end with the comment, as a message names them."""
        lines = (DATA / self.source).read_text().splitlines()
        return f"{self.source}:{1 + [line.endswith(f'// {comment}') for line in lines].index(True)}:"
