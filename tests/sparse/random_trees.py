"""Builds a bundle of tests, each of which applies random steps to a random tree and compares it with a map.

random_trees.py SEED BUNDLE

A pool with a capacity gets exactly as many blocks as the steps ever need.
"""

import itertools
import math
import random
import sys
from pathlib import Path

from harness import ROOT, build

TREES, STEPS, LIST_ROOM = 4, 40, 3
MASK = 0xFFFFFFFF


def box(shape):
    return itertools.product(*map(range, shape))


def mixed(a, b):
    """As in testdata/sparse/steps.h, like the digests below."""
    value = (a * 0x9E3779B1 + b) * 0x85EBCA6B & MASK
    return value ^ value >> 15


def weight(cell):
    value = 1
    for coordinate in cell:
        value = mixed(value, coordinate)
    return value


class Model:
    def __init__(self, rng):
        self.rank = rng.randint(1, 3)
        depth = rng.randint(1, 4 if self.rank < 3 else 3)
        self.kinds = [rng.choice(("dense", "pointer", "pointer", "bitmasked", "hash")) for _ in range(depth)]
        sizes = ((1, 2, 3, 5, 8, 9), (1, 2, 3, 4), (1, 2, 3))[self.rank - 1]
        self.extents = [[rng.choice(sizes) for _ in range(self.rank)] for _ in range(depth)]
        if depth < 3:
            self.extents[-1][-1] = rng.choice((4, 8, 16, 35))
        self.origin = [rng.choice((0, 0, -7, 5)) for _ in range(self.rank)]
        self.shapes = [
            [math.prod(axis) for axis in zip(*self.extents[: n + 1], strict=True)] for n in range(depth)
        ]
        self.leaf = depth - 1
        self.marked_active = [set() for _ in range(depth)]
        self.peaks = [1] * depth
        self.values, self.sums, self.lengths = {}, {}, {}

    def ancestor(self, cell, level, above):
        return tuple(
            c // (own // top)
            for c, own, top in zip(cell, self.shapes[level], self.shapes[above], strict=True)
        )

    def active(self, level):
        if self.kinds[level] != "dense":
            return set(self.marked_active[level])
        parents = self.active(level - 1) if level else [(0,) * self.rank]
        extents = self.extents[level]
        return {
            tuple(p * e + w for p, e, w in zip(parent, extents, within, strict=True))
            for parent in parents
            for within in box(extents)
        }

    def pick(self, level, key):
        return tuple(mixed(key, axis) % extent for axis, extent in enumerate(self.shapes[level]))

    def activate(self, cell, level):
        for above in range(level + 1):
            self.marked_active[above].add(self.ancestor(cell, level, above))
            self.peaks[above] = max(self.peaks[above], len(self.marked_active[above]))

    def reserve(self, level, cells):
        """In or under a hash node, a loop that also activates needs blocks for what it deactivates."""
        if "hash" not in self.kinds[: level + 1]:
            return
        for above in range(level + (self.kinds[level] == "hash")):
            needed = self.marked_active[above] | {self.ancestor(cell, level, above) for cell in cells}
            self.peaks[above] = max(self.peaks[above], len(needed))

    def add(self, cell, amount):
        self.activate(cell, self.leaf)
        self.values[cell] = self.values.get(cell, 0) + amount & MASK

    def deactivate(self, level, cells):
        for below in range(level, self.leaf + 1):
            self.marked_active[below] -= {
                c for c in self.marked_active[below] if self.ancestor(c, below, level) in cells
            }
        for table in (self.values, self.sums, self.lengths):
            for cell in [cell for cell in table if self.ancestor(cell, self.leaf, level) in cells]:
                del table[cell]

    def neighbours(self, cell):
        for axis, way in itertools.product(range(self.rank), (-1, 1)):
            if 0 <= cell[axis] + way < self.shapes[-1][axis]:
                yield (*cell[:axis], cell[axis] + way, *cell[axis + 1 :])

    def apply(self, action, level, key, count):
        picks = [self.pick(self.leaf, key + k) for k in range(count)]
        if action in ("write", "scatter", "scatter_and_deactivate"):
            for k, cell in enumerate(picks[: 1 if action == "write" else count]):
                self.add(cell, k + 1)
        if action == "scatter_and_deactivate":
            doomed = {self.pick(level, key + count + k) for k in range(0, count, 3)}
            self.reserve(level, doomed)
            self.deactivate(level, doomed)
        elif action == "activate":
            self.activate(self.pick(level, key), level)
        elif action == "deactivate":
            self.deactivate(level, {self.pick(level, key)})
        elif action == "deactivate_all":
            self.deactivate(level, self.active(level))
        elif action == "thin":
            self.deactivate(level, {cell for cell in self.active(level) if mixed(weight(cell), key) % 3 == 0})
        elif action == "gather":
            for cell in self.active(self.leaf):
                self.sums[cell] = sum(
                    (k + 1) * self.values.get(near, 0) for k, near in enumerate(self.neighbours(cell))
                )
        elif action == "grow":
            for cell in self.active(self.leaf):
                for near in self.neighbours(cell):
                    self.add(near, 1)
        elif action == "append":
            for cell in picks:
                self.activate(cell, self.leaf)
                self.lengths[cell] = min(self.lengths.get(cell, 0) + 1, LIST_ROOM)
        elif action == "clear":
            for cell in picks:
                self.lengths.pop(cell, None)

    def digests(self):
        cells = sum((n + 1) * weight(cell) for n in range(self.leaf + 1) for cell in self.active(n))
        tables = (self.values, self.sums, self.lengths)
        return [
            cells & MASK,
            *(sum(weight(cell) * value for cell, value in table.items()) & MASK for table in tables),
        ]


ACTIONS = (
    *(
        "write",
        "scatter",
        "scatter",
        "scatter_and_deactivate",
        "scatter_and_deactivate",
        "activate",
        "deactivate",
    ),
    *("deactivate", "deactivate_all", "thin", "gather", "gather", "grow", "append", "append", "clear"),
)


def listed(numbers):
    return ", ".join(map(str, numbers))


def source_of(index, rng):
    model, rows = Model(rng), []
    for _ in range(STEPS):
        step = (
            rng.choice(ACTIONS),
            rng.randint(0, model.leaf),
            rng.randrange(1 << 30),
            rng.choice((2, 9, 70)),
        )
        model.apply(*step)
        rows.append(
            f"    {{Action::{listed(step)}, {{{listed(f'{digest}u' for digest in model.digests())}}}}},"
        )
    rank, nodes = model.rank, [f"n{level}" for level in range(model.leaf + 1)]
    lines = [
        f"namespace tree{index} {{",
        f"Field<u32, {rank}> values, sums;",
        f"Field<u8, {rank + 1}> lists;",
    ]
    for level, (kind, extents) in enumerate(zip(model.kinds, model.extents, strict=True)):
        pool = f".capacity({model.peaks[level]})" if kind == "pointer" and rng.random() < 0.7 else ""
        if kind == "hash":
            pool = f".capacity({max(model.peaks[level], 1)})"
        lines.append(f"auto n{level} = {['root', *nodes][level]}.{kind}({listed(extents)}){pool};")
    origin = listed(model.origin) if rank == 1 else f"ivec{rank}({listed(model.origin)})"
    lines += [
        f"auto placed = {nodes[-1]}.place_at({origin}, values).place(sums);",
        f"auto bags = placed.dynamic({LIST_ROOM}).place(lists);",
        "constexpr Step steps[] = {",
        *rows,
        "};",
        f"[[tic::kernel]] void test_steps() {{ run_steps(steps, values, sums, lists, {listed(nodes)}); }}",
        "}",
    ]
    return "\n".join(lines) + "\n"


seed, bundle = int(sys.argv[1]), Path(sys.argv[2])
generator = random.Random(seed)
source = bundle.with_suffix(".tk")
source.write_text('#include "steps.h"\n' + "".join(source_of(index, generator) for index in range(TREES)))
build(source, bundle, "-I", ROOT / "testdata/sparse")
