"""The scene of examples/jelly in Taichi. Its tape forbids overwriting, so each field has an axis for time.

Kernels have no return annotation, because Taichi 1.7 fails on `-> None`.
"""

from collections.abc import Callable

import taichi as ti

SIDE, CELLS, WALL, STEPS = 64, 64, 3, 1024
PARTICLES, DX = SIDE * SIDE, 1 / CELLS
DT, GRAVITY, WIDTH, WALL_STIFFNESS = DX / 32, 9.8, 0.2, 100
START, TARGET, LAUNCH, STIFFNESS = (0.25, 0.4), (0.7, 0.45), (0.2, -2.0), 100.0


def jelly() -> tuple[Callable[[], float], Callable[[], list[float]]]:
    """Gives a function for the loss, and one for its derivatives by the launch and the stiffness."""
    ti.init(arch=ti.cpu, offline_cache=False, fast_math=True, log_level=ti.ERROR)
    of_particles, of_grid = (STEPS + 1, PARTICLES), (STEPS, CELLS, CELLS)
    launch, centre = (ti.Vector.field(2, float, (), needs_grad=True) for _ in range(2))
    stiffness, loss = (ti.field(float, (), needs_grad=True) for _ in range(2))
    position, velocity = (ti.Vector.field(2, float, of_particles, needs_grad=True) for _ in range(2))
    affine, deformation = (ti.Matrix.field(2, 2, float, of_particles, needs_grad=True) for _ in range(2))
    grid_momentum = ti.Vector.field(3, float, of_grid, needs_grad=True)
    grid_velocity = ti.Vector.field(2, float, of_grid, needs_grad=True)
    launch[None], stiffness[None] = LAUNCH, STIFFNESS

    @ti.kernel
    def throw():  # type: ignore[no-untyped-def]
        for p in range(PARTICLES):
            position[0, p] = ti.Vector(START) + WIDTH * (
                (ti.Vector([p % SIDE, p // SIDE]) + 0.5) / SIDE - 0.5
            )
            velocity[0, p] = launch[None]
            deformation[0, p] = ti.Matrix.identity(float, 2)

    @ti.func
    def stencil(point):  # type: ignore[no-untyped-def]
        base = ti.math.clamp(ti.cast(point / DX - 0.5, int), 0, CELLS - 3)
        f = point / DX - base
        return base, f, ti.Matrix.rows([0.5 * (1.5 - f) ** 2, 0.75 - (f - 1) ** 2, 0.5 * (f - 0.5) ** 2])

    @ti.kernel
    def scatter(t: int):  # type: ignore[no-untyped-def]
        for p in range(PARTICLES):
            d = deformation[t, p]
            cosine, sine = ti.Vector([d[0, 0] + d[1, 1], d[1, 0] - d[0, 1]]).normalized()
            volume = d.determinant()
            stress = 2 * (d - ti.Matrix([[cosine, -sine], [sine, cosine]])) @ d.transpose()
            stress += ti.Matrix.identity(float, 2) * volume * (volume - 1)
            transfer = affine[t, p] - stress * (stiffness[None] * 4 * DT / DX**2)
            base, f, w = stencil(position[t, p])
            for i, j in ti.static(ti.ndrange(3, 3)):
                carried = velocity[t, p] + transfer @ ((ti.Vector([i, j]) - f) * DX)
                grid_momentum[t, base.x + i, base.y + j] += (
                    ti.Vector([carried.x, carried.y, 1]) * w[i, 0] * w[j, 1]
                )

    @ti.kernel
    def update_grid(t: int):  # type: ignore[no-untyped-def]
        for i, j in ti.ndrange(CELLS, CELLS):
            node = grid_momentum[t, i, j]
            depth = ti.math.clamp(ti.Vector([i, j]), WALL, CELLS - 1 - WALL) - ti.Vector([i, j])
            acceleration = depth * (WALL_STIFFNESS / DX) - ti.Vector([0, GRAVITY])
            grid_velocity[t, i, j] = ti.Vector([node.x, node.y]) / (node.z + 1e-6) + DT * acceleration

    @ti.kernel
    def gather(t: int):  # type: ignore[no-untyped-def]
        for p in range(PARTICLES):
            base, f, w = stencil(position[t, p])
            v, gradient = ti.Vector.zero(float, 2), ti.Matrix.zero(float, 2, 2)
            for i, j in ti.static(ti.ndrange(3, 3)):
                weighted = grid_velocity[t, base.x + i, base.y + j] * w[i, 0] * w[j, 1]
                v += weighted
                gradient += weighted.outer_product(ti.Vector([i, j]) - f) * (4 / DX)
            velocity[t + 1, p] = v
            position[t + 1, p] = position[t, p] + v * DT
            affine[t + 1, p] = gradient
            deformation[t + 1, p] = deformation[t, p] + gradient @ deformation[t, p] * DT

    @ti.kernel
    def find_centre():  # type: ignore[no-untyped-def]
        for p in range(PARTICLES):
            centre[None] += position[STEPS, p] / PARTICLES

    @ti.kernel
    def find_loss():  # type: ignore[no-untyped-def]
        loss[None] = (centre[None] - ti.Vector(TARGET)).norm_sqr()

    def clear() -> None:
        grid_momentum.fill(0)
        centre.fill(0)

    def simulate() -> None:
        throw()
        for t in range(STEPS):
            scatter(t)
            update_grid(t)
            gather(t)
        find_centre()
        find_loss()

    def forward() -> float:
        clear()
        simulate()
        return float(loss[None])

    def gradient() -> list[float]:
        clear()
        with ti.ad.Tape(loss):
            simulate()
        return [*map(float, launch.grad[None]), float(stiffness.grad[None])]

    return forward, gradient
