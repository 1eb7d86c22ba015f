"""Runs a program's kernel, and judges its derivatives by finite differences in double precision."""

import json
from dataclasses import dataclass
from pathlib import Path

from harness import BIN
from runners import execute

from smooth.program import KNOB

INCLUDES = Path(__file__).resolve().parents[1]
UNTOUCHED, PLAIN, REVERSE, FORWARD = range(4)
STEP = 1e-5
OFFSETS = (STEP, -STEP, 2 * STEP, -2 * STEP)
TOLERANCES = {"double": 1e-7, "float": 2e-3}
# Beyond this disagreement between two step sizes, a branch flipped or the function is chaotic.
MOST_DOUBT = 1e-4


@dataclass(frozen=True)
class Configuration:
    real: str
    flags: tuple


# Mesa's OpenGL has no atomics on doubles.
CONFIGURATIONS = {
    "cpu": Configuration("double", ("--target", "cpu", "--cpu-variant", "avx2")),
    "cpu -O0": Configuration("double", ("--target", "cpu", "--cpu-variant", "sse4.2", "-O0")),
    "vulkan": Configuration("float", ("--target", "vulkan")),
    "opengl": Configuration("float", ("--target", "opengl")),
    "cuda double": Configuration("double", ("--target", "cuda")),
}
REFERENCE = CONFIGURATIONS["cpu"]


class Fault(Exception):
    pass


class Skip(Exception):
    pass


@dataclass(frozen=True)
class Measures:
    loss: float
    state: float
    slope: float


def probe(source, program, configuration, requests):
    """Gives the measures for each mode, input and offset. All start from the same random state."""
    state = source.with_suffix(".state")
    steps = ["--save-state", state]
    for request in requests:
        arguments = ", ".join(map(str, (*request, KNOB, *program.arrays)))
        steps += ["--load-state", state, "--call", f"probe({arguments})"]
    flags = (*configuration.flags, *program.flags, f"-DREAL={configuration.real}", "-I", INCLUDES)
    outcome = execute(BIN / "tic", "run", source, *flags, *steps)
    lacks_storage = "--checkpoint-memory" in program.flags and "larger --checkpoint-memory" in outcome.fault
    if outcome.is_skipped or lacks_storage:
        raise Skip(outcome.fault)
    if outcome.fault:
        raise Fault(outcome.fault)
    lines = (
        line.replace("-nan", "nan").replace("nan", "NaN").replace("inf", "Infinity") for line in outcome.lines
    )
    return {request: Measures(*json.loads(line)) for request, line in zip(requests, lines, strict=True)}


def difference_quotient(measures, number):
    """Gives the slope, and how far it may be off."""
    up, down, far_up, far_down = (measures[PLAIN, number, offset].loss for offset in OFFSETS)
    narrow, wide = (up - down) / (2 * STEP), (far_up - far_down) / (4 * STEP)
    slope, doubt = (4 * narrow - wide) / 3, abs(narrow - wide)
    if not doubt <= MOST_DOUBT * (1 + abs(slope)):
        raise Skip("the function is not smooth enough here")
    return slope, doubt


def compare(source, program, configuration):
    """Raises a Fault or a Skip, unless all agrees."""
    numbers = range(len(program.inputs))
    differences = [(PLAIN, number, offset) for number in numbers for offset in OFFSETS]
    requests = [
        (UNTOUCHED, 0, 0),
        (PLAIN, 0, 0),
        *((mode, k, 0) for mode in (REVERSE, FORWARD) for k in numbers),
    ]
    if configuration.real == "double":
        measures = probe(source, program, configuration, requests + differences)
    else:
        measures = probe(source, program, configuration, requests)
        measures |= probe(source, program, REFERENCE, differences)

    def expect(what, got, wanted, doubt=0):
        if not abs(got - wanted) <= TOLERANCES[configuration.real] * (1 + abs(wanted)) + doubt:
            raise Fault(f"wrong {what}: {got}, not {wanted}")

    for number, name in enumerate(program.inputs):
        slope, doubt = difference_quotient(measures, number)
        reverse, forward = measures[REVERSE, number, 0], measures[FORWARD, number, 0]
        expect(f"tangent: from {name}", forward.slope, slope, doubt)
        expect(f"gradient: of {name}", reverse.slope, slope, doubt)
        expect(f"gradient: of {name}, by forward mode", reverse.slope, forward.slope)
        expect("state after ad::forward", forward.state, measures[PLAIN, 0, 0].state)
        after = measures[PLAIN if program.reversal == "tape" else UNTOUCHED, 0, 0]
        expect(f"state after ad::{program.reversal}", reverse.state, after.state)
