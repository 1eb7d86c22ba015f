"""Programs past each limit of docs/language.md, mostly far past, and what the compiler must say of them."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HEADER = "#include <tic/lang.h>\nusing namespace tic;\nField<int, 1> f{64};\n"
FAR = 200_000


class Excess(NamedTuple):
    message: str
    source: Callable[[], str]
    included: Callable[[], str] = str
    targets: str = "cpu"

    def write(self, folder: Path) -> Path:
        (folder / "included.h").write_text(self.included())
        (folder / "excess.tk").write_text(HEADER + self.source())
        return folder / "excess.tk"


def kernel(body: str) -> str:
    return f"[[tic::kernel]] int run(int a) {{\n{body}\nreturn a;\n}}\n"


def ladder(first: str, rung: str, height: int) -> str:
    """`rung` defines number {n} from the one {below} it."""
    return "\n".join([first, *(rung.format(n=n, below=n - 1) for n in range(1, height + 1)), ""])


def doubling_macros(base: str, height: int = 40) -> str:
    return ladder(f"#define M0 {base}", "#define M{n} M{below} M{below}", height)


def doubling_calls(height: int, first: str = "for (int i : f) f[i] += a; return a + 1;") -> str:
    """A function with a parallel loop is copied at each call."""
    return ladder(
        f"int g0(int a) {{ {first} }}",
        "int g{n}(int a) {{ return g{below}(g{below}(a)); }}",
        height,
    )


def doubling_structs(height: int) -> str:
    return ladder("struct S0 { int v; };", "struct S{n} {{ S{below} a, b; }};", height)


BYTES = "MiB of source"
TOKENS = "tokens"
EXPRESSION = "this expression"
NESTING = "nest more than"
BRACKETS = "bracket nesting level exceeded"
INSTRUCTIONS = "larger than"
COPYING = "inlining has copied"
MEMORY = "MiB of memory"
MEMBERS = "members"
BOUND = "must fit an int"
EVALUATION = "constant expression"

EXCESSES = {
    "long_file": Excess(BYTES, lambda: ("//" + "x" * 97 + "\n") * 400_000 + kernel("")),
    "repeated_include": Excess(
        BYTES, lambda: '#include "included.h"\n' * 10_000, lambda: "//" + "x" * 1_000_000
    ),
    "include_cycle": Excess(
        "#include nested too deeply", lambda: '#include "included.h"\n', lambda: '#include "included.h"\n'
    ),
    "include_tree": Excess(
        TOKENS,
        lambda: '#include "included.h"\n',
        lambda: '#if __INCLUDE_LEVEL__ < 60\n#include "included.h"\n#include "included.h"\n#endif\n',
    ),
    "embedded_file": Excess(
        MEMORY, lambda: 'constexpr int t[] = {\n#embed "included.h"\n};\n', lambda: "x" * 40_000_000
    ),
    "macro_statements": Excess(TOKENS, lambda: doubling_macros("a = a * a + 1;") + kernel("M40")),
    "macro_nothing": Excess(TOKENS, lambda: doubling_macros("") + kernel("M40")),
    "macro_arguments": Excess(TOKENS, lambda: "#define D(x) x x\n" + kernel("D(" * 40 + "++a;" + ")" * 40)),
    "macro_nesting": Excess(TOKENS, lambda: "#define I(x) x\n" + kernel("I(" * FAR + "++a;" + ")" * FAR)),
    "macro_condition": Excess(TOKENS, lambda: doubling_macros("+ 1") + "#if M40\n#endif\n"),
    "macro_pasting": Excess(
        BYTES,
        lambda: "#define P(x) x##x\n#define D(x) P(x)\n" + kernel("int " + "D(" * 40 + "b" + ")" * 40 + ";"),
    ),
    "blocks": Excess(BRACKETS, lambda: kernel("{" * FAR + "}" * FAR)),
    "parentheses": Excess(BRACKETS, lambda: kernel("a = " + "(" * FAR + "a" + ")" * FAR + ";")),
    "ifs_without_braces": Excess(NESTING, lambda: kernel("if (a) " * FAR + "++a;")),
    "loops_without_braces": Excess(NESTING, lambda: kernel("while (a) " * FAR + "--a;")),
    "else_ifs": Excess(NESTING, lambda: kernel("if (a == f[0]) ++a; else " * 50_000 + ";")),
    "early_returns": Excess(
        NESTING,
        lambda: kernel("".join(f"int v{k} = f[a]; if (v{k} == {k}) return 1;\n" for k in range(20_000))),
    ),
    "sum": Excess(EXPRESSION, lambda: kernel("a = a" + " + a" * FAR + ";")),
    "conjunction": Excess(EXPRESSION, lambda: kernel("a = a" + " && a" * FAR + ";")),
    "vector_sum": Excess(EXPRESSION, lambda: kernel("ivec2 v(a); v = v" + " + v" * FAR + ";")),
    "commas": Excess(EXPRESSION, lambda: kernel("++a" + ", ++a" * FAR + ";")),
    "negations": Excess(EXPRESSION, lambda: kernel("a = " + "~" * FAR + "a;")),
    "casts": Excess(EXPRESSION, lambda: kernel("a = " + "(int)" * FAR + "a;")),
    "assignments": Excess(EXPRESSION, lambda: kernel("a = " * FAR + "1;")),
    "conditionals": Excess(EXPRESSION, lambda: kernel("a = " + "a ? 1 : " * FAR + "2;")),
    "method_calls": Excess(EXPRESSION, lambda: kernel("a = ivec2(a)" + ".yx()" * FAR + ".x;")),
    "template_arguments": Excess(
        EXPRESSION, lambda: "template <class> struct W {};\n" + kernel("W<" * FAR + "int" + ">" * FAR + " w;")
    ),
    "fold": Excess(
        "fold expression",
        lambda: (
            "template <class, int... K> struct L { static int sum(int a) { return ((a * K) + ...); } };\n"
            + kernel("a = __make_integer_seq<L, int, 100000>::sum(a);")
        ),
    ),
    "template_recursion": Excess(
        "template instantiation",
        lambda: "template <int N> int g(int a) { return g<N + 1>(a); }\n" + kernel("a = g<0>(a);"),
    ),
    "template_tree": Excess(
        "templates",
        lambda: (
            "template <int D, long N> struct T {"
            "static const int v = T<D - 1, 2 * N>::v ^ T<D - 1, 2 * N + 1>::v; };\n"
            "template <long N> struct T<0, N> { static const int v = N % 7; };\n" + kernel("a = T<40, 1>::v;")
        ),
    ),
    "constexpr_loop": Excess(
        EVALUATION,
        lambda: "constexpr int g() { int s = 0; while (s >= 0) s ^= 1; return s; }\nconstexpr int c = g();\n",
    ),
    "constexpr_recursion": Excess(
        EVALUATION, lambda: "constexpr int g(int n) { return g(n + 1); }\nconstexpr int c = g(0);\n"
    ),
    "constexpr_array": Excess(
        EVALUATION,
        lambda: (
            "constexpr int g() { int t[1 << 30] = {}; t[1 << 29] = 1; return t[0]; }\n"
            "constexpr int c = g();\n"
        ),
    ),
    "constexpr_matrix": Excess(
        MEMORY,
        lambda: (
            "struct T { int v[1 << 15][1 << 15]; constexpr T() { for (auto& row : v) row[32000] = 1; } };"
            "\nconstexpr T t;\n"
        ),
    ),
    "call_tree": Excess(INSTRUCTIONS, lambda: doubling_calls(60) + kernel("a = g60(a);")),
    "large_kernel": Excess(INSTRUCTIONS, lambda: doubling_calls(10) + kernel("a = g10(a);" * 1000)),
    "call_chain": Excess(
        COPYING,
        lambda: (
            ladder(
                "int g0(int a) { return a; }", "int g{n}(int a) {{ return g{below}(a) * a + f[a]; }}", 20_000
            )
            + kernel("a = g20000(a);")
        ),
    ),
    "many_large_kernels": Excess(
        COPYING,
        lambda: (
            doubling_calls(13)
            + "".join(f"[[tic::kernel]] int k{k}(int a) {{ return g13(a); }}\n" for k in range(1000))
        ),
    ),
    "struct_tree": Excess(MEMBERS, lambda: doubling_structs(40) + kernel("S40 s;")),
    "struct_tree_field": Excess(MEMBERS, lambda: doubling_structs(26) + "Field<S26> s;\n" + kernel("")),
    "array_tree": Excess(MEMBERS, lambda: kernel("int t" + "[4]" * 14 + ";")),
    "long_initializer": Excess(TOKENS, lambda: "constexpr int t[] = {" + "1," * 8_000_000 + "};\n"),
    "sparse_initializer": Excess(
        MEMORY, lambda: "constexpr int t[1 << 30] = {[1 << 29] = 1};\n" + kernel("a = t[a];")
    ),
    "large_table": Excess(
        "a constant can have at most", lambda: "constexpr int t[1 << 28] = {1};\n" + kernel("a = t[a];")
    ),
    "large_local": Excess(
        "local arrays need more", lambda: kernel("int t[1 << 28] = {1}; t[a] = a; a = t[f[0]];")
    ),
    "huge_local": Excess("2 GiB or more", lambda: kernel("char t[1LL << 40]; t[a] = 1; a = t[f[0]];")),
    "long_local_initializer": Excess(
        INSTRUCTIONS, lambda: kernel("int t[] = {" + "a," * 400_000 + "}; a = t[f[0]];")
    ),
    "large_bit_cast": Excess(
        "can be taken as another type",
        lambda: (
            "struct A { int v[60000]; }; struct B { float v[60000]; }; Field<A> x; Field<B> y;\n"
            + kernel("y[] = bit_cast<B>(x[]);")
        ),
    ),
    "long_vector": Excess(
        "local arrays need more", lambda: kernel("vec<int, 100000000> v(a); a = (v + v).sum();")
    ),
    "array_of_fields": Excess("fields", lambda: "Field<int> many[20000];\n" + kernel("")),
    "large_field": Excess(
        "one field or layout tree", lambda: "Field<int, 3> g{1 << 30, 1 << 30, 1 << 30};\n" + kernel("")
    ),
    "large_field_for_one_target": Excess(
        "one field or layout tree",
        lambda: (
            "Field<float, 2> g{30000, 30000};\n"
            + kernel("for (int i : f) {" + "".join(f"g[i, {k}] = f[i ^ {k}];" for k in range(2000)) + "}")
        ),
        targets="cpu,vulkan",
    ),
    "long_axis": Excess("extent", lambda: "Field<char, 1> g{1LL << 31};\n" + kernel("")),
    "long_range": Excess(BOUND, lambda: kernel("for (int i : range(5000000000LL)) a += i;")),
    "long_ndrange_axis": Excess(BOUND, lambda: kernel("for (auto p : ndrange(2, 5000000000LL)) a += p.x;")),
    "iterations": Excess(
        "iterations", lambda: kernel("for (auto p : ndrange(1 << 30, 1 << 30, 1 << 30)) a += p.x;")
    ),
}
