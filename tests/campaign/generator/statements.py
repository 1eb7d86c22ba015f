"""Declarations, control flow and functions."""

from dataclasses import replace
from functools import partial

from . import indices, memory, parallel, updates
from .expressions import MAX_TRIPS, READABLE, charge, literal, place, value
from .kinds import BOOL, U32, FixedArray, Scalar, declare, leaves_of
from .marks import removable
from .scope import PRIVATE, READ, Function, Index, Place, Unfit
from .storage import Family, View, cell_count, listed

MAX_DEPTH = 5
MAX_STACK_SCALARS = 2100


def block(choose, scope, length=None):
    """Statements, and then every variable that they declared goes into the hash."""
    known = len(scope.variables)
    text = ""
    for number in range(length or choose.choice((1, 1, 2, 2, 3))):
        if number and choose.statements_left <= 0:
            break
        choose.statements_left -= 1
        may_nest = choose.statements_left > 0 and scope.depth < MAX_DEPTH
        writers = SIMPLE | NESTING | scope.writers if may_nest else SIMPLE
        text += removable(choose.write(writers, scope))
    declared = [each for each in scope.variables[known:] if each.role in READABLE]
    return text + "".join(removable(f"fold({scope.hash}, {each.text});") for each in declared)


def braced(choose, scope):
    return f"{{\n{block(choose, scope)}}}"


# Declarations


def local(name, kind, role=PRIVATE):
    return Place(name, kind, role, frozenset([name]))


def variable(choose, scope):
    name, kind = choose.name("v"), choose.variable_kind()
    start = "UNSET" if choose.chance(0.1) else f"= {value(choose, scope, kind)}"
    scope.variables.append(local(name, kind))
    return f"{declare(kind, name)} {start};"


def index_constant(choose, scope):
    name, count = choose.name("i"), choose.choice((2, 3, 5, 9, 40))
    index = Index(f"wrap({value(choose, scope, U32, 1)}, {count})", 0, count - 1)
    if scope.indices and choose.chance(0.5):
        index = indices.derived(choose, scope)
    scope.indices.append(replace(index, text=name))
    return f"int {name} = {index.text};"


def reference(choose, scope):
    role = choose.pick(each.role for each in scope.variables + scope.views)
    roles = READABLE if role == READ else [role]
    options = [place(choose, scope, roles, lambda _: True)]
    options += [
        place(choose, scope, roles, lambda kind: kind == options[0].kind)
        for _ in range(choose.choice((0, 1, 1, 2)))
    ]
    if role != READ and any(each.activation for each in options):
        raise Unfit
    text = options[0].text
    for each in options[1:]:
        text = f"{value(choose, scope, BOOL, 1)} ? {each.text} : {text}"
    name = choose.name("r")
    roots = frozenset().union(*(each.roots for each in options))
    scope.variables.append(Place(name, options[0].kind, role, roots, in_memory=True))
    return f"{'const ' if role == READ else ''}auto& {name} = {text};"


def field_reference(choose, scope):
    first = choose.pick(view for view in scope.views if view.storage.family)
    alike = replace(first, storage=None)
    second = choose.pick(
        view
        for view in scope.views
        if view != first
        and view.storage.family is first.storage.family
        and replace(view, storage=None) == alike
    )
    storage = replace(first.storage, name=choose.name("f"), roots=first.storage.roots | second.storage.roots)
    test = value(choose, scope, BOOL, 1)
    text = f"auto& {storage.name} = {test} ? {first.storage.name} : {second.storage.name};"
    scope.views.append(replace(first, storage=storage))
    return text


def witness(choose, scope):
    return f"Witness {choose.name('w')}{{{scope.hash}, {value(choose, scope, U32, 1)}}};"


# Control flow


def branch(choose, scope):
    text = f"if ({value(choose, scope, BOOL)}) {braced(choose, scope.inner())}"
    if choose.chance(0.15):
        text += f" else if ({value(choose, scope, BOOL)}) {braced(choose, scope.inner())}"
    return text + (f" else {braced(choose, scope.inner())}" if choose.chance(0.4) else "")


def switch(choose, scope):
    labels = [f"case {number}" for number in choose.sample(range(5), choose.randint(1, 3))]
    if choose.chance(0.6):
        labels.insert(choose.randint(0, len(labels)), "default")
    jumps = (*(jump for jump in scope.jumps if jump != "break;"), "break;")
    cases = "".join(
        removable(
            f"{label}: {braced(choose, scope.inner(jumps=jumps))}{' break;' if choose.chance(0.6) else ''}"
        )
        for label in labels
    )
    return f"switch (wrap({value(choose, scope, U32)}, 5)) {{\n{cases}}}"


def jump(choose, scope):
    options = list(scope.jumps)
    if scope.result is not None and scope.depth > 0:
        options.append(f"return {returned(choose, scope)};")
    leave = choose.pick(options)
    before = block(choose, scope.inner(), 1) if choose.chance(0.4) else ""
    return f"if ({value(choose, scope, BOOL, 1)}) {{\n{before}{leave}\n}}"


def repeated(choose, scope, trips, new_indices=()):
    if scope.trips * trips > MAX_TRIPS:
        raise Unfit
    choose.cost = max(choose.cost, scope.trips * trips)
    return scope.inner(
        trips=scope.trips * trips,
        jumps=("break;", "continue;"),
        indices=[*scope.indices, *new_indices],
        depth_in_loops=scope.depth_in_loops + 1,
    )


def counted_loop(choose, scope):
    name, count = choose.name("i"), choose.choice((1, 2, 3, 3, 4, 5, 9, 35))
    body = braced(choose, repeated(choose, scope, count, [Index(name, 0, count)]))
    # The bound is read anew on each trip.
    end = choose.choice((count, f"wrap({value(choose, scope, U32, 1)}, {count + 1})"))
    if scope.indices and choose.chance(0.3):
        end = indices.fitted(choose, indices.derived(choose, scope, 1), 0, count + 1)
    test = value(choose, scope, BOOL, 1)
    return choose.choice((
        f"for (int {name} = 0; {name} < {end}; ++{name}) {body}",
        f"for (int {name} = 0; {name} < {end}; {name} += {choose.randint(1, 3)}) {body}",
        f"for (int {name} = {end}; {name}-- > 0;) {body}",
        f"{{ int {name} = 0; while ({name}++ < {count} && {test}) {body} }}",
        f"{{ int {name} = 0; do {body} while (++{name} < {end}); }}",
        f"{{ int {name} = -1; while (true) {{ if (++{name} >= {end}) break; {body} }} }}",
    ))  # fmt: skip


def item_loop(choose, scope):
    name = choose.name("r")
    if choose.chance(0.3):
        inner = repeated(choose, scope, 3, [Index(name, -1, 2)])
        return f"for (int {name} : {{-1, 0, 2}}) {braced(choose, inner)}"
    items = place(choose, scope, READABLE, lambda kind: isinstance(kind, FixedArray))
    inner = repeated(choose, scope, items.kind.count)
    role = READ if items.activation else items.role
    inner.variables.append(replace(items, text=name, kind=items.kind.item, role=role, activation=""))
    return f"for ({'const ' if role == READ else ''}auto& {name} : {items.text}) {braced(choose, inner)}"


def stack_walk(choose, scope):
    """Walks a tree with a stack of kilobytes, which puts a function's frame past a page."""
    stack, top, left = choose.name("v"), choose.name("i"), choose.name("i")
    kind, depth, trips = choose.value_kind(), choose.choice((70, 256, 700)), choose.choice((3, 9, 20))
    size = depth * len(leaves_of(kind))
    # A shader zeroes the stack in a loop.
    if size > MAX_STACK_SCALARS or scope.trips * size > MAX_STACK_SCALARS * 3:
        raise Unfit
    inner = repeated(choose, scope, trips)
    popped, step = choose.name("v"), choose.choice((1, 1, depth // (trips + 2)))
    inner.variables.append(local(popped, kind))
    slot = f"{stack}[{top}++ * {step}]"
    pushes = "".join(
        removable(f"if ({value(choose, inner, BOOL, 1)}) {slot} = {value(choose, inner, kind, 1)};")
        for _ in range(2)
    )
    return (
        f"{{ {declare(FixedArray(kind, depth), stack)} UNSET; int {top} = 1, {left} = {trips};\n"
        f"{stack}[0] = {value(choose, scope, kind, 1)};\n"
        f"while ({top} > 0 && {left}-- > 0) {{\nauto {popped} = {stack}[--{top} * {step}];\n"
        f"fold({scope.hash}, {popped});\n{pushes}{block(choose, inner, 1)}}}\n"
        f"fold({scope.hash}, {stack}[wrap({scope.hash}, {depth})]); }}"
    )


def range_loop(choose, scope):
    if scope.loop is None and not scope.may_go_parallel:
        raise Unfit
    domain = choose.write(parallel.DOMAINS, scope)
    head, axes = parallel.loop_head(choose, domain)
    if scope.loop is not None:
        return f"{head} {braced(choose, repeated(choose, scope, cell_count(domain.box), axes))}"
    total = choose.name("t")
    body = parallel.enter(choose, scope, domain, axes, total)
    flat = parallel.flat_index(axes)
    sink = f"{total} += scramble({body.hash});"
    if scope.views and flat.high < parallel.TRAIL_CELLS and choose.chance(0.4):
        sink = f"trail[{flat.text}] += {body.hash};"
    body.jumps = (f"{sink} continue;",)
    start = f"u32 {body.hash} = u32({flat.text}) * 40503u + {choose.choice((scope.hash, 7))};\n"
    # Native mode counts only the loops that do draw.
    if scope.views and domain.is_full and choose.chance(0.1):
        start += removable(f"fold({body.hash}, random<{choose.choice(('u32', 'float', 'u8'))}>());")
    shared = list(body.variables)
    text = block(choose, body, choose.randint(2, 5))
    loop = f"{head} {{\n{start}{text}{removable(sink)}}}\n"
    return f"{{ u32 {total} = 0;\n{loop}{parallel.taming(body, shared)}fold({scope.hash}, {total}); }}"


def loop_somewhere(choose, scope):
    """A parallel loop, perhaps under serial control flow."""
    test = value(choose, scope, BOOL, 1)
    if scope.trips > 2 or choose.chance(0.7):
        return range_loop(choose, scope)
    if choose.chance(0.3):
        return f"if ({test}) {loop_somewhere(choose, scope.inner())}"
    if choose.chance(0.2):
        leave = f"if ({test} && {value(choose, scope, BOOL, 1)}) return {scope.hash};"
        return f"{{ {leave}\n{range_loop(choose, scope)} }}"
    name = choose.name("i")
    inner = repeated(choose, scope, 3, [Index(name, 0, 2)])
    body = removable(loop_somewhere(choose, inner)) + block(choose, inner, 1)
    end = choose.choice((3, f"wrap({value(choose, scope, U32, 1)}, 4)"))
    return f"for (int {name} = 0; {name} < {end}; ++{name}) {{\n{body}}}"


def charge_launch(choose, scope):
    if scope.trips * parallel.LAUNCH_COST > MAX_TRIPS:
        raise Unfit
    choose.cost = max(choose.cost, scope.trips * parallel.LAUNCH_COST)


def fill(choose, scope):
    view = choose.pick(view for view in scope.views if scope.loop is None)
    charge_launch(choose, scope)
    return f"{view.storage.name}.fill({value(choose, scope, view.kind)});"


def drain(choose, scope):
    """A reduction takes the old values straight from memory, after they are overwritten."""
    view = choose.pick(
        view
        for view in scope.views
        if scope.loop is None and view.storage.box and isinstance(view.kind, Scalar) and view.kind != BOOL
    )
    charge_launch(choose, scope)
    name, kind, best = view.storage.name, view.kind, choose.name("r")
    update = f"atomic_{choose.choice(('min', 'max'))}({best}, old)"
    return (
        f"{{ {kind.name} {best} = {literal(choose, kind)};\n"
        f"for (auto p : {name}) {{ auto old = {name}[p]; {name}[p] = {literal(choose, kind)}; {update}; }}\n"
        f"fold({scope.hash}, {best}); }}"
    )


def message(choose, scope):
    if scope.may_print and scope.trips < 10 and choose.chance(0.6):
        return f'print("{{}} {{}}", {value(choose, scope, choose.integer())}, {value(choose, scope, BOOL)});'
    return f'check(wrap({value(choose, scope, U32)}, 7) < 7, "{{}}", {scope.hash});'


# Functions


def returned(choose, scope):
    """A result that depends on the hash."""
    kind = scope.result
    text = value(choose, scope, kind)
    if isinstance(kind, Scalar) and kind.is_integer:
        return f"{kind.name}({text} + {scope.hash})"
    return f"{scope.hash} % 3 != 0 ? {text} : {value(choose, scope, kind, 1)}"


def function_body(choose, scope, name, parameters, statements, **traits):
    """Gives the function, and its text from the parameters on. `scope` has what it may use besides those."""
    declared = []
    for kind, is_reference in parameters:
        parameter = choose.name("p")
        if isinstance(kind, Family):
            storage = replace(
                kind.members[0], name=parameter, roots=frozenset(each.name for each in kind.members)
            )
            scope.views.append(View(storage, storage.kind))
            declared.append(f"Field<{storage.kind.name}, {len(storage.box)}>& {parameter}")
        else:
            # A reference may name anything, which no parallel loop has a role for.
            scope.variables.append(
                Place(parameter, kind, PRIVATE, frozenset("?"), True)
                if is_reference
                else local(parameter, kind)
            )
            declared.append(f"{kind.name}{'&' if is_reference else ''} {parameter}")
    outer_cost, choose.cost = choose.cost, 1
    scope.hash, scope.trips, scope.jumps = choose.name("h"), 1, ()
    scope.depth_in_loops += 1
    seeds = "".join(
        removable(f"fold({scope.hash}, {each.text});")
        for each in scope.variables[-2:]
        if each.role in READABLE
    )
    body = f"u32 {scope.hash} = {literal(choose, U32)};\n{seeds}{block(choose, scope, statements)}"
    text = f"({listed(declared)}) -> {scope.result.name} {{\n{body}return {returned(choose, scope)};\n}}"
    function = Function(name, scope.result, tuple(parameters), choose.cost, **traits)
    choose.cost = outer_cost
    return function, text


def random_parameters(choose, references):
    kind = choose.value_kind()
    return [
        (kind if choose.chance(0.5) else choose.value_kind(), choose.chance(references))
        for _ in range(choose.randint(1, 3))
    ]


def closure(choose, scope):
    inner = scope.inner(result=choose.value_kind(), may_print=False)
    function, text = function_body(
        choose, inner, choose.name("g"), random_parameters(choose, 0.3), 2, is_pure=False, is_global=False
    )
    try:
        first_call = invoke(choose, scope, function)
    except Unfit:
        first_call = ""
    scope.functions.append(function)
    return f"auto {function.name} = [&] {choose.inlining()}{text};\n{removable(first_call)}"


def invoke(choose, scope, function=None):
    function = function or choose.pick(each for each in scope.functions if not each.is_pure)
    charge(choose, scope, function)
    arguments = []
    for kind, is_reference in function.parameters:
        if isinstance(kind, Family):
            arguments.append(
                choose.pick(view.storage.name for view in scope.views if view.storage.family is kind)
            )
        elif is_reference:
            target = place(choose, scope, [PRIVATE], lambda part, kind=kind: part == kind)
            if target.activation:
                raise Unfit
            arguments.append(target.text)
        else:
            arguments.append(value(choose, scope, kind, 1))
    return f"fold({scope.hash}, {function.invocation(arguments)});"


SIMPLE = {
    variable: 5, index_constant: 1, reference: 2.5, field_reference: 1.5, witness: 0.7, jump: 3, invoke: 2,
    fill: 0.3, message: 0.3, updates.fold: 2, updates.assign: 7, updates.store_and_reload: 2,
    updates.hand_over: 1, drain: 1,
    updates.compound: 4, updates.accumulate: 7, updates.restructure: 2, updates.use_list: 3,
    updates.churn: 2, updates.fold_comparisons: 0.7, memory.pointer_walk: 0.7, memory.bit_fields: 0.4,
}  # fmt: skip
NESTING = {
    branch: 6, switch: 1, counted_loop: 5, item_loop: 1, range_loop: 4, closure: 1.5, stack_walk: 1,
    partial(memory.pointer, block=block): 1, partial(memory.union, block=block): 0.8,
}  # fmt: skip
