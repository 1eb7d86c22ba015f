"""The files of tests that each port runs, and how its programs are run."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT
from suite import BUILD, File

DOWNLOADS = Path(os.environ.get("TIC_DRIVERS", BUILD / "drivers")).resolve()
WORK = BUILD / "tests/ports"
TIMEOUT = int(os.environ.get("TIC_PORT_TIMEOUT", "600"))


def suite_files():
    WORK.mkdir(parents=True, exist_ok=True)
    trees = WORK / "random_trees"
    if not trees.exists():
        subprocess.run([sys.executable, "-B", ROOT / "tests/sparse/random_trees.py", "1", trees], check=True)
    sources = {
        f"{group}/{path.stem}": path
        for group in ("acceptance", "language", "gradients", "ports")
        for path in sorted(ROOT.glob(f"testdata/{group}/*.tk"))
        if path.stem != "engine"
    }
    files = [
        File(name, path, [], BUILD / "tests/compiler/bundles" / name, []) for name, path in sources.items()
    ]
    return [
        *files,
        File("sparse/random_trees", trees.with_suffix(".tk"), ["-I", ROOT / "testdata/sparse"], trees, []),
    ]


def outcome(command, env=None, cwd=None):
    """Gives the exit status and all output. That goes to a file, as Wine's server keeps a pipe open."""
    environment = os.environ | {key: str(value) for key, value in (env or {}).items()}
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        try:
            status = subprocess.call(
                command, env=environment, cwd=cwd, stdout=output, stderr=output, timeout=TIMEOUT
            )
        except subprocess.TimeoutExpired:
            status = f"unknown, after {TIMEOUT} s"
        output.seek(0)
        return status, output.read()


def call(*command):
    subprocess.run(command, check=True, stdout=sys.stderr)


def make_project(source, folder, *options):
    call("cmake", "-S", source, "-B", folder, "-G", "Ninja", "--log-level=WARNING", *options)
    call("cmake", "--build", folder)
