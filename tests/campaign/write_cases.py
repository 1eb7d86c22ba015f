"""Writes generated programs, each beside a JSON file of how to run it and what the interpreter prints."""

import argparse
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generator.marks import plain
from generator.program import generate
from runners import HERE, INTERPRETER, run_flags

FAST_MATH_SHARE = 4


def write_case(seed, folder):
    """Gives the interpreter's complaint, if it has one."""
    is_fast = seed % FAST_MATH_SHARE == 0
    program = generate(seed, is_finite=is_fast)
    source = folder / f"seed{seed}.tk"
    source.write_text(plain(program.marked))
    expected = INTERPRETER(source, program.calls)
    case = {
        "build_flags": [f"-I{HERE}", *["--fast-math"] * is_fast],
        "run_flags": list(map(str, run_flags(source.read_text(), program.calls))),
        "output": "\n".join(expected.lines),
    }
    source.with_suffix(".json").write_text(json.dumps(case))
    return f"{source.stem}: {expected.fault}\n" if expected.fault else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    seeds = range(options.first_seed, options.first_seed + options.count)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return "".join(pool.map(lambda seed: write_case(seed, options.folder), seeds)) or 0


if __name__ == "__main__":
    sys.exit(main())
