"""Runs the built programs in a scratch folder. TIC_BIN names their folder; the default is build/bin."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("TIC_BIN", ROOT / "build/bin"))
DATA = ROOT / "testdata/cli"
TARGETS = ("cpu", "vulkan", "opengl", "cuda")
CUDA_DOUBLE = {"LD_LIBRARY_PATH": str(BIN.parent / "tests/cuda_double")}
NO_GPU = {
    "VK_ICD_FILENAMES": "/nonexistent.json",
    "VK_DRIVER_FILES": "/nonexistent.json",
    "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json",
    "TIC_CUDA_DOUBLE": "devices=0",
}


def snapshot(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def manifest(bundle):
    return json.loads((bundle / "manifest.json").read_text())


class CommandTest(unittest.TestCase):
    # A file in testdata/cli that is built once, for all targets, as `self.bundle`.
    source = None

    @classmethod
    def setUpClass(cls):
        if cls.source:
            cls.bundle = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "bundle.tic"
            command = [BIN / "tic", "build", DATA / cls.source, "--target", "all", "-o", cls.bundle]
            subprocess.run(command, check=True)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def tic(self, *arguments, program="tic", status=0, error=(), env=None, cwd=None, **settings):
        """Checks the exit status, and that standard error has the text or texts in `error`."""
        result = subprocess.run(
            [BIN / program, *map(str, arguments)],
            cwd=cwd or self.folder,
            env=os.environ | CUDA_DOUBLE | (env or {}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            **settings,
        )
        self.assertEqual(result.returncode, status, f"{arguments}\n{result.stdout}{result.stderr}")
        for text in [error] if isinstance(error, str) else error:
            self.assertIn(text, result.stderr)
        return result

    def run_steps(self, *steps, target="cpu", **expectations):
        """Gives the lines that tic-run prints for these steps on `self.bundle`."""
        result = self.tic(self.bundle, "--target", target, *steps, program="tic-run", **expectations)
        return result.stdout.splitlines()

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path
