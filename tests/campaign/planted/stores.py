"""The kinds of memory that a planted program indexes. Each holds unsigned words."""

from dataclasses import dataclass

# Each kind, and the ranks that it may have.
KINDS = {
    "dense": (1, 2),
    "moved": (1, 2),
    "sparse": (1, 2),
    "sized": (1, 2),
    "array": (1, 2),
    "member": (1, 2),
    "inner": (2,),
    "vector": (2,),
    "private": (1, 2),
}
MOST_CELLS = 1500


@dataclass
class Store:
    name: str
    kind: str
    rank: int
    origin: tuple
    shape: tuple = ()

    def contains(self, indices):
        return all(
            0 <= at - first < extent
            for at, first, extent in zip(indices, self.origin, self.shape, strict=True)
        )

    def element(self, indices):
        if self.kind == "private":
            return self.name + "".join(f"[{each}]" for each in indices)
        if self.kind in ("inner", "vector"):
            return f"{self.name}[{indices[0]}]{'.values' if self.kind == 'inner' else ''}[{indices[1]}]"
        return f"{self.name}[{', '.join(indices)}]{'.second' if self.kind == 'member' else ''}"

    def fits(self):
        cells = self.shape[0] * (self.shape[1] if self.rank == 2 else 1)
        return cells <= (100 if self.kind == "private" else MOST_CELLS) and (
            self.kind != "vector" or self.shape[1] <= 12
        )

    def declaration(self):
        name, extents = self.name, ", ".join(map(str, self.shape))
        unplaced = f"Field<u32, {self.rank}> {name}; auto {name}_cells = root"
        match self.kind:
            case "dense":
                return f"Field<u32, {self.rank}> {name}{{{extents}}};"
            case "moved":
                origin = self.origin[0] if self.rank == 1 else f"ivec2{self.origin}"
                return f"{unplaced}.dense({extents}).place_at({origin}, {name});"
            case "sparse":
                return f"{unplaced}.{'pointer' if self.rank == 1 else 'bitmasked'}({extents}).place({name});"
            case "sized":
                rest = "".join(f", {extent}" for extent in self.shape[1:])
                setting = f"Setting<int> {name}_n{{{self.shape[0]}}};"
                return f"{setting} Field<u32, {self.rank}> {name}{{{name}_n{rest}}};"
            case "member":
                return f"Field<Pair, {self.rank}> {name}{{{extents}}};"
            case "inner":
                cell = f"struct {name}_cell {{ u8 tag; u32 values[{self.shape[1]}]; }};"
                return f"{cell} Field<{name}_cell, 1> {name}{{{self.shape[0]}}};"
            case "vector":
                return f"Field<vec<u32, {self.shape[1]}>, 1> {name}{{{self.shape[0]}}};"
        return ""

    def local_declaration(self):
        return f"u32 {self.name}{''.join(f'[{extent}]' for extent in self.shape)} = {{}};"

    def for_each(self, statement):
        """A parallel loop, in which `cell` is each element and `number` its number."""
        names = ["p", "q"][: self.rank]
        extents = ", ".join(map(str, self.shape))
        head = f"int p : range({extents})" if self.rank == 1 else f"auto [p, q] : ndrange({extents})"
        element = self.element([f"{name} + {first}" for name, first in zip(names, self.origin, strict=True)])
        number = "p" if self.rank == 1 else f"p * {self.shape[1]} + q"
        return f"for ({head}) {{ u32& cell = {element}; u32 number = {number}; {statement} }}"

    def number_of(self, indices):
        number = 0
        for at, first, extent in zip(indices, self.origin, self.shape, strict=True):
            number = number * extent + at - first
        return number


def make_store(random, name, is_shared):
    kind = random.choice([each for each in KINDS if each != "private" or not is_shared])
    rank = random.choice(KINDS[kind])
    return Store(
        name, kind, rank, tuple(random.randint(-9, 9) if kind == "moved" else 0 for _ in range(rank))
    )
