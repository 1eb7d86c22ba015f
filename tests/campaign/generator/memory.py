"""Pointers, unions and bit-fields."""

from .expressions import place, value
from .kinds import BOOL, I8, I16, I32, U8, U16, U32, U64, FixedArray, Scalar
from .marks import removable
from .scope import PRIVATE, Place, Unfit

WORDS = (U8, I8, U16, I16, U32, I32, U64)


def pointer(choose, scope, block):
    """Chosen at run time, and sometimes null at first."""
    first = place(choose, scope, [PRIVATE], lambda kind: isinstance(kind, Scalar))
    second = place(choose, scope, [PRIVATE], lambda kind: kind == first.kind)
    if first.activation or second.activation:
        raise Unfit
    name, test = choose.name("q"), value(choose, scope, BOOL, 1)
    if choose.chance(0.5):
        text = f"auto* const {name} = {test} ? &{first.text} : &{second.text};"
    else:
        text = (
            f"auto* {name}_maybe = {test} ? &{first.text} : nullptr;\n"
            f"auto* const {name} = {name}_maybe ? {name}_maybe : &{second.text};"
        )
    # A parallel loop chooses each variable's role by its name.
    inner = scope.inner(may_go_parallel=False)
    inner.variables.append(Place(f"(*{name})", first.kind, PRIVATE, first.roots | second.roots, True))
    return f"{{ {text}\n{block(choose, inner)}}}"


def pointer_walk(choose, scope):
    """Over an array of integers, as its own items or as narrower ones."""

    def is_integer_array(kind):
        return isinstance(kind, FixedArray) and isinstance(kind.item, Scalar) and kind.item.is_integer

    array = place(choose, scope, [PRIVATE], is_integer_array)
    if array.activation or scope.trips * array.kind.count * array.kind.item.bits > 1600:
        raise Unfit
    item = choose.choice([each for each in (array.kind.item, U8, U16) if each.bits <= array.kind.item.bits])
    name, change = choose.name("q"), value(choose, scope, item, 1)
    return (
        f"{{ auto& {name}_all = {array.text}; {item.name} {name}_change = {change};\n"
        f"for (auto* {name} = ({item.name}*){name}_all; "
        f"{name} != ({item.name}*)({name}_all + {array.kind.count}); "
        f"++{name}) {{ fold({scope.hash}, *{name}); *{name} ^= {name}_change; }} }}"
    )


def union(choose, scope, block):
    name, size = choose.name("u"), choose.choice((8, 16, 24))
    kinds = [FixedArray(each, 8 * size // each.bits) for each in choose.sample(WORDS, 3)]
    members = " ".join(f"{kind.item.name} m{k}[{kind.count}];" for k, kind in enumerate(kinds))
    inner = scope.inner(may_go_parallel=False)
    inner.variables += [
        Place(f"{name}.m{k}", kind, PRIVATE, frozenset([name])) for k, kind in enumerate(kinds)
    ]
    start = f"union {{ {members} }} {name} = {{{{{value(choose, scope, kinds[0].item, 1)}}}}};\n"
    return f"{{ {start}{block(choose, inner, 3)}fold({scope.hash}, {name}.m2); }}"


def bit_fields(choose, scope):
    name = choose.name("b")
    kinds = [choose.choice(WORDS) for _ in range(choose.randint(2, 5))]
    members = " ".join(f"{kind.name} m{k} : {choose.randint(1, kind.bits)};" for k, kind in enumerate(kinds))
    text = f"struct {{ {members} }} {name} = {{}};\n"
    for _ in range(choose.randint(2, 6)):
        k = choose.randrange(len(kinds))
        text += removable(
            f"{name}.m{k} {choose.choice(('=', '+=', '^=', '-='))} {value(choose, scope, kinds[k], 1)};"
        )
    folds = " ".join(f"fold({scope.hash}, {kind.name}({name}.m{k}));" for k, kind in enumerate(kinds))
    return f"{{ {text}{folds} }}"
