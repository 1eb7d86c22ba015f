"""Short loops over grids, in the shapes that the optimiser looks for: sweeps, gathers and escape loops.

Some come close to such a shape but break its conditions. Random statements seldom line up like this.
"""

from dataclasses import dataclass

from .expressions import literal
from .kinds import U32
from .marks import removable
from .storage import listed

NAMES = ("grid_a", "grid_b", "grid_c")
SMALL = ((1, 3, 9, 16, 21), (5, 16, 17, 32, 47, 64, 70))
# Together they outgrow a core's cache.
LARGE = ((97, 128, 150), (224, 256, 259))


@dataclass(frozen=True)
class Grids:
    rows: int
    columns: int
    is_large: bool
    element: str
    extents: tuple  # the rows and the columns as the program spells them, maybe through settings

    def declarations(self):
        fields = listed(f"{name}{{{listed(self.extents)}}}" for name in NAMES)
        return f"Field<{self.element}, 2> {fields};\n"


def random_grids(choose):
    is_large = choose.chance(0.03)
    element = "uvec4" if is_large else choose.choice(("u32", "u32", "u32", "uvec2", "u8", "i16", "u64"))
    rows, columns = map(choose.choice, LARGE if is_large else SMALL)
    return Grids(rows, columns, is_large, element, tuple(map(choose.settings.size, (rows, columns))))


def number_at(name, row="i", column="j"):
    return f"first_word({name}[{row}, {column}])"


def over(choose, grids):
    if choose.chance(0.85):
        return f"for (auto [i, j] : {NAMES[0]})"
    rows, columns = grids.extents
    rows += choose.choice(("", " - 1", " - wrap(p, 3)"))
    return f"for (auto [i, j] : ndrange(ivec2({choose.randint(0, 1)}, 0), ivec2({rows}, {columns})))"


def neighbour(choose, index, count, extent, reach):
    by = choose.randint(-reach, reach)
    if by == 0:
        return index
    if choose.chance(0.06):
        return choose.choice((f"({index} + {by % count}) % {extent}", f"{extent} - 1 - {index}"))
    if choose.chance(0.2):
        return f"clamp({index} + {by}, 0, {extent} - 1)"
    return f"min({index} + {by}, {extent} - 1)" if by > 0 else f"max({index} - {-by}, 0)"


def sweep(choose, grids, reach):
    """Writes one grid from the others, or adds them up."""
    target, *sources = choose.sample(NAMES, 3)
    terms = [number_at(target), "h", "p"]
    for _ in range(choose.randint(1, 3)):
        axes = zip("ij", (grids.rows, grids.columns), grids.extents, strict=True)
        at = [neighbour(choose, *axis, reach) for axis in axes]
        terms.append(number_at(choose.choice(sources), *at))
    mixed = " + ".join(f"{term} * {2 * k + 3}u" for k, term in enumerate(terms))
    store = f"{target}[i, j] = {grids.element}(scramble({mixed}) >> 3);"
    if choose.chance(0.8):
        return f"{over(choose, grids)} {store}"
    if choose.chance(0.5):
        return f"{over(choose, grids)} total += scramble({mixed} + i * 999 + j);"
    return f"{over(choose, grids)} {{ {store} total += u32(j) * {number_at(target)}; }}"


def between_sweeps(choose, grids):
    cell = choose.choice(NAMES), choose.randrange(grids.rows), choose.randrange(grids.columns)
    return choose.choice(
        (
            f"fold(h, {number_at(*cell)});",
            f"{cell[0]}[{cell[1]}, {cell[2]}] = {grids.element}(h + p);",
            "fold(h, total);",
            "total = p;",
            "fold(h, p);",
        )
    )


def sweeps(choose, grids):
    reach, pauses = choose.choice((0, 0, 1, 1, 2)), choose.choice((0, 0, 0.5))
    text = ""
    for _ in range(choose.randint(1, 3)):
        text += removable(sweep(choose, grids, reach))
        text += removable(between_sweeps(choose, grids)) if choose.chance(pauses) else ""
    if choose.chance(0.4):
        return text + removable(sweep(choose, grids, reach))
    trips = choose.choice((2, 3, 5, "wrap(p, 6)"))
    return f"for (int t = 0; t < {trips}; ++t) {{\n{text}}}"


def outdated_value(choose, grids):
    """A value that was read once must not follow its cell."""
    name, target = choose.sample(NAMES, 2)
    cell = choose.randrange(grids.rows), choose.randrange(grids.columns)
    steps = [
        f"{over(choose, grids)} {target}[i, j] = {grids.element}({number_at(target)} * 3 + kept);",
        f"{name}[{listed(cell)}] = {grids.element}(kept + t + 1);",
    ]
    if choose.chance(0.3):
        steps.reverse()
    loop = f"for (int t = 0; t < 2 + wrap(p, 2); ++t) {{\n{''.join(map(removable, steps))}}}"
    return f"{{ u32 kept = {number_at(name, *cell)};\n{loop} }}"


def displaced(choose, index, count):
    """Mostly moves with the index, and so do neighbouring iterations."""
    drift = choose.choice(("j / 11", "j / 5", "(i + j) / 23", "i", "noise & 1", "noise", "noise % 8 / 7"))
    return f"clamp({index} + int(u32({drift}) % 3) - 1, 0, {max(count - 2, 0)})"


def gather(choose, grids):
    target, source, guide = choose.sample(NAMES, 3)
    corners = [(f"r + {r}", f"c + {c}") for r in range(min(grids.rows, 2)) for c in range(2)]
    reads = [number_at(source, *at) for at in corners if choose.chance(0.8)] or ["p"]
    mixed = " + ".join(f"{read} * {2 * k + 3}u" for k, read in enumerate(reads))
    guard = f"if (noise % {choose.randint(2, 9)} != 0) " if choose.chance(0.4) else ""
    return (
        f"{over(choose, grids)} {{ u32 noise = {number_at(guide)};\n"
        f"int r = {displaced(choose, 'i', grids.rows)}, c = {displaced(choose, 'j', grids.columns)};\n"
        f"{guard}{target}[i, j] = {grids.element}({mixed}); }}"
    )


def escape(choose, grids):
    """Iterations leave an inner loop at different times."""
    target, source = choose.sample(NAMES, 2)
    start = choose.choice((number_at(source), "u32(i * 77 + j) + p"))
    extras = (
        "if (x % 5 == 0) continue;",
        "if (x % 13 == 0) { x += steps; break; }",
        f"x += {number_at(source, 0, f'steps % {grids.columns}')};",
        "for (u32 k = 0; k < x % 3; ++k) x += k;",
        "kept[x % 17] += x;",
        "if (x % 6 == 0) { for (int k = 0; k < 6; ++k) x = scramble(x + steps); break; }",
    )
    body = "".join(removable(each) for each in extras if choose.chance(0.25))
    limit = 3 if grids.is_large else choose.choice((9, 40))
    test = f"steps < {limit}" + choose.choice((" && x % 7 != 0", " && x % 7 != 0", " - int(p % 2)"))
    result = "x + steps + kept[x % 17]" if "kept" in body else "x + steps"
    ending = choose.choice((f"{target}[i, j] = {grids.element}({result});", f"total += scramble({result});"))
    return (
        f"{over(choose, grids)} {{ u32 x = {start}, kept[17] UNSET; int steps = 0;\n"
        f"while ({test}) {{ x = scramble(x + 11); ++steps;\n{body}}}\n{ending} }}"
    )


def last_trip(choose, grids):
    """What a loop computed before its last update is used after it."""
    target, source = choose.sample(NAMES, 2)
    before = choose.choice(("x", "x * x + 7", "x % 3 == 0", number_at(source, "i", f"x % {grids.columns}")))
    test = f"x % {3 if grids.is_large else choose.choice((4, 7))} != 0 && ++steps < 20"
    steps = f"last = {before}; x = x * 747796405u + (x >> 9) + 1;"
    loop = choose.choice((f"do {{ {steps} }} while ({test});", f"while ({test}) {{ {steps} }}"))
    return (
        f"{over(choose, grids)} {{ u32 x = {number_at(source)} + p, last = 0; int steps = 0;\n"
        f"{loop}\n{target}[i, j] = {grids.element}(last + steps); }}"
    )


def kernel_body(choose, grids, is_first):
    """Of a kernel with the parameter `u32 p`."""
    stores = " ".join(f"{name}[i, j] = {grids.element}(x = scramble(x + 99));" for name in NAMES)
    folds = " ".join(f"fold(x, {name}[i, j]);" for name in NAMES)
    every_cell = f"for (auto [i, j] : {NAMES[0]}) {{ u32 x = u32(i * 4099 + j);"
    text = f"u32 h = {literal(choose, U32)}, total = 0;\n"
    text += removable(f"{every_cell} {stores} }}") if is_first else ""
    text += removable(
        choose.write({sweeps: 5, outdated_value: 1.5, gather: 2, escape: 2, last_trip: 1.5}, grids)
    )
    return text + removable(f"{every_cell} {folds} total += scramble(x); }}") + "return h + total;\n"
