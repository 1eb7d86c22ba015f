"""Kernels that store to one texture what they load and sample from another, with exact values."""

from dataclasses import dataclass

from .expressions import value
from .kinds import BOOL, F16, U32
from .marks import removable
from .scope import READ, Place, Scope
from .storage import listed

FORMATS = [channels + bits for channels in ("r", "rg", "rgba") for bits in ("8", "16f", "32f")]


@dataclass(frozen=True)
class Texture:
    name: str
    format: str
    extents: tuple

    def declaration(self, choose):
        extents = choose.settings.listed(self.extents)
        return f"Texture<Format::{self.format}, {len(self.extents)}> {self.name}{{{extents}}};\n"

    def vector(self, scalar, items):
        return f"vec<{scalar}, {len(self.extents)}>({listed(items)})"


def random_texture(choose):
    rank = choose.choice((1, 2, 2, 2, 3))
    counts = ((1, 5, 16, 64, 70), (1, 2, 3, 4, 8, 16, 19), (1, 2, 3, 4))[rank - 1]
    if choose.chance(0.6):
        counts = [count for count in counts if count & (count - 1) == 0]
    return Texture(
        choose.name("x"), choose.choice(FORMATS), tuple(choose.choice(counts) for _ in range(rank))
    )


def load(choose, scope, texture):
    at = (f"wrap({value(choose, scope, U32, 1)}, {count})" for count in texture.extents)
    return f"{texture.name}.load({texture.vector('int', at)})"


def sample(choose, scope, texture):
    """At quarters of a texel, and past the edges. Bytes are not exact as floats, so they are not blended."""
    is_exact = all(count & (count - 1) == 0 for count in texture.extents)
    is_nearest = not is_exact or texture.format.endswith("8") or choose.chance(0.2)
    uv = (
        # Where the division rounds, the point stays clear of a texel's border.
        f"float(wrap({value(choose, scope, U32, 1)}, {12 * count}) - {4 * count}{'' if is_exact else ' | 1'})"
        f" / {4 * count}"
        for count in texture.extents
    )
    how = (
        f"Sampling::{'nearest' if is_nearest else 'linear'} | Sampling::{choose.choice(('clamp', 'repeat'))}"
    )
    return f"{texture.name}.sample({texture.vector('float', uv)}, {how})"


def read(choose, scope, texture):
    texel = choose.choice((load, sample, sample))(choose, scope, texture)
    # --fast-math may change the last bit of a byte over 255.
    return f"rint({texel} * 255)" if choose.is_finite and texture.format.endswith("8") else texel


def color(choose, scope, texture):
    if texture.format.endswith("8"):
        channels = (f"float(wrap({value(choose, scope, U32, 1)}, 80) - 8) / 64" for _ in range(4))
    else:
        channels = (f"float({value(choose, scope, F16, 1)})" for _ in range(4))
    return f"vec4({listed(channels)})"


def paint(choose, target, source):
    scope = Scope("h", variables=[Place("h", U32, READ)])
    reads = "".join(
        removable(f"fold(h, {read(choose, scope, source)}); h = scramble(h);")
        for _ in range(choose.randint(1, 2))
    )
    test = f"if ({value(choose, scope, BOOL, 1)}) " if choose.chance(0.3) else ""
    return removable(
        f"for (auto at : {target.name}) {{\nu32 h = p; fold(h, at); h = scramble(h + 99);\n{reads}"
        f"{test}{target.name}.store(at, {color(choose, scope, target)});\ntotal += h;\n}}"
    )


def kernel(choose):
    """Gives the declarations, and a kernel named on_textures."""
    first, second = random_texture(choose), random_texture(choose)
    loops = paint(choose, first, second) + paint(choose, second, first) + paint(choose, first, second)
    return removable(
        f"{first.declaration(choose)}{second.declaration(choose)}"
        f"[[tic::kernel]] u32 on_textures(u32 p) {{\nu32 total = 0;\n{loops}return total;\n}}"
    )
