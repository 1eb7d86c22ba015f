import taichi as ti

WIDTH, HEIGHT, MAX_STEPS = 2048, 1024, 200
pixels = ti.field(float, (HEIGHT, WIDTH))


def init() -> None:
    pixels.fill(0)


@ti.kernel
def step():  # type: ignore[no-untyped-def]
    for row, col in pixels:
        z = 2 * ti.Vector([col / HEIGHT - 1, row / HEIGHT - 0.5])
        steps = 0
        while z.norm_sqr() < 400 and steps < MAX_STEPS:
            z = ti.Vector([z.x * z.x - z.y * z.y - 0.8, 2 * z.x * z.y + 0.156])
            steps += 1
        pixels[row, col] = 1 - steps / MAX_STEPS


def checksum() -> float:
    return pixels.to_numpy().sum(dtype=float)
