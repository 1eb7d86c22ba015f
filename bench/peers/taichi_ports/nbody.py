import numpy as np
import taichi as ti

from . import noise

BODIES, DT, SOFTENING = 8192, 1e-3, 1e-2
position, velocity = ti.Vector.field(3, float, BODIES), ti.Vector.field(3, float, BODIES)


@ti.kernel
def init():  # type: ignore[no-untyped-def]
    for i in position:
        position[i] = [noise(3 * i), noise(3 * i + 1), noise(3 * i + 2)]


@ti.kernel
def step():  # type: ignore[no-untyped-def]
    for i in position:
        here, pull = position[i], ti.Vector.zero(float, 3)
        for j in range(BODIES):
            d = position[j] - here
            r = ti.rsqrt(d.norm_sqr() + SOFTENING)
            pull += d * (r * r * r)
        velocity[i] += pull * (DT / BODIES)
    for i in position:
        position[i] += velocity[i] * DT


def checksum() -> float:
    return np.linalg.norm(velocity.to_numpy(), axis=1).sum(dtype=float)
