"""Statements that change a place, or the structure of a sparse tree."""

from .expressions import READABLE, any_float, literal, place, subscript, value
from .kinds import BOOL, F16, F32, U32, FixedArray, Scalar, Vector, scalars_of
from .marks import plain
from .scope import PRIVATE, READ, Unfit
from .storage import listed

# The roles of shared places whose updates commute, and whether each takes floats.
COMMUTING = {
    "add": True, "min": True, "max": True, "and": False, "or": False, "xor": False, "mul": False,
    "same": True,  # all iterations store one value
    "ticket": False,  # all add 1, so the old values are the same set in any order
    "swap": True,  # all exchange for one value
}  # fmt: skip


def fold(choose, scope):
    return f"fold({scope.hash}, {value(choose, scope, choose.scalar(), 3)});"


def fold_comparisons(choose, scope):
    """Every comparison of a NaN, an infinity or any other float, with a tame one."""
    kind = choose.floating()
    odd = any_float(choose, scope, kind, 1)
    if not choose.is_finite and choose.chance(0.5):
        odd = f"{kind.name}(bit_cast<float>(0x7f800000u | ({scope.hash} & 0x80400000u)))"
    tests = " + ".join(f"{1 << k} * (a {op} b)" for k, op in enumerate(("<", "<=", ">", ">=", "==", "!=")))
    return f"{{ auto a = {odd}, b = {value(choose, scope, kind, 1)}; fold({scope.hash}, {tests}); }}"


def assign(choose, scope):
    target = place(choose, scope, [PRIVATE], lambda kind: not isinstance(kind, FixedArray))
    return f"{target.activation}{target.text} = {value(choose, scope, target.kind, choose.randint(1, 3))};"


def store_and_reload(choose, scope):
    """What lies between may or may not change the place."""
    target = place(choose, scope, [PRIVATE], lambda kind: isinstance(kind, Scalar), 0)
    text = plain(target.text)
    first = f"fold({scope.hash}, {text});"
    if choose.chance(0.5):
        first = f"{target.activation}{text} = {value(choose, scope, target.kind, 1)};"
    other = place(choose, scope, [PRIVATE], lambda kind: kind == target.kind)
    between = f"{other.activation}{other.text} = {value(choose, scope, other.kind, 1)};"
    if choose.chance(0.5):
        between = f"if ({value(choose, scope, BOOL, 1)}) {{ {between} }}"
    return f"{first}\n{between}\nfold({scope.hash}, {text});"


def hand_over(choose, scope):
    """The old value has one use, after the write and with no arithmetic between."""
    source = place(choose, scope, [PRIVATE], lambda kind: isinstance(kind, Scalar), 0)
    heir = place(choose, scope, [PRIVATE], lambda kind: kind == source.kind, 0)
    text, old = plain(source.text), choose.name("r")
    use = f"{heir.activation}{heir.text} = {old};"
    if source.kind.is_integer and scope.loop and choose.chance(0.7):
        use = f"{scope.loop.total} += u32({old});"
    write = f"{source.activation}{text} = {value(choose, scope, source.kind, 1)};"
    return f"{{ auto {old} = {text}; {write} {use} }}"


def may_be_atomic(choose, scope, target):
    is_wide = any(kind.bits == 64 for kind in scalars_of(target.kind))
    is_reduction = target.text in target.roots and target.role not in ("ticket", "swap")
    needs_none = target.role == PRIVATE and not target.in_memory
    is_in_group = scope.group and target.roots <= scope.group.arrays
    return choose.has_wide_atomics or not is_wide or needs_none or is_reduction or is_in_group


def compound(choose, scope):
    target = place(choose, scope, [PRIVATE], lambda kind: isinstance(kind, Scalar | Vector) and kind != BOOL)
    if not may_be_atomic(choose, scope, target):
        raise Unfit
    kind, text, amount = target.kind, target.text, value(choose, scope, target.kind)
    if scalars_of(kind)[0].is_float:
        name = choose.name("r")
        update = f"{name} {choose.choice('+-*')}= {amount}"
        return f"{{ {target.activation}auto& {name} = {text}; {update}; tame_all({name}); }}"
    options = [f"{text} {choose.choice('++-*')}= {amount}"]
    if isinstance(kind, Scalar):
        other = value(choose, scope, choose.integer())
        atomic = f"atomic_{choose.choice(('add', 'min', 'max', 'and', 'exchange'))}({text}, {amount})"
        swap = f"atomic_cas({text}, {plain(choose.choice((text, amount)))}, {amount})"
        old = choose.choice((f"{text}++", f"--{text}", atomic, swap))
        options += [
            f"{text} {choose.choice('+-&|^')}= {other}",
            f"{choose.choice(('DIV', 'REM', 'SHL', 'SHR'))}_BY(({text}), ({other}))",
            f"fold({scope.hash}, {kind.name}({old}))",
        ]
        if not target.activation:
            test = f"{value(choose, scope, BOOL, 1)} {choose.choice(('&&', '||'))} ++{text} > 3"
            options.append(f"if ({test}) ++{scope.hash}")
    return f"{target.activation}{choose.choice(options)};"


def float_amount(choose, scope, kind):
    """So small that the loop's sum stays exact."""
    if kind == F16:
        scope.loop.half_updates += 1
        if scope.loop.iterations > 64 or scope.depth_in_loops or scope.loop.half_updates > 6:
            raise Unfit
    if kind in (F16, F32):
        return f"{kind.name}(float(wrap({value(choose, scope, U32, 1)}, 9) - 4) / 4)"
    return value(choose, scope, kind)


def accumulate(choose, scope):
    role = choose.pick(each.role for each in scope.variables + scope.views if each.role in COMMUTING)
    target = place(
        choose,
        scope,
        [role],
        lambda kind: isinstance(kind, Scalar) and (kind.is_integer or (kind.is_float and COMMUTING[role])),
    )
    if role != "same" and not may_be_atomic(choose, scope, target):
        raise Unfit
    kind, text, total = target.kind, target.text, scope.loop.total
    amount = (
        float_amount(choose, scope, kind) if kind.is_float and role == "add" else value(choose, scope, kind)
    )
    if kind.is_float and role == "add":
        scope.loop.summed |= target.roots
    constant = scope.loop.constants.setdefault(kind, literal(choose, kind))
    options = {
        "add": [f"{text} += {amount};", f"{text} -= {amount};", f"atomic_add({text}, {amount});"],
        "min": [f"atomic_min({text}, {amount});"],
        "max": [f"atomic_max({text}, {amount});"],
        "and": [f"{text} &= {amount};", f"atomic_and({text}, {amount});"],
        "or": [f"{text} |= {amount};", f"atomic_or({text}, {amount});"],
        "xor": [f"{text} ^= {amount};", f"atomic_xor({text}, {amount});"],
        "mul": [f"{text} *= {amount} | 1;"],
        "same": [f"{text} = {constant};"],
        "ticket": [f"{total} += scramble(u32({old}));" for old in (f"{text}++", f"atomic_add({text}, 1)")],
        "swap": [f"{total} += atomic_exchange({text}, {constant}) != {constant};"],
    }[role]
    if role == "add" and kind.is_integer:
        options.append(f"++{text};")
        if kind.bits < 64 and choose.chance(0.3):
            options.append(f"add_by_swapping({text}, {amount});")
    return target.activation + choose.choice(options)


def cell_of(choose, scope, box):
    return listed(subscript(choose, scope, *axis, 1) for axis in box)


def tree_is_still(scope, tree):
    return scope.loop is None or tree in scope.loop.still_trees


def restructure(choose, scope):
    tree = choose.pick(view.storage.tree for view in scope.views if view.storage.tree)
    node = choose.choice(tree.nodes)
    cell = cell_of(choose, scope, node.box)
    options = [f"fold({scope.hash}, {node.name}.is_active({cell}));"] if tree_is_still(scope, tree) else []
    if scope.loop is None or not options:
        options += [f"{node.name}.activate({cell});", f"{node.name}.deactivate({cell});"]
        options.append(f"if ({value(choose, scope, BOOL, 1)}) {node.name}.deactivate({cell});")
        if choose.chance(0.2):
            options.append(f"{node.name}.deactivate_all();")
    return choose.choice(options)


def churn(choose, scope):
    """Frees slots from the middle of a pool's list, and uses them again."""
    if scope.loop is not None or scope.trips > 2:
        raise Unfit
    tree = choose.pick(view.storage.tree for view in scope.views if view.storage.tree)
    node, name = choose.choice(tree.nodes), choose.name("i")
    cell = listed(
        f"wrap({scope.hash} >> {5 * axis + 4}, {count})" for axis, (_, count) in enumerate(node.box)
    )
    step = f"{scope.hash} = scramble({scope.hash} + 9);\n"
    step += f"if ({name} < 12 || {name} % 4 == 0) {node.name}.activate({cell});\n"
    step += f"else {node.name}.deactivate({cell});"
    choose.cost = max(choose.cost, scope.trips * 100)
    return f"for (int {name} = 0; {name} < 24; ++{name}) {{ {step} }}"


def use_list(choose, scope):
    view = choose.pick(scope.lists)
    name, kind = view.storage.name, view.kind
    given = view.own or [None] * len(view.storage.box)
    cell = plain(
        listed(
            own or subscript(choose, scope, *axis, 1)
            for own, axis in zip(given, view.storage.box, strict=True)
        )
    )
    if view.role not in READABLE:
        # Equal items leave no order to differ.
        if kind not in scope.loop.constants:
            scope.loop.constants[kind] = plain(value(choose, scope.constant(), kind, 0))
        return f"{scope.loop.total} += scramble({name}.append({cell}, {scope.loop.constants[kind]}));"
    at = choose.name("p")
    start = f"const auto {at} = {cell if len(given) == 1 else f'ivec2({cell})'};"
    item = f"{name}[{at if len(given) == 1 else f'{at}.x, {at}.y'}, wrap({scope.hash}, {name}.length({at}))]"
    options = [
        f"fold({scope.hash}, {name}.length({at})); if ({name}.length({at}) > 0) fold({scope.hash}, {item});"
    ]
    if view.role != READ:
        options += [f"fold({scope.hash}, {name}.append({at}, {value(choose, scope, kind)}));"] * 3
        options += [f"if ({value(choose, scope, BOOL, 1)}) {name}.clear({at});"]
    return f"{{ {start} {choose.choice(options)} }}"
