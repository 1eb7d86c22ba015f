"""Turns a Csmith program into a kernel, `run(start, end)`.

The program's functions become methods. Each row of `start` holds a value for every scalar of its globals. The
kernel runs the program from those, which hides them from the optimiser, and puts the final values in `end`.
"""

import re
from dataclasses import dataclass

GLOBAL = re.compile(r"^static (const )?((?:struct )?\w+) +(g_\d+)((?:\[\d+\])*)( = .*)?;.*\n", re.MULTILINE)
STRUCT = re.compile(r"^struct S\d+ \{.*?^\};\n", re.MULTILINE | re.DOTALL)
HASHED = re.compile(r'transparent_crc\(((g_\d+)[^,]*), ".*')
# An index may itself be an element, at one level.
SUBSCRIPT = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]")
USE = re.compile(rf"\b(g_\d+)((?:{SUBSCRIPT.pattern})*)")

PRELUDE = """#include <limits.h>
#include <stdint.h>
#include <tic/lang.h>

#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#define STATIC inline
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <csmith/safe_math.h>
"""


@dataclass(frozen=True)
class Form:
    in_fields: bool
    is_parallel: bool

    def __str__(self):
        return f"{'parallel' if self.is_parallel else 'serial'} {'fields' if self.in_fields else 'members'}"


FORMS = [Form(in_fields, is_parallel) for in_fields in (False, True) for is_parallel in (False, True)]


def scalar_list(program):
    """Statements that apply CONSTANT or VARIABLE to each scalar, in the order of Csmith's checksum."""
    constants = {name for const, _, name, *_ in GLOBAL.findall(program) if const}
    hashing = program[program.rindex("func_1();") + len("func_1();") : program.rindex("platform_main_end")]
    hashing = re.sub(r".*print_hash_value\) printf.*\n", "", hashing)
    return "int i, j, k;" + HASHED.sub(
        lambda found: f"{'CONSTANT' if found[2] in constants else 'VARIABLE'}({found[1]});", hashing
    )


def row_loop(is_parallel):
    return (
        "int row : tic::range(start.shape(0))" if is_parallel else "int row = 0; row < start.shape(0); ++row"
    )


def as_kernel(program, form, rows):
    globals_ = GLOBAL.findall(program)
    variables = {name: (type_, extents) for const, type_, name, extents, _ in globals_ if not const}
    functions = program[re.search(r"^static .*func_1\(void\)\n", program, re.MULTILINE).start() :]
    functions = re.sub("^static ", "", functions[: functions.index("int main (")], flags=re.MULTILINE)
    methods = f"""{functions}
void load(tic::Array<const uint64_t, 2> start) {{
int n = 0;
#define CONSTANT(...) ++n
#define VARIABLE(...) __VA_ARGS__ = start[row, n++]
{scalar_list(program)}
#undef CONSTANT
#undef VARIABLE
}}
void store(tic::Array<uint64_t, 2> end) {{
int n = 0;
#define CONSTANT(...) end[row, n++] = __VA_ARGS__
#define VARIABLE CONSTANT
{scalar_list(program)}
}}"""

    def field(name, type_, extents):
        shape = [str(rows)] * form.is_parallel + re.findall(r"\d+", extents)
        return f"tic::Field<{type_}, {len(shape)}> {name}{{{', '.join(shape)}}};"

    def element(use):
        subscripts = [USE.sub(element, index) for index in SUBSCRIPT.findall(use[2])]
        if use[1] not in variables:
            return use[1] + "".join(f"[{index}]" for index in subscripts)
        indices = ["row"] * form.is_parallel + subscripts
        return f"{use[1]}[{', '.join(indices)}]"

    fields = [field(name, *declared) for name, declared in variables.items()]
    members = [f"{type_} {name}{extents};" for name, (type_, extents) in variables.items()]
    lines = [
        PRELUDE,
        *(struct.replace("const ", "") for struct in STRUCT.findall(program)),
        *(f"constexpr {t} {name}{extents}{value};" for const, t, name, extents, value in globals_ if const),
        *(fields if form.in_fields else []),
        "struct Program {",
        "int row;",
        *([USE.sub(element, methods)] if form.in_fields else [*members, methods]),
        "};",
        "[[tic::kernel]] void run(tic::Array<const uint64_t, 2> start, tic::Array<uint64_t, 2> end) {",
        f"for ({row_loop(form.is_parallel)}) {{",
        "Program program{row};",
        "program.load(start);",
        "program.func_1();",
        "program.store(end);",
        "}\n}\n",
    ]
    return "\n".join(lines)
