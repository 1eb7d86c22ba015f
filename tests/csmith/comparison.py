"""Compares one Csmith program, as a kernel on each device, with the host's C compiler."""

import os
import re
import shutil
import struct
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path

from harness import BIN, QUICK_MESA
from pointer_rewriting import POINTER_FORMS, as_kernel_with_locals
from rewriting import FORMS, as_kernel, scalar_list

CSMITH_OPTIONS = (
    "--no-jumps --no-volatiles --no-packed-struct --no-argc --concise --max-funcs 3 --max-block-depth 3 "
    "--max-expr-complexity 6 --max-array-len-per-dim 4 --max-struct-fields 6"
)
PLAIN = "--no-pointers --no-unions --no-bitfields"
WITH_POINTERS = "--lang-cpp --no-consts"
# The limits that docs/engine-code.md gives. Any other refusal is a fault.
REFUSAL = re.compile("error: (cannot tell at compile time which variables|choosing among places at run time)")
# Csmith often ends a program after its first statement.
LEAST_BYTES = 4000
# A whole vector at every width, and a tail.
ROWS = 19
# Mesa's software drivers allow 65,535. The rest is for the loops that load, store and copy.
LOOP_BUDGET = 40_000
TIMEOUT = 600

DEVICES = {
    "sse4.2": ["--target", "cpu", "--cpu-variant", "sse4.2"],
    "avx2": ["--target", "cpu", "--cpu-variant", "avx2"],
    "avx512": ["--target", "cpu", "--cpu-variant", "avx512"],
    "vulkan": ["--target", "vulkan"],
    "opengl": ["--target", "opengl"],
}
MISSING_DEVICE = re.compile("cannot run CPU variant|lacks the capability")


class Dropped(Exception):
    pass


class Refused(Exception):
    pass


class Fault(Exception):
    pass


@dataclass
class Row:
    start: list
    checksum: int


def host_rows(folder, has_pointers):
    """The runs that fit the loop budget together. The first is the program as Csmith wrote it."""
    main = Path(__file__).with_name("host_main.c")
    compiler = ["g++", "-fpermissive", "-Wno-narrowing"] if has_pointers else ["gcc"]
    command = [*compiler, "-w", "-fno-strict-aliasing", "-I/usr/include/csmith", "-I.", main, "-o", "host"]
    if (
        subprocess.run(command, cwd=folder, capture_output=has_pointers, check=not has_pointers).returncode
        != 0
    ):
        raise Dropped("not C++")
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


def checksums_in(file, rows):
    """Csmith's checksum is the CRC-32 of every scalar as eight bytes."""
    size = struct.calcsize(f"{len(rows[0].start)}Q")
    values = file.read_bytes()[-size * len(rows) :]
    return [zlib.crc32(values[at : at + size]) for at in range(0, len(values), size)]


def compare_on(device, level, folder, rows):
    """Gives the name under which the run counts."""
    what = f"{device} {level}"
    call = f"run({[row.start for row in rows]}, zeros({len(rows)}, {len(rows[0].start)}))"
    (folder / "call.txt").write_text(call)
    command = [
        BIN / "tic",
        "run",
        "kernel.tk",
        *DEVICES[device],
        level,
        "--call",
        call,
        "--save",
        "end=end.npy",
    ]
    try:
        result = subprocess.run(
            command, cwd=folder, env=os.environ | QUICK_MESA, capture_output=True, text=True, timeout=TIMEOUT
        )
    except subprocess.TimeoutExpired:
        raise Fault(f"{what} did not end") from None
    if result.returncode == 1 and MISSING_DEVICE.search(result.stderr):
        return f"{what} skipped"
    if result.returncode == 1 and (refusal := REFUSAL.search(result.stderr)):
        raise Refused(refusal[1])
    if result.returncode != 0:
        raise Fault(f"{what} ended with {result.returncode}: {result.stderr[:500]}")
    found = checksums_in(folder / "end.npy", rows)
    if wrong := [number for number, row in enumerate(rows) if found[number] != row.checksum]:
        raise Fault(f"{what} gave other checksums in rows {wrong}")
    return what


def compare(seed, folder, configurations, has_pointers):
    """Gives a record of the outcome. The folder is kept only after a fault."""
    folder.mkdir(parents=True, exist_ok=True)
    forms, rewrite = (POINTER_FORMS, as_kernel_with_locals) if has_pointers else (FORMS, as_kernel)
    form = forms[seed % len(forms)]
    options = f"{CSMITH_OPTIONS} {WITH_POINTERS if has_pointers else PLAIN}"
    record = {"seed": seed, "form": str(form)}
    try:
        program = subprocess.check_output(
            ["csmith", "--seed", str(seed), *options.split()], cwd=folder, text=True
        )
        if len(program) < LEAST_BYTES or "transparent_crc" not in program:
            raise Dropped("trivial")
        if has_pointers and not re.search(r"\* ?[glp]_\d|^union |f\d+ : \d", program, re.MULTILINE):
            raise Dropped("trivial")
        program = re.sub(r"\bNULL\b", "nullptr", program)
        (folder / "program.c").write_text(program)
        (folder / "scalars.h").write_text(scalar_list(program))
        rows = host_rows(folder, has_pointers)
        (folder / "kernel.tk").write_text(rewrite(program, form, len(rows)))
        runs = [compare_on(*configuration, folder, rows) for configuration in configurations]
        outcome = "skipped" if all(run.endswith("skipped") for run in runs) else "compared"
        record |= {"outcome": outcome, "runs": runs, "bytes": len(program), "rows": len(rows)}
    except Dropped as reason:
        record["outcome"] = f"dropped: {reason}"
    except Refused as reason:
        record["outcome"] = f"refused: {reason}"
    except Fault as fault:
        return record | {"outcome": "fault", "message": str(fault)}
    shutil.rmtree(folder)
    return record
