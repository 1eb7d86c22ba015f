"""Rewrites a workload as plain serial C++, for peers/serial/tic/lang.h.

It works on the text, and knows only the spellings that the workloads use. Others fail to compile.
"""

import re

from workload_sets import Workload

TWICE_NESTED_TEXT = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*"
RANGE_LOOP = rf"for \((int \w+|ivec\d \w+|auto \[[\w, ]+\]) : ({TWICE_NESTED_TEXT})\)"


def with_static_storage(text: str) -> str:
    """Moves the extents of fields and textures into their types."""

    def declare(type_start: str, declarators: str) -> str:
        found = re.findall(r"(\w+)\{(.*?)\}", declarators)
        return " ".join(f"{type_start}{extents}> {name};" for name, extents in found)

    text = re.sub(r"<class T>(\s+[^(]*\()Field<T, \d>&", r"<class T, int... E>\1StaticField<T, E...>&", text)
    text = re.sub(r"Field<[^&()]*?, \d>&", "auto&", text)
    text = re.sub(r"(?m)^Field<(.*), \d> (.*);", lambda m: declare(f"StaticField<{m[1]}, ", m[2]), text)
    return re.sub(r"(?m)^Texture<.*> (.*);", lambda m: declare("StaticTexture<", m[1]), text)


def with_counted_loops(text: str) -> str:
    """Turns each range loop into a nest of counted ones, with the contiguous axis innermost."""
    # A texture's first coordinate is its contiguous one. In a source with textures, all loops are over them.
    order = -1 if "Texture<" in text else 1

    def nest(loop: re.Match[str]) -> str:
        kind, name = loop[1].split(" ", 1)
        if kind == "int":
            axes = [name]
        elif kind == "auto":
            axes = name[1:-1].split(", ")
        else:
            axes = [f"{name}_{axis}" for axis in range(int(kind[-1]))]
        code = f"for (auto r_ = ({loop[2]}).box(); r_.once; r_.once = false) "
        code += "".join(f"for (int {x} = r_.lo[{k}]; {x} < r_.hi[{k}]; ++{x}) " for k, x in enumerate(axes))
        if kind.startswith("ivec"):
            code += f"if ({loop[1]}({', '.join(axes[::order])}); true) "
        return code

    return re.sub(RANGE_LOOP, nest, text)


def serial_source(workload: Workload) -> str:
    """A file that defines the three functions that peers/harness.h calls."""
    text = with_counted_loops(with_static_storage(workload.source.read_text()))
    arrays = {f"argument_{k}": shape for k, shape in enumerate(workload.array_shapes())}
    for name, shape in arrays.items():
        text += f"tic::Zeros<{len(shape)}> {name}{{tic::vec<int, {len(shape)}>({', '.join(shape)})}};\n"
    return text + (f"void step() {{ ::step({', '.join(arrays)}); }}\n" if arrays else "")
