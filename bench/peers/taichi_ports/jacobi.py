import taichi as ti

from . import Field, noise

N = 1024
pressure, scratch, source = (ti.field(float, (N, N)) for _ in range(3))


@ti.func
def relax(old: Field, new: Field):  # type: ignore[no-untyped-def]
    for i, j in new:
        vertical = old[ti.max(i - 1, 0), j] + old[ti.min(i + 1, N - 1), j]
        new[i, j] = 0.25 * (vertical + old[i, ti.max(j - 1, 0)] + old[i, ti.min(j + 1, N - 1)] - source[i, j])


@ti.kernel
def init():  # type: ignore[no-untyped-def]
    for i, j in source:
        source[i, j] = noise(i * N + j) - 0.5


@ti.kernel
def step():  # type: ignore[no-untyped-def]
    # A run-time loop here would be the parallel one.
    for _ in ti.static(range(10)):
        relax(pressure, scratch)
        relax(scratch, pressure)


def checksum() -> float:
    return abs(pressure.to_numpy()).sum(dtype=float)
