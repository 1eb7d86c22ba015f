"""Sorts and scans of a group's local arrays, and of whole fields and temporaries, with `compact`."""

from . import parallel, tiles
from .expressions import value
from .kinds import BOOL, F16, SCALARS, U32, U64, Scalar, Vector, scalars_of
from .marks import removable
from .scope import READ, Index, Scope
from .statements import local, loop_somewhere, repeated
from .storage import Storage, View, cell_count

# Past one tile of a GPU's sort and of its scan.
LENGTHS = (1, 7, 33, 129, 300, 1800, 2600)
MAX_LOCAL_SORT = 130


def count_argument(choose, scope, storage):
    """None, a constant, or one from data, which may be negative."""
    length = cell_count(storage.box)
    from_data = f", wrap({scope.hash} + {value(choose, scope, U32, 1)}, {length + 2}) - 1"
    return choose.choice(("", "", f", {choose.randint(0, length)}", from_data, from_data))


def function_of_item(choose, item, result):
    scope = Scope("mixed", variables=[local("item", item, READ)])
    text = tiles.hashed(choose, scope, result) if choose.chance(0.7) else value(choose, scope, result)
    return f"[&]({item.name} item) {{ u32 mixed = p; fold(mixed, item); return {text}; }}"


def sort(choose, storage, count):
    has_key = not isinstance(storage.kind, Scalar) or choose.chance(0.5)
    key = f", {function_of_item(choose, storage.kind, choose.choice(SCALARS))}" if has_key else ""
    return f"sort({storage.name}{count}{key});"


def scan(choose, scope, storage):
    call = f"{choose.choice(('exclusive', 'inclusive'))}_scan"
    return f"fold({scope.hash}, {call}({storage.name}{count_argument(choose, scope, storage)}));"


def is_number(kind, accepts):
    return isinstance(kind, Scalar | Vector) and accepts(scalars_of(kind)[0])


# In a group


def local_rows(scope):
    return [
        view for view in scope.views if view.storage.name in scope.group.arrays and len(view.storage.box) == 1
    ]


def local_scan(choose, scope):
    """The sum of a tile's floats is exact in any order, unless they are halves."""
    view = choose.pick(
        view for view in local_rows(scope) if is_number(view.kind, lambda item: item not in (BOOL, F16))
    )
    tiles.reserve(scope, view.kind, 2 * min(cell_count(view.storage.box), 128))
    has_floats = scalars_of(view.kind)[0].is_float
    return scan(choose, scope, view.storage) + tiles.over_elements(choose, view, "tame_all({});") * has_floats


def sortable(choose, scope, accepts):
    """Takes room for a copy of the items, and for their keys."""
    storage = choose.pick(
        view.storage
        for view in local_rows(scope)
        if accepts(view.kind) and cell_count(view.storage.box) <= MAX_LOCAL_SORT
    )
    repeated(choose, scope, cell_count(storage.box) // 2)
    for kind in (storage.kind, U64):
        tiles.reserve(scope, kind, cell_count(storage.box))
    return storage


def local_sort(choose, scope):
    storage = sortable(choose, scope, lambda _: True)
    return sort(choose, storage, count_argument(choose, scope, storage))


def gather_and_sort(choose, scope):
    """Iterations take places in any order, which the sort then hides."""
    storage = sortable(choose, scope, lambda kind: isinstance(kind, Scalar))
    count, at, inner = choose.name("t"), choose.name("i"), Scope("mixed")
    return (
        f"{{ int {count} = 0;\nfor (int {at} : range({cell_count(storage.box)})) {{\n"
        f"u32 mixed = u32({at}) * 40503u + {scope.hash};\nif ({tiles.hashed(choose, inner, BOOL)}) "
        f"{storage.name}[{count}++] = {tiles.hashed(choose, inner, storage.kind)};\n}}\n"
        f"sort({storage.name}, {count});\nfold({scope.hash}, {count}); }}"
    )


# In serial code


def temporary(choose, scope, kind, extents):
    name = choose.name("f")
    storage = Storage(name, kind, tuple((0, each) for each in extents), frozenset([name]))
    scope.views.append(View(storage, kind))
    text = f"Temporary<{kind.name}, {len(extents)}> {name}{{{choose.settings.listed(extents)}}};\n"
    if extents and choose.chance(0.8):
        item = tiles.hashed(choose, Scope("mixed", variables=[local("mixed", U32, READ)]), kind)
        text += removable(
            f"for (auto at : {name}) {{ u32 mixed = h; fold(mixed, at); {name}[at] = {item}; }}"
        )
    return storage, text


def rows(scope):
    return [view.storage for view in scope.views if len(view.storage.box) == 1 and not view.storage.tree]


def whole_sort(choose, scope):
    storage = choose.pick(rows(scope))
    return sort(choose, storage, count_argument(choose, scope, storage))


def whole_scan(choose, scope):
    storage = choose.pick(each for each in rows(scope) if is_number(each.kind, lambda item: item.is_integer))
    return scan(choose, scope, storage)


def compact(choose, scope):
    source = choose.pick(rows(scope))
    target = choose.pick(
        each for each in rows(scope) if each.kind == source.kind and each.box[0][1] >= source.box[0][1]
    )
    count, keep = count_argument(choose, scope, source), function_of_item(choose, source.kind, BOOL)
    return f"fold({scope.hash}, compact({source.name}{count}, {target.name}, {keep}));"


def kernel(choose, scope, name):
    """Takes a u32 and an int from 0 to 6. It calls one algorithm, since each is long to compile."""
    scope = scope.inner(depth=0, result=U32, indices=[*scope.indices, Index("n", 0, 6)])
    scope.variables.append(local("p", U32, READ))
    kind, length = choose.value_kind(), choose.choice(LENGTHS)
    shapes = [[length], choose.choice(([length], [length + 3], [], choose.choices(tiles.SIDES, k=2)))]
    made = [temporary(choose, scope, kind, extents) for extents in shapes]
    choose.statements_left, choose.cost = 3, 0
    text = "".join(declaration for _, declaration in made) + removable(loop_somewhere(choose, scope))
    text += removable(choose.write({whole_sort: 1, whole_scan: 1, compact: 1}, scope))
    text += "".join(parallel.digest_loop([storage]) for storage, _ in made)
    # A temporary starts at zero in each round.
    if choose.chance(0.3):
        text = f"for (int round = 0; round < 2; ++round) {{\n{text}}}\n"
    return removable(
        f"[[tic::kernel]] u32 {name}(u32 p, int n) {{\nu32 h = p, total = 0;\n{text}return h + total;\n}}"
    )
