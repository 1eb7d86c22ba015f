import warp as wp

from . import OPTIONS, Vec3Grid

wp.set_module_options(OPTIONS)
WIDTH, HEIGHT = 640, 360
image = wp.empty((HEIGHT, WIDTH), dtype=wp.vec3)


@wp.func
def repeat(x: float) -> float:
    # wp.frac rounds towards zero.
    return x - 2.0 * wp.floor(x * 0.5) - 1.0


@wp.func
def scene(p: wp.vec3) -> float:
    ground = p.y + 1.0 + 0.1 * wp.sin(3.0 * p.x) * wp.cos(3.0 * p.z)
    return wp.min(ground, wp.length(wp.vec3(repeat(p.x), p.y, repeat(p.z))) - 0.5)


@wp.func
def shade(origin: wp.vec3, direction: wp.vec3) -> wp.vec3:
    sky = wp.vec3(0.6, 0.7, 0.9)
    t, steps = wp.float32(0.0), wp.int32(0)  # bare literals would be constants
    while steps < 96 and t < 30.0:
        p = origin + direction * t
        d = scene(p)
        if d < 1e-3:
            e = wp.identity(3, dtype=float) * 1e-2
            normal = wp.normalize(wp.vec3(scene(p + e[0]) - d, scene(p + e[1]) - d, scene(p + e[2]) - d))
            light = wp.max(wp.dot(normal, wp.vec3(0.48, 0.8, -0.36)), 0.05)
            return wp.lerp(sky, wp.vec3(0.9, 0.6, 0.4) * light, wp.exp(-0.08 * t))
        t += d * 0.8
        steps += 1
    return sky


@wp.kernel
def render(image: Vec3Grid) -> None:
    row, col = wp.tid()
    x = float(col - WIDTH // 2) / float(HEIGHT)
    y = float(HEIGHT // 2 - row) / float(HEIGHT) - 0.3
    image[row, col] = shade(wp.vec3(0.1, 1.2, -4.0), wp.normalize(wp.vec3(x, y, 1.0)))


def init() -> None:
    image.zero_()


def step() -> None:
    wp.launch(render, (HEIGHT, WIDTH), [image])


def checksum() -> float:
    return image.numpy().sum(dtype=float)
