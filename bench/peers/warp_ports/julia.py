import warp as wp

from . import OPTIONS, FloatGrid

wp.set_module_options(OPTIONS)
WIDTH, HEIGHT, MAX_STEPS = 2048, 1024, 200
pixels = wp.empty((HEIGHT, WIDTH), dtype=float)


@wp.kernel
def escape(pixels: FloatGrid) -> None:
    row, col = wp.tid()
    z = wp.vec2(float(col), float(row)) * (2.0 / float(HEIGHT)) - wp.vec2(2.0, 1.0)
    steps = wp.int32(0)  # a bare literal would be a constant
    while wp.length_sq(z) < 400.0 and steps < MAX_STEPS:
        z = wp.vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + wp.vec2(-0.8, 0.156)
        steps += 1
    pixels[row, col] = 1.0 - float(steps) / float(MAX_STEPS)


def init() -> None:
    pixels.zero_()


def step() -> None:
    wp.launch(escape, (HEIGHT, WIDTH), [pixels])


def checksum() -> float:
    return pixels.numpy().sum(dtype=float)
