"""The fields of one shape from `lanes`, with the loops that fill them before it and hash them after it."""

from .marks import removable
from .storage import listed

NARROW = ("u8", "u8", "i8", "u16", "i16")
WORDS = ("int", "u32", "float")
NUMBERS = (*WORDS, *WORDS, "u8", "i16", "u64", "double")
FLOATS = ("f16", "float", "double")
LENGTHS = (7, 16, 31, 33, 64, 65, 70, 97, 128, 131, 200, 259)


def word(text):
    """Of an integer, or of a float that holds one."""
    return f"u32(int({text}))"


def stored(kind, text):
    """Floats get small whole numbers, so that their sums and products are exact."""
    return f"{kind}(int(u32({text}) % 61) - 30)" if kind in FLOATS else f"{kind}({text})"


def mixed(terms):
    return " + ".join(f"{word(term)} * {2 * k + 3}u" for k, term in enumerate(terms))


class LaneFields:
    def __init__(self, choose):
        self.choose = choose
        self.declarations = self.before = self.after = ""
        self.array = None  # the scalar type and the numbers of the parameter `items`, if there is one

    def plain(self, kinds, *counts):
        names = [self.choose.name("lane") for _ in kinds]
        extents = self.choose.settings.listed(counts)
        for name, kind in zip(names, kinds, strict=True):
            self.declarations += f"Field<{kind}, {len(counts)}> {name}{{{extents}}};\n"
        self.cover(names[0], [(f"{name}[q]", kind) for name, kind in zip(names, kinds, strict=True)])
        return names

    def records(self, kinds, count):
        """Members of a struct, or fields placed together. Gives each as a pattern that takes an index."""
        choose, extent = self.choose, self.choose.settings.size(count)
        names = [choose.name("lane") for _ in kinds]
        members, first = list(zip(kinds, names, strict=True)), names[0]
        if choose.chance(0.5):
            record = choose.name("Record")
            self.declarations += (
                f"struct {record} {{ {' '.join(f'{kind} {name};' for kind, name in members)} }};\n"
            )
            self.declarations += f"Field<{record}, 1> {first}{{{extent}}};\n"
            patterns = [f"{first}[{{}}].{name}" for name in names]
        else:
            self.declarations += "".join(f"Field<{kind}, 1> {name};\n" for kind, name in members)
            self.declarations += f"auto {choose.name('n')} = root.dense({extent}).place({listed(names)});\n"
            patterns = [f"{name}[{{}}]" for name in names]
        self.cover(first, [(each.format("q"), kind) for each, kind in zip(patterns, kinds, strict=True)])
        return patterns

    def items(self, kind, count):
        self.array = kind, [self.choose.randrange(100) for _ in range(count)]
        return "items"

    def cover(self, name, cells):
        start = f"for (auto q : {name}) {{ u32 x = p; fold(x, q);"
        stores = " ".join(
            f"x = scramble(x * 2654435761u + 99); {cell} = {stored(kind, 'x >> 5')};" for cell, kind in cells
        )
        folds = "".join(removable(f"fold(x, {cell});") for cell, _ in cells)
        self.before += removable(f"{start} {stores} }}")
        self.after += removable(f"{start}\n{folds}total += scramble(x); }}")
