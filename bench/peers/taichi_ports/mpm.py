import taichi as ti

from . import noise

PARTICLES, CELLS, WALL = 65536, 256, 3
DX, DT, STIFFNESS, GRAVITY = 1 / CELLS, 1e-4, 400, 9.8
MASS = DX * DX / 4

position, velocity = ti.Vector.field(2, float, PARTICLES), ti.Vector.field(2, float, PARTICLES)
affine, volume_ratio = ti.Matrix.field(2, 2, float, PARTICLES), ti.field(float, PARTICLES)
grid_velocity, grid_mass = ti.Vector.field(2, float, (CELLS, CELLS)), ti.field(float, (CELLS, CELLS))


@ti.func
def spline(point):  # type: ignore[no-untyped-def]
    base = int(point * CELLS - 0.5)
    f = point * CELLS - base
    return base, f, ti.Matrix.rows([0.5 * (1.5 - f) ** 2, 0.75 - (f - 1) ** 2, 0.5 * (f - 0.5) ** 2])


@ti.kernel
def init():  # type: ignore[no-untyped-def]
    for p in position:
        position[p] = [0.5 * noise(2 * p) + 0.2, 0.5 * noise(2 * p + 1) + 0.02]
        velocity[p] = [0, -1]
        affine[p] = ti.Matrix.zero(float, 2, 2)
        volume_ratio[p] = 1


@ti.kernel
def step():  # type: ignore[no-untyped-def]
    for i, j in grid_mass:
        grid_velocity[i, j] = [0, 0]
        grid_mass[i, j] = 0
    for p in position:
        base, f, w = spline(position[p])
        stress = -DT * STIFFNESS * (volume_ratio[p] - 1)
        transfer = ti.Matrix.identity(float, 2) * stress + affine[p] * MASS
        momentum = velocity[p] * MASS
        for i, j in ti.static(ti.ndrange(3, 3)):
            at, weight = ti.Vector([i, j]), w[i, 0] * w[j, 1]
            grid_velocity[base + at] += (momentum + transfer @ ((at - f) * DX)) * weight
            grid_mass[base + at] += MASS * weight
    for node in ti.grouped(grid_mass):
        v = ti.Vector([0.0, -DT * GRAVITY])
        if grid_mass[node] > 0:
            v += grid_velocity[node] / grid_mass[node]
        for axis in ti.static(range(2)):
            if (node[axis] < WALL and v[axis] < 0) or (node[axis] > CELLS - WALL and v[axis] > 0):
                v[axis] = 0
        grid_velocity[node] = v
    for p in position:
        base, f, w = spline(position[p])
        v, gradient = ti.Vector.zero(float, 2), ti.Matrix.zero(float, 2, 2)
        for i, j in ti.static(ti.ndrange(3, 3)):
            at = ti.Vector([i, j])
            part = grid_velocity[base + at] * (w[i, 0] * w[j, 1])
            v += part
            gradient += part.outer_product(at - f) * (4 / DX)
        velocity[p] = v
        # `+=` would be atomic.
        position[p] = position[p] + v * DT
        volume_ratio[p] = volume_ratio[p] * (1 + DT * gradient.trace())
        affine[p] = gradient


def checksum() -> float:
    return (velocity.to_numpy() ** 2).sum(dtype=float)
