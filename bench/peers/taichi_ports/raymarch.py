import taichi as ti

WIDTH, HEIGHT = 640, 360
vec3 = ti.math.vec3
image = ti.Vector.field(3, float, (HEIGHT, WIDTH))


@ti.func
def scene(p):  # type: ignore[no-untyped-def]
    ground = p.y + 1 + 0.1 * ti.sin(3 * p.x) * ti.cos(3 * p.z)
    local = vec3(ti.math.fract(p.x * 0.5) * 2 - 1, p.y, ti.math.fract(p.z * 0.5) * 2 - 1)
    return ti.min(ground, local.norm() - 0.5)


@ti.func
def shade(origin, direction):  # type: ignore[no-untyped-def]
    colour = vec3(0.6, 0.7, 0.9)
    t, steps = 0.0, 0
    while steps < 96 and t < 30:
        p = origin + direction * t
        d = scene(p)
        if d < 1e-3:
            e = 1e-2
            nearby = vec3(scene(p + vec3(e, 0, 0)), scene(p + vec3(0, e, 0)), scene(p + vec3(0, 0, e)))
            light = ti.max((nearby - d).normalized().dot(vec3(0.48, 0.8, -0.36)), 0.05)
            colour = ti.math.mix(colour, vec3(0.9, 0.6, 0.4) * light, ti.exp(-0.08 * t))
            break
        t += d * 0.8
        steps += 1
    return colour


def init() -> None:
    image.fill(0)


@ti.kernel
def step():  # type: ignore[no-untyped-def]
    for row, col in image:
        direction = vec3((col - WIDTH // 2) / HEIGHT, (HEIGHT // 2 - row) / HEIGHT - 0.3, 1)
        image[row, col] = shade(vec3(0.1, 1.2, -4), direction.normalized())


def checksum() -> float:
    return image.to_numpy().sum(dtype=float)
