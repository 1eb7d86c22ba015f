import taichi as ti

from . import Field, noise

N = 1024
flow = ti.Vector.field(2, float, (N, N))
dye, next_dye = ti.Vector.field(3, float, (N, N)), ti.Vector.field(3, float, (N, N))


@ti.func
def bilinear(field: Field, point):  # type: ignore[no-untyped-def]
    at = ti.math.clamp(point, 0, N - 1.001)
    i, j = ti.cast(at, int)
    t = at - ti.Vector([i, j])
    near = ti.math.mix(field[i, j], field[i, j + 1], t.y)
    far = ti.math.mix(field[i + 1, j], field[i + 1, j + 1], t.y)
    return ti.math.mix(near, far, t.x)


@ti.func
def transport(old: Field, new: Field):  # type: ignore[no-untyped-def]
    for p in ti.grouped(new):
        new[p] = bilinear(old, p - bilinear(flow, p - 0.5 * flow[p]))


@ti.kernel
def init():  # type: ignore[no-untyped-def]
    for i, j in flow:
        flow[i, j] = 3 * ti.Vector([ti.sin(j * 0.02), ti.cos(i * 0.03)])
        dye[i, j] = [noise(3 * (i * N + j) + channel) for channel in ti.static(range(3))]


@ti.kernel
def step():  # type: ignore[no-untyped-def]
    transport(dye, next_dye)
    transport(next_dye, dye)


def checksum() -> float:
    return (dye.to_numpy() ** 2).sum(dtype=float)
