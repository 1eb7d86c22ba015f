"""Turns a Csmith program with pointers into a kernel like that of rewriting.py.

No field can hold a pointer, so the globals become locals of each row, and the functions lambdas.
"""

import re
from dataclasses import dataclass
from graphlib import TopologicalSorter

from rewriting import PRELUDE, row_loop, scalar_list

RECORD = re.compile(r"^(?:struct|union) \w+ \{.*?^\};\n", re.MULTILINE | re.DOTALL)
GLOBAL = re.compile(r"^static ([^(=\n]*\bg_\d+.*;).*\n", re.MULTILINE)
FUNCTION = re.compile(r"^static ([^\n;]*?) *(func_\d+)\(([^\n;]*)\)\n(\{.*?^\})", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Form:
    keeps_functions: bool
    is_parallel: bool

    def __str__(self):
        loop = "parallel" if self.is_parallel else "serial"
        return f"{loop} {'noinline' if self.keeps_functions else 'inline'}"


POINTER_FORMS = [Form(keeps, is_parallel) for keeps in (False, True) for is_parallel in (False, True)]


def as_kernel_with_locals(program, form, _rows):
    attribute = "__attribute__((noinline))" if form.keeps_functions else ""
    functions = {function[1]: function for function in FUNCTION.findall(program)}
    callees = {name: re.findall(r"\bfunc_\d+", function[3]) for name, function in functions.items()}
    lambdas = [
        f"auto {name} = [&]({parameters}) {attribute} -> {result} {body};"
        for result, name, parameters, body in map(functions.get, TopologicalSorter(callees).static_order())
    ]
    lines = [
        PRELUDE,
        *RECORD.findall(program),
        "[[tic::kernel]] void run(tic::Array<const uint64_t, 2> start, tic::Array<uint64_t, 2> end) {",
        f"for ({row_loop(form.is_parallel)}) {{",
        *GLOBAL.findall(program),
        *lambdas,
        "#define VARIABLE(...) __VA_ARGS__ = start[row, n++]",
        f"{{ int n = 0; {scalar_list(program)} }}",
        "func_1();",
        "#undef VARIABLE",
        "#define VARIABLE(...) end[row, n++] = __VA_ARGS__",
        f"{{ int n = 0; {scalar_list(program)} }}",
        "}\n}\n",
    ]
    return "\n".join(lines)
