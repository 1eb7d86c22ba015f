"""The memory that a group owns, and how the iterations of an inner loop share it.

A tile is a group's local array, or its part of a field. Code reaches either through a view, as it does a
whole field.
"""

from dataclasses import replace

from . import parallel
from .expressions import READABLE, value
from .kinds import BOOL, SCALARS, Scalar, Vector, leaves_of
from .marks import removable
from .scope import PRIVATE, READ, Unfit
from .storage import Storage, View, cell_count, listed
from .updates import COMMUTING

LENGTHS = (1, 2, 5, 16, 17, 31, 32, 33, 40, 64, 64, 65, 100, 128, 129, 256, 300)
SIDES = (1, 2, 3, 4, 5, 8, 8, 16, 17)


def hashed(choose, scope, kind):
    """A value that differs from one iteration to the next, as `value`'s often does not."""
    if isinstance(kind, Vector):
        return f"{kind.name}({listed(hashed(choose, scope, kind.item) for _ in range(kind.count))})"
    if not isinstance(kind, Scalar):
        return value(choose, scope, kind, 1)
    bits = f"(scramble({scope.hash}) >> {choose.randrange(12)})"
    if kind == BOOL:
        return f"({bits} % 2 == 0)"
    if kind.is_float:
        return f"{kind.name}(float(wrap({bits}, 63) - 31) / 4)"
    return f"{kind.name}({bits}{' * 0x9e3779b97f4a7c15ull' * (kind.bits == 64)})"


def reserve(scope, kind, count):
    """Takes shared memory, with room for any padding. A lambda would take it again for each call."""
    size = count * sum(max(leaf.bits // 8, 4) for leaf in leaves_of(kind))
    size += size // 3 * (not isinstance(kind, Scalar))
    if size > scope.group.bytes_left or scope.result is not None:
        raise Unfit
    scope.group.bytes_left -= size


def random_tile(choose, scope, prefix):
    """Gives a name, a type and a box, which is often that of another tile."""
    boxes = [view.storage.box for view in all_of(scope)]
    extents = [choose.choice(LENGTHS)] if choose.chance(0.7) else choose.choices(SIDES, k=2)
    box = choose.choice(boxes) if boxes and choose.chance(0.6) else tuple((0, each) for each in extents)
    return choose.name(prefix), choose.value_kind() if choose.chance(0.7) else choose.choice(SCALARS), box


def all_of(scope):
    return [view for view in scope.views if view.storage.tile_form]


def local_array(choose, scope):
    name, kind, box = random_tile(choose, scope, "v")
    reserve(scope, kind, cell_count(box))
    scope.group.arrays.add(name)
    storage = Storage(name, kind, box, frozenset([name]), tile_form=name + "[{}]" * len(box))
    scope.views.append(View(storage, kind))
    return f"{kind.name} {name}{''.join(f'[{count}]' for _, count in box)} UNSET;"


def part_of_field(choose, scope, number):
    """Gives a field that has a tile for each `number` of a group, and its declaration."""
    name, kind, box = random_tile(choose, scope, "f")
    extents, holes, count = [count for _, count in box], ["{}"] * len(box), number.high + 1
    shape, at = choose.choice((
        ([count, *extents], [number.text, *holes]),
        ([*extents, count], [*holes, number.text]),
        ([count * extents[0], *extents[1:]], [f"{number.text} * {extents[0]} + {{}}", *holes[1:]]),
    ))  # fmt: skip
    whole = Storage(name, kind, tuple((0, each) for each in shape), frozenset([name]))
    scope.views.append(View(replace(whole, box=box, tile_form=f"{name}[{listed(at)}]"), kind))
    return whole, removable(f"Field<{kind.name}, {len(shape)}> {name}{{{choose.settings.listed(shape)}}};")


def free_box(view):
    """The axes along which all elements are the group's."""
    given = view.own or [None] * len(view.storage.box)
    return tuple(axis for own, axis in zip(given, view.storage.box, strict=True) if own is None)


def narrowed(view, subscripts):
    """The view's own subscripts, with these on its free axes."""
    rest = iter(subscripts)
    return tuple(own or next(rest) for own in view.own or [None] * len(view.storage.box))


def inner_role(choose, view, axes, is_wanted):
    own = parallel.own_subscripts(choose, axes, free_box(view)) if is_wanted or choose.chance(0.3) else None
    if own:
        return PRIVATE, narrowed(view, own)
    # To tame a sum would activate cells.
    is_read = view.storage.tree or choose.chance(0.7)
    return READ if is_read else parallel.shared_role(choose, COMMUTING), view.own


def share_views(choose, scope, axes, wanted):
    """What groups share keeps its role. If it has room, iterations get their own elements of `wanted`."""
    aliased = parallel.aliased_families(scope)
    roles, views = {}, []
    for view in scope.views:
        storage = view.storage
        key = replace(view, storage=storage.family if storage.family in aliased else storage)
        if key not in roles and view.role == PRIVATE:
            roles[key] = inner_role(choose, view, axes, view == wanted)
        role, own = roles.get(key, (view.role, view.own))
        views.append(replace(view, role=role, own=own))
    return views


def share_variables(choose, scope, views, left_out):
    usable = [each for each in scope.variables if each.role in READABLE and each != left_out]
    among_groups = [each for each in scope.variables if each.role not in READABLE]
    return among_groups + parallel.share_variables(choose, replace(scope, variables=usable), views)


def over_elements(choose, view, statement):
    """An inner loop that runs `statement`, with an element for its {}, on the group's part of a view."""
    box = free_box(view)
    head, axes = parallel.loop_head(choose, parallel.whole(box)) if box else ("", [])
    return f"{head} {statement.format(view.place(narrowed(view, [axis.text for axis in axes])).text)}\n"
