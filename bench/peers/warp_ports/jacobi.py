import warp as wp

from . import OPTIONS, FloatGrid, noise

wp.set_module_options(OPTIONS)
N = 1024
pressure, scratch, source = (wp.zeros((N, N), dtype=float) for _ in range(3))


@wp.kernel
def relax(source: FloatGrid, before: FloatGrid, after: FloatGrid) -> None:
    i, j = wp.tid()
    vertical = before[wp.max(i - 1, 0), j] + before[wp.min(i + 1, N - 1), j]
    after[i, j] = 0.25 * (
        vertical + before[i, wp.max(j - 1, 0)] + before[i, wp.min(j + 1, N - 1)] - source[i, j]
    )


def init() -> None:
    source.assign(noise(N, N) - 0.5)


def step() -> None:
    for before, after in 10 * [(pressure, scratch), (scratch, pressure)]:
        wp.launch(relax, (N, N), [source, before, after])


def checksum() -> float:
    return abs(pressure.numpy()).sum(dtype=float)
