"""Builds with --exact, and requires the same output and saved state from every device.

same_bits.py FILE.tk            makes the calls of its line `// call:`, and runs its tests
same_bits.py --seeds FIRST LAST   the same for generated programs

The interpreter, with a driver's liberties, must print the same too.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from float_programs import program
from harness import QUICK_MESA, build, require, run


def devices():
    (cpu,) = json.loads(run("tic-run", "doctor", "--json", "--target", "cpu").stdout)["targets"]
    variants = [device["select"] for device in cpu["devices"] if "name" in device]
    require(variants, "the doctor lists no CPU variant")
    for variant, threads in [*((variant, 7) for variant in variants), (variants[0], 1), (variants[0], 2)]:
        yield "--target", "cpu", "--cpu-variant", variant, "--threads", threads
    for target in ("vulkan", "opengl", "cuda"):
        yield "--target", target


def compare(source, folder, is_interpreted):
    text = source.read_text()
    line = re.search(r"^// call: (.*)", text, re.MULTILINE)
    calls = [word for call in (line[1].split() if line else []) for word in ("--call", call)]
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
    if is_interpreted and "void test_" in text:
        run(*interpret, "--test")
    if is_interpreted and calls:
        require(
            run(*interpret, *calls).stdout == expected[0], f"{source}: the interpreter prints something else"
        )


with tempfile.TemporaryDirectory() as name:
    match sys.argv[1:]:
        case ["--seeds", first, last]:
            for seed in range(int(first), int(last) + 1):
                source = Path(name, f"seed_{seed}.tk")
                source.write_text(program(seed))
                compare(source, Path(name), False)
        case [source]:
            compare(Path(source), Path(name), True)
        case _:
            sys.exit(__doc__)
