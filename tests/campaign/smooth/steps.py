"""Serial code that holds parallel loops: sequences, time steps, and branches around them."""

from generator.marks import removable

from smooth.expressions import below, condition, real
from smooth.scope import Role
from smooth.statements import block, branch, early_exit, serial_loop, statement
from smooth.storage import STEPS

ROLES = {Role.READ: 8, Role.OWN: 8, Role.SUM: 4, Role.MAXIMUM: 0.5, Role.MINIMUM: 0.5, Role.PRODUCT: 0.6}


def steps(scope, least=1, most=2):
    return "".join(removable(step(scope)) for _ in range(scope.chance.randint(least, most)))


def step(scope):
    nests = scope.depth < 2
    return scope.pick(
        8, parallel_loop, 3, statement, 1, early_exit, 0.6, fill, 0.6 * nests, stripes,
        0.6 * nests, ping_pong,
        4 * nests * (scope.loops < 2), lambda _: serial_loop(scope, time_step),
        1 * nests, lambda _: branch(scope, steps),
    )  # fmt: skip


def time_step(scope):
    return steps(scope, 0, 1) + removable(parallel_loop(scope)) + steps(scope, 0, 1)


def possible_roles(store, has_cells, allowed):
    can_own = store.has_rows and not (has_cells and (store.is_list or not store.has_columns))
    can_reduce = (Role.SUM,) if store.is_integer else () if store.is_list else allowed
    return [
        role for role in allowed if role == Role.READ or (can_own if role == Role.OWN else role in can_reduce)
    ]


def iteration_scope(scope, has_cells=False, is_checkered=False, allowed=tuple(ROLES), is_whole=False):
    chance, roles = scope.chance, {}
    for store in scope.roles:
        possible = possible_roles(store, has_cells, allowed)
        (role,) = chance.choices(possible, [ROLES[each] for each in possible])
        roles[store] = Role.CHECKERED if is_checkered and role == Role.OWN and not store.is_list else role
    totals = tuple(name for name in scope.reals if "[" not in name and chance.random() < 0.4)
    # tic refuses appends, and products in a loop that surrounds the gradient, unless it sees whose they are.
    needs_proof = is_whole or any(store.is_list and role == Role.OWN for store, role in roles.items())
    rows = ["i", "i", "i", "(rows - 1 - i)"] + ["((5 * i + knob) % rows)"] * (not needs_proof)
    return scope.inner(
        roles=roles,
        is_parallel=True,
        own_row="i" if is_checkered else chance.choice(rows),
        own_column="j" * has_cells,
        constants=scope.constants
        + tuple(name for name in scope.reals if name not in totals and "[" not in name),
        reals=(),
        totals=totals,
        integers=scope.integers + (("j", "i") if has_cells else ("i",)),
        counters=(),
        arrays=(),
        exits=("continue;",),
    )


def parallel_loop(scope):
    chance = scope.chance
    over = chance.choice([store for store in scope.roles if store.loop] + [None] * 2)
    head = over.loop if over else chance.choice(["int i : range(rows)", "int i : range(1, rows - knob)"])
    has_cells = "[i, j]" in head
    is_checkered = not has_cells and chance.random() < 0.12
    guard = f"if (i % 2 == (knob + {scope.integers[-1]}) % 2) continue;\n" if is_checkered else ""
    return f"for ({head}) {{\n{guard}{block(iteration_scope(scope, has_cells, is_checkered), 2, 4)}}}"


def lines_of(scope):
    return [s for s in scope.stores(Role.ANYTHING) if s.has_rows and not s.has_columns and not s.is_array]


def fill(scope):
    lines = lines_of(scope)
    return f"{scope.chance.choice(lines).name}.fill({real(scope, 1)});" if lines else None


def reader_scope(scope, *written):
    """For an iteration that writes only the named fields, which are not among the stores."""
    inner = iteration_scope(scope, allowed=(Role.READ,))
    inner.constants = tuple(name for name in inner.constants if not name.startswith(written))
    return inner


def stripes(scope):
    """Each step writes the next row of `history`."""
    time = scope.fresh("t")
    inner = reader_scope(scope, "history")
    inner.constants += (f"history[{time}, i]", f"history[{time}, (i + 1) % rows]")
    update = scope.chance.choice(["=", "+=", "*="])
    scope.constants += (f"history[{STEPS}, {scope.chance.randrange(12)}]", "history[knob, 1]")
    return (
        f"for (int {time} = 0; {time} < {scope.chance.choice([STEPS, 'knob + 1'])}; ++{time})\n"
        f"for (int i : range(rows))\n"
        f"history[{time} + 1, i] {update} positive(history[{time}, (i + 11) % rows] + {real(inner)});"
    )


def ping_pong(scope):
    """Two fields that change places in each step."""
    time = scope.fresh("t")
    inner = reader_scope(scope, "front", "back")
    inner.constants += ("from[i]", "from[(i + 1) % rows]")
    scope.constants += ("front[knob]", "back[5]")
    return (
        f"for (int {time} = {below(scope, 2)}; {time} < knob + 2; ++{time}) {{\n"
        f"auto &from = {time} % 2 ? back : front, &to = {time} % 2 ? front : back;\n"
        f"for (int i : to) to[i] = soft(from[(i + 11) % rows] + {real(inner)});\n"
        f"if ({condition(scope)}) from[2] *= to[3];\n}}"
    )
