"""The ways to run a generated program. Each gives the lines that the program's calls print."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from generator.settings import given_settings
from harness import BIN, CUDA_DOUBLE, QUICK_MESA, ROOT, setting_flags

HERE = Path(__file__).resolve().parent
TIMEOUT = 600
NATIVE_FLAGS = [
    "clang++-22", "-std=c++23", "-DTIC_NATIVE", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off",
    "-fexcess-precision=16", "-w", "-I", ROOT / "compiler/include", "-I", HERE,
]  # fmt: skip
ENVIRONMENT = os.environ | CUDA_DOUBLE | QUICK_MESA
# What the programs say when the machine, not tic, lacks something.
MISSING = ("int64_atomics", "cannot run CPU variant")


@dataclass(frozen=True)
class Outcome:
    lines: tuple = ()
    fault: str = ""
    is_skipped: bool = False


def execute(*command):
    try:
        result = subprocess.run(
            list(map(str, command)),
            env=ENVIRONMENT,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        return Outcome(fault="timed out")
    if result.returncode == 0 and "misuse found" not in result.stderr:
        return Outcome(tuple(result.stdout.splitlines()))
    errors = [line for line in result.stderr.splitlines() if "error" in line] or result.stderr.splitlines()[
        -1:
    ]
    fault = f"status {result.returncode}: {errors[0] if errors else ''}"
    return Outcome(fault=fault, is_skipped=result.returncode == 1 and any(text in fault for text in MISSING))


def run_flags(text, calls):
    settings = setting_flags(f"{name}={value}" for name, value in given_settings(text))
    return settings + [part for call in calls for part in ("--call", call)]


@dataclass(frozen=True)
class Tool:
    """One of the project's programs, with its flags."""

    command: tuple

    def __call__(self, source, calls, *more):
        flags = run_flags(source.read_text(), calls)
        return execute(BIN / self.command[0], *self.command[1:], source, "-I", HERE, *flags, *more)


def flattened(numbers):
    return [each for part in numbers for each in flattened(part)] if isinstance(numbers, list) else [numbers]


def shape_of(numbers):
    return [len(numbers), *shape_of(numbers[0])] if isinstance(numbers, list) else []


def native_call(call):
    setup, arguments = "", []
    for argument in call.arguments:
        if isinstance(argument, tuple):
            kind, numbers = argument
            shape = shape_of(numbers)
            items = ", ".join(f"{kind}({native_number(each)})" for each in flattened(numbers))
            setup = f"{kind} items[] = {{{items}}};"
            arguments.append(f"Array<{kind}, {len(shape)}>(items, {', '.join(map(str, shape))})")
        else:
            arguments.append(native_number(argument))
    return f'  {{ {setup} __builtin_printf("%u\\n", {call.kernel}({", ".join(arguments)})); }}\n'


def native_number(number):
    return f"{number}ull" if isinstance(number, int) else str(number)


def native_setting(name, value):
    number = f"{value}ull" if value.lstrip("-").isdigit() else value
    return f"TIC_SETTING({name}, decltype({name})({number}));\n"


class Native:
    """The host compiler. The prelude is precompiled once, into `folder`."""

    def __init__(self, folder):
        self.header = folder / "prelude.pch"
        subprocess.run(
            [
                *NATIVE_FLAGS,
                "-x",
                "c++-header",
                "-fpch-instantiate-templates",
                HERE / "prelude.h",
                "-o",
                self.header,
            ],
            check=True,
        )

    def __call__(self, source, calls):
        driver, program = source.with_suffix(".cpp"), source.with_suffix(".native")
        settings = "".join(native_setting(*each) for each in given_settings(source.read_text()))
        main = f"int main() {{\n{''.join(map(native_call, calls))}}}\n"
        driver.write_text(f'#include "{source.name}"\n{settings}{main}')
        built = execute(*NATIVE_FLAGS, "-include-pch", self.header, "-fuse-ld=lld", driver, "-o", program)
        return built if built.fault else execute(program)


def device(target, *flags):
    return Tool(("tic", "run", "--target", target, *flags))


INTERPRETER = Tool(("tic-interpret",))
# The plainest form of the sums is a GPU's.
EXACT_INTERPRETER = Tool(("tic-interpret", "--exact", "--target", "cuda"))
# What the design promises to agree.
COMPILED = {
    f"{name}{level}": device(*flags, *level.split())
    for level in ("", " -O0")
    for name, flags in (
        ("avx2", ("cpu", "--cpu-variant", "avx2")),
        ("vulkan", ("vulkan",)),
        ("sse4.2", ("cpu", "--cpu-variant", "sse4.2")),
        ("opengl", ("opengl",)),
        ("avx512", ("cpu", "--cpu-variant", "avx512")),
    )
} | {
    "cuda double": device("cuda"),
    "cpu --debug": device("cpu", "--debug"),
    "vulkan --minimum-limits": device("vulkan", "--minimum-limits"),
    "vulkan portable": device("vulkan", "--disable", "float_atomics,subgroups,narrow_storage"),
    "cpu --fast-math": device("cpu", "--fast-math"),
    "vulkan --fast-math": device("vulkan", "--fast-math"),
    "opengl --fast-math": device("opengl", "--fast-math"),
    "cuda double --fast-math": device("cuda", "--fast-math"),
    # The widest vectors' passes, even where the processor lacks them.
    "avx512 interpreted": Tool(
        ("tic-interpret", "--target", "cpu", "--cpu-variant", "avx512", "--after", "last")
    ),
}
EXACT = {
    name: Tool((*tool.command, "--exact"))
    for name, tool in COMPILED.items()
    if "--fast-math" not in name and "-O0" not in name and "--debug" not in name
} | {
    "cpu on 7 threads": device("cpu", "--exact", "--threads", "7"),
    "with a driver's liberties": Tool(("tic-interpret", "--exact", "--target", "vulkan", "--liberties")),
}
