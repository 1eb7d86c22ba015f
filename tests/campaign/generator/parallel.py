"""Shares memory among a parallel loop's iterations so that no order of them can show in the result."""

from dataclasses import dataclass, field, replace

from . import indices
from .expressions import MAX_TRIPS, value
from .kinds import U32, Struct, scalars_of
from .marks import removable
from .scope import PRIVATE, READ, Index, Unfit
from .storage import View, cell_count, listed
from .updates import COMMUTING, tree_is_still

TRAIL_CELLS = 320
# What a parallel loop counts as in its caller, so that few serial trips surround one.
LAUNCH_COST = 50


@dataclass
class Loop:
    total: str  # a u32 to which iterations add
    iterations: int
    still_trees: set = field(default_factory=set)  # whose structure no iteration changes
    constants: dict = field(default_factory=dict)
    half_updates: int = 0
    summed: set = field(default_factory=set)  # the roots whose floats it adds to


@dataclass
class Domain:
    text: str
    box: tuple
    is_full: bool = False  # every index of the box is certain to be visited


def over_storage(choose, scope):
    storage = choose.pick(
        view.storage for view in scope.views if view.storage.box and not view.storage.tile_form
    )
    if storage.tree:
        # A nested loop tests every index, and must not see the tree change.
        if scope.loop and not (storage.tree.is_whole and tree_is_still(scope, storage.tree)):
            raise Unfit
        if choose.chance(0.25):
            node = choose.choice(storage.tree.nodes)
            return Domain(node.name, node.box)
    return Domain(storage.name, storage.box, is_full=not storage.tree)


def range_text(lows, highs):
    if set(map(str, lows)) == {"0"}:
        return f"{'range' if len(lows) == 1 else 'ndrange'}({listed(highs)})"
    if len(lows) == 1:
        return f"range({lows[0]}, {highs[0]})"
    return f"ndrange(ivec{len(lows)}({listed(lows)}), ivec{len(lows)}({listed(highs)}))"


def whole(box):
    return Domain(range_text([low for low, _ in box], [low + count for low, count in box]), box, is_full=True)


def ranged(choose, scope, box):
    """Some bounds are known only at run time, and may leave the range empty."""
    lows, highs = [], []
    for low, count in box:
        slack = choose.choice((min(count, 3), count + 2))
        lows.append(f"{low} + wrap({value(choose, scope, U32, 1)}, 3)" if choose.chance(0.15) else str(low))
        highs.append(
            f"{low + count} - wrap({value(choose, scope, U32, 1)}, {slack})"
            if choose.chance(0.3)
            else str(low + count)
        )
    return Domain(range_text(lows, highs), box)


def over_part(choose, scope):
    box = []
    for low, count in choose.pick(view.storage.box for view in scope.views + scope.lists if view.storage.box):
        skipped = min(choose.choice((0, 0, 1, 2)), count - 1)
        box.append(
            (
                low + skipped,
                max(choose.choice((count - skipped, count - 2 * skipped, count // 2 - skipped)), 1),
            )
        )
    return ranged(choose, scope, tuple(box[: choose.choice((1, 3, 3, 3))]))


def over_range(choose, scope):
    rank = choose.choice((1, 1, 2, 3))
    counts = ((1, 3, 7, 9, 17, 40, 70, 300), (1, 2, 5, 9, 35), (1, 2, 3, 5))[
        rank - 1 if scope.views and not scope.loop else 2
    ]
    return ranged(
        choose, scope, tuple((choose.choice((0, 0, 0, -2, 5)), choose.choice(counts)) for _ in range(rank))
    )


DOMAINS = {over_storage: 4, over_part: 3, over_range: 2}


def loop_head(choose, domain):
    """Gives the text before the body, and the indices."""
    names = [choose.name("i") for _ in domain.box]
    declared = f"int {names[0]}" if len(names) == 1 else f"auto [{listed(names)}]"
    if len(names) > 1 and choose.chance(0.5):
        declared, names = (
            f"ivec{len(names)} {names[0]}",
            [f"{names[0]}.{axis}" for axis in "xyz"[: len(names)]],
        )
    axes = [Index(name, low, low + count - 1) for name, (low, count) in zip(names, domain.box, strict=True)]
    return f"for ({declared} : {domain.text})", axes


def flat_index(axes):
    flat = indices.shifted(axes[0], -axes[0].low)
    for axis in axes[1:]:
        count = axis.high - axis.low + 1
        flat = Index(
            f"({flat.text} * {count} + {indices.shifted(axis, -axis.low).text})",
            0,
            (flat.high + 1) * count - 1,
        )
    return flat


def own_subscripts(choose, axes, box):
    """Subscripts that no two iterations share, or None if the box has no room for any."""
    if len(axes) > len(box) or (len(axes) > 1 and choose.chance(0.1)):
        axes = [flat_index(axes)]
    if not box:
        return None
    own = [None] * len(box)
    positions = range(len(axes)) if choose.chance(0.8) else choose.sample(range(len(box)), len(axes))
    for axis, position in zip(axes, positions, strict=True):
        low, count = box[position]
        steps = [step for step in (1, 1, 1, 1, -1, 2, 3, 4) if (axis.high - axis.low) * abs(step) < count]
        if not steps:
            return None
        index = indices.scaled(axis, choose.choice(steps))
        least, most = low - index.low, low + count - 1 - index.high
        own[position] = indices.shifted(index, choose.choice((min(max(0, least), most), least, most))).text
    return tuple(own)


def shared_role(choose, allowed):
    return choose.choice(["add"] * 5 + [role for role in COMMUTING if role in allowed])


def storage_roles(choose, axes, storage):
    """Gives (member, type, role, own subscripts) for the whole element, or for each member."""
    parts = [("", storage.kind)]
    if isinstance(storage.kind, Struct) and choose.chance(0.5):
        parts = [(f".{name}", kind) for name, kind in storage.kind.members]
    roles = []
    for member, kind in parts:
        own = own_subscripts(choose, axes, storage.box) if choose.chance(0.5) else None
        role = PRIVATE if own else READ if choose.chance(0.6) else shared_role(choose, COMMUTING)
        roles.append((member, kind, role, own or ()))
    return roles


def aliased_families(scope):
    return {view.storage.family for view in scope.views if view.storage.roots != {view.storage.name}}


def share_views(choose, scope, axes):
    """Fields that a reference may confuse get the same roles."""
    aliased = aliased_families(scope)
    by_group, views = {}, []
    for view in scope.views:
        storage = view.storage
        group = storage.family if storage.family in aliased else storage
        if group not in by_group:
            by_group[group] = storage_roles(choose, axes, storage)
        views += [View(storage, kind, role, member, own) for member, kind, role, own in by_group[group]]
    choose.shuffle(views)
    return views


def share_variables(choose, scope, views):
    role_of = {
        root: None if view.member or view.own else view.role for view in views for root in view.storage.roots
    }
    for variable in scope.variables:
        if variable.text in variable.roots:
            is_read = variable.role == READ or choose.chance(0.6)
            role_of[variable.text] = READ if is_read else shared_role(choose, set(COMMUTING) - {"same"})
    shared = []
    for variable in scope.variables:
        roles = {role_of.get(root) for root in variable.roots}
        role = roles.pop() if len(roles) == 1 else None
        if role == READ or (variable.role == PRIVATE and role not in (None, "same")):
            shared.append(replace(variable, role=role))
    return shared


def share_lists(choose, scope, axes):
    owns = [own_subscripts(choose, axes, view.storage.box) for view in scope.lists]
    return [
        replace(view, role=PRIVATE if own else choose.choice((READ, "same")), own=own or ())
        for view, own in zip(scope.lists, owns, strict=True)
    ]


def enter(choose, scope, domain, axes, total):
    """The scope of the body. A function without fields may be called where its loop is serial."""
    iterations = cell_count(domain.box)
    cost = scope.trips * (LAUNCH_COST if scope.views else iterations)
    if cost > MAX_TRIPS:
        raise Unfit
    choose.cost = max(choose.cost, cost)
    views = share_views(choose, scope, axes)
    loop = Loop(total, iterations)
    trees = dict.fromkeys(view.storage.tree for view in views if view.storage.tree)
    for tree in trees:
        if all(view.role == READ for view in views if view.storage.tree == tree) and choose.chance(0.7):
            loop.still_trees.add(tree)
    return scope.inner(
        hash=choose.name("h"),
        variables=share_variables(choose, scope, views),
        views=views,
        lists=share_lists(choose, scope, axes),
        indices=scope.indices + axes,
        functions=[function for function in scope.functions if function.is_global],
        loop=loop,
        trips=max(1, scope.trips * iterations // 32) if scope.views else cost,
        depth_in_loops=0,
        result=None,
        may_print=False,
    )


def over_cells(name, box, statement):
    return f"for (auto p : {name}) {{ {statement} }}" if box else f"{{ {statement.replace('[p]', '[]')} }}"


def digest_loop(storages):
    """Adds the values of fields or arrays of one shape, with their positions, to `total`."""
    box = storages[0].box
    folds = "".join(removable(f"fold(h, {each.name}[p]);") for each in storages)
    statement = f"u32 h = 1; {'fold(h, p);' if box else ''}\n{folds}total += scramble(h);"
    return removable(over_cells(storages[0].name, box, statement))


def taming(body, shared):
    """Statements that bring the floats that the loop may have added to back into range."""

    def has_sums(each):
        return each.role == "add" and any(kind.is_float for kind in scalars_of(each.kind))

    text = "".join(f"tame_all({each.text});\n" for each in shared if each.text in body.loop.summed)
    for view in body.views:
        name = view.storage.name
        if has_sums(view) and name in body.loop.summed:
            text += (
                f"for (auto p : {name}) tame_all({name}[p]{view.member});\n"
                if view.storage.box
                else f"tame_all({name}[]{view.member});\n"
            )
    return text
