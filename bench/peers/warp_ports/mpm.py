import warp as wp

from . import OPTIONS, FloatGrid, Floats, Mat2s, Vec2Grid, Vec2s, noise

wp.set_module_options(OPTIONS)
PARTICLES, CELLS, WALL = 65536, 256, 3
DX, DT, STIFFNESS, GRAVITY = 1 / CELLS, 1e-4, 400.0, 9.8
MASS = DX * DX / 4

position, velocity = wp.zeros(PARTICLES, dtype=wp.vec2), wp.zeros(PARTICLES, dtype=wp.vec2)
affine, volume_ratio = wp.zeros(PARTICLES, dtype=wp.mat22), wp.zeros(PARTICLES, dtype=float)
grid_velocity, grid_mass = wp.zeros((CELLS, CELLS), dtype=wp.vec2), wp.zeros((CELLS, CELLS), dtype=float)


@wp.func
def spline(coordinate: float) -> tuple[int, float, wp.vec3]:
    base = int(coordinate / DX - 0.5)
    f = coordinate / DX - float(base)
    d = wp.vec3(1.5 - f, f - 1.0, f - 0.5)
    return base, f, wp.vec3(0.5 * d.x * d.x, 0.75 - d.y * d.y, 0.5 * d.z * d.z)


@wp.kernel
def to_grid(x: Vec2s, v: Vec2s, affine: Mat2s, ratio: Floats, momenta: Vec2Grid, masses: FloatGrid) -> None:
    p = wp.tid()
    row, fx, wx = spline(x[p].x)
    col, fy, wy = spline(x[p].y)
    transfer = wp.identity(2, dtype=float) * (DT * STIFFNESS * (1.0 - ratio[p])) + affine[p] * MASS
    momentum = v[p] * MASS
    for i in range(3):
        for j in range(3):
            offset = wp.vec2(float(i) - fx, float(j) - fy) * DX
            wp.atomic_add(momenta, row + i, col + j, (momentum + transfer @ offset) * (wx[i] * wy[j]))
            wp.atomic_add(masses, row + i, col + j, MASS * (wx[i] * wy[j]))


@wp.kernel
def move_nodes(velocities: Vec2Grid, masses: FloatGrid) -> None:
    i, j = wp.tid()
    node = wp.vec2i(i, j)
    v = wp.vec2(0.0, -DT * GRAVITY)
    if masses[i, j] > 0.0:
        v += velocities[i, j] / masses[i, j]
    for axis in range(2):
        if (node[axis] < WALL and v[axis] < 0.0) or (node[axis] > CELLS - WALL and v[axis] > 0.0):
            v[axis] = 0.0
    velocities[i, j] = v


@wp.kernel
def to_particles(x: Vec2s, v: Vec2s, affine: Mat2s, ratio: Floats, velocities: Vec2Grid) -> None:
    p = wp.tid()
    row, fx, wx = spline(x[p].x)
    col, fy, wy = spline(x[p].y)
    mean, gradient = wp.vec2(), wp.mat22()
    for i in range(3):
        for j in range(3):
            part = velocities[row + i, col + j] * (wx[i] * wy[j])
            mean += part
            gradient += wp.outer(part, wp.vec2(float(i) - fx, float(j) - fy) * (4.0 / DX))
    v[p] = mean
    # `+=` would be atomic.
    x[p] = x[p] + mean * DT
    ratio[p] = ratio[p] * (1.0 + DT * wp.trace(gradient))
    affine[p] = gradient


def init() -> None:
    position.assign((0.5 * noise(PARTICLES, 2) + [0.2, 0.02]).astype("float32"))
    velocity.fill_(wp.vec2(0, -1))
    volume_ratio.fill_(1.0)


def step() -> None:
    grid_velocity.zero_()
    grid_mass.zero_()
    wp.launch(to_grid, PARTICLES, [position, velocity, affine, volume_ratio, grid_velocity, grid_mass])
    wp.launch(move_nodes, (CELLS, CELLS), [grid_velocity, grid_mass])
    wp.launch(to_particles, PARTICLES, [position, velocity, affine, volume_ratio, grid_velocity])


def checksum() -> float:
    return (velocity.numpy() ** 2).sum(dtype=float)
