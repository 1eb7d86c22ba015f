"""Integers, conditions, places, and reals that stay moderate if the values that they read do."""

from generator.marks import mark, plain

from smooth.scope import READABLE, WRITABLE, Role
from smooth.storage import COLUMNS, ROWS

ARITHMETIC = (
    "soft({0})", "soft({0} * {1})", "({0} * soft({1}))", "({0} + {1}) / 2", "({0} - {1}) / 2", "(-{0})",
    "({0} / (1 + positive({1})))", "custom_product(soft({0}), {1})", "({0} + stopped_zero({1}))",
    "folded({0}, {n})", "guarded_root({0}, {n})", "max({0}, {1} + Real(0.0713f))",
    "min({0}, {1} - Real(0.0319f))", "abs({0} + Real(0.2171f))",
)  # fmt: skip
LIBRARY = (
    "sin({0})", "cos({0})", "tan(soft({0}))", "asin(soft({0}))", "acos(soft({0}))", "atan({0})",
    "atan2({0}, positive({1}))", "exp(soft({0}))", "exp2(soft({0}))", "expm1(soft({0}))",
    "log(positive({0}))",
    "log2(positive({0}))", "log10(positive({0}))", "log1p(soft({0}))", "pow(positive({0}), soft({1}))",
    "pow(soft({0}), Real(3))", "sinh(soft({0}))", "cosh(soft({0}))", "tanh({0})", "asinh({0})",
    "acosh(1 + positive({0}))", "atanh(soft({0}))", "sqrt(positive({0}))", "rsqrt(positive({0}))",
    "cbrt(-positive({0}))", "hypot({0}, positive({1}))", "fmod(positive({0}) + 4, Real(3))",
    "fract(soft({0}) / 2 + Real(2.5f))", "copysign(positive({0}), Real(-1))",
    "fma(soft({0}), {1}, Real(0.25f))",
    "mix({0}, {1}, Real(0.25f))", "smoothstep(Real(-1), Real(1), soft({0}))",
    "clamp({0}, Real(-0.4177f), Real(0.6131f))", "length(Real2({0}, positive({1})))",
    "normalize(Real3({0}, 1, {1}))[{n} % 3]", "cross(Real3({0}, 1, 0), Real3(1, soft({1}), 1))[{n} % 3]",
    "determinant(spread_matrix({0}, {1})) / 4", "inverse(spread_matrix({0}, {1}))[{n} % 2, 0]",
    "solve(spread_matrix({0}, {1}), Real2(1, 0)).y", "svd(spread_matrix({0}, {1})).sigma.y",
    "polar(spread_matrix({0}, {1})).rotation[0, 1]", "sym_eig(spread_matrix({0}, {1})).values.y",
)  # fmt: skip


def integer(scope, depth=1):
    """Never negative."""
    chance, roll = scope.chance, scope.chance.random()
    marks = scope.stores(*READABLE, integer=True)
    if depth <= 0 or roll < 0.45:
        text = chance.choice([*scope.integers, *scope.integers[-2:], "knob", str(chance.randint(0, 4))])
    elif roll < 0.65 and marks:
        text = marks[0].at(*readable_cell(scope, marks[0], depth - 1))
    elif roll < 0.72:
        text = f"int(is_high({real(scope, 0)}))"
    else:
        text = f"({integer(scope, depth - 1)} * {chance.choice([1, 1, 5])} + {integer(scope, depth - 1)})"
    return mark("int", text)


def below(scope, limit, depth=1):
    return f"({integer(scope, depth)} % {limit})"


def condition(scope):
    if scope.chance.random() < 0.25:
        return f"is_high({real(scope, 0)})"
    # Activity is steady only while no iteration writes the tree.
    steady = [
        store
        for store in scope.stores(Role.READ, Role.ANYTHING)
        if store.node and all(role == scope.roles[store] for s, role in scope.roles.items() if s.node)
    ]
    if steady and scope.chance.random() < 0.3:
        return f"{steady[0].node}.is_active({steady[0].cell(*any_cell(scope))})"
    return f"{below(scope, scope.chance.randint(2, 4))} {scope.chance.choice(['==', '!=', '!='])} 0"


def any_cell(scope, depth=1):
    chance, roll = scope.chance, scope.chance.random()
    if scope.is_parallel and roll < 0.6:
        row = chance.choice(["i", "i", "(i + 1) % rows", "(i + 11) % rows", "max(i - 1, 0)", "i / 2"])
    else:
        row = str(chance.randrange(ROWS)) if roll > 0.85 else below(scope, "rows", depth)
    return f"({row})", any_column(scope, depth)


def any_column(scope, depth):
    is_fixed = scope.chance.random() < 0.5
    return str(scope.chance.randrange(COLUMNS)) if is_fixed else below(scope, "columns", depth)


def writable_cell(scope, depth=1):
    if not scope.is_parallel:
        return any_cell(scope, depth)
    return scope.own_row, scope.own_column or any_column(scope, depth)


def readable_cell(scope, store, depth=1):
    role = scope.roles[store]
    if role == Role.CHECKERED and scope.chance.random() < 0.6:
        return f"((i + {scope.chance.choice([1, 3, 11])}) % rows)", any_column(scope, depth)
    return writable_cell(scope, depth) if role in WRITABLE else any_cell(scope, depth)


def local_element(scope, depth=1):
    name, size = scope.chance.choice(scope.arrays)
    return f"{name}[{below(scope, min(size, 5), depth)}]"


def place(scope):
    """A real that can be read and written, or None."""
    stores = [store for store in scope.stores(*WRITABLE) if not store.is_list]
    kinds = (
        ["store"] * 3 * bool(stores) + ["real"] * 2 * bool(scope.reals) + ["array"] * 2 * bool(scope.arrays)
    )
    match scope.chance.choice(kinds or [None]):
        case "store":
            return scope.chance.choice(stores).at(*writable_cell(scope))
        case "real":
            return scope.chance.choice(scope.reals)
        case "array":
            return local_element(scope)


def leaf(scope):
    chance, roll = scope.chance, scope.chance.random()
    stores, named = scope.stores(*READABLE), scope.reals + scope.constants
    if roll < 0.04:
        return "Real(random<float>())"
    if roll < 0.2 and scope.arrays:
        return local_element(scope, 0)
    if roll < 0.5 or not stores:
        return chance.choice(named + named[-1:] + scope.reals)
    store = chance.choice(stores)
    return store.read(*readable_cell(scope, store, int(chance.random() < 0.4)))


def real(scope, depth=2):
    chance, roll = scope.chance, scope.chance.random()
    if depth <= 0 or roll < 0.15:
        return mark("Real", leaf(scope))
    if roll < 0.25:
        return mark("Real", f"({condition(scope)} ? {real(scope, depth - 1)} : {real(scope, depth - 1)})")
    form = chance.choice(LIBRARY if roll < 0.37 else ARITHMETIC)
    text = form.format(real(scope, depth - 1), real(scope, depth - 1), n=integer(scope, 0))
    return mark("Real", f"({text})" if plain(text).endswith(("/ 2", "/ 4")) else text)
