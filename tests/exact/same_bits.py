"""Builds with --exact, and requires the same output and saved state from every device.

same_bits.py FILE.tk makes the calls of its line `// call:`, and runs its tests.

The interpreter, with a driver's liberties, must print the same too.
"""

import re
import sys
import tempfile
from pathlib import Path

from harness import QUICK_MESA, build, cpu_variants, require, run


def devices():
    variants = cpu_variants()
    for variant, threads in [*((variant, 7) for variant in variants), (variants[0], 1), (variants[0], 2)]:
        yield "--target", "cpu", "--cpu-variant", variant, "--threads", threads
    for target in ("vulkan", "opengl", "cuda"):
        yield "--target", target


def compare(source, folder):
    text = source.read_text()
    line = re.search(r"^// call: (.*)", text, re.MULTILINE)
    calls = [word for call in (line[1].split() if line else []) for word in ("--call", call)]
    calls += ["--call", "tic::state_hash()"] * bool(calls)
    bundle, state = folder / "exact.tic", folder / "state"
    build(source, bundle, "--exact")
    expected = None
    for device in devices():
        if "void test_" in text:
            run("tic-run", "test", bundle, *device, env=QUICK_MESA)
        if calls:
            found = run("tic-run", bundle, *device, *calls, "--save-state", state).stdout, state.read_bytes()
            expected = expected or found
            require(found[0] == expected[0], f"{source}: {device} prints\n{found[0]}and not\n{expected[0]}")
            require(found[1] == expected[1], f"{source}: {device} leaves another state")
    interpret = (
        "tic-interpret",
        source,
        "--exact",
        "--target",
        "vulkan",
        "--liberties",
        "--max-steps",
        10**10,
    )
    if "void test_" in text:
        run(*interpret, "--test")
    if calls:
        require(
            run(*interpret, *calls).stdout == expected[0], f"{source}: the interpreter prints something else"
        )


with tempfile.TemporaryDirectory() as name:
    compare(Path(sys.argv[1]), Path(name))
