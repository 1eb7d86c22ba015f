"""Programs that grow in one way each. Every step differs from the others, so that none can be merged away."""

from collections.abc import Callable

HEADER = "#include <tic/lang.h>\nusing namespace tic;\nField<float, 1> a{1 << 16}, b{1 << 16};\n"


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(k) + "\n" for k in range(count))


def kernel(body: str, name: str = "run") -> str:
    return f"[[tic::kernel]] void {name}(int n) {{\n{body}}}\n"


def loop(body: str) -> str:
    return f"for (int i : range(n)) {{\nfloat x = a[i], y = b[i];\n{body}b[i] = x + y;\n}}\n"


def kernels(count: int) -> str:
    return lines(count // 10, lambda k: kernel(loop(f"x = x * {k}.5f + y;\n"), f"run{k}"))


def parallel_loops(count: int) -> str:
    return kernel(lines(count // 10, lambda k: loop(f"x = x * {k}.5f + y;\n")))


def arithmetic(count: int) -> str:
    return kernel(loop(lines(count, lambda k: f"x = x * y + {k}.5f; y = y - x * {k}.25f;")))


def accesses(count: int) -> str:
    return kernel(loop(lines(count, lambda k: f"b[i + n * {k}] = a[i + {k}] + x;")))


def array_accesses(count: int) -> str:
    body = lines(count, lambda k: f"x += grid[i, {k}];")
    return f"[[tic::kernel]] void run(int n, Array<const float, 2> grid) {{\n{loop(body)}}}\n"


def atomics(count: int) -> str:
    body = lines(count // 2, lambda k: f"bins[{k}] += i; counts[i + {k}] += {k + 1};")
    return "Field<int, 1> bins{1 << 16}, counts{1 << 24};\n" + kernel(loop(body))


def branches(count: int) -> str:
    return kernel(loop(lines(count // 2, lambda k: f"if (x > {k}.5f) x -= a[i + {k + 1}];")))


def cases(count: int) -> str:
    body = lines(count // 2, lambda k: f"case {k}: x = x * {k}.5f + a[i + {k + 1}]; break;")
    return kernel(loop(f"switch (int(y)) {{\n{body}}}\n"))


def serial_loops(count: int) -> str:
    return kernel(loop(lines(count // 4, lambda k: f"for (int j = 0; j < n; ++j) x = x * y + {k}.5f;")))


MIXED_STEP = """int v{k} = int(a[i + {k}] * 8) + total;
bool odd{k} = (v{k} & 1) != 0;
if (odd{k}) total += int(a[(i * {k}) & 255] * 8); else kept[v{k} & 31] += {k};
for (int j = 0; j < (v{k} & 3); ++j) total ^= j + {k};"""


def mixed(count: int) -> str:
    steps = lines(count // 5, lambda k: MIXED_STEP.format(k=k))
    uses = lines(count // 5, lambda k: f"total = total * 3 + (odd{k} ? v{k} : kept[{k % 32}]);")
    return kernel(loop(f"int total = i, kept[32];\n{steps}{uses}y = float(total & 0xffff);\n"))


def calls(count: int) -> str:
    functions = lines(count, lambda k: f"float g{k}(float x, float y) {{ return x * y + {k}.5f; }}")
    return functions + kernel(loop(lines(count, lambda k: f"x = g{k}(x, y);")))


def repeated_calls(count: int) -> str:
    """The function and its calls both grow, so a copy for each call would grow a hundredfold."""
    body = lines(count // 2, lambda k: f"x = x * y + {k}.5f; y = y - x * {k}.25f;")
    function = f"float g(float x, float y) {{\n{body}return x + y;\n}}\n"
    return function + kernel(loop(lines(count // 10, lambda k: f"x = g(x, y + {k}.5f);")))


def locals_(count: int) -> str:
    declarations = lines(count, lambda k: f"float v{k + 1} = v{k} * y + {k}.5f;")
    return kernel(loop("float v0 = x;\n" + declarations + lines(count, lambda k: f"x = x * y + v{k + 1};")))


def fields(count: int) -> str:
    declarations = lines(count, lambda k: f"Field<float, 1> g{k}{{64}};")
    return declarations + kernel(loop(lines(count, lambda k: f"g{k}[i] = x + {k}.5f;")))


# Each takes a number of lines; those with costly lines write fewer.
SHAPES = {
    shape.__name__.rstrip("_"): shape
    for shape in (
        kernels,
        parallel_loops,
        arithmetic,
        accesses,
        array_accesses,
        atomics,
        branches,
        cases,
        serial_loops,
        mixed,
        calls,
        repeated_calls,
        locals_,
        fields,
    )
}
