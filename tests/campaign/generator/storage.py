"""Fields, their layouts, and the views through which a scope may use them."""

import math
from dataclasses import dataclass, field

from .marks import plain, removable
from .scope import PRIVATE, Place

EXTENTS = (1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 65, 100, 129, 257, 1025, 2600)
BLOCK_EXTENTS = (1, 2, 2, 3, 4, 4, 5, 8, 8, 16, 33)


@dataclass(frozen=True)
class Node:
    name: str
    box: tuple  # of (first index, count) on each axis, in its own coordinates


@dataclass(frozen=True)
class Tree:
    """A sparse layout."""

    nodes: tuple
    origin: tuple
    is_whole: bool  # or its pool has room only for the fields' box


@dataclass(frozen=True)
class Storage:
    name: str
    kind: object
    box: tuple  # of (first index, count) on each axis
    roots: frozenset  # itself, or all fields that it may stand for
    family: object = None
    tree: Tree = None
    is_array: bool = False
    list_capacity: int = 0  # each cell of the box is a list
    tile_form: str = ""  # of a group's tile: an element's text, with {} for each subscript


@dataclass(eq=False)
class Family:
    """Dense fields of one type and shape, which references may choose between."""

    members: list = field(default_factory=list)


@dataclass(frozen=True)
class View:
    storage: Storage
    kind: object
    role: str = PRIVATE
    member: str = ""
    own: tuple = ()  # the subscripts that keep an iteration to its own elements; None leaves an axis free

    def place(self, at, as_vector=False):
        storage, activation = self.storage, ""
        if storage.tile_form:
            return Place(storage.tile_form.format(*at), self.kind, self.role, storage.roots, True)
        if storage.tree:
            at = [plain(each) for each in at]
            cell = ", ".join(
                f"{index} - {origin}" for index, origin in zip(at, storage.tree.origin, strict=True)
            )
            activation = f"WRITES({storage.tree.nodes[-1].name}, {cell}); "
        text = f"ivec{len(at)}({', '.join(at)})" if as_vector and len(at) > 1 else ", ".join(at)
        return Place(
            f"{storage.name}[{text}]{self.member}", self.kind, self.role, storage.roots, True, activation
        )


def cell_count(box):
    return math.prod(count for _, count in box)


def random_levels(choose, rank, count, most_cells):
    extents = EXTENTS if count == 1 else BLOCK_EXTENTS
    while True:
        levels = [[choose.choice(extents) for _ in range(rank)] for _ in range(count)]
        if math.prod(map(math.prod, levels)) <= most_cells:
            return levels


def shape_of(levels):
    return [math.prod(axis) for axis in zip(*levels, strict=True)]


def listed(values):
    return ", ".join(map(str, values))


def placement(choose, origin, names):
    if any(origin):
        first = origin[0] if len(origin) == 1 else f"ivec{len(origin)}({listed(origin)})"
        return f"place_at({first}, {listed(names)})"
    return f"{choose.choice(('place', 'place', 'place_split'))}({listed(names)})"


def random_origin(choose, rank):
    return tuple(choose.randint(-9, 9) for _ in range(rank)) if choose.chance(0.25) else (0,) * rank


def dense_fields(choose):
    """Gives fields of one shape, some left to the compiler and some sharing trees, and their declarations."""
    rank = choose.choice((1, 1, 1, 2, 2, 3))
    levels = random_levels(choose, rank, choose.choice((1, 1, 2, 3)), choose.choice((70, 300, 300, 2700)))
    shape, origin = shape_of(levels), random_origin(choose, rank)
    box, fields, text = tuple(zip(origin, shape, strict=True)), [], ""
    for _ in range(choose.randint(1, 2)):
        family, kind = Family(), choose.value_kind()
        for name in [choose.name("f") for _ in range(choose.randint(1, 2))]:
            family.members.append(Storage(name, kind, box, frozenset([name]), family))
        fields += family.members
    placed = [each.name for each in fields if any(origin) or choose.chance(0.5)]
    for each in fields:
        extents = "" if each.name in placed else f"{{{choose.settings.listed(shape)}}}"
        text += removable(f"Field<{each.kind.name}, {rank}> {each.name}{extents};")
    choose.shuffle(placed)
    while placed:
        together = [placed.pop() for _ in range(choose.randint(1, len(placed)))]
        top, *below = choose.choice((levels, levels[::-1], [shape]))
        path = f".dense({choose.settings.listed(top)})" + "".join(f".dense({listed(each)})" for each in below)
        text += removable(f"auto {choose.name('n')} = root{path}.{placement(choose, origin, together)};")
    return fields, text


def single_value(choose):
    name, kind = choose.name("f"), choose.value_kind()
    return [Storage(name, kind, (), frozenset([name]))], removable(f"Field<{kind.name}> {name};")


def sparse_nodes(choose, rank, most_cells):
    """Gives a chain of nodes, whether all of their cells may be used, and their declarations."""
    levels = random_levels(choose, rank, choose.randint(2, 3), most_cells)
    kinds = [choose.choice(("pointer", "pointer", "bitmasked", "dense")) for _ in levels]
    if set(kinds) == {"dense"}:
        kinds[0] = "pointer"
    nodes, text, is_whole = [], "", True
    for depth, (kind, level) in enumerate(zip(kinds, levels, strict=True)):
        shape = shape_of(levels[: depth + 1])
        spell = listed if depth else choose.settings.listed
        call = f"{kind}({spell(level)})"
        if kind == "pointer" and (depth == 0 or not is_whole) and choose.chance(0.5):
            # A pool that is just large enough for the cells in use, among many more.
            extents = spell(extent * (1 if depth else 3) for extent in level)
            kind = choose.choice(("pointer", "hash"))
            call = f"{kind}({extents}).capacity({choose.settings.size(math.prod(shape))})"
            is_whole = False
        name = choose.name("n")
        text += f"auto {name} = {nodes[-1].name if nodes else 'root'}.{call};\n"
        nodes.append(Node(name, tuple((0, extent) for extent in shape)))
    return nodes, is_whole, text


def sparse_fields(choose):
    rank = choose.choice((1, 2, 2, 3))
    nodes, is_whole, text = sparse_nodes(choose, rank, 600)
    tree = Tree(tuple(nodes), random_origin(choose, rank), is_whole)
    box = tuple((origin, count) for origin, (_, count) in zip(tree.origin, nodes[-1].box, strict=True))
    names = [choose.name("f") for _ in range(choose.randint(1, 2))]
    fields = [Storage(name, choose.value_kind(), box, frozenset([name]), tree=tree) for name in names]
    text = "".join(f"Field<{each.kind.name}, {rank}> {each.name};\n" for each in fields) + text
    return fields, removable(
        f"{text}auto {choose.name('n')} = {nodes[-1].name}.{placement(choose, tree.origin, names)};"
    )


def lists(choose):
    name, kind, capacity = choose.name("f"), choose.value_kind(), choose.choice((1, 3, 8, 20))
    rank = choose.choice((1, 1, 2))
    extents = random_levels(choose, rank, 1, 70)[0]
    above = f"root.{choose.choice(('dense', 'pointer', 'bitmasked'))}({choose.settings.listed(extents)})"
    text = f"Field<{kind.name}, {rank + 1}> {name};\n"
    text += f"auto {choose.name('n')} = {above}.dynamic({capacity}).place({name});"
    box = tuple((0, extent) for extent in extents)
    return [Storage(name, kind, box, frozenset([name]), list_capacity=capacity)], removable(text)


def array_parameter(choose, box):
    """An Array whose shape is that of `box`."""
    name = choose.name("a")
    kind = choose.scalar()
    return Storage(name, kind, tuple((0, count) for _, count in box), frozenset([name]), is_array=True)
