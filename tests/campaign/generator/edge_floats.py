"""A kernel of arbitrary float code, whose inputs crowd the edges of the formats. Only --exact defines it."""

from .marks import removable

HEAD = """u32 mixed(u32 key) {
  key = (key ^ (key >> 16)) * 0x7feb352du;
  key = (key ^ (key >> 15)) * 0x846ca68bu;
  return key ^ (key >> 16);
}

float input(u32 key) {
  constexpr u32 exponents[] = {0, 0, 1, 1, 2, 63, 64, 125, 126, 126, 127, 127, 128, 131, 254, 255};
  constexpr u32 fractions[] = {0, 1, 0x7ffffe, 0x7fffff};
  u32 r = mixed(key), fraction = r & 16 ? mixed(r) >> 9 : fractions[r >> 5 & 3];
  return bit_cast<float>((r & 0x80000000u) | exponents[r & 15] << 23 | fraction);
}
"""
FORMS = (
    *("({} + {})", "({} - {})", "({} * {})", "({} * {} + {})") * 3,
    *("({} / {})", "(-{})", "abs({})", "min({}, {})", "max({}, {})", "sqrt({})", "floor({})", "ceil({})"),
    *(
        "({} < {} ? {} : {})",
        "({} == {} ? {} : {})",
        "({} >= {} ? {} : {})",
        "float(int({}))",
        "float(f16({}))",
    ),
    *("float(double({}) * double({}) * 0.999999999)", "float(double({}) * 1e-290 * double({}) * 1e290)"),
    *("bit_cast<float>(bit_cast<u32>({}) ^ 0x00400001u)", "copysign({}, {})", "clamp({}, -1.0f, 0.0f)"),
)
FUNCTIONS = (
    *("sin({})", "exp({})", "log({})", "pow({}, {})", "atan2({}, {})", "tanh({})", "fract({})", "round({})"),
    *("fma({}, {}, {})", "length(vec2({}, {}))", "mix({}, {}, {})", "float(f16({}) * f16({}))"),
)
CONSTANTS = (
    "0.0f",
    "-0.0f",
    "1.0f",
    "-1.0f",
    "0.5f",
    "2.0f",
    "0.3f",
    "1e-20f",
    "1e-40f",
    "0x1p-126f",
    "3e38f",
)
INPUTS, VALUES, ROWS = 4, 20, 200


def kernel(choose):
    names = [f"v{k}" for k in range(INPUTS)]
    lines = [f"float v{k} = given[i, {k}];" for k in range(INPUTS)]

    def operand():
        return (
            f"({choose.choice(CONSTANTS)})"
            if choose.chance(0.12)
            else choose.choice(names + names[:INPUTS] * 3)
        )

    def expression():
        form = choose.choice(FUNCTIONS if choose.chance(0.08) else FORMS)
        return form.format(*(operand() for _ in range(form.count("{}"))))

    for k in range(VALUES):
        name = f"v{len(names)}"
        lines.append(f"float {name} = {expression()};")
        names.append(name)
        if choose.chance(0.2):
            head = choose.choice(("for (int k = 0; k < i % 3; ++k)", f"if ({operand()} > {operand()})"))
            lines.append(f"{head} {name} = {expression()};")
        if choose.chance(0.1):
            place = choose.choice(("i % 61", "0"))
            lines.append(f"if (abs({name}) < 1e30f) totals[{k}, {place}] += {name};")
        if choose.chance(0.05):
            lines.append(f"atomic_min(least[{k}, i % 61], abs({name}) * {operand()});")
        lines.append(removable(f"made[i, {k}] = {name};"))
    body = "\n    ".join(lines)
    return removable(f"""{HEAD}
Field<float, 2> given{{{ROWS}, {INPUTS}}}, made{{{ROWS}, {VALUES}}};
Field<float, 2> totals{{{VALUES}, 61}}, least{{{VALUES}, 61}};

[[tic::kernel]] u32 on_edges(u32 p) {{
  for (auto [i, k] : given) given[i, k] = input(p + i * {INPUTS} + k);
  for (int i : range({ROWS})) {{
    {body}
  }}
  return 0;
}}""")
