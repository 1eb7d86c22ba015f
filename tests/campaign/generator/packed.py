"""Quantised fields in any tree, with the loops that are made for them: automata, own cells and scatters."""

import math
from dataclasses import dataclass

from .marks import mark, removable
from .storage import listed

LENGTHS = (1, 5, 16, 31, 32, 33, 64, 70, 97, 128)
INTEGERS = {"u8": 8, "i8": 8, "u16": 16, "i16": 16, "int": 32, "u32": 32, "i64": 32}
OPERATORS = ("+", "+", "+", "-", "&", "|", "^", "==", "!=", "<", ">=")
FORMS = (
    *(
        "min({}, {})",
        "max({}, {})",
        "({} ? {} : {})",
        "int({} && {})",
        "int({} || {})",
        "(~{})",
        "({} * 3)",
        "({} >> 1)",
    ),
    *(
        "({} << 2)",
        "int(p >> ({} & 15) & 1)",
        "int(u32({}) < u32({}))",
        "int(i8({} * 37))",
        "int(u32({}) >> 30)",
    ),
    *("(({} & 7) * ({} % 4))", "(({} & 7) * ({} & 3))", "abs({})", "(({} & 15) / 3)", "(({} & 31) % 5)"),
    *("({} / 2)", "({} % 3)", "int(u32({}) % 4)"),
    *(
        "near[({} & 3) + 1]",
        "fixed[{} & 1][{} & 3]",
        "int(float({} & 7) * 0.375f + fixed[0][{} & 1] > p % 4)",
    ),
    *("int(({} ? 0.25f * ({} & 3) : 1.5f) * 4)", "popcount(u32({} & 15))"),
)
TABLES = (
    "constexpr i8 fixed[2][4]{{0, 1, -2, 1}, {5, 0, 1, 100}};\n"
    "int near[5]{0, 1, int(p & 1), int(p % 7), -3}, tally[4]{}, most = -9; i64 wide = 0;\n"
    "float halves = 0;\n"
)
EFFECTS = (
    *("++tally[0];", "tally[1] -= {};", "tally[{} & 3] += 2;", "wide += i64({} & 3) << 31;"),
    *("halves += 0.5f * ({} & 3);", "check({} != 123456789);", "packed_flag[] = 7;", "atomic_max(most, {});"),
)
TALLIES = "".join(f"fold(total, {each});" for each in ("tally", "packed_flag[]", "most", "wide", "halves"))


@dataclass(frozen=True)
class Coded:
    name: str
    kind: str
    code: str  # with {} for the field
    components: int = 1

    @property
    def is_float(self):
        return self.kind in ("float", "double")

    def declaration(self, rank):
        kind = self.kind if self.components == 1 else f"vec<{self.kind}, {self.components}>"
        return f"Field<{kind}, {rank}> {self.name};\n"

    def scalars(self, at):
        return [
            f"{self.name}[{listed(at)}]{f'[{k}]' * (self.components > 1)}" for k in range(self.components)
        ]

    def stored(self, number):
        """Floats get values that need rounding, and some that are out of range."""
        return f"{self.kind}(({number}) % 999) * 0.015625f" if self.is_float else f"{self.kind}({number})"

    def read(self, scalar):
        return f"int(clamp(float({scalar}), -99.0f, 99.0f) * 64)" if self.is_float else f"int({scalar})"


def coded(choose, bits):
    name, components = choose.name("q"), 2 if bits % 2 == 0 and choose.chance(0.15) else 1
    bits //= components
    if bits == 1 and components == 1 and choose.chance(0.6):
        return Coded(name, "bool", "quant::natural<1>({})")
    if bits > 3 and choose.chance(0.35):
        exponent = choose.randint(max(2, bits - 24), min(8, bits - 2))
        codes = (
            f"quant::fixed<{bits}>({{}}, {choose.choice((1, 7.5, 300))})",
            f"quant::real<{exponent}, {bits - exponent - 1}>({{}})",
        )
        return Coded(name, choose.choice(("float", "float", "double")), choose.choice(codes), components)
    kind = choose.choice([each for each, most in INTEGERS.items() if bits <= most])
    is_signed = kind[0] == "i" and choose.chance(0.5)
    most = INTEGERS[kind] - (kind[0] == "i" and not is_signed)
    return Coded(
        name, kind, f"quant::{'integer' if is_signed else 'natural'}<{min(bits, most)}>({{}})", components
    )


class Boards:
    """Two groups of fields of one shape, each with its own words, and a plain field."""

    def __init__(self, choose):
        self.choose, rank = choose, choose.choice((1, 2, 2, 2, 3))
        self.counts = [*(choose.choice((1, 3, 4, 6)) for _ in range(rank - 1)), choose.choice(LENGTHS)]
        self.origin = [choose.randint(-9, 9) if choose.chance(0.15) else 0 for _ in self.counts]
        self.extents = [choose.settings.size(count) for count in self.counts]
        self.at = list("ijk"[:rank])
        cell = choose.choice(
            ((1,), (1,), (1,), (2,), (1, 1), (3,), (4,), (2, 1), (5, 3), (12,), (20, 5, 7), (32, 9, 26))
        )
        self.groups = [[coded(choose, bits) for bits in cell] for _ in range(2)]
        self.plain = Coded(choose.name("q"), "int", "{}")

    def declarations(self):
        text = ""
        for group in (*self.groups, [self.plain]):
            text += "".join(each.declaration(len(self.at)) for each in group)
            codes = listed(each.code.format(each.name) for each in group)
            place = (
                f"place_at({self.vector(self.origin)}, {codes})" if any(self.origin) else f"place({codes})"
            )
            text += f"auto {self.choose.name('n')} = root.{self.path()}.{place};\n"
        return text

    def path(self):
        if self.choose.chance(0.8):
            return f"dense({listed(self.extents)})"
        block = [math.gcd(count, self.choose.choice((2, 4, 16))) for count in self.counts]
        blocks = [count // size for count, size in zip(self.counts, block, strict=True)]
        top = self.choose.choice(
            ("dense({})", "pointer({})", "bitmasked({})", f"hash({{}}).capacity({math.prod(blocks)})")
        )
        return f"{top.format(listed(blocks))}.dense({listed(block)})"

    def vector(self, parts):
        return str(parts[0]) if len(parts) == 1 else f"ivec{len(parts)}({listed(parts)})"

    def over(self, is_whole=False):
        lows, highs = (
            list(self.origin),
            [f"{low} + {extent}" for low, extent in zip(self.origin, self.extents, strict=True)],
        )
        if not is_whole and self.choose.chance(0.25):
            lows[-1] = (
                f"{lows[-1]} + {self.choose.choice((1, 3, 'wrap(p, 40)', 'int(p) % 3 * (int(p) % 3)'))}"
            )
            highs[-1] += self.choose.choice(("", " - 1", " - wrap(p, 37)"))
        if len(lows) == 1:
            return f"for (int i : range({lows[0]}, {highs[0]}))"
        return f"for (auto [{listed(self.at)}] : ndrange({self.vector(lows)}, {self.vector(highs)}))"

    def neighbour(self, field, way, moved):
        """Reads the cell at these indices, which may be up to three past an end."""
        at, tests = [], []
        for index, low, extent in zip(moved, self.origin, self.extents, strict=True):
            near = f"({index} - {low})" if low else index
            inside = {
                "turn": f"({near} + 3 * {extent}) % {extent}"
                if self.counts[len(at)] < 3
                else f"({near} + {extent}) % {extent}",
                "mod": f"floor_mod({near}, {extent})",
                "clamp": f"clamp({near}, 0, {extent} - 1)",
                "test": near,
            }[way]
            at.append(f"{inside} + {low}" if low else inside)
            tests.append(f"{near} >= 0 && {near} < {extent}")
        value = field.read(self.choose.choice(field.scalars(at)))
        return f"({' && '.join(tests)} ? {value} : 1)" if way == "test" else value

    def number(self, leaves, depth):
        choose = self.choose
        if depth == 0 or choose.chance(0.1):
            others = ("1", "2", "3", "-1", "int(p % 5)", self.at[0] if len(self.at) > 1 else "0")
            return mark("int", choose.choice(leaves)() if choose.chance(0.8) else choose.choice(others))
        form = f"int({{}} {choose.choice(OPERATORS)} {{}})" if choose.chance(0.65) else choose.choice(FORMS)
        return mark("int", form.format(*(self.number(leaves, depth - 1) for _ in range(form.count("{}")))))

    def automaton(self):
        choose, way = self.choose, self.choose.choice(("turn", "mod", "clamp", "test"))
        sources, targets = choose.sample(self.groups, 2)

        def nearby():
            return self.neighbour(
                choose.choice(sources),
                way,
                [f"{index} + {choose.choice((-3, -1, -1, 0, 0, 1, 1, 2))}" for index in self.at],
            )

        def own():
            field = choose.choice(targets)
            return field.read(choose.choice(field.scalars(self.at)))

        leaves, body = [nearby, nearby, nearby, own], ""
        if choose.chance(0.4):
            index, moved = self.at[-1], [*self.at[:-1], "t"]
            window = choose.choice(
                (
                    f"for (int t = {index} - 1; t <= {index} + 1; ++t)",
                    f"for (int t : range({index} - 2, {index} + 1))",
                )
            )
            body = f"int sum = 0; {window} sum += {self.neighbour(choose.choice(sources), way, moved)};\n"
            leaves.append(lambda: "sum")
        if choose.chance(0.15):
            leaves.append(lambda: choose.choice((self.at[-1], self.plain.scalars(self.at)[0])))
        if choose.chance(0.4):
            tests = (
                "({0} + {1} & 1)",
                "int(({0} + {1}) % 2 == 0)",
                "({1} % 3)",
                "int(abs({1} - wrap(p, 50)) < 9)",
            )
            leaves.append(lambda: choose.choice(tests).format(self.at[0], self.at[-1]))
        effects = choose.sample(EFFECTS, choose.choice((0, 0, 1, 2)))
        for effect in effects:
            test = f"if ({self.number(leaves, 1)}) " if choose.chance(0.6) else ""
            body += removable(test + effect.format(self.number(leaves, 1)))
        for _ in range(choose.randint(0 if effects else 1, 3)):
            field = choose.choice([*targets, *targets, *targets, *[self.plain] * choose.chance(0.3)])
            test = f"if ({self.number(leaves, 1)}) " if choose.chance(0.3) else ""
            operator = "+=" if field.kind != "bool" and choose.chance(0.15) else "="
            body += removable(
                f"{test}{choose.choice(field.scalars(self.at))} {operator} "
                f"{field.stored(self.number(leaves, choose.randint(1, 3)))};"
            )
        return f"{self.over()} {{\n{body}}}"

    def scatter(self):
        """Wrapping sums commute, and so do stores of one value."""
        field = self.choose.choice(self.choose.choice(self.groups))
        at = [
            f"wrap(scramble(t * 7919u + p + {axis}), {extent}) + {self.origin[axis]}"
            for axis, extent in enumerate(self.extents)
        ]
        change = (
            f"= {field.stored('77')}"
            if field.is_float or field.kind == "bool"
            else f"{self.choose.choice(('+=', '^=', '-='))} {field.kind}(t)"
        )
        return f"for (int t : range(150)) {self.choose.choice(field.scalars(at))} {change};"

    def poke(self):
        """In serial code, between the loops."""
        field = self.choose.choice(self.choose.choice(self.groups))
        at = [f"wrap(p, {extent}) + {low}" for extent, low in zip(self.extents, self.origin, strict=True)]
        scalar = self.choose.choice(field.scalars(at))
        return f"{scalar} = {field.stored(f'{field.read(scalar)} ^ 1')};"

    def each_scalar(self, statement):
        fields = [*self.groups[0], *self.groups[1], self.plain]
        lines = "".join(
            removable(statement(field, scalar)) for field in fields for scalar in field.scalars(self.at)
        )
        start = f"u32 x = p; fold(x, {self.vector(self.at)});\n"
        return f"{self.over(is_whole=True)} {{ {start}{lines}total += scramble(x); }}"


def kernel(choose):
    boards = Boards(choose)
    body = removable(
        boards.each_scalar(
            lambda field, scalar: (
                "x = scramble(x * 2654435761u + 99); "
                f"{scalar} = {field.stored('int(x) >> 9' if field.kind != 'bool' else 'x >> 9 & 1')};"
            )
        )
    )
    for _ in range(choose.randint(1, 3)):
        body += "".join(removable(boards.poke()) for _ in range(choose.randint(0, 2)))
        body += removable(boards.automaton() if choose.chance(0.8) else boards.scatter())
    body += removable(boards.each_scalar(lambda field, scalar: f"fold(x, {field.kind}({scalar}));"))
    body += removable(TALLIES)
    return removable(
        f"{boards.declarations()}Field<int> packed_flag;\n[[tic::kernel]] u32 on_packed(u32 p) {{\n"
        f"u32 total = 0;\n{TABLES}{body}return total;\n}}"
    )
