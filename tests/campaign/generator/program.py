"""Whole programs: types, fields, functions, kernels, and the calls to make."""

import random
from dataclasses import dataclass

from . import algorithms, edge_floats, grids, groups, lanes, packed, storage, textures, tickets
from .expressions import literal, value
from .kinds import BOOL, F16, I32, U32, FixedArray, Scalar, Struct, declare
from .marks import removable
from .parallel import LAUNCH_COST, TRAIL_CELLS, digest_loop, over_cells
from .scope import PRIVATE, READ, Choices, Index, Place, Scope
from .statements import block, function_body, local, loop_somewhere, random_parameters
from .storage import View, listed

KERNELS, GRID_KERNELS, LANE_SHAPES = 20, 2, 2
# The programs that have groups, and those of them that also sort, scan or compact a whole field.
GROUP_SHARE, ALGORITHM_SHARE = 0.3, 0.15
# How many other kernels take as long to compile as one with groups.
GROUP_COST = 3


@dataclass(frozen=True)
class Call:
    kernel: str
    arguments: tuple = ()  # numbers, or (scalar type's name, nested lists) for an Array

    def __str__(self):
        values = (each[1] if isinstance(each, tuple) else each for each in self.arguments)
        return f"{self.kernel}({listed(values)})"


@dataclass(frozen=True)
class Program:
    marked: str
    calls: tuple


def struct(choose, scope):
    name = choose.name("S")
    base = choose.choice(choose.structs) if choose.structs and choose.chance(0.3) else None
    # A scalar comes first, so that the braces of a base can be left out.
    own = [(choose.name("m"), choose.scalar())] + [
        (choose.name("m"), choose.value_kind()) for _ in range(choose.randint(1, 2))
    ]
    if choose.chance(0.4):
        own.append((choose.name("m"), FixedArray(choose.scalar(), choose.randint(2, 3))))
    kind = Struct(name, (*(base.members if base else ()), *own))
    text = f"struct {name}{f' : {base.name}' if base else ''} {{\n" + "".join(
        f"{declare(each, member)};\n" for member, each in own
    )
    if choose.chance(0.6):
        members = [Place(member, each, PRIVATE, frozenset("?"), True) for member, each in kind.members]
        inner = scope.inner(variables=members, result=choose.scalar(), may_go_parallel=False)
        choose.statements_left = 2
        method, body = function_body(
            choose, inner, choose.name(".g"), random_parameters(choose, 0.3), 2, is_pure=False
        )
        scope.functions.append(method.taking(kind))
        text += removable(f"{choose.inlining()}auto {method.name[1:]}{body}")
    choose.structs.append(kind)
    folds = " ".join(f"fold(hash, value.{member});" for member, _ in kind.members)
    tames = " ".join(f"tame_all(value.{member});" for member, _ in kind.members)
    return removable(
        f"{text}}};\nvoid fold(u32& hash, const {name}& value) {{ {folds} }}\n"
        f"void tame_all({name}& value) {{ {tames} }}"
    )


def table(choose, scope):
    name, kind = choose.name("c"), FixedArray(choose.scalar(), choose.choice((3, 8, 21)))
    scope.variables.append(local(name, kind, READ))
    items = listed(literal(choose, kind.item) for _ in range(kind.count))
    return removable(f"constexpr {declare(kind, name)} = {{{items}}};")


def plain_function(choose, scope):
    is_pure = choose.chance(0.6)
    inner = scope.inner(views=[], lists=[], result=choose.value_kind(), may_go_parallel=choose.chance(0.3))
    function, text = function_body(
        choose, inner, choose.name("g"), random_parameters(choose, 0 if is_pure else 0.7), 2, is_pure=is_pure
    )
    scope.functions.append(function)
    return f"{choose.inlining()}auto {function.name}{text}"


def template(choose, scope):
    generic = Scalar("T", 32, True)
    inner = scope.inner(views=[], lists=[], result=generic, indices=[Index("N", 1, 4)], may_go_parallel=False)
    function, text = function_body(choose, inner, choose.name("g"), [(generic, False)] * 2, 2)
    for _ in range(2):
        scope.functions.append(function.instance(choose.integer(), choose.randint(1, 4)))
    return f"template <class T, int N>\n{choose.inlining()}auto {function.name}{text}"


def procedure(choose, scope):
    """Takes fields, which may be one and the same."""
    family = choose.pick(view.storage.family for view in scope.views if view.storage.family)
    parameters = [(family, True), (family, True), (choose.scalar(), False)]
    choose.statements_left = 4
    function, text = function_body(
        choose, scope.inner(result=U32), choose.name("g"), parameters, 2, is_pure=False, is_global=False
    )
    scope.functions.append(function)
    return f"{choose.inlining()}auto {function.name}{text}"


def fields(choose, scope):
    makers = [storage.dense_fields]
    for maker, probability in (
        (storage.dense_fields, 0.4),
        (storage.single_value, 0.6),
        (storage.sparse_fields, 0.4),
        (storage.lists, 0.2),
    ):
        makers += [maker] * choose.chance(probability)
    text = f"Field<u32, 1> trail{{{TRAIL_CELLS}}};\n"
    for maker in makers:
        made, declarations = maker(choose)
        text += declarations
        for each in made:
            (scope.lists if each.list_capacity else scope.views).append(View(each, each.kind))
    return text


def number_for(choose, kind):
    if kind.is_float:
        return choose.randint(-31, 31) / 4
    top = 1 << kind.bits
    return (
        choose.choice((choose.randrange(top), choose.randrange(min(top, 9)) + top // 2 * kind.is_signed))
        - top // 2 * kind.is_signed
    )


def value_setting(choose, scope):
    kind = choose.scalar()
    if kind == F16 or choose.chance(0.3):
        name = choose.settings.declare(I32, choose.randint(0, 6), choose.randint(0, 6))
        scope.indices.append(Index(name, 0, 6))
        return
    given, default = number_for(choose, kind), number_for(choose, kind)
    if kind == BOOL:
        given, default = bool(given), not given
    scope.variables.append(local(choose.settings.declare(kind, given, default), kind, READ))


def nested_numbers(choose, kind, shape):
    return (
        [nested_numbers(choose, kind, shape[1:]) for _ in range(shape[0])]
        if shape
        else number_for(choose, kind)
    )


def kernel(choose, scope, name):
    scope = scope.inner(depth=0, result=U32, may_print=True)
    declared, arguments, ending = [], [], ""
    for _ in range(choose.randint(1, 3)):
        parameter, kind = choose.name("p"), choose.scalar()
        if choose.chance(0.3):
            scope.indices.append(Index(parameter, 0, 6))
            declared.append(f"int {parameter}")
            arguments.append(choose.randint(0, 6))
        else:
            scope.variables.append(local(parameter, kind))
            declared.append(f"{kind.name} {parameter}")
            arguments.append(number_for(choose, kind))
    boxes = [
        view.storage.box
        for view in scope.views
        if view.storage.box and storage.cell_count(view.storage.box) < 300
    ]
    if boxes and choose.chance(0.12):
        array = storage.array_parameter(choose, choose.choice(boxes))
        scope.views.append(View(array, array.kind))
        declared.append(f"Array<{array.kind.name}, {len(array.box)}> {array.name}")
        arguments.append(
            (array.kind.name, nested_numbers(choose, array.kind, [count for _, count in array.box]))
        )
        ending = removable(f"{{ u32 total = 0; {digest_loop([array])} fold(h, total); }}")
    choose.statements_left, choose.cost = choose.choice((2, 3, 4, 5, 6, 8, 12)), 0
    body = block(choose, scope, choose.randint(1, 2)) if choose.chance(0.7) else ""
    if choose.cost < LAUNCH_COST or choose.chance(0.2):
        choose.statements_left = max(choose.statements_left, 2)
        body += removable(loop_somewhere(choose, scope))
    if choose.chance(0.4):
        body += block(choose, scope, 2)
    body += "".join(removable(f"fold(h, {each.text});") for each in scope.variables if each.role == PRIVATE)
    body = f"u32 h = {literal(choose, U32)};\n{body}{ending}return h;\n"
    text = f"[[tic::kernel]] u32 {name}({listed(declared)}) {{\n{body}}}"
    return removable(text), Call(name, tuple(arguments))


def start_kernel(choose, scope):
    """Gives the dense fields values that differ from cell to cell."""
    by_box = {}
    for view in scope.views:
        if not view.storage.tree:
            by_box.setdefault(view.storage.box, []).append(view)
    text = ""
    for box, views in by_box.items():
        inner = Scope("h", variables=[local("h", U32, READ)])
        stores = "".join(
            removable(f"h = scramble(h + 99); {view.storage.name}[p] = {value(choose, inner, view.kind, 1)};")
            for view in views
        )
        text += removable(
            over_cells(views[0].storage.name, box, f"u32 h = 5; {'fold(h, p);' if box else ''}\n{stores}")
        )
    return removable(f"[[tic::kernel]] u32 start() {{\n{text}return 0;\n}}")


def digest_kernel(scope):
    """Hashes all fields. Those of one shape share a loop, since each loop takes a driver long to compile."""
    groups = {}
    for view in scope.views + scope.lists:
        each = view.storage
        groups.setdefault(each.tree or (each.name if each.list_capacity else each.box), []).append(each)
    text = removable("for (int p : trail) total += scramble(trail[p] + u32(p));")
    text += "".join(map(digest_loop, groups.values()))
    return removable(f"[[tic::kernel]] u32 digest() {{\nu32 total = 0;\n{text}return total;\n}}")


def group_kernels(choose, scope, count):
    writers = {f"in_groups{number}": groups.kernel for number in range(count)}
    if count and choose.chance(ALGORITHM_SHARE):
        writers["on_sequences"] = algorithms.kernel
    text, calls = "", []
    for name, writer in writers.items():
        text += writer(choose, scope, name)
        for _ in range(2):
            calls += [Call(name, (choose.randrange(1 << 32), choose.randint(0, 6))), Call("digest")]
    return text, calls


def other_kernels(choose, scope, count):
    text, calls = "", []
    for number in range(count):
        source, call = kernel(choose, scope, f"k{number}")
        text += source
        calls += [call, Call("digest")]
    if choose.chance(0.5):
        text += textures.kernel(choose)
        calls.append(Call("on_textures", (choose.randrange(100),)))
    shared = grids.random_grids(choose)
    text += removable(shared.declarations())
    for number in range(GRID_KERNELS):
        body = grids.kernel_body(choose, shared, is_first=number == 0)
        text += removable(f"[[tic::kernel]] u32 on_grids{number}(u32 p) {{\n{body}}}")
        calls.append(Call(f"on_grids{number}", (choose.randrange(100),)))
    for number in range(LANE_SHAPES):
        source, made = lanes.kernels(choose, f"in_lanes{number}")
        text += source
        calls += [Call(*each) for each in made]
    return text, calls


def kernel_with_seed(choose, writer, name):
    return writer(choose), [Call(name, (choose.randrange(1 << 32),))]


def generate(seed, kernels=KERNELS, is_finite=False, only_groups=False, is_exact=False):
    choose = Choices(seed, is_finite)
    scope = Scope("h")
    for _ in range(choose.randint(1, 4) if choose.settings.share else 0):
        value_setting(choose, scope)
    text = "".join(table(choose, scope) for _ in range(choose.randint(0, 2)))
    text += "".join(struct(choose, scope) for _ in range(choose.randint(0, 2)))
    text += fields(choose, scope)
    for _ in range(choose.randint(1, 4)):
        choose.statements_left = 2
        text += removable(choose.write({plain_function: 3, template: 1, procedure: 1}, scope))
    text += start_kernel(choose, scope) + digest_kernel(scope)
    # A shortened program has no kernels to give up for them.
    has_groups = (kernels == KERNELS or is_exact) and random.Random(f"groups {seed}").random() < GROUP_SHARE
    parts = [group_kernels(choose, scope, 2 if only_groups else int(has_groups))]
    if not only_groups:
        parts.append(other_kernels(choose, scope, kernels - 2 - GRID_KERNELS - GROUP_COST * has_groups))
        parts.append(kernel_with_seed(choose, packed.kernel, "on_packed"))
    if is_exact:
        parts.append(kernel_with_seed(choose, tickets.kernel, "on_tickets"))
        parts.append(kernel_with_seed(choose, edge_floats.kernel, "on_edges"))
        parts.append(("", [Call("tic::state_hash")]))
    text += "".join(source for source, _ in parts)
    calls = [Call("start"), *(call for _, made in parts for call in made)]
    includes = "#include <tic/algorithms.h>\n" * (has_groups or only_groups) + '#include "prelude.h"\n'
    return Program(f"// Generated from seed {seed}.\n{includes}{choose.settings.text()}{text}", tuple(calls))
