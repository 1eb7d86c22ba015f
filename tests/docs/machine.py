"""A user's machine for the pages' commands: a home folder with tic installed in ~/tic, and a screen."""

import contextlib
import functools
import os
import subprocess
import tempfile
from pathlib import Path

from harness import BIN, CUDA_DOUBLE, QUICK_MESA
from pages import Fault


def attempt(*command, **options):
    return subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        **options,
    )


def call(*command, **options):
    """Gives all that the command wrote. A warning is a failure."""
    result = attempt(*command, **options)
    if result.returncode != 0 or ": warning: " in result.stdout or "CMake Warning" in result.stdout:
        raise Fault(f"{Path(command[0]).name} says:\n{result.stdout[:3000]}")
    return result.stdout


class Machine(contextlib.ExitStack):
    """Installs tic and starts the screen only when a page needs them."""

    def new_folder(self):
        return Path(self.enter_context(tempfile.TemporaryDirectory()))

    @functools.cached_property
    def prefix(self):
        prefix = self.new_folder() / "tic"
        call("cmake", "--install", BIN.parent, "--prefix", prefix)
        return prefix

    @functools.cached_property
    def display(self):
        server = self.enter_context(
            subprocess.Popen(
                ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True
            )
        )
        self.callback(server.terminate)
        return ":" + server.stdout.readline().strip()

    def environment(self):
        own = {"HOME": str(self.prefix.parent), "PATH": f"{self.prefix / 'bin'}:{os.environ['PATH']}"}
        return os.environ | CUDA_DOUBLE | QUICK_MESA | own
