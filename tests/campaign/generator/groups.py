"""Kernels with a loop of groups. Groups share memory as iterations do, and so do an inner loop's own."""

from dataclasses import dataclass, field, replace

from . import algorithms, parallel, statements, tiles, updates
from .expressions import MAX_TRIPS, element, value
from .kinds import BOOL, U32, FixedArray, Scalar
from .marks import removable
from .parallel import Domain
from .scope import PRIVATE, READ, Index, Unfit
from .statements import block, function_body, local, random_parameters
from .storage import cell_count

MAX_GROUPS = 40
# Of the 16 KiB that every device has. The rest is for reductions and small locals.
TILE_BYTES = 9000
SIZES = (1, 20, 32, 32, 33, 64, 96, 128, 256, 1024)
# A stack of kilobytes would not fit into shared memory.
NO_STACKS = {statements.stack_walk: 0}


@dataclass
class Group:
    loops_left: int
    draws: bool  # for certain, because native mode counts only the loops that do
    bytes_left: int = TILE_BYTES
    arrays: set = field(default_factory=set)  # the names of its local tiles
    domains: list = field(default_factory=list)  # the constant ones of its inner loops so far
    counters: list = field(default_factory=list)  # of tickets, which are declared before it


def draw(choose, scope):
    if not scope.group.draws:
        raise Unfit
    return f"fold({scope.hash}, random<{choose.choice(('u32', 'float', 'u8', 'bool'))}>());"


# The ranges of inner loops


def over_owned(choose, scope, view):
    box = tiles.free_box(view)
    if not box:
        raise Unfit
    box = box[: choose.choice((1, 3, 3, 3))]
    if choose.chance(0.2):
        box = tuple((low + choose.randint(0, 1), max(count - choose.randint(1, 2), 1)) for low, count in box)
    return parallel.whole(box) if choose.chance(0.7) else parallel.ranged(choose, scope, box)


def as_before(choose, scope, _):
    return choose.pick(scope.group.domains[-2:])


def unrelated(choose, scope, _):
    if choose.chance(0.15):
        return Domain(choose.choice(("range(0)", "range(3, -2)")), ((0, 1),))
    if choose.chance(0.4):
        return choose.write(parallel.DOMAINS, scope)
    box = ((choose.choice((0, 0, -2, 5)), choose.choice((*tiles.LENGTHS, 257, 1030))),)
    return parallel.whole(box) if choose.chance(0.6) else parallel.ranged(choose, scope, box)


INNER_DOMAINS = {over_owned: 5, as_before: 2, unrelated: 2}


# Inner loops


def enter(choose, scope, domain, axes, wanted, left_out):
    iterations = cell_count(domain.box)
    trips = scope.trips * max(1, iterations // 32)
    if trips > MAX_TRIPS or scope.group.loops_left <= 0:
        raise Unfit
    scope.group.loops_left -= 1
    choose.cost = max(choose.cost, trips)
    views = tiles.share_views(choose, scope, axes, wanted)
    return scope.inner(
        hash=choose.name("h"),
        variables=tiles.share_variables(choose, scope, views, left_out),
        views=views,
        lists=[],
        indices=scope.indices + axes,
        functions=[function for function in scope.functions if function.is_global],
        loop=replace(scope.loop, iterations=scope.loop.iterations * iterations, summed=set()),
        trips=trips,
        result=None,
        writers=NO_STACKS,
    )


def leave(choose, scope, body):
    """Gives the statements that tame the group's own sums. Those among groups wait for the outer loop."""
    summed = body.loop.summed
    scope.loop.summed |= summed
    scope.loop.half_updates = body.loop.half_updates
    text = "".join(
        f"tame_all({each.text});\n"
        for each in scope.variables
        if each.role == PRIVATE and each.text in summed
    )
    for view, inside in zip(scope.views, body.views, strict=False):
        if (view.role, inside.role) == (PRIVATE, "add") and view.storage.name in summed:
            text += tiles.over_elements(choose, view, "tame_all({});")
    return text


def traffic(choose, scope, body):
    """Reads, updates and writes of what the group owns, which a random block has too seldom."""
    owned = [inside for view, inside in zip(scope.views, body.views, strict=False) if view.role == PRIVATE]
    reads, writes = "", ""
    for view in owned:
        if view.storage.tree or not choose.chance(0.7 if view.storage.tile_form else 0.3):
            continue
        if view.role == READ or (view.role == PRIVATE and choose.chance(0.3)):
            reads += removable(f"fold({body.hash}, {element(choose, body, view, 1).text});")
        if view.role == PRIVATE:
            test = f"if ({value(choose, body, BOOL, 1)}) " if choose.chance(0.15) else ""
            target = element(choose, body, view, 1).text
            writes += removable(f"{test}{target} = {tiles.hashed(choose, body, view.kind)};")
    for _ in range(choose.choice((0, 0, 1, 2))):
        writes += attempt(choose, {updates.accumulate: 1}, replace(body, views=owned))
    return reads + writes


def store_by_one(choose, body, axes, target):
    if choose.chance(0.3):
        same = value(choose, body.constant(), target.kind, 0)
        return f"if ({value(choose, body, BOOL, 1)}) {target.text} = {same};"
    test = " && ".join(f"{axis.text} == {choose.randint(axis.low, axis.high)}" for axis in axes)
    return f"if ({test}) {target.text} = {tiles.hashed(choose, body, target.kind)};"


def inner_loop(choose, scope):
    owned = [view for view in scope.views if view.role == PRIVATE]
    wanted = choose.pick(tiles.all_of(scope) if choose.chance(0.8) else owned)
    domain = choose.write(INNER_DOMAINS, scope, wanted)
    scalars = [
        each
        for each in scope.variables
        if each.role == PRIVATE and each.text in each.roots and not isinstance(each.kind, FixedArray)
    ]
    stored = choose.choice(scalars) if scalars and choose.chance(0.15) else None
    # Within a group, this is just the range.
    spelled = replace(domain, text=f"groups({domain.text})") if choose.chance(0.04) else domain
    head, axes = parallel.loop_head(choose, spelled)
    body = enter(choose, scope, domain, axes, wanted, stored)
    if domain.is_full:
        scope.group.domains.append(domain)
    # A reduction into the group brings barriers, which would hide a missing one.
    total = choose.name("t") if choose.chance(0.3) else None
    sink = f"{total or scope.loop.total} += scramble({body.hash});"
    body.jumps = (f"{sink} continue;",)
    text = f"u32 {body.hash} = u32({parallel.flat_index(axes).text}) * 40503u + {scope.hash};\n"
    if scope.group.draws and domain.is_full and choose.chance(0.5):
        text += draw(choose, body) + "\n"
        body.writers = NO_STACKS | {draw: 3}
    text += traffic(choose, scope, body)
    if stored:
        text += removable(store_by_one(choose, body, axes, stored))
    if choose.chance(0.5):
        choose.statements_left = max(choose.statements_left, 0) + 2
        text += block(choose, body)
    loop = f"{head} {{\n{text}{removable(sink)}}}\n{leave(choose, scope, body)}"
    return f"{{ u32 {total} = 0;\n{loop}fold({scope.hash}, {total}); }}" if total else f"{{ {loop}}}"


def halving(choose, scope):
    """Each round reads one half of what the round before wrote, and writes the other."""
    view = choose.pick(
        view
        for view in tiles.all_of(scope)
        if isinstance(view.kind, Scalar) and view.kind.is_integer and len(view.storage.box) == 1
    )
    statements.repeated(choose, scope, 20)
    half, at = choose.name("i"), choose.name("i")
    low, high, first = (view.place([each]).text for each in (at, f"{at} + {half}", "0"))
    return (
        f"for (int {half} = {cell_count(view.storage.box) // 2}; {half} > 0; {half} /= 2)\n"
        f"for (int {at} : range({half})) {low} = {view.kind.name}({low} * 3 + {high});\n"
        f"fold({scope.hash}, {first});"
    )


def race_for_ticket(choose, scope):
    """Which group gets which ticket is open, so what follows from one must not depend on the group.

    Nor may two such statements share a counter.
    """
    ticket, at, counter = choose.name("i"), choose.name("i"), choose.name("tickets")
    statements.repeated(choose, scope, 4)
    scope.group.counters.append(counter)
    limit = choose.choice((3, 40, 130))
    return (
        f"if (int {ticket} = atomic_add({counter}, 1); {ticket} % {choose.randint(2, 5)} != 0)\n"
        f"for (int {at} : range({ticket} * 7 % {limit}))\n"
        f"{scope.loop.total} += scramble(u32({at} * 99 + {ticket}));"
    )


def call_with_loop(choose, scope):
    function = choose.pick(each for each in scope.functions if each.is_global)
    return statements.invoke(choose, scope, function)


# Whole groups

IN_GROUP = NO_STACKS | {
    statements.range_loop: 0, inner_loop: 40, statements.jump: 8, tiles.local_array: 2, draw: 3, halving: 4,
    race_for_ticket: 3, call_with_loop: 3,
}  # fmt: skip
AROUND_LOOPS = {statements.branch: 3, statements.counted_loop: 5, statements.switch: 1, statements.closure: 2}
LOCAL_ALGORITHMS = {algorithms.local_scan: 2, algorithms.local_sort: 1, algorithms.gather_and_sort: 1}


def attempt(choose, writers, scope):
    try:
        return removable(choose.write(writers, scope))
    except Unfit:
        return ""


def stage(choose, scope, has_algorithms):
    choose.statements_left = choose.randint(2, 4)
    if has_algorithms and choose.chance(0.3):
        return attempt(choose, LOCAL_ALGORITHMS, scope)
    if choose.chance(0.4):
        choose.statements_left += 2
        weights = IN_GROUP | {inner_loop: 150, statements.jump: 50}
        return attempt(choose, AROUND_LOOPS, replace(scope, writers=weights))
    return attempt(
        choose, choose.choices(({inner_loop: 1}, statements.SIMPLE, IN_GROUP), (4, 2, 2))[0], scope
    )


def few_cells(choose, scope):
    domain = choose.write(parallel.DOMAINS, scope)
    if cell_count(domain.box) > MAX_GROUPS:
        raise Unfit
    return domain


def few_numbers(choose, scope):
    counts = choose.choice(([1], [2], [3], [5], [9], [2, 3]))
    box = tuple((choose.choice((0, 0, -2, 5)), count) for count in counts)
    return parallel.whole(box) if choose.chance(0.7) else parallel.ranged(choose, scope, box)


def group_head(choose, domain):
    """Gives the text before the body, the indices, and whether those are the groups' own coordinates.

    If not, each group takes a job from a counter, or takes jobs until none is left.
    """
    size = f", {choose.choice(SIZES)}" if choose.chance(0.5) else ""
    head, axes = parallel.loop_head(choose, replace(domain, text=f"groups({domain.text}{size})"))
    if choose.chance(0.8):
        return head, axes, True
    job, count = choose.name("i"), cell_count(domain.box)
    take = f"atomic_add({choose.choice(('jobs', 'jobs_taken[]'))}, 1)"
    forms = (f"if (int {job} = {take}; true)", f"for (int {job}; ({job} = {take}) < {count};)")
    return f"{head}\n{choose.choice(forms)}", [Index(job, 0, count - 1)], False


def group_loop(choose, scope):
    """Gives the loop, the fields that it has tiles of, and their declarations."""
    domain = choose.write({few_cells: 1, few_numbers: 3}, scope)
    head, axes, has_coordinates = group_head(choose, domain)
    outer = parallel.enter(choose, scope, domain, axes, "total")
    group = Group(choose.randint(4, 8), has_coordinates and domain.is_full and choose.chance(0.3))
    sink, number = f"total += scramble({outer.hash});", parallel.flat_index(axes)
    trips = max(1, cell_count(domain.box) // 2)
    body = outer.inner(group=group, writers=IN_GROUP, depth=1, trips=trips, jumps=(f"{sink} continue;",))
    fields = [tiles.part_of_field(choose, body, number) for _ in range(choose.randint(0, 2))]
    text = f"u32 {body.hash} = u32({number.text}) * 40503u + h;\n"
    text += draw(choose, body) + "\n" if group.draws else ""
    for writer in [tiles.local_array] * choose.randint(1, 3) + [statements.variable] * choose.randint(1, 2):
        text += attempt(choose, {writer: 1}, body)
    text += attempt(choose, {inner_loop: 1}, body)
    has_algorithms = choose.chance(0.3)
    text += "".join(stage(choose, body, has_algorithms) for _ in range(choose.randint(3, 6)))
    for each in body.variables[len(outer.variables) :]:
        text += removable(f"fold({body.hash}, {each.text});") * (each.role in (READ, PRIVATE))
    text += "".join(digest(choose, body, view) for view in body.views if view.storage.name in group.arrays)
    counters = "".join(removable(f"int {name} = 0;") for name in group.counters)
    loop = f"{counters}{head} {{\n{text}{removable(sink)}}}\n{parallel.taming(outer, outer.variables)}"
    return loop, [whole for whole, _ in fields], "".join(declaration for _, declaration in fields)


def digest(choose, scope, view):
    head, axes = parallel.loop_head(choose, parallel.whole(view.storage.box))
    item = view.place([axis.text for axis in axes]).text
    start = f"u32 mixed = u32({parallel.flat_index(axes).text}) + {scope.hash};"
    return removable(f"{head} {{ {start} fold(mixed, {item}); total += scramble(mixed); }}")


def function_with_loop(choose, scope):
    """Its range loops are inner loops if a group calls it, and serial if an inner loop does."""
    writers = NO_STACKS | {statements.range_loop: 100}
    inner = scope.inner(views=[], lists=[], result=choose.value_kind(), writers=writers)
    choose.statements_left = 2
    function, text = function_body(choose, inner, choose.name("g"), random_parameters(choose, 0), 1)
    scope.functions.append(function)
    return removable(f"auto {function.name}{text}")


def kernel(choose, scope, name):
    """Gives the declarations, and a kernel that takes a u32 and an int from 0 to 6."""
    choose.tastes[inner_loop] = 1  # no program lacks them
    # The program's other functions may have stacks.
    scope = scope.inner(functions=[], depth=0)
    functions = function_with_loop(choose, scope) if choose.chance(0.4) else ""
    scope = scope.inner(indices=[*scope.indices, Index("n", 0, 6)])
    scope.variables.append(local("p", U32, READ))
    known, choose.cost = len(scope.variables), 0
    text = "".join(removable(statements.variable(choose, scope)) for _ in range(choose.randint(0, 2)))
    loop, fields, declarations = group_loop(choose, scope)
    text += loop + "".join(removable(f"fold(h, {each.text});") for each in scope.variables[known:])
    text += "".join(parallel.digest_loop([each]) for each in fields)
    if "jobs_taken" in loop:
        declarations += f"Field<int> jobs_of_{name};\n"
        text = f"auto& jobs_taken = jobs_of_{name};\njobs_taken[] = 0;\n{text}"
    start = "u32 h = p, total = 0;\nint jobs = 0;\n"
    return (
        functions
        + declarations
        + removable(f"[[tic::kernel]] u32 {name}(u32 p, int n) {{\n{start}{text}return h + total;\n}}")
    )
