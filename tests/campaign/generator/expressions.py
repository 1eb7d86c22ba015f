"""Expressions and places. None has a side effect, so the order of evaluation cannot show."""

from dataclasses import dataclass, replace

from . import indices
from .kinds import BOOL, F16, F32, I32, U32, U64, FixedArray, Matrix, Scalar, Struct, Vector, parts_of
from .marks import mark, plain
from .scope import PRIVATE, READ, Unfit

MAX_TRIPS = 300  # far below the software drivers' budget, and quick to interpret
READABLE = (READ, PRIVATE)


def literal(choose, kind):
    if kind == BOOL:
        return choose.choice(("true", "false"))
    if kind.is_float:
        limit = choose.choice((4, 8, 4 << kind.tame_bits)) - 1
        return f"{kind.name}({choose.randint(-limit, limit) / 4}f)"
    top = 1 << kind.bits
    power = 1 << choose.randrange(kind.bits)
    number = choose.choice(
        (
            0,
            1,
            1,
            2,
            -1,
            top // 2,
            top // 2 - 1,
            power,
            power - 1,
            choose.randrange(top),
            choose.randint(-9, 40),
        )
    )
    number %= top
    if kind.is_signed and top - number < 1000:
        number -= top
    return f"{kind.name}({number}{'ull' if number >= 1 << 31 else ''})"


def subscript(choose, scope, low, count, depth):
    """An int among the `count` from `low`."""
    if scope.indices and choose.chance(0.6):
        return indices.fitted(choose, indices.derived(choose, scope), low, count)
    if depth <= 0 or choose.chance(0.4):
        return str(low + choose.choice((0, count - 1, choose.randrange(count))))
    wrapped = f"wrap({value(choose, scope, U32, depth - 1)}, {count})"
    return f"({wrapped} + {low})" if low else wrapped


def element(choose, scope, view, depth):
    storage = view.storage
    given = view.own or [None] * len(storage.box)
    at = [own or subscript(choose, scope, *axis, depth) for own, axis in zip(given, storage.box, strict=True)]
    return view.place(at, as_vector=choose.chance(0.2))


def descend(choose, scope, whole, wanted, depth):
    """Takes members and items of a place until its type is `wanted`."""
    kind = whole.kind
    if kind == wanted:
        return whole
    if isinstance(kind, Struct):
        name, part = choose.pick(member for member in kind.members if wanted in parts_of(member[1]))
        step = f".{name}"
    elif isinstance(kind, Vector) and choose.chance(0.6):
        step, part = "." + "xyzw"[choose.randrange(kind.count)], kind.item
    else:
        step, part = f"[{subscript(choose, scope, 0, kind.count, depth)}]", kind.item
    return descend(choose, scope, replace(whole, text=whole.text + step, kind=part), wanted, depth)


def place(choose, scope, roles, accepts, depth=1):
    """A place with one of the roles, whose type `accepts` takes."""

    def fitting(sources):
        return [each for each in sources if each.role in roles and any(map(accepts, parts_of(each.kind)))]

    variables, views = fitting(scope.variables), fitting(scope.views)
    if views and (not variables or choose.chance(0.5)):
        # Going back to a field gives the optimiser something to forward, rightly or wrongly.
        whole = element(choose, scope, choose.choice(views[-2:] if choose.chance(0.5) else views), depth)
    else:
        whole = choose.pick(variables[-3:] if choose.chance(0.5) else variables)
    return descend(choose, scope, whole, choose.pick(filter(accepts, parts_of(whole.kind))), depth)


def read(choose, scope, kind, depth):
    return place(choose, scope, READABLE, lambda part: part == kind, depth).text


def charge(choose, scope, function):
    if scope.trips * function.cost > MAX_TRIPS:
        raise Unfit
    choose.cost = max(choose.cost, scope.trips * function.cost)


def call(choose, scope, kind, depth):
    function = choose.pick(each for each in scope.functions if each.is_pure and each.result == kind)
    charge(choose, scope, function)
    arguments = [value(choose, scope, each, depth - 1) for each, _ in function.parameters]
    if not function.name.startswith(".") and choose.chance(0.2):
        return f"pass_on({function.name}, {', '.join(arguments)})"
    return function.invocation(arguments)


def conditional(choose, scope, kind, depth):
    test, yes, no = (value(choose, scope, each, depth - 1) for each in (BOOL, kind, kind))
    return f"({test} ? {yes} : {no})"


# Integers


def integer_leaf(choose, scope, kind, _):
    if scope.indices and choose.chance(0.3):
        return f"{kind.name}({indices.derived(choose, scope, 1).text})"
    # A computed subscript has leaves of its own, so it must be rare for the expression to end.
    depth = int(choose.chance(0.4))
    source = place(
        choose, scope, READABLE, lambda part: isinstance(part, Scalar) and not part.is_float, depth
    )
    return source.text if source.kind == kind else f"{kind.name}({source.text})"


def operand(choose, scope, kind, depth):
    """Sometimes of another type, for the usual arithmetic conversions."""
    return value(choose, scope, kind if choose.chance(0.7) else choose.integer(), depth - 1)


def integer_arithmetic(choose, scope, kind, depth):
    a, b = operand(choose, scope, kind, depth), operand(choose, scope, kind, depth)
    if choose.chance(0.04):
        a = b = plain(a)
    return f"{kind.name}({a} {choose.choice('++--**&|^^')} {b})"


def partial_arithmetic(choose, scope, kind, depth):
    a = operand(choose, scope, kind, depth)
    b = (
        operand(choose, scope, kind, depth)
        if choose.chance(0.6)
        else choose.choice((1, 2, 3, 4, 7, 8, 31, 32, 33, -1, -4))
    )
    return f"{kind.name}({choose.choice(('DIV', 'REM', 'SHL', 'SHR'))}(({a}), ({b})))"


def integer_unary(choose, scope, kind, depth):
    sign = choose.choice("-~!+")
    return f"{kind.name}({sign}({value(choose, scope, choose.integer(), depth - 1)}))"


def integer_library(choose, scope, kind, depth):
    if choose.chance(0.25):
        counter = choose.choice(("popcount", "countl_zero", "countr_zero"))
        return f"{kind.name}({counter}({value(choose, scope, U64 if kind.bits == 64 else U32, depth - 1)}))"
    a, b = value(choose, scope, kind, depth - 1), value(choose, scope, kind, depth - 1)
    if choose.chance(0.3):
        a, b = plain(a), plain(b)
        return f"({a} {choose.choice(('<', '<=', '>', '>='))} {b} ? {' : '.join(choose.sample((a, b), 2))})"
    return f"{kind.name}({choose.choice(('min', 'max'))}({a}, {b}))"


def any_float(choose, scope, kind, depth):
    """Of any size, or infinite, or NaN. Not subnormal, which a GPU may flush."""
    if kind == F16:
        kept = " & 0xfbff" if choose.is_finite else ""
        return f"bit_cast<f16>(u16({value(choose, scope, U32, depth - 1)}{kept}))"
    bits, fraction = (U32, 23) if kind == F32 else (U64, 52)
    exponents = (1, 127, 143, 151, 159, 191, 255) if kind == F32 else (1, 1023, 1039, 1055, 1087, 2047)
    exponent = choose.choice(exponents[:-1] if choose.is_finite else exponents)
    kept = (1 << (bits.bits - 1)) | ((1 << (fraction + 2)) - 1) & choose.choice((-1, -1, 1 << fraction, 1))
    pattern = f"{value(choose, scope, bits, depth - 1)} & {kept}ull | {max(exponent & ~2, 4) << fraction}ull"
    if exponent in (255, 2047):
        pattern += f" | {2 << fraction}ull"
    return f"bit_cast<{kind.name}>({bits.name}({pattern}))"


def from_float(choose, scope, kind, depth):
    source = choose.floating()
    text = (
        any_float(choose, scope, source, depth)
        if choose.chance(0.4)
        else real(choose, scope, source, depth - 1).text
    )
    return f"TO({kind.name}, ({text}))"


def rounded_bits(choose, scope, kind, depth):
    """A conversion that has to round."""
    to = choose.floating()
    source = value(choose, scope, choose.integer(), depth - 1)
    if choose.chance(0.3):
        source = f"float(i16({source})) * 0.125f" if to == F16 else f"{choose.floating().name}(i8({source}))"
    return f"{kind.name}(bit_cast<u{to.bits}>({to.name}({source})))"


INTEGERS = {
    integer_arithmetic: 8, partial_arithmetic: 3, integer_unary: 1, integer_library: 2, from_float: 2,
    rounded_bits: 0.5, conditional: 2, call: 2, read: 2,
}  # fmt: skip


# Conditions


def compare(choose, scope, _, depth):
    kind = choose.scalar()
    if kind.is_float and choose.chance(0.25):
        a, b = any_float(choose, scope, kind, depth), any_float(choose, scope, kind, depth)
        if choose.chance(0.2):
            a = b = plain(a)
    else:
        other = choose.integer() if kind.is_integer and choose.chance(0.3) else kind
        a, b = value(choose, scope, kind, depth - 1), value(choose, scope, other, depth - 1)
    return f"({a} {choose.choice(('<', '<=', '>', '>=', '==', '!='))} {b})"


def compare_index(choose, scope, *_):
    return indices.comparison(choose, scope)


def coin(choose, scope, *_):
    """As often true as false, and different from lane to lane."""
    bits = f"{scope.hash} >> {choose.randrange(12)} & {choose.choice((1, 1, 3))}"
    return f"(({bits}) {choose.choice(('==', '!='))} 0)"


def logic(choose, scope, _, depth):
    a = value(choose, scope, BOOL, depth - 1)
    if choose.chance(0.25):
        return f"(!{a})"
    operator = choose.choice(("&&", "||", "&&", "||", "!=", "&", "|"))
    return f"bool({a} {operator} {value(choose, scope, BOOL, depth - 1)})"


BOOLEAN_LEAVES = {compare_index: 3, coin: 3, read: 1}
BOOLEANS = {compare: 5, logic: 3, conditional: 0.5, call: 1} | BOOLEAN_LEAVES


# Floats


@dataclass
class Real:
    """A multiple of 2^-fraction below 2^whole."""

    text: str
    whole: int
    fraction: int = 2


def real(choose, scope, kind, depth):
    """Every operation's result fits the type, so fusing or reordering changes nothing."""
    if depth <= 0:
        return Real(value(choose, scope, kind, 0), kind.tame_bits)
    a, b = (real(choose, scope, kind, depth - choose.randint(1, 2)) for _ in range(2))
    whole, fraction = max(a.whole, b.whole), max(a.fraction, b.fraction)
    shift = choose.choice((-2, -1, 0, 1, 3))
    rounding = choose.choice(("floor", "ceil", "trunc", "round", "rint"))
    other = choose.floating()
    options = [
        Real(f"({a.text} {choose.choice('+-')} {b.text})", whole + 1, fraction),
        Real(f"({a.text} {choose.choice('+-')} {b.text})", whole + 1, fraction),
        Real(f"({a.text} * {b.text})", a.whole + b.whole, a.fraction + b.fraction),
        Real(f"({a.text} * {b.text})", a.whole + b.whole, a.fraction + b.fraction),
        Real(f"({a.text} / {kind.name}({2.0**shift}f))", max(a.whole - shift, 1), max(a.fraction + shift, 0)),
        Real(f"{choose.choice(('min', 'max'))}({a.text}, {b.text})", whole, fraction),
        Real(f"{choose.choice(('abs', '-'))}({a.text})", a.whole, a.fraction),
        Real(f"{rounding}({a.text})", a.whole + 1, 0),
        Real(value(choose, scope, kind, depth - 1), kind.tame_bits),
        Real(f"{kind.name}({value(choose, scope, other, depth - 1)})", other.tame_bits),
        Real(
            f"{kind.name}({choose.choice(('i8', 'u8', 'i16'))}({value(choose, scope, I32, depth - 1)}) / 2)",
            15,
            0,
        ),
        Real(f"{kind.name}({value(choose, scope, choose.integer(), depth - 1)} % 8)", 3, 0),
    ]
    if kind != F16:
        # A GPU's division and square root may be some ulps off, which rounding hides.
        x, y = (plain(value(choose, scope, kind, 0)) for _ in range(2))
        inexact = choose.choice((f"sqrt({x} * {x})", f"{x} * (abs({y}) + 1) / (abs({y}) + 1)"))
        options.append(Real(f"(rint({inexact} * 4) / 4)", kind.tame_bits))
    return choose.choice([each for each in options if each.whole + each.fraction <= kind.precision])


def float_arithmetic(choose, scope, kind, depth):
    result = real(choose, scope, kind, depth)
    text = f"{kind.name}({result.text})"
    return text if result.whole <= kind.tame_bits and result.fraction <= 2 else f"tame({text})"


# Aggregates


def construct(choose, scope, kind, depth):
    if isinstance(kind, Struct):
        members = ", ".join(value(choose, scope, member, depth - 1) for _, member in kind.members)
        return f"{kind.name}{{{members}}}"
    if isinstance(kind, FixedArray):
        given = choose.randint(1, min(kind.count, 4))
        return f"{{{', '.join(value(choose, scope, kind.item, depth - 1) for _ in range(given))}}}"
    given = 1 if isinstance(kind, Vector) and choose.chance(0.3) else kind.count
    return f"{kind.name}({', '.join(value(choose, scope, kind.item, depth - 1) for _ in range(given))})"


def vector_arithmetic(choose, scope, kind, depth):
    if not isinstance(kind, Vector):
        raise Unfit
    a, b = value(choose, scope, kind, depth - 1), value(choose, scope, kind, depth - 1)
    if kind.item.is_float or choose.chance(0.2):
        return f"{choose.choice(('min', 'max'))}({a}, {b})"
    return f"({a} {choose.choice('+-*')} {b})"


def linear_algebra(choose, scope, kind, depth):
    """A sum of two products of tame floats is exact in every type."""
    if not isinstance(kind, Matrix | Vector):
        raise Unfit
    row = kind.item if isinstance(kind, Matrix) else kind
    if row.item.bits < 32 and not row.item.is_float:
        raise Unfit
    inner = Vector(row.item, 2 if row.item == F16 else choose.randint(2, 3))
    wide = Matrix(row, inner.count)
    if isinstance(kind, Vector):
        forms = [("{} * {}", Matrix(inner, row.count), inner), ("{} * {}", inner, wide)]
    else:
        column = Vector(row.item, kind.count)
        forms = [
            ("{} * {}", Matrix(inner, kind.count), wide),
            ("outer({}, {})", column, row),
            ("transpose({}) - {}", Matrix(column, row.count), kind),
            ("{} * determinant({})", kind, Matrix(Vector(row.item, 2), 2)),
        ][: 3 if row.item in (F16, F32) else 4]
    form, *operands = choose.choice(forms)
    return f"tamed({form.format(*(value(choose, scope, each, depth - 1) for each in operands))})"


def value(choose, scope, kind, depth=2):
    """An expression of exactly this type. Its floats are tame."""
    if isinstance(kind, FixedArray):
        return construct(choose, scope, kind, depth)
    if not isinstance(kind, Scalar):
        deeper = {conditional: 1, call: 1, vector_arithmetic: 2, linear_algebra: 2} if depth > 0 else {}
        return choose.write({construct: 2, read: 4} | deeper, scope, kind, depth)
    if depth <= 0 or choose.chance(0.15):
        writers = (
            BOOLEAN_LEAVES if kind == BOOL else {read: 1} if kind.is_float else {read: 1, integer_leaf: 1}
        )
        if choose.chance(0.05 if kind == BOOL else 0.25):
            writers = {}
    else:
        floats = {float_arithmetic: 8, conditional: 1, call: 1, read: 1}
        writers = BOOLEANS if kind == BOOL else floats if kind.is_float else INTEGERS
    try:
        return mark(kind.name, choose.write(writers, scope, kind, depth))
    except Unfit:
        return mark(kind.name, literal(choose, kind))
