import numpy as np
import warp as wp

from . import OPTIONS, Vec3s, noise

wp.set_module_options(OPTIONS)
BODIES, DT, SOFTENING = 8192, 1e-3, 1e-2
position, velocity = wp.zeros(BODIES, dtype=wp.vec3), wp.zeros(BODIES, dtype=wp.vec3)


@wp.kernel
def attract(x: Vec3s, v: Vec3s) -> None:
    i = wp.tid()
    here, pull = x[i], wp.vec3()
    for j in range(BODIES):
        d = x[j] - here
        r = 1.0 / wp.sqrt(wp.length_sq(d) + SOFTENING)
        pull += d * (r * r * r)
    v[i] = v[i] + pull * (DT / float(BODIES))


@wp.kernel
def move(x: Vec3s, v: Vec3s) -> None:
    i = wp.tid()
    x[i] = x[i] + v[i] * DT


def init() -> None:
    position.assign(noise(BODIES, 3))


def step() -> None:
    for kernel in (attract, move):
        wp.launch(kernel, BODIES, [position, velocity])


def checksum() -> float:
    return np.linalg.norm(velocity.numpy(), axis=1).sum(dtype=float)
