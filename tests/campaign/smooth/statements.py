"""Statements of serial code or of one iteration."""

from generator.marks import removable

from smooth.expressions import any_cell, below, condition, integer, place, real, writable_cell
from smooth.scope import WRITABLE, Role

MOST_DEPTH, MOST_LOOPS = 4, 3


def block(scope, least=1, most=3):
    return "".join(removable(statement(scope)) for _ in range(scope.chance.randint(least, most)))


def statement(scope):
    nests = scope.depth < MOST_DEPTH
    return scope.pick(
        8, assignment, 5, reduction, 2, local_real, 1.2, local_array, 0.7, local_counter, 1.5, helper_call,
        1, chosen_reference, 0.6, local_struct, 1, integer_update, 2, early_exit, 2, list_change,
        0.7, deactivation, 2 * nests, branch, 0.4 * nests, switch, 0.8 * nests, returning_lambda,
        3 * nests * (scope.loops < MOST_LOOPS), serial_loop,
    )  # fmt: skip


def assignment(scope):
    target = place(scope)
    form = scope.chance.choice(
        ["{} = {};", "{} = {};", "{} += {} / 4;", "{} -= soft({});", "{} *= 1 + soft({}) / 2;"]
        + ["{} /= 1 + soft({}) / 2;"]
    )
    return target and form.format(target, real(scope))


REDUCTIONS = {
    Role.SUM: ("{} += {} / 8;", "{} -= soft({}) / 4;"),
    Role.MAXIMUM: ("atomic_max({}, {} + Real(0.0517f));",),
    Role.MINIMUM: ("atomic_min({}, {} - Real(0.0411f));",),
    Role.PRODUCT: ("{} *= 1 + soft({}) / 16;", "{} /= 1 + soft({}) / 16;"),
}


def reduction(scope):
    targets = [(store.at(*any_cell(scope)), scope.roles[store]) for store in scope.stores(*REDUCTIONS)]
    targets += [(name, Role.SUM) for name in scope.totals]
    if not targets:
        return None
    target, role = scope.chance.choice(targets)
    return scope.chance.choice(REDUCTIONS[role]).format(target, real(scope))


def local_real(scope):
    name, value = scope.fresh("v"), real(scope)
    scope.reals += (name,)
    return f"Real {name} = {value};"


def local_array(scope):
    # The large one is beyond what a loop's checkpoints hold in locals.
    name, size = scope.fresh("row"), scope.chance.choice([2, 4, 7, 140])
    text = f"Real {name}[{size}] = {{{real(scope, 1)}, {real(scope, 0)}}};"
    scope.arrays += ((name, size),)
    return text


def local_counter(scope):
    name, value = scope.fresh("n"), integer(scope)
    scope.integers += (name,)
    scope.counters += (name,)
    return f"int {name} = {value};"


def integer_update(scope):
    targets = [*scope.counters, *(s.at(*writable_cell(scope)) for s in scope.stores(*WRITABLE, integer=True))]
    if targets:
        return f"{scope.chance.choice(targets)} = ({integer(scope, 2)} + 1) % 7;"
    return next((f"{s.at(*any_cell(scope))} += 1;" for s in scope.stores(Role.SUM, integer=True)), None)


def helper_call(scope):
    target = place(scope)
    if scope.chance.random() < 0.5:
        return target and f"turn({target}, {place(scope)}, {real(scope, 1)});"
    return target and f"relax({target}, {real(scope, 1)}, {below(scope, 5)});"


def chosen_reference(scope):
    first, name = place(scope), scope.fresh("chosen")
    if not first:
        return None
    text = f"Real& {name} = {condition(scope)} ? {first} : {place(scope)};\n"
    return f"{{ {text}{name} = soft({name}) + {real(scope, 1)} / 2; }}"


def local_struct(scope):
    name = scope.fresh("body")
    text = (
        f"Body {name}{{{{{real(scope, 0)}, 1}}, {below(scope, 'columns')}, {{{real(scope, 0)}, 1, -1}}}};\n"
        f"for (int k = {below(scope, 4)}; k >= 0; --k) {name}.advance({real(scope, 0)});"
    )
    scope.reals += (f"{name}.place.x", f"{name}.mass[{name}.kind]")
    return text


def list_change(scope):
    lists = [store for store in scope.stores(*WRITABLE) if store.is_list]
    if not lists:
        return None
    name, (row, column) = lists[0].name, writable_cell(scope)
    return scope.chance.choice(
        [
            f"{name}.append({row}, {real(scope, 1)});",
            f"if ({condition(scope)}) {name}.clear({row});",
            f"if (int r = {row}, k = {column}; k < {name}.length(r)) "
            f"{name}[r, k] *= positive({real(scope, 1)});",
        ]
    )


def deactivation(scope):
    trees = [store for store in scope.roles if store.node]
    if not trees or not scope.may_deactivate:
        return None
    store = trees[0]
    block_index = below(scope, 3) + ", 0" * ("," in store.cell("", ""))
    forms = [f"{store.node}.deactivate({store.cell(*any_cell(scope))});"] * 3
    forms.append(f"if ({condition(scope)}) {store.node}_top.deactivate({block_index});")
    if not scope.is_parallel:
        forms += [
            f"{store.node}_top.deactivate_all();",
            f"{store.node}.activate({store.cell(*any_cell(scope))});",
        ]
    return scope.chance.choice(forms)


def early_exit(scope):
    return f"if ({condition(scope)}) {scope.chance.choice(scope.exits)}" if scope.exits else None


def branch(scope, body=block):
    text = f"if ({condition(scope)}) {{\n{body(scope.inner())}}}"
    return text + f" else {{\n{body(scope.inner())}}}" if scope.chance.random() < 0.5 else text


def switch(scope):
    first, second, third = (block(scope.inner(), 1, 1) for _ in range(3))
    return (
        f"switch ({below(scope, 4)}) {{\ncase 0: {{\n{first}}}\n[[fallthrough]];\n"
        f"case 1: {{\n{second}}} break;\ndefault: {{\n{third}}}\n}}"
    )


def returning_lambda(scope):
    name = scope.fresh("v")
    inner = scope.inner(exits=(f"return {real(scope, 1)};",))
    text = f"Real {name} = [&]() -> Real {{\n{block(inner, 2, 3)}return {real(inner, 1)};\n}}();"
    scope.reals += (name,)
    return text


def serial_loop(scope, body=block):
    chance, name = scope.chance, scope.fresh("k")
    # A long loop needs more than one digit of the checkpoint schedule.
    is_long = scope.loops == 0 and chance.random() < 0.2
    trips = f"knob + {chance.randint(14, 36)}" if is_long else chance.choice(["3", "knob", below(scope, 5)])
    returns = tuple(each for each in scope.exits if each.startswith("return"))
    inner = scope.inner(
        integers=(*scope.integers, name),
        exits=("break;", "continue;", *returns),
        loops=scope.loops + 1 + is_long,
    )
    text = body(inner)
    # A bound that the body changes still ends the loop, since integers stay small.
    return chance.choice(
        [
            f"for (int {name} = 0; {name} < {trips}; ++{name}) {{\n{text}}}",
            f"for (int {name} = 0; {name} < {trips}; ++{name}) {{\n{text}}}",
            f"for (int {name} = 2 * ({trips}); {name} > 0; {name} -= 2) {{\n{text}}}",
            f"{{ int {name} = 0;\nwhile (true) {{\nif (++{name} > {trips}) break;\n{text}}} }}",
            f"{{ int {name} = 0;\ndo {{\n{text}}} while (++{name} < {trips}); }}",
        ]
    )
