"""Runs programs with a planted bad index or race, and near misses of both, and compares with their model."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import BIN, CUDA_DOUBLE, QUICK_MESA
from ledger import add_seed_options, run_seeds
from planted.program import KINDS, generate

TIMEOUT = 120
# Seeds take these in turn. Only the CPU has a race checker.
CONFIGURATIONS = {
    "clean": ["cpu --debug"],
    "index": [
        "cpu",
        "vulkan",
        "cpu --cpu-variant sse4.2",
        "opengl",
        "cpu --fast-math",
        "cuda",
        "cpu -O0",
        "cpu --debug",
    ],
    "race": ["cpu --debug --threads 1", "cpu --debug --threads 7"],
}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/campaign --safety", description=__doc__)
    add_seed_options(parser)
    parser.add_argument("--kind", choices=KINDS, required=True)
    return parser.parse_args()


def judge_clean(result, truth):
    return "right" if result.returncode == 0 and result.stdout == f"{truth.digest}\n" else None


def judge_index(result, truth):
    # Clang sees a constant index into a local array.
    if found := re.search(r"\.tk:(\d+):\d+: error: array index", result.stderr):
        return "refused by the compiler" if any(int(found[1]) == line for line, _ in truth.bad) else None
    found = re.search(r"\.tk:(\d+): index \(?([-\d, ]+)\)? is out of bounds for '", result.stderr)
    if result.returncode != 1 or not found or result.stdout != f"{truth.digest}\n":
        return None
    line, shown = int(found[1]), tuple(map(int, found[2].split(",")))
    # An element and an index within it are reported apart.
    is_true = any(line == own and shown in (indices, indices[:1], indices[1:]) for own, indices in truth.bad)
    return "reported" if is_true else None


def judge_race(result, truth):
    if result.returncode != 1:
        return None
    if found := re.search(r"\.tk:(\d+):\d+: error: race: .*?\.tk:(\d+):\d+: note", result.stderr, re.DOTALL):
        return "refused by the compiler" if (int(found[1]), int(found[2])) in truth.races else None
    if found := re.search(r"\.tk:(\d+): race: this (reads|changes) .*\.tk:(\d+);", result.stderr):
        lines = int(found[1]), int(found[3])
        return (
            "found by the checker" if (lines if found[2] == "reads" else lines[::-1]) in truth.races else None
        )
    return None


JUDGES = {"clean": judge_clean, "index": judge_index, "race": judge_race}


def run_seed(seed, options, scratch):
    loop, truth = generate(seed, options.kind)
    choices = CONFIGURATIONS[options.kind]
    flags = ["--target", *choices[seed % len(choices)].split(), "--call", loop.call()]
    source = scratch / f"{options.kind}{seed}.tk"
    source.write_text(loop.source())
    result = subprocess.run(
        [BIN / "tic", "run", source, *flags],
        env=os.environ | CUDA_DOUBLE | QUICK_MESA,
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
    )
    verdict = JUDGES[options.kind](result, truth)
    if verdict is None:
        print(
            f"FAILED {source.stem} with {flags}: status {result.returncode}, and {truth.digest} was expected"
        )
        print(result.stdout + result.stderr, flush=True)
        if options.folder:
            (options.folder / source.name).write_text(source.read_text())
        else:
            print(source.read_text())
    return {"seed": seed, "verdict": verdict or "failed"}


def main():
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        records = run_seeds(options, options.folder or scratch, lambda seed: run_seed(seed, options, scratch))
    counts = Counter(record["verdict"] for record in records)
    print(
        f"{len(records)} programs: "
        + ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    )
    return 1 if counts["failed"] or not records else 0


if __name__ == "__main__":
    sys.exit(main())
