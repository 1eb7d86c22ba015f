"""Compares one Csmith program, as a kernel on each device, with the host's C compiler."""

import os
import re
import shutil
import struct
import subprocess
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness import BIN
from rewriting import FORMS, as_kernel, scalar_list

CSMITH_OPTIONS = (
    "--no-pointers --no-unions --no-jumps --no-volatiles --no-bitfields --no-packed-struct --no-argc --concise "
    "--max-funcs 3 --max-block-depth 3 --max-expr-complexity 6 --max-array-len-per-dim 4 --max-struct-fields 6"
).split()
# Csmith often ends a program after its first statement.
LEAST_BYTES = 4000
# A whole vector at every width, and a tail.
ROWS = 19
# Mesa's software drivers allow 65,535. The rest is for the loops that load, store and copy.
LOOP_BUDGET = 40_000
SECONDS_FOR_A_STEP = 600

DEVICES = {
    "sse4.2": ["--target", "cpu", "--cpu-variant", "sse4.2"],
    "avx2": ["--target", "cpu", "--cpu-variant", "avx2"],
    "avx512": ["--target", "cpu", "--cpu-variant", "avx512"],
    "vulkan": ["--target", "vulkan"],
    "opengl": ["--target", "opengl"],
}
DOCUMENTED_LIMIT = re.compile(r"XXXX")
MISSING_DEVICE = re.compile("cannot run CPU variant|lacks the capability")


class Dropped(Exception):
    pass


class Fault(Exception):
    pass


@dataclass
class Row:
    start: list
    checksum: int


def host_rows(folder):
    """The runs that fit the loop budget together. The first is the program as Csmith wrote it."""
    main = Path(__file__).with_name("host_main.c")
    subprocess.run(["gcc", "-w", "-I/usr/include/csmith", "-I.", main, "-o", "host"], cwd=folder, check=True)
    output = subprocess.check_output([folder / "host", str(ROWS)], text=True)
    runs = re.findall(r"([\d ]*)(?:endless|checksum = (\w+)\nloops = (\d+))\n", output)
    rows, budget = [], LOOP_BUDGET
    for start, checksum, loops in runs:
        if checksum and int(loops) <= budget:
            budget -= int(loops)
            rows.append(Row([int(value) for value in start.split()], int(checksum, 16)))
        elif not rows:
            raise Dropped("past the loop budget" if checksum else "timed out")
    return rows


def step(what, program, *arguments, folder):
    command = [BIN / program, *arguments]
    environment = os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"}
    try:
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=SECONDS_FOR_A_STEP
        )
    except subprocess.TimeoutExpired:
        raise Fault(f"{what} did not end") from None


def checksums_in(file, rows):
    """Csmith's checksum is the CRC-32 of every scalar as eight bytes."""
    size = struct.calcsize(f"{len(rows[0].start)}Q")
    values = file.read_bytes()[-size * len(rows) :]
    return [zlib.crc32(values[at : at + size]) for at in range(0, len(values), size)]


def compare_build(folder, rows, level):
    result = step(f"the {level} build", "tic", "build", "kernel.tk", "--target", "cpu,vulkan,opengl", level, folder=folder)
    if result.returncode == 1 and DOCUMENTED_LIMIT.search(result.stderr):
        raise Dropped("past a documented limit")
    if result.returncode != 0:
        raise Fault(f"the {level} build ended with {result.returncode}: {result.stderr[:500]}")
    call = f"run({[row.start for row in rows]}, zeros({len(rows)}, {len(rows[0].start)}))"
    (folder / "call.txt").write_text(call)
    runs = Counter()
    for device, options in DEVICES.items():
        what = f"{device} {level}"
        result = step(what, "tic-run", "kernel.tic", *options, "--call", call, "--save", "end=end.npy", folder=folder)
        if result.returncode == 1 and MISSING_DEVICE.search(result.stderr):
            runs[f"{what} skipped"] += 1
            continue
        if result.returncode != 0:
            raise Fault(f"{what} ended with {result.returncode}: {result.stderr[:500]}")
        found = checksums_in(folder / "end.npy", rows)
        if wrong := [number for number, row in enumerate(rows) if found[number] != row.checksum]:
            raise Fault(f"{what} gave other checksums in rows {wrong}")
        runs[what] += 1
    return runs


def compare(seed, folder, levels):
    """Gives a record of the outcome. The folder is kept only after a fault."""
    folder.mkdir(parents=True, exist_ok=True)
    form = FORMS[seed % len(FORMS)]
    record = {"seed": seed, "form": str(form)}
    try:
        program = subprocess.check_output(["csmith", "--seed", str(seed), *CSMITH_OPTIONS], cwd=folder, text=True)
        if len(program) < LEAST_BYTES or "transparent_crc" not in program:
            raise Dropped("trivial")
        (folder / "program.c").write_text(program)
        (folder / "scalars.h").write_text(scalar_list(program))
        rows = host_rows(folder)
        (folder / "kernel.tk").write_text(as_kernel(program, form, len(rows)))
        runs = sum((compare_build(folder, rows, level) for level in levels), Counter())
        record |= {"outcome": "compared", "runs": runs, "bytes": len(program), "rows": len(rows)}
    except Dropped as reason:
        record["outcome"] = f"dropped: {reason}"
    except Fault as fault:
        return record | {"outcome": "fault", "message": str(fault)}
    shutil.rmtree(folder)
    return record
