import warp as wp

from . import OPTIONS, Floats, noise

wp.set_module_options(OPTIONS)
N = 1 << 24
x, y, energy = wp.zeros(N, dtype=float), wp.zeros(N, dtype=float), wp.zeros(1, dtype=float)


@wp.kernel
def update(x: Floats, y: Floats) -> None:
    i = wp.tid()
    y[i] = 0.5 * y[i] + x[i]


@wp.kernel
def dot(x: Floats, y: Floats, total: Floats) -> None:
    i = wp.tid()
    wp.atomic_add(total, 0, x[i] * y[i])


def init() -> None:
    pairs = noise(N, 2) - 0.5
    x.assign(pairs[:, 0].copy())
    y.assign(pairs[:, 1].copy())


def step() -> None:
    energy.zero_()
    wp.launch(update, N, [x, y])
    wp.launch(dot, N, [x, y, energy])


def checksum() -> float:
    return (x.numpy() * y.numpy()).sum(dtype=float)
